"""Ways to make one order out of several metrics, and how firmly a weighted winner stands.

Merits are systems × metrics, from 0 to 1 with more better.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import special

from validity.stats.arrays import SEED, Codes, Floats, Mask, compact, ratio
from validity.stats.effects import ALPHA, Interval, Z
from validity.stats.means import bell_mccaffrey_df
from validity.stats.proportions import clopper_pearson

CONCENTRATION = 25
_WEIGHT_DRAWS = 2000
_RESAMPLES = 400
# More units than this are pooled at random, which leaves the variance of a mean as it is.
_MOST_UNITS = 2000
# Weighted totals are formed this many at a time, to keep memory flat.
_BLOCK = 50_000
TIE = 1e-10


def merits(means: Floats, ends: Floats) -> Floats:
    """`ends` is the worst and best value of each metric. If infinite, the systems' own are used."""
    worst, best = ends
    sign = np.where(best > worst, 1, -1)
    signed = sign * means
    low = np.where(np.isfinite(worst), sign * worst, signed.min(axis=-2, keepdims=True))
    high = np.where(np.isfinite(best), sign * best, signed.max(axis=-2, keepdims=True))
    span = np.where(high - low > TIE * np.abs(high), high - low, 0)
    return np.nan_to_num(ratio(signed - low, span), nan=0.5)


def highest(values: Floats) -> list[int]:
    """The place of the highest value, and of any that ties with it."""
    return [int(at) for at in np.flatnonzero(values >= values.max() - TIE)]


def borda(merit: Floats) -> Floats:
    """For each system, the rivals that it beats, summed over the metrics. A tie is half."""
    leads = merit[:, None] - merit
    beaten: Floats = (leads > TIE).sum(axis=1) + ((np.abs(leads) <= TIE).sum(axis=1) - 1) / 2
    return np.asarray(beaten.sum(axis=1))


def dominates(merit: Floats) -> Mask:
    """Systems × systems: the first is better on some metric, and worse on none."""
    leads = merit[:, None] - merit
    return np.asarray((leads >= -TIE).all(axis=2) & (leads > TIE).any(axis=2))


def nearest_tie(leads: Floats, weights: Floats) -> Floats | None:
    """The weights nearest to these, in total weight moved, that wipe out a weighted lead.

    Weight is best taken from where the lead is largest, and put where it is smallest.
    """
    target, moved, lead = int(np.argmin(leads)), weights.copy(), float(leads @ weights)
    if leads[target] >= -TIE:
        return None
    for source in np.argsort(-leads, kind="stable"):
        if lead <= TIE:
            break
        gain = leads[source] - leads[target]
        step = min(weights[source], lead / gain)
        moved[source] -= step
        moved[target] += step
        lead -= step * gain
    return moved


@dataclass(frozen=True)
class Resamples:
    """Deviations of the systems' means, resamples × systems × metrics."""

    deviations: Floats
    stretch: float  # few units make a bootstrap too narrow, by this factor

    @classmethod
    def of(cls, matrices: list[Floats], units: Codes) -> "Resamples":
        """One systems × items matrix for each metric, and the item's own code or its cluster's."""
        rng = np.random.default_rng(SEED)
        units, count = compact(units)
        df = float(bell_mccaffrey_df(np.bincount(units) / len(units)))
        if count > _MOST_UNITS:
            units, count = (rng.permutation(count) % _MOST_UNITS)[units], _MOST_UNITS
        picks = rng.multinomial(count, np.full(count, 1 / count), _RESAMPLES).astype(float)
        deviations = []
        for matrix in matrices:
            sums = np.array([np.bincount(units, np.nan_to_num(row), count) for row in matrix]).T
            sizes = np.array([np.bincount(units, ~np.isnan(row), count) for row in matrix]).T
            drawn = ratio(picks @ sums, picks @ sizes)
            deviations.append(np.nan_to_num(drawn - sums.sum(axis=0) / sizes.sum(axis=0)))
        stretch = special.stdtrit(df, 1 - ALPHA / 2) / Z * (1 + 1 / df) ** 0.5
        return cls(np.stack(deviations, axis=-1), float(stretch))


