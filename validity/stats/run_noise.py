"""How far each score would move if the benchmark were run again on the same items."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy import special

from validity.stats.arrays import Codes, Floats, Mask, combine, group_sums, per_group, ratio
from validity.stats.effects import ALPHA, Effects, Estimates, Limits, Z
from validity.stats.means import Means, Sampling
from validity.stats.planning import POWER
from validity.stats.repeats import Repeats

_MOST_RUNS = 1000


@dataclass(frozen=True)
class WholeRuns:
    """System by system: an F test of whether run totals vary more than the items account for."""

    runs: Floats
    squared_error: Floats  # of the score, from the totals alone; zero where there is no test
    f_ratio: Floats  # NaN where there is no test
    residual_df: Floats

    @classmethod
    def of(cls, repeats: Repeats, cell: Codes, run: Codes, values: Floats) -> "WholeRuns":
        """`repeats` is systems × items, and sums up the `values`."""
        systems, items = repeats.runs.shape
        system = cell // items
        whole, count = combine([system, run])
        owner = per_group(whole, system, count)
        sizes = group_sums(whole, (repeats.runs > 1).ravel()[cell], count)
        deviations = repeats.mean.ravel()[cell]
        sums = group_sums(whole, np.subtract(values, deviations, out=deviations), count)
        runs = np.bincount(owner, sizes > 0, systems)
        of_runs = np.bincount(owner, np.nan_to_num(ratio(sums**2, sizes)), systems)
        df = np.maximum(repeats.runs - 1, 0)
        residual_df = df.sum(axis=1) - (runs - 1)
        total = np.nansum(repeats.variance * df, axis=1)
        # Labels that name single attempts mark no whole run that a shock could hit.
        testable = (total > 0) & (residual_df > 0) & (runs <= 2 * repeats.runs.max(axis=1))
        residual = np.maximum(total - of_runs, 1e-12 * total)
        mean_square = np.where(testable, ratio(of_runs, runs - 1), np.nan)
        return cls(
            np.where(testable, runs, repeats.runs.max(axis=1)),
            np.nan_to_num(ratio(mean_square, np.bincount(owner, sizes, systems))),
            ratio(mean_square * residual_df, residual),
            residual_df,
        )

    @property
    def p_values(self) -> Floats:
        return special.fdtrc(self.runs - 1, self.residual_df, self.f_ratio).astype(float)

    def differ(self, systems: Mask) -> bool:
        """Whether the runs of these systems show shocks, all together or in any one."""
        tested = systems & ~np.isnan(self.f_ratio)
        if not tested.any():
            return False
        df = self.runs[tested] - 1
        pooled = self.f_ratio[tested] @ df / df.sum()
        together = special.fdtrc(df.sum(), self.residual_df[tested].sum(), pooled)
        return bool(min(together, self.p_values[tested].min() * tested.sum()) < ALPHA)

    def widen(self, effects: Effects, *sides: Sequence[int], opposed: bool = False) -> Estimates:
        """Add the error of the run totals. Each side gives, for each effect, a system in it.

        Where they are `opposed`, one's gain may be the other's loss: one error, counted twice.
        """
        variances = self.squared_error[np.array(sides)]
        variance, each_df = variances.sum(axis=0), np.maximum(self.runs - 1, 1)[np.array(sides)]
        df = np.fmax(ratio(variance**2, (variances**2 / each_df).sum(axis=0)), 1)  # Welch
        if opposed:
            variance, df = np.sqrt(variances).sum(axis=0) ** 2, each_df.min(axis=0)
        floor, ceiling = (isinstance(effects, Means) and effects.bounds) or (-np.inf, np.inf)

        def limits(alpha: float) -> Limits:
            (low, high), centre = effects.limits(alpha), effects.estimate
            reach = special.stdtrit(df, 1 - alpha / 2) * np.sqrt(variance)
            low, high = (
                centre - np.hypot(centre - low, reach),
                centre + np.hypot(high - centre, reach),
            )
            return np.maximum(low, floor), np.minimum(high, ceiling)

        return Estimates(effects.estimate, limits, approximate=True)


@dataclass(frozen=True)
class RunNoise:
    """Two estimates of the squared error of each system's score.

    Variation within items gives a precise one, but assumes that items vary independently. The
    totals of whole runs assume nothing, but are few. They take over where an F test shows a shock
    to whole runs, and otherwise only keep the upper limit from falling below them.
    """

    within: Means | None  # the variance within an item; None where there are only totals
    dilution: Floats  # from that variance to the squared error of the score
    by_totals: Floats
    runs: Floats
    shocked: Mask
    width: float  # of the scale
    growth: float = 1.0  # in a forecast, the multiple of the df behind `within`

    @classmethod
    def of_totals(cls, repeats: Repeats, width: float) -> "RunNoise":
        runs, variance = repeats.runs[:, 0], repeats.variance[:, 0]
        return cls(None, 1 / runs, variance / runs, runs, np.ones(len(runs), dtype=bool), width)

    @classmethod
    def of_items(
        cls,
        repeats: Repeats,
        whole: WholeRuns,
        width: float,
        sampling: Sampling,
    ) -> "RunNoise":
        """`repeats` is systems × items. Every system has some repeats."""
        possible = np.nanmax(largest_variance(repeats.runs, width))
        within = Means.of(repeats.variance, (0.0, possible), sampling)
        dilution = repeats.inverse_runs / (repeats.runs > 0).sum(axis=1)
        shocked = whole.p_values < ALPHA / len(dilution)
        return cls(within, dilution, whole.squared_error, whole.runs, shocked, width)

    def effects(self) -> Estimates:
        """1.96 standard errors of each system's score."""
        by_items = 0.0 if self.within is None else self.within.estimate * self.dilution
        return Estimates(
            Z * np.sqrt(np.maximum(by_items, self.by_totals * self.shocked)), self._limits
        )

    def forecast(self, growth: float, count: int | None) -> "RunNoise":
        """With a multiple of the items, and `count` runs. More items do not dilute a shock."""
        runs = np.full(len(self.runs), count) if count else self.runs
        # A single run shows no spread, so the present runs stand in for its df.
        shown, fewer = np.where(runs > 1, runs, self.runs), self.runs / runs
        dilution, df = self.dilution * fewer / growth, shown - 1
        by_items = 0.0 if self.within is None else self.within.estimate * dilution
        # New totals vary by chance too, and the widest of them sets the upper limit.
        widest = special.chdtri(df, 1 - 0.5 ** (1 / len(df))) / df
        by_totals = np.where(self.shocked, self.by_totals * fewer, by_items * widest)
        growth *= float(df.mean() / (self.runs - 1).mean())
        return replace(self, dilution=dilution, by_totals=by_totals, runs=shown, growth=growth)

    def chance_to_miss(self, size: float) -> float:
        """How often a shock to one system's whole runs that reached `size` would go unseen."""
        if self.within is None or size <= 0:
            return 0.0
        df = self.runs - 1
        return float(
            special.chdtr(df, df * np.minimum(self._seen_from() * (Z / size) ** 2, 1)).max()
        )

    def surely_seen(self) -> float:
        """The size from which such a shock goes unseen at most once in 20."""
        df = self.runs - 1
        return float(Z * np.sqrt(self._seen_from() * df / special.chdtri(df, 1 - ALPHA)).max())

    def _seen_from(self) -> Floats:
        """The squared error by totals at which the F test shows a shock."""
        df = self.runs - 1
        by_items = 0.0 if self.within is None else self.within.estimate * self.dilution
        seen_from: Floats = special.chdtri(df, ALPHA / len(df)) / df * by_items
        return seen_from

    def runs_needed(self, size: float) -> int | None:
        """The number of runs at which every system's upper limit would likely be within `size`."""
        effects = self.effects()
        runs = np.arange(int(self.runs.min()) + 1, _MOST_RUNS)[:, None]
        unlucky = special.chdtri(runs - 1, 1 - POWER ** (1 / len(self.runs)))
        lowest = np.where(self.shocked, special.chdtri(runs - 1, 1 - ALPHA / 2), runs - 1)
        upper = effects.estimate * np.sqrt(unlucky / lowest)
        if self.within is not None:
            upper = np.maximum(upper, Z * np.sqrt(self.within.plain[1] * self.dilution))
        enough = (upper * np.sqrt(self.runs / runs) <= size).all(axis=1)
        return int(runs[enough.argmax(), 0]) if enough.any() else None

    def _limits(self, alpha: float) -> Limits:
        df = self.runs - 1
        low = self.by_totals * np.where(self.shocked, df / special.chdtri(df, alpha / 2), 0)
        high = self.by_totals * np.where(self.shocked, df / special.chdtri(df, 1 - alpha / 2), 1)
        if self.within is not None:
            least, most = self.within.limits(alpha, self.growth)
            low, high = (
                np.maximum(low, least * self.dilution),
                np.maximum(high, most * self.dilution),
            )
        # No totals on the scale can vary more than those that go from one end to the other.
        most = largest_variance(self.runs, self.width) / self.runs
        return Z * np.sqrt(low), Z * np.sqrt(np.where(self.shocked, np.minimum(high, most), high))


def largest_variance(runs: Floats, width: float) -> Floats:
    """The greatest sample variance that `runs` values within a range of `width` can have."""
    return ratio(np.floor(runs / 2) * np.ceil(runs / 2), runs * (runs - 1)) * width**2
