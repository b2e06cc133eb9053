"""Estimates with intervals, and the largest or smallest of many."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from validity.stats.arrays import Codes, Floats, Mask

ALPHA = 0.05
Z = 1.959963984540054
Limits = tuple[Floats, Floats]


@dataclass(frozen=True)
class Interval:
    """An estimate and its 95% limits. A plain count has none; undefined limits are infinite."""

    estimate: float
    low: float | None = None
    high: float | None = None
    approximate: bool = False


class Effects(ABC):
    """Several estimates whose intervals can be had at any level.

    The interval of an extreme takes its favourable limit from the unadjusted intervals (every one
    must pass, so no correction is due) and its other limit from Bonferroni's (any one can fail).
    """

    estimate: Floats
    approximate: bool

    @abstractmethod
    def limits(self, alpha: float, growth: float = 1.0) -> Limits:
        """Two-sided limits, as they would be with `growth` times as much data."""

    @cached_property
    def plain(self) -> Limits:
        return self.limits(ALPHA)

    @cached_property
    def adjusted(self) -> Limits:
        return self.limits(ALPHA / len(self))

    @property
    def standard_error(self) -> Floats:
        low, high = self.plain
        return (high - low) / (2 * Z)

    def __len__(self) -> int:
        return len(self.estimate)

    def __getitem__(self, index: int) -> Interval:
        low, high = self.plain
        return self._interval(self.estimate[index], low[index], high[index])

    def take(self, rows: Sequence[int] | Codes | Mask) -> "Effects":
        index = np.asarray(rows)

        def method(alpha: float) -> Limits:
            low, high = self.limits(alpha)
            return low[index], high[index]

        return Estimates(self.estimate[index], method, approximate=self.approximate)

    def p_values(self, null: float = 0.0) -> Floats:
        """The alpha at which each interval just reaches `null`, rounded up to a fine grid."""
        found = np.ones(len(self))
        for alpha in np.geomspace(0.9, 1e-12, 120):
            low, high = self.limits(alpha)
            if not (clear := (low > null) | (high < null)).any():
                break
            found[clear] = alpha
        return found

    def unlucky(self, chance: float, growth: float) -> "Effects":
        """As wide as a larger sample's intervals may come out, where a method can tell."""
        return self

    def largest(self) -> Interval:
        return self._interval(self.estimate.max(), self.adjusted[0].max(), self.plain[1].max())

    def smallest(self) -> Interval:
        return self._interval(self.estimate.min(), self.plain[0].min(), self.adjusted[1].min())

    def largest_absolute(self) -> Interval:
        low, high = self.adjusted
        from_zero = max(low.max(), -high.min(), 0.0)
        return self._interval(np.abs(self.estimate).max(), from_zero, np.abs(self.plain).max())

    def _interval(self, estimate: float, low: float, high: float) -> Interval:
        return Interval(float(estimate), float(low), float(high), self.approximate)


class Estimates(Effects):
    """Effects from any method that gives limits for an alpha. They shrink as one over root n."""

    def __init__(
        self, estimate: Floats, method: Callable[[float], Limits], *, approximate: bool = False
    ) -> None:
        self.estimate, self._method, self.approximate = estimate, method, approximate

    def limits(self, alpha: float, growth: float = 1.0) -> Limits:
        low, high = self._method(alpha)
        defined = high > low  # false for NaN too
        low, high = np.where(defined, low, -np.inf), np.where(defined, high, np.inf)
        if growth == 1:
            return low, high
        shrink = growth**-0.5
        return (
            self.estimate + (low - self.estimate) * shrink,
            self.estimate + (high - self.estimate) * shrink,
        )


def unpaired(effects: Effects, first: int, others: list[int]) -> Estimates:
    """One estimate minus each of the others, from independent samples (Newcombe's MOVER)."""
    lead = effects.estimate[first] - effects.estimate[others]

    def method(alpha: float) -> Limits:
        low, high = effects.limits(alpha)
        below, above = effects.estimate - low, high - effects.estimate
        return (
            lead - np.hypot(below[first], above[others]),
            lead + np.hypot(above[first], below[others]),
        )

    return Estimates(lead, method, approximate=effects.approximate)


def added(parts: Sequence[tuple[int, Effects]]) -> Estimates:
    """Sums of independent effects, each with its sign (Newcombe's MOVER)."""
    total = np.sum([sign * part.estimate for sign, part in parts], axis=0)

    def method(alpha: float) -> Limits:
        reaches = [np.abs(part.limits(alpha)[::sign] - part.estimate) for sign, part in parts]
        below, above = np.hypot.reduce(reaches)
        return total - below, total + above

    return Estimates(total, method, approximate=any(part.approximate for _, part in parts))


def narrower(one: Effects, other: Effects) -> Estimates:
    """Of two ways to estimate each effect, the one with the narrower 95% interval."""
    first = np.ptp(one.plain, axis=0) <= np.ptp(other.plain, axis=0)
    first = (first & ~np.isnan(one.estimate)) | np.isnan(other.estimate)

    def method(alpha: float) -> Limits:
        low, high = np.where(first, one.limits(alpha), other.limits(alpha))
        return low, high

    estimate = np.where(first, one.estimate, other.estimate)
    return Estimates(estimate, method, approximate=one.approximate or other.approximate)


def joined(parts: Sequence[Effects]) -> Estimates:
    """The effects of several, one after another."""

    def method(alpha: float) -> Limits:
        low, high = np.hstack([part.limits(alpha) for part in parts])
        return low, high

    estimate = np.concatenate([part.estimate for part in parts])
    return Estimates(estimate, method, approximate=any(part.approximate for part in parts))