@dataclass(frozen=True)
class Flip:
    """The nearest weights at which a rival draws level."""

    rival: int
    weights: Floats
    moved: float  # the weight that must move to reach them


@dataclass(frozen=True)
class Contest:
    """Systems' means on several metrics, under weights drawn around the stated ones."""

    means: Floats
    ends: Floats
    weights: Floats
    resamples: list[Resamples]  # of items and then of clusters, or none for totals

    @cached_property
    def merit(self) -> Floats:
        return merits(self.means, self.ends)

    @property
    def totals(self) -> Floats:
        """By the stated weights."""
        return self.merit @ self.weights

    def flips(self, winner: int) -> list[Flip]:
        """For each rival that could draw level, the nearest first."""
        found = [
            Flip(rival, weights, float(np.abs(weights - self.weights).sum() / 2))
            for rival, own in enumerate(self.merit)
            if (weights := nearest_tie(self.merit[winner] - own, self.weights)) is not None
        ]
        return sorted(found, key=lambda flip: round(flip.moved, 10))

    @cached_property
    def _draws(self) -> Floats:
        """Metrics × draws. A weight of zero stays zero."""
        draws = _WEIGHT_DRAWS * (1 if self.resamples else 10)
        shape = CONCENTRATION * self.weights[:, None]
        gammas = np.random.default_rng(SEED).gamma(shape, size=(len(shape), draws))
        return np.asarray(gammas / gammas.sum(axis=0))

    @cached_property
    def by_weights(self) -> Floats:
        """Each system's share of first places when only the weights are drawn."""
        return np.asarray(self._each(np.zeros((1, *self.means.shape)))[0])

    @cached_property
    def shares(self) -> Floats:
        """The same when the items are drawn too."""
        if not self.resamples:
            return self.by_weights
        return np.asarray(self._each(self.resamples[-1].deviations).mean(axis=0))

    def share(self, system: int | list[int]) -> Interval:
        """Of one or of several. The limits are those by weights, on other items like these."""
        estimate = min(float(self.shares[system].sum()), 1.0)
        if not self.resamples:
            return Interval(estimate)
        low, high = self.limits(system)
        return Interval(estimate, min(low, estimate), max(high, estimate))

    def limits(self, system: int | list[int], spread: float = 1.0) -> tuple[float, float]:
        """With the items' noise `spread` times as large. They allow for the draws being finite."""
        tails = [
            np.quantile(
                self._each(own.deviations * own.stretch * spread)[:, np.r_[system]].sum(axis=1),
                [ALPHA / 2, 1 - ALPHA / 2],
                method="weibull",
            )
            for own in self.resamples
        ]
        ends = np.minimum([np.min(tails), np.max(tails)], 1.0)
        low, high = clopper_pearson(ends * _WEIGHT_DRAWS, _WEIGHT_DRAWS, ALPHA)
        return float(low[0]), float(high[1])

    def _each(self, deviations: Floats) -> Floats:
        """Resamples × systems: the share of first places."""
        merit = merits(self.means + deviations, self.ends)
        leaders = merit[np.arange(len(merit)), np.argmax(merit @ self.weights, axis=1)]
        # Whoever trails the leader on every metric cannot be first.
        near = (merit >= leaders[:, None] - TIE).any(axis=(0, 2))
        shares, draws = np.zeros(merit.shape[:2]), self._draws.shape[1]
        step = max(_BLOCK // (int(near.sum()) * draws), 1)
        for start in range(0, len(merit), step):
            totals = merit[start : start + step, near] @ self._draws
            first = totals >= totals.max(axis=1, keepdims=True) - TIE
            tied = np.count_nonzero(first) > len(first) * draws
            won = first / first.sum(axis=1, keepdims=True) if tied else first
            shares[start : start + step, near] = won.sum(axis=2) / draws
        return np.minimum(shares.round(12), 1.0)
