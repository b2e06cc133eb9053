"""Intervals for means over items: bounded, clustered and weighted.

Values with known bounds get the bounded-mean interval, a Beta moment match to Gaffke's bound that
equals Clopper-Pearson on 0/1 data. Unbounded values get a t interval, marked approximate. With
clusters, the result is the hull of that interval and a CR2 one on Bell-McCaffrey's df. Where the
clusters are worth few events, as near the ceiling, a lucky sample also looks steady and CR2 fails:
the bounded-mean interval then takes Korn and Graubard's effective number of items.
"""

from collections.abc import Sequence
from dataclasses import dataclass, fields, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
from scipy import special

from validity.stats.arrays import Codes, Floats, Mask, ratio
from validity.stats.effects import ALPHA, Effects, Limits, Z

Bounds = tuple[float, float]

# Below this many effective events, such as failures, a clustered mean is too skewed for t alone.
_FEW_EVENTS = 20
# With few events and fewer df than this, up to 6% of the intervals still miss on one side.
_FEW_DF = 10


@dataclass(frozen=True)
class Sampling:
    """How the items were drawn and how much each counts. Codes run along the items."""

    clusters: Codes | None = None
    strata: Codes | None = None
    mix: Floats | None = None  # the weight of each stratum, summing to one

    def weights(self, seen: Mask) -> Floats:
        """Each item's share of each row's mean. NaN in a row that lacks a stratum that counts."""
        if self.strata is None or self.mix is None:
            return ratio(seen, seen.sum(axis=-1, keepdims=True))
        counts = _sums(seen.astype(float), self.strata, len(self.mix))
        each = np.where(self.mix > 0, ratio(self.mix, counts), 0.0)
        weights: Floats = each[:, self.strata] * seen
        return weights


