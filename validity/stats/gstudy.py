"""Generalizability theory: variance components, and the G and Φ coefficients of any design."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike
from scipy import special

from validity.stats.anova import SYSTEM, Design, MeanSquares, Term, mean_squares
from validity.stats.arrays import SEED, Codes, Floats, combine, per_group, ratio, row_means
from validity.stats.effects import ALPHA, Interval
from validity.stats.means import bell_mccaffrey_df
from validity.stats.repeats import Repeats

_DRAWS = 4000
_QUANTILES = (ALPHA / 2, 1 - ALPHA / 2)
# The factor of repeats within a cell, where there are any.
REPEAT = "repeat"
# Numbers of levels that differ from those observed, by factor. Arrays try many designs at once.
Sizes = Mapping[str, ArrayLike]


@dataclass(frozen=True)
class GStudy:
    """Arrays run along `terms`, the first of which is the system."""

    terms: list[Term]
    names: list[str]
    squares: MeanSquares
    sizes: dict[str, float]  # effective levels of each factor, per level of its parents
    parents: dict[str, Term]
    averaged: Floats  # the effective number of each term's levels in a system's score
    unshared: Floats  # the share of each term's error that differs between systems

    @cached_property
    def components(self) -> Floats:
        """Negative estimates stay, for display. Coefficients count them as zero."""
        return np.linalg.solve(self.squares.expected, self.squares.values).astype(float)

    @property
    def uses_feldt(self) -> bool:
        """The design is balanced and its relative error is one mean square."""
        return self.squares.balanced and all(
            factor == REPEAT or "item" in parents | {factor} or factor in self.parents["item"]
            for factor, parents in self.parents.items()
            if factor != "system"
        )

    def coefficient(self, *, absolute: bool = False, sizes: Sizes | None = None) -> Floats:
        """G, or Φ where `absolute`, for the observed design or for a D-study."""
        return self._coefficient(self.components, self._error_weights(absolute, sizes or {}))

    def error_variance(self) -> float:
        """Of a score, as it bears on comparisons."""
        return float(np.maximum(self.components, 0) @ self._error_weights(False, {}))

    def with_systems_df(self, df: float) -> "GStudy":
        """For systems that are worth fewer independent ones, as versions of one model are."""
        share = min(df / self.squares.df[0], 1)
        shares = np.array([share if term >= SYSTEM else 1 for term in self.terms])
        kept = np.maximum(self.squares.df * shares, 1)
        return replace(self, squares=replace(self.squares, df=kept))

    def interval(self, *, absolute: bool = False, sizes: Sizes | None = None) -> Interval:
        """Feldt's interval where it is exact, and otherwise a generalized pivot."""
        weights = self._error_weights(absolute, sizes or {})
        estimate = float(self._coefficient(self.components, weights))
        if not self.error_variance() > 0:
            return Interval(estimate, 0.0, 1.0)  # without any error, nothing shows how large it is
        if self.uses_feldt and not (absolute or sizes):
            error = float(np.maximum(self.components, 0) @ weights)
            against = next(i for i, term in enumerate(self.terms) if term > SYSTEM)
            observed = self.components[0] + error
            return feldt(estimate, error, observed, self.squares.df[0], self.squares.df[against])
        low, high = np.quantile(self._coefficient(self._draws, weights), _QUANTILES)
        return Interval(estimate, min(low, estimate), max(high, estimate), self.squares.approximate)

    def power(self, threshold: float, *, absolute: bool, sizes: Sizes) -> Floats:
        """The chance that a study of these systems, of this size, would clear the threshold."""
        (error, error_df), systems_df = self._error(absolute, sizes), self.squares.df[0]
        needed = special.fdtri(systems_df, error_df, _QUANTILES[1]) / max(1 - threshold, 1e-9)
        # Far beyond any critical value, the noncentral F stops converging.
        signal = np.minimum(ratio(np.asarray(max(self.components[0], 0)), error), 1e4)
        return np.nan_to_num(1 - special.ncfdtr(systems_df, error_df, systems_df * signal, needed))

    def forecast(self, *, absolute: bool, sizes: Sizes) -> Interval:
        """The interval that a study of these systems, of this size, would be expected to give."""
        error, df = map(float, self._error(absolute, sizes))
        estimate = float(self.coefficient(absolute=absolute, sizes=sizes))
        if not error > 0:
            return Interval(estimate, 0.0, 1.0)
        observed = max(self.components[0], 0) + error
        return feldt(estimate, error, observed, self.squares.df[0], df)

    def _error(self, absolute: bool, sizes: Sizes) -> tuple[Floats, Floats]:
        """The error variance of a score, and its df by Satterthwaite."""
        parts = np.maximum(self.components, 0) * self._error_weights(absolute, sizes)
        crossed = np.array([self.squares.df[0] if term > SYSTEM else 1 for term in self.terms])
        df, error = crossed * np.maximum(self._averaged(sizes) - 1, 1), parts.sum(axis=-1)
        return error, ratio(error**2, (parts**2 / df).sum(axis=-1))

    @cached_property
    def _draws(self) -> Floats:
        df = self.squares.df
        chi_squares = np.random.default_rng(SEED).chisquare(df, size=(_DRAWS, len(df)))
        draws = np.linalg.solve(self.squares.expected, (self.squares.values * df / chi_squares).T)
        return draws.T.astype(float)

    def _averaged(self, sizes: Sizes) -> Floats:
        averaged = self.averaged
        for factor, size in sizes.items():
            growth = np.asarray(size, dtype=float)[..., None] / self.sizes[factor]
            averaged = averaged * np.where([factor in term for term in self.terms], growth, 1.0)
        return averaged

    def _error_weights(self, absolute: bool, sizes: Sizes) -> Floats:
        """What each component contributes to the error variance of a score."""
        counted = np.array([term != SYSTEM for term in self.terms]) * (
            1.0 if absolute else self.unshared
        )
        weights: Floats = counted / self._averaged(sizes)
        return weights

    @staticmethod
    def _coefficient(components: Floats, weights: Floats) -> Floats:
        kept = np.maximum(components, 0)
        return np.nan_to_num(ratio(kept[..., 0], kept[..., 0] + (kept * weights).sum(axis=-1)))


