"""The intervals that a study not yet run may come out with.

A simulated study is only its estimates and their variances, so a large one costs no more than a
small one. Those go through the same `limits` as an audit's. Every design meets the same random
numbers, so that power rises smoothly with size.
"""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy import special

from validity.stats.arrays import SEED, Codes, Floats, Mask, ratio
from validity.stats.effects import ALPHA, Effects
from validity.stats.means import Means
from validity.stats.run_noise import WholeRuns

_DRAWS, _FEWEST_STUDIES, _MOST_STUDIES = 12_000, 400, 2_000


@dataclass(frozen=True)
class Design:
    items: int
    runs: int = 1
    graders: int = 1  # of each answer
    labels: int | None = None  # by people, for each system


@dataclass(frozen=True)
class Studies:
    """Simulated studies × quantities."""

    estimate: Floats
    low: Floats
    high: Floats


@dataclass(frozen=True, kw_only=True)
class Forecast(ABC):
    """Some scores or leads, as a pilot measured them or as they are guessed to be."""

    design: Design  # that the figures are of
    truth: Floats
    correlation: Floats  # of the estimates
    measured: bool = False  # the variances are a pilot's, and so uncertain themselves
    truth_is_measured: bool = False  # likewise, and that is to be allowed for

    @abstractmethod
    def studies(self, design: Design) -> Studies: ...

    def variance(self, design: Design) -> float:
        """Of one item, up to a factor that no design changes."""
        return 1.0

    @cached_property
    def count(self) -> int:
        return int(np.clip(_DRAWS // len(self.truth), _FEWEST_STUDIES, _MOST_STUDIES))

    @cached_property
    def _normals(self) -> list[Floats]:
        """For the estimates, the pilot's variances and the study's own."""
        random = np.random.default_rng(SEED)
        alike = (self.correlation, self.correlation**2, self.correlation**2)
        return [_correlated(random, self.count, matrix) for matrix in alike]


@dataclass(frozen=True, kw_only=True)
class ShrinkingForecast(Forecast):
    """For any scoring method: the pilot's intervals, moved and narrowed."""

    effects: Effects

    def studies(self, design: Design) -> Studies:
        growth, centre = design.items / self.design.items, self.effects.estimate
        z, pilot, own = self._normals
        truly = np.sqrt(_factor(pilot, 2 / self.design.items))
        found = truly * np.sqrt(_factor(own, 2 / design.items, sign=-1))
        estimate = self.truth + z * truly * self.effects.standard_error / growth**0.5
        low, high = self.effects.limits(ALPHA, growth)
        return Studies(
            estimate, estimate + (low - centre) * found, estimate + (high - centre) * found
        )


@dataclass(frozen=True, kw_only=True)
class MeanForecast(Forecast):
    """For means over items, whose variance has parts that more runs and graders dilute."""

    means: Means
    run_noise: Floats  # of one run
    grader_noise: Floats  # of one mark
    # Of the items' values. Without it they are scores, and have the shape of a Beta law.
    kurtosis: Floats | None = None
    # Where the check looks for shocks to whole runs: each system's variance between runs, and
    # for each side of the quantities, the system on it.
    system_noise: Floats | None = None
    sides: Sequence[Codes] = ()

    def variance(self, design: Design) -> float:
        means = self._means(design)
        return float((means.standard_error**2).max())

    def studies(self, design: Design) -> Studies:
        means, growth = self._means(design), design.items / self.design.items
        z, pilot, own = self._normals
        variance = means.spread / means.concentration
        slope, unexplained = self._shape(variance)
        df = means.cluster_df
        doubt = unexplained * means.concentration
        doubt = doubt if df is None else np.fmax(doubt, 2 / df)
        truly = _factor(pilot, doubt * self.measured)
        error = means.standard_error * np.sqrt(truly * (1 / growth + self.truth_is_measured))
        floor, ceiling = means.bounds or (-np.inf, np.inf)
        estimate = np.clip(self.truth + z * error, floor, ceiling)
        if self._counts_passes(means, unexplained):
            rate = (self.truth - floor) / (ceiling - floor)
            estimate = floor + (ceiling - floor) * _passes(z, design.items, rate) / design.items
        off = estimate - self.truth
        # A score's variance moves with its mean: a pass rate near the ceiling varies less.
        moved = 1 if slope is None else np.maximum(1 + ratio(off * (slope - off), variance), 0)
        found = truly * moved * _factor(own, doubt / growth, sign=-1)
        many = means.take(np.tile(np.arange(len(means)), self.count))
        flat, found = estimate.ravel(), np.nan_to_num(found).ravel()
        many = replace(
            many,
            estimate=flat,
            spread=many.spread * found,
            least=np.where(found > 0, np.minimum(many.least, flat), flat),
            most=np.where(found > 0, np.maximum(many.most, flat), flat),
            cluster_error=None if many.cluster_error is None else many.cluster_error * found**0.5,
        )
        low, high = (limit.reshape(z.shape) for limit in many.limits(ALPHA, growth))
        reach = self._false_shocks(design)
        return Studies(
            estimate,
            estimate - np.hypot(estimate - low, reach),
            estimate + np.hypot(high - estimate, reach),
        )

    def _means(self, design: Design) -> Means:
        def noise(at: Design) -> Floats:
            return (self.run_noise + self.grader_noise / at.graders) / at.runs

        return self.means.with_variance(noise(design) - noise(self.design))

    def _shape(self, variance: Floats) -> tuple[Floats | None, Floats]:
        """The slope of a squared deviation on the value, and the variance about that line."""
        if self.kurtosis is not None or self.means.bounds is None:
            return None, (
                np.full(len(variance), 3.0) if self.kurtosis is None else self.kurtosis
            ) - 1
        low, high = self.means.bounds
        share = np.clip(
            np.nan_to_num(ratio(variance, (self.truth - low) * (high - self.truth))), 0, 1
        )
        slope = 2 * (low + high - 2 * self.truth) * share / (1 + share)
        skew = np.nan_to_num(ratio(slope**2, variance))
        return slope, (1 - share) / (1 + 2 * share) * (2 + skew / 2)

    def _counts_passes(self, means: Means, unexplained: Floats) -> bool:
        plain = means.cluster_error is None and np.allclose(means.concentration * means.count, 1)
        two_values = self.kurtosis is None and bool((unexplained < 1e-9).all())
        return plain and two_values and not self.truth_is_measured

    def _false_shocks(self, design: Design) -> Floats:
        """What an audit adds to each interval where, by chance, whole runs seem to differ."""
        reach = np.zeros((self.count, len(self.truth)))
        if self.system_noise is None or design.runs < 2 or not self.system_noise.any():
            return reach
        ratios, seen = self._run_ratios(design.runs)
        if not seen.any():
            return reach
        ratios, systems = ratios[seen], len(self.system_noise)
        errors = (ratios * self.system_noise / (design.items * design.runs)).ravel()
        each = np.ones(errors.size)
        runs = WholeRuns(each * design.runs, errors, ratios.ravel(), each * np.inf)
        sides = [(np.arange(len(ratios))[:, None] * systems + s).ravel() for s in self.sides]
        added = runs.widen(_Points(np.zeros(len(sides[0]))), *(side.tolist() for side in sides))
        reach[seen] = np.nan_to_num(added.plain[1], posinf=0).reshape(len(ratios), -1)
        return reach

    def _run_ratios(self, runs: int) -> tuple[Floats, Mask]:
        """Each study's F ratios of whole runs, and whether `WholeRuns.differ` would hold."""
        assert self.system_noise is not None
        systems, df = len(self.system_noise), runs - 1
        squares = np.random.default_rng([SEED, runs]).chisquare(df, (self.count, systems))
        together = special.chdtrc(df * systems, squares.sum(axis=1))
        alone = special.chdtrc(df, squares.max(axis=1)) * systems
        return squares / df, np.minimum(together, alone) < ALPHA


@dataclass(frozen=True, kw_only=True)
class LabelledForecast(Forecast):
    """For a judge's scores that people's labels, on some of the items, correct."""

    of_people: Floats  # the variance over items of what people would give
    of_errors: Floats  # the part of it that the judge's scores do not predict
    kurtosis: Floats  # of those errors
    width: float  # of the scale

    def variance(self, design: Design) -> float:
        return float(np.add(*self._parts(design)).max())

    def studies(self, design: Design) -> Studies:
        assert design.labels and self.design.labels
        z, pilot, own = self._normals
        of_items, of_labels = self._parts(design)
        doubt = self.kurtosis - 1
        of_labels = of_labels * _factor(pilot, doubt / self.design.labels * self.measured)
        estimate = self.truth + z * np.sqrt(of_items + of_labels)
        found = (of_items + of_labels * _factor(own, doubt / design.labels, sign=-1)).ravel()
        # One further label could differ from the judge by the whole scale.
        ends = -self.width, self.width
        errors = Means.of_rates(0 * found, np.full(len(found), float(design.labels)), ends)
        low, high = (limit.reshape(z.shape) for limit in replace(errors, spread=found).plain)
        return Studies(estimate, estimate + low, estimate + high)

    def _parts(self, design: Design) -> tuple[Floats, Floats]:
        unlabelled = 1 / (design.labels or design.items) - 1 / design.items
        return self.of_people / design.items, self.of_errors * unlabelled


class _Points(Effects):
    """Estimates with no error of their own."""

    def __init__(self, estimate: Floats) -> None:
        self.estimate, self.approximate = estimate, False

    def limits(self, alpha: float, growth: float = 1.0) -> tuple[Floats, Floats]:
        return self.estimate, self.estimate


def evenly_correlated(size: int, correlation: float) -> Floats:
    return np.where(np.eye(size, dtype=bool), 1.0, correlation)


def _correlated(random: np.random.Generator, count: int, correlation: Floats) -> Floats:
    """Normal draws, spread evenly along each principal axis (a Latin hypercube)."""
    values, axes = np.linalg.eigh(correlation)
    even = special.ndtri((np.arange(count) + 0.5) / count)
    draws = random.permuted(np.tile(even, (len(values), 1)), axis=1).T
    # The symmetric root is the same on every machine, which the axes need not be.
    return np.asarray(draws @ (axes * np.sqrt(np.maximum(values, 0))) @ axes.T)


def _factor(normal: Floats, relative_variance: Floats | float, sign: int = 1) -> Floats:
    """True over measured variance or, with the other sign, measured over true."""
    spread = np.log1p(relative_variance)
    return np.asarray(np.exp(normal * np.sqrt(spread) + sign * spread / 2))


def _passes(normal: Floats, items: int, rates: Floats) -> Floats:
    """The binomial counts at the quantiles of these normal draws."""
    counts = np.empty(normal.shape)
    for at, rate in enumerate(np.clip(rates, 0, 1)):
        reach = 6 * np.sqrt(items * rate * (1 - rate)) + 10
        likely = np.arange(max(int(items * rate - reach), 0), min(int(items * rate + reach), items))
        below = special.bdtr(likely, items, rate)
        counts[:, at] = likely[0] + np.searchsorted(below, special.ndtr(normal[:, at]))
    return counts