@dataclass(frozen=True)
class Means(Effects):
    """One mean per row, held as the few sums that its interval needs. `u` is an item's weight."""

    estimate: Floats
    count: Floats
    spread: Floats  # Σ u² (x − mean)²
    tilt: Floats  # Σ u² (x − mean), which is zero without weights
    concentration: Floats  # Σ u², or one over the effective number of items
    heaviest: Floats  # max u
    least: Floats
    most: Floats
    cluster_error: Floats | None
    cluster_df: Floats | None
    bounds: Bounds | None

    def __post_init__(self) -> None:
        rough = self.cluster_df is not None and (self._worth(1.0) < 1)[self.cluster_df < _FEW_DF]
        object.__setattr__(self, "approximate", self.bounds is None or bool(np.any(rough)))

    @classmethod
    def of(cls, values: Floats, bounds: Bounds | None, sampling: Sampling | None = None) -> Self:
        """`values` is rows × items, with NaN where a row lacks an item."""
        sampling = sampling or Sampling()
        values = np.atleast_2d(values)
        weights = sampling.weights(~np.isnan(values))
        seen = weights > 0
        filled = np.where(seen, values, 0.0)
        mean = np.where(seen.any(axis=1), (weights * filled).sum(axis=1), np.nan)
        deviations = weights * (filled - mean[:, None])
        error = df = None
        if sampling.clusters is not None:
            error, df = _cr2(deviations, weights, sampling.clusters)
        return cls(
            estimate=mean,
            count=seen.sum(axis=1).astype(float),
            spread=np.einsum("ij,ij->i", deviations, deviations),
            tilt=np.einsum("ij,ij->i", deviations, weights),
            concentration=np.einsum("ij,ij->i", weights, weights),
            heaviest=weights.max(axis=1, initial=0),
            least=filled.min(axis=1, where=seen, initial=np.inf),
            most=filled.max(axis=1, where=seen, initial=-np.inf),
            cluster_error=error,
            cluster_df=df,
            bounds=bounds,
        )

    @classmethod
    def of_rates(cls, rates: Floats, count: Floats, bounds: Bounds) -> Self:
        """Pass rates known only as totals. No other scores with those means vary more."""
        low, high = bounds
        return cls(
            estimate=rates,
            count=count,
            spread=(rates - low) * (high - rates) / count,
            tilt=np.zeros_like(rates),
            concentration=1 / count,
            heaviest=1 / count,
            least=np.where(rates < high, low, high).astype(float),
            most=np.where(rates > low, high, low).astype(float),
            cluster_error=None,
            cluster_df=None,
            bounds=bounds,
        )

    @classmethod
    def joined(cls, parts: Sequence[Self]) -> Self:
        """The rows of several, one after another."""
        arrays: dict[str, Any] = {
            name: np.concatenate([getattr(part, name) for part in parts])
            for name in parts[0]._arrays()
        }
        return replace(parts[0], **arrays)

    def take(self, rows: Sequence[int] | Codes | Mask) -> Self:
        index = np.asarray(rows)
        return replace(self, **{name: getattr(self, name)[index] for name in self._arrays()})

    def with_variance(self, added: Floats) -> Self:
        """As if each item's value had this much more variance, as other runs would give."""
        change = added * self.concentration
        error = self.cluster_error
        return replace(
            self,
            spread=np.maximum(self.spread + change, 0),
            cluster_error=None if error is None else np.sqrt(np.maximum(error**2 + change, 0)),
        )

    def unlucky(self, chance: float, growth: float) -> Self:
        """With the variances that a sample `growth` times as large stays below with this chance."""
        z, variance = special.ndtri(chance), self.spread / self.concentration
        # No deviation exceeds the farthest seen, which bounds the fourth moment.
        doubt = variance * np.maximum(self._farthest**2 - variance, 0) * self.concentration / growth
        error = self.cluster_error
        if error is not None and self.cluster_df is not None:
            error = error * (1 + z / np.sqrt(2 * self.cluster_df * growth))
        spread = self.spread + z * np.sqrt(doubt) * self.concentration
        return replace(self, spread=spread, cluster_error=error)

    @property
    def standard_error(self) -> Floats:
        plain = np.sqrt(self.spread)
        return plain if self.cluster_error is None else np.maximum(plain, self.cluster_error)

    def limits(self, alpha: float | Floats, growth: float = 1.0) -> Limits:
        low = high = self.estimate
        for error, df in self._t_parts(growth):
            reach = special.stdtrit(df, 1 - alpha / 2) * error
            low, high = (
                np.minimum(low, self.estimate - reach),
                np.maximum(high, self.estimate + reach),
            )
        if self.bounds is not None:
            low = np.minimum(low, -self._beta_limit(-1, alpha, growth))
            high = np.maximum(high, self._beta_limit(1, alpha, growth))
        floor, ceiling = self.bounds or (-np.inf, np.inf)
        defined = high > low  # false for NaN too
        return (
            np.where(defined, np.maximum(low, floor), floor),
            np.where(defined, np.minimum(high, ceiling), ceiling),
        )

    def p_values(self, null: float | Floats = 0.0, growth: float = 1.0) -> Floats:
        """The alpha at which each interval just reaches `null`."""
        tail = np.zeros(len(self))
        for error, df in self._t_parts(growth):
            distance = np.abs(self.estimate - null)
            # A CR2 error of zero leaves the bounded interval standing; a lone t interval has none.
            t = np.where((error == 0) & (self.bounds is not None), np.inf, ratio(distance, error))
            tail = np.maximum(tail, special.stdtr(df, -t))
        if self.bounds is not None:
            sides = []
            for sign in (1, -1):
                start, span, a, b = self._beta(sign, growth)
                beyond = special.betaincc(a, b, np.clip(ratio(sign * null - start, span), 0, 1))
                sides.append(np.where(span == 0, 1.0, beyond))
            tail = np.maximum(tail, np.minimum(*sides))
        return np.minimum(np.nan_to_num(2 * tail, nan=1.0), 1.0)

    def _arrays(self) -> list[str]:
        return [f.name for f in fields(self) if isinstance(getattr(self, f.name), np.ndarray)]

    @cached_property
    def _farthest(self) -> Floats:
        return np.maximum(self.most - self.estimate, self.estimate - self.least)

    def _df(self, growth: float) -> Floats:
        assert self.cluster_df is not None
        return np.maximum((self.cluster_df + 1) * growth - 1, 0.5)

    def _worth(self, growth: float) -> Floats:
        """What an item counts for in the bounded-mean interval: one, unless events are few."""
        if self.cluster_error is None:
            return np.ones(len(self))
        design_effect = np.fmax(ratio(self.cluster_error**2, self.spread), 1)
        df, rows = np.unique(self._df(growth), return_inverse=True)  # most rows share theirs
        worth = (Z / special.stdtrit(df, 1 - ALPHA / 2)[rows]) ** 2 / design_effect
        events = ratio(self.spread * worth * growth, (self.concentration * self._farthest) ** 2)
        return np.where((events >= _FEW_EVENTS) | np.isnan(worth), 1.0, worth)

    def _t_parts(self, growth: float) -> list[tuple[Floats, Floats]]:
        """The standard error and df of each t interval that enters the hull."""
        parts = []
        if self.bounds is None:
            n = ratio(np.asarray(growth), self.concentration)
            df = np.where(n > 1 + 1e-9, n - 1, np.nan)
            error = np.sqrt(self.spread / growth * n / df)
            parts.append((np.where(self.most > self.least, error, np.nan), df))
        if self.cluster_error is not None and self.cluster_df is not None:
            parts.append((self.cluster_error / growth**0.5, self._df(growth)))
        return parts

    def _beta(self, sign: int, growth: float) -> tuple[Floats, Floats, Floats, Floats]:
        """Start, span and shapes of the Beta law whose quantiles bound `sign` × mean from above.

        The sample gains one value at the top of the scale, as heavy as its heaviest item.
        """
        assert self.bounds is not None
        top = max(sign * bound for bound in self.bounds)
        start = np.where(self.count > 0, self.least if sign > 0 else -self.most, np.nan)
        span = top - start
        span = np.where(span <= 1e-12 * (self.bounds[1] - self.bounds[0]), 0.0, span)
        amount = growth * self._worth(growth)
        mean, extra = sign * self.estimate, self.heaviest / amount
        shift = extra * (top - mean) / (1 + extra)
        squares = (
            self.spread - 2 * shift * sign * self.tilt + shift**2 * self.concentration
        ) / amount
        squares += (extra * (top - mean - shift)) ** 2
        n = ratio(amount, self.concentration)
        variance = ratio(squares / (1 + extra) ** 2 * (n + 1) / (n + 2), span**2)
        centre = ratio(mean + shift - start, span)
        size = ratio(centre * (1 - centre), variance) - 1
        return start, span, centre * size, (1 - centre) * size

    def _beta_limit(self, sign: int, alpha: float | Floats, growth: float) -> Floats:
        start, span, a, b = self._beta(sign, growth)
        return np.where(span == 0, start, start + span * special.betaincinv(a, b, 1 - alpha / 2))