def g_study(values: Floats, factors: Mapping[str, Codes]) -> GStudy:
    """Fit scores (none NaN) on `system`, `item` and further factors, in that order.

    Nesting is read from the codes. Observations that share every factor are repeats in a cell.
    """
    cell, size = combine(list(factors.values()))
    repeats = Repeats.of(cell, values, (size,))
    design = Design({name: per_group(cell, codes, size) for name, codes in factors.items()})
    squares = mean_squares(design, repeats.mean)
    terms, parents = list(design.terms), dict(design.parents)
    names = [design.name(term) for term in terms]
    averaged, unshared = _exposure(design)
    exposure = {frozenset[str](): 1.0, **dict(zip(terms, averaged, strict=True))}
    sizes = {f: exposure[outer | {f}] / exposure[outer] for f, outer in parents.items()}
    del sizes["system"]
    if size < len(values):
        inverse = float(repeats.inverse_runs)
        squares = _with_repeats(squares, repeats, inverse)
        parents[REPEAT], sizes[REPEAT] = terms[-1], 1 / inverse
        terms.append(terms[-1] | {REPEAT})
        names.append("residual")
        averaged.append(averaged[-1] / inverse)
        unshared.append(1.0)
    names[-1] = "residual"
    return GStudy(terms, names, squares, sizes, parents, np.array(averaged), np.array(unshared))


def feldt(estimate: float, error: float, observed: float, df: float, error_df: float) -> Interval:
    """Limits of one minus the ratio of error variance to the observed variance of the scores."""
    if observed <= 0 or error <= 0:
        return Interval(estimate, 0.0, 1.0)
    high, low = np.clip(1 - error / observed * special.fdtri(df, error_df, _QUANTILES), 0, 1)
    if low == 0:
        # Feldt's upper limit allows for other systems than these. Where these show no real spread,
        # it would seldom say so, and the noncentral F gives the limit for them alone.
        signal = special.ncfdtrinc(df, error_df, _QUANTILES[0], max(observed / error, 1)) / df
        high = signal / (1 + signal)
    return Interval(estimate, float(low), float(high))


def clustered_g(matrix: Floats, clusters: Codes, systems_df: float = np.inf) -> Interval:
    """G over new clusters of unequal size, from systems × items. The interval is approximate."""
    seen = ~np.isnan(matrix)
    residuals = matrix
    for _ in range(1 if seen.all() else 20):  # with holes, double centring needs repeating
        residuals = residuals - row_means(residuals)[:, None]
        residuals = residuals - row_means(residuals.T)
    scaled = np.nan_to_num(residuals) / seen.sum(axis=1, keepdims=True)
    sums = np.array([np.bincount(clusters, row) for row in scaled])
    shares = np.bincount(clusters) / len(clusters)
    df = len(matrix) - 1.0
    error = float((sums**2 / (1 - 2 * shares + shares @ shares)).sum()) / df
    observed = float(row_means(matrix).var(ddof=1))
    estimate = max(1 - error / observed, 0.0) if observed > 1e-24 else 0.0
    df = min(df, systems_df)
    error_df = df * float(bell_mccaffrey_df(shares))
    found = feldt(estimate, error if error > 1e-24 else 0.0, observed, df, error_df)
    return Interval(estimate, found.low, found.high, approximate=True)


def _with_repeats(squares: MeanSquares, repeats: Repeats, inverse_runs: float) -> MeanSquares:
    """Add the variance within cells. It reaches cell means just as the last term does."""
    df = repeats.runs - 1
    within = np.nansum(repeats.variance * df) / df.sum()
    expected = np.pad(squares.expected, (0, 1))
    expected[:, -1] = expected[:, -2] * inverse_runs
    expected[-1, -1] = 1
    values, all_df = np.append(squares.values, within), np.append(squares.df, df.sum())
    return replace(squares, values=values, df=all_df, expected=expected)


def _exposure(design: Design) -> tuple[list[float], list[float]]:
    """For each term: how many of its levels a score averages, and how far systems differ in which.

    A main effect cancels from a comparison only where every system met the same levels.
    """
    systems = design.levels(SYSTEM)
    if design.balanced:
        averaged = [design.levels(term | SYSTEM) / systems for term in design.terms]
        return averaged, [float(term >= SYSTEM) for term in design.terms]
    system = design.cells(SYSTEM)[0]
    pair, pairs = design.cells(SYSTEM | {"item"})
    items = np.bincount(per_group(pair, system, pairs))
    weights = 1 / (items[system] * design.counts(SYSTEM | {"item"})[pair])

    def squared(term: Term) -> float:
        return float((np.bincount(design.cells(term)[0], weights) ** 2).sum()) / systems

    averaged, unshared = [], []
    for term in design.terms:
        own = squared(term | SYSTEM)
        averaged.append(1 / own)
        differing = (1 - squared(term) / systems / own) * systems / (systems - 1)
        unshared.append(1.0 if term >= SYSTEM else differing * (differing > 1e-9))
    return averaged, unshared
