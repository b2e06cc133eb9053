"""Type II analysis of variance, with intervals for differences between partial η².

The levels of the factors are taken as fixed, and groups of observations (items, or clusters) as
sampled. Noise inflates each sum of squares, the more so the more df it has, and resampling would
only add to that. The intervals are therefore built round values with that inflation taken out.
Where cells are thin, as with many raters who each grade a few answers, the inflation is most of a
sum of squares, and is taken out of the estimates too.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
from scipy import special

from validity.stats.arrays import Codes, Floats, combine, compact, per_group, ratio
from validity.stats.effects import Effects, Limits
from validity.stats.means import bell_mccaffrey_df

Term = tuple[str, ...]
# Of cells × parameters, which are held as one dense matrix. The largest term's are not among them.
MOST_ENTRIES = 20_000_000
_BLOCK = 2_000_000
# The η² that a term may get from its df alone, before the plain figure misleads.
_MOST_BY_CHANCE = 0.02


class TooManyLevels(ValueError):
    """The model is past `MOST_ENTRIES`."""


@dataclass(frozen=True)
class Anova:
    """Arrays run along the terms."""

    squares: Floats
    df: Codes
    residual: float
    residual_df: int
    observations: int
    inflation: Floats  # what sampling the groups is expected to have added to `squares`
    parts: Floats  # terms × groups: each group's part in `squares`
    residual_parts: Floats
    shares: Floats  # each group's share of the observations
    noise_df: int  # between the groups within cells, from which the inflation is known

    @property
    def thin(self) -> bool:
        return bool(self.df.max() > _MOST_BY_CHANCE * (self.df.max() + self.residual_df))

    @property
    def eta_squared(self) -> Floats:
        return ratio(self.squares, self.squares + self.residual)


@dataclass(frozen=True)
class _Fit:
    misfit: Floats  # each group's sum of squared residuals, which is also its pull on their total
    rank: int
    noise: float  # how much of the groups' noise the model takes up
    telling: float  # how much of its rank lies in cells that show their noise


def type_2(
    factors: Mapping[str, Codes], terms: Sequence[Term], values: Floats, groups: Codes
) -> Anova:
    """Each term is adjusted for all that do not contain it. There must be two groups or more."""
    from scipy import sparse

    cell, cells = combine(list(factors.values()))
    groups, size = compact(groups)
    levels = {name: per_group(cell, codes, cells) for name, codes in factors.items()}
    coded = {term: combine([levels[name] for name in term]) for term in terms}
    values = values - values.mean()
    root = np.sqrt(np.bincount(cell))
    means = np.bincount(cell, values) / root**2
    # A group pulls its cell's mean towards itself, and a cell with one group shows no noise.
    member, members = combine([cell, groups])
    rest = 1 - np.bincount(member)[member] / np.bincount(cell)[cell]
    noise = np.nan_to_num(ratio(values - means[cell], root[cell] * np.sqrt(rest)))
    telling = np.bincount(cell, rest) > 0
    by_group = sparse.csr_array((noise, (groups, cell)), shape=(size, cells))

    @cache
    def fit(model: frozenset[Term]) -> _Fit:
        outer = [t for t in terms if t in model and not any(set(t) < set(o) for o in model)]
        absorbed, others = _span([coded[term] for term in outer], root)
        fitted = sum(part @ (part.T @ (root * means)) for part in (absorbed, others)) / root
        step = max(_BLOCK // max(others.shape[1], 1), 1)
        blocks = (by_group[start : start + step] @ others for start in range(0, size, step))
        return _Fit(
            misfit=np.bincount(groups, (values - fitted[cell]) ** 2).astype(float),
            rank=absorbed.shape[1] + others.shape[1],
            noise=((by_group @ absorbed).data ** 2).sum() + sum((b**2).sum() for b in blocks),
            telling=(absorbed.data[telling] ** 2).sum() + (others[telling] ** 2).sum(),
        )

    whole = fit(frozenset(terms))
    parts, df, inflation = [], [], []
    for term in terms:
        model = frozenset(other for other in terms if not set(term) <= set(other))
        before, after = fit(model), fit(model | {term})
        parts.append(before.misfit - after.misfit)
        df.append(after.rank - before.rank)
        told = after.telling - before.telling
        inflation.append(
            max(after.noise - before.noise, 0) * df[-1] / told if told > 1e-9 else np.nan
        )
    residual_parts = whole.misfit
    totals = np.append(np.sum(parts, axis=1), residual_parts.sum())
    totals[totals <= 1e-12 * (values @ values)] = 0.0  # rounding error
    return Anova(
        squares=totals[:-1],
        df=np.array(df),
        residual=float(totals[-1]),
        residual_df=len(values) - whole.rank,
        observations=len(values),
        inflation=np.array(inflation),
        parts=np.array(parts),
        residual_parts=residual_parts,
        shares=np.bincount(groups) / len(groups),
        noise_df=members - cells,
    )


class Excesses(Effects):
    """The partial η² of the first term, minus that of each of the others. Needs a residual.

    The limits of the two are combined by MOVER, with their correlation. With `net`, each η² is the
    one that the noise would leave with endless groups, which is akin to ω².
    """

    def __init__(self, anova: Anova, *, net: bool = False) -> None:
        squares, residual = anova.squares, anova.residual
        parts, residual_parts, inflation = anova.parts, anova.residual_parts, anova.inflation
        if net:
            unfitted = anova.observations / anova.residual_df
            parts = parts - np.outer(inflation / residual, residual_parts)
            squares = np.maximum(squares - inflation, 0)
            residual, residual_parts = residual * unfitted, residual_parts * unfitted
        total = squares + residual
        pulls = residual * (parts - np.outer(parts.sum(axis=1), anova.shares))
        pulls -= np.outer(squares, residual_parts - residual * anova.shares)
        pulls /= total[:, None] ** 2 * np.sqrt(1 - anova.shares)
        self.eta, bias = squares / total, inflation / total * residual / total
        self.estimate, self.approximate = self.eta[0] - self.eta[1:], False
        self._eta, self._bias = anova.eta_squared, (bias[0] - bias[1:]) * (not net)
        errors = np.sqrt((pulls**2).sum(axis=1))
        both = errors[0] * errors[1:]
        self._correlation = np.nan_to_num(ratio(pulls[1:] @ pulls[0], both)).clip(-1, 1)
        # Pulls miss how much a χ² varies where the fit takes up most of the df.
        by_chance = bias * np.sqrt(2 / anova.df + 2 / max(anova.noise_df, 1))
        self._errors = np.maximum(errors, by_chance * net)
        self._df = float(bell_mccaffrey_df(anova.shares))

    @property
    def standard_error(self) -> Floats:
        return self._combined(self._errors, self._errors)

    def limits(self, alpha: float, growth: float = 1.0) -> Limits:
        df = (self._df + 1) * growth - 1
        below = special.stdtrit(df, 1 - alpha / 2) * self._errors / growth**0.5
        # An η² that came out too small has too small an error. That of its root is steady.
        above = below + np.nan_to_num(ratio(below**2, 4 * self._eta))
        centre = self.estimate - self._bias / growth
        defined = self.standard_error > 1e-9
        low = np.where(defined, centre - self._combined(below, above), -1)
        high = np.where(defined, centre + self._combined(above, below), 1)
        return np.clip(low, -1, self.estimate), np.clip(high, self.estimate, 1)

    def _combined(self, of_first: Floats, of_others: Floats) -> Floats:
        first, others = of_first[0], of_others[1:]
        squares: Floats = (first - others) ** 2 + 2 * (1 - self._correlation) * first * others
        return np.sqrt(squares)


def _span(terms: list[tuple[Codes, int]], root: Floats) -> tuple[Any, Floats]:
    """Orthonormal columns over the cells: sparse for the largest term, and dense for the rest."""
    from scipy import sparse

    cells = len(root)
    *rest, (codes, count) = sorted([(np.zeros(cells, dtype=int), 1), *terms], key=lambda t: t[1])
    if cells * sum(levels for _, levels in rest) > MOST_ENTRIES:
        raise TooManyLevels
    weights = root / np.sqrt(np.bincount(codes, root**2))[codes]
    absorbed = sparse.csr_array((weights, codes, np.arange(cells + 1)), shape=(cells, count))
    columns = np.hstack([np.empty((cells, 0)), *(np.eye(levels)[at] for at, levels in rest)])
    columns *= root[:, None]
    columns -= absorbed @ (absorbed.T @ columns)
    sizes, directions = np.linalg.eigh(columns.T @ columns)
    kept = sizes > 1e-11 * (root @ root)  # the others are rounding error
    return absorbed, columns @ (directions[:, kept] / np.sqrt(sizes[kept]))