def negated(bounds: Bounds | None) -> Bounds | None:
    return None if bounds is None else (-bounds[1], -bounds[0])


def differences(bounds: Bounds | None) -> Bounds | None:
    """The bounds of a difference between two values within `bounds`."""
    return None if bounds is None else (bounds[0] - bounds[1], bounds[1] - bounds[0])


def _sums(values: Floats, groups: Codes, size: int) -> Floats:
    """Rows × items, summed to rows × groups."""
    cells = (np.arange(len(values))[:, None] * size + groups).ravel()
    sums: Floats = np.bincount(cells, values.ravel(), len(values) * size).astype(float)
    return sums.reshape(len(values), size)


def _cr2(deviations: Floats, weights: Floats, clusters: Codes) -> tuple[Floats, Floats]:
    """CR2 standard error and Bell-McCaffrey df, both NaN where a row has a single cluster."""
    size = int(clusters.max(initial=0)) + 1
    shares = _sums(weights, clusters, size)
    rest = np.where(shares < 1 - 1e-9, 1 - shares, np.nan)
    error = np.sqrt((_sums(deviations, clusters, size) ** 2 / rest).sum(axis=1))
    return error, bell_mccaffrey_df(shares)


def bell_mccaffrey_df(shares: Floats) -> Floats:
    """Degrees of freedom of a CR2 variance, from the clusters' shares along the last axis."""
    leverage = shares**2 / np.where(shares < 1 - 1e-9, 1 - shares, np.nan)
    inverse = (shares**2).sum(axis=-1) + leverage.sum(axis=-1) ** 2 - (leverage**2).sum(axis=-1)
    return ratio(np.ones(()), inverse)
