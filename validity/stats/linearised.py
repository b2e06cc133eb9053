"""Intervals for a score that is no mean, from each item's influence on it.

To first order, a smooth function of sums is the mean of one value per item. Those values get the
bounded-mean interval of `means.py`, and so its clusters and weights. Their bounds are the values
seen and those that one further item could have, which keeps small and lucky samples honest.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from validity.stats.arrays import Codes, Floats, Mask, ratio
from validity.stats.effects import Effects, Limits
from validity.stats.means import Bounds, Means, Sampling

_BLOCK = 1_000_000  # values at a time


@dataclass(frozen=True)
class Linear:
    """One score, as the mean of a value per item."""

    estimate: float
    values: Floats  # NaN for an item that is left out
    fall: float = 0.0  # how far below the estimate one further item's value could lie
    rise: float = 0.0
    bias: float = 0.0  # of the estimate, as far as it is known
    defined: bool = True  # there are enough data for an interval

    def reaching(self, offset: float) -> "Linear":
        return replace(self, fall=max(self.fall, -offset), rise=max(self.rise, offset))

    def __neg__(self) -> "Linear":
        return Linear(-self.estimate, -self.values, self.rise, self.fall, -self.bias, self.defined)

    def __sub__(self, other: "Linear") -> "Linear":
        return Linear(
            self.estimate - other.estimate,
            self.values - other.values,
            max(self.fall, other.rise),
            max(self.rise, other.fall),
            self.bias - other.bias,
            self.defined and other.defined,
        )


@dataclass(frozen=True)
class Linearised(Effects):
    """Each row of `means` runs from 0 at `start` to 1 at `start` + `span`."""

    estimate: Floats
    means: Means
    start: Floats
    span: Floats  # NaN where there is no interval
    bias: Floats
    possible: Bounds
    approximate: bool
    skewed: bool  # positive, with errors that grow with it

    @classmethod
    def of(
        cls,
        scores: Sequence[Linear],
        scale: Bounds | None,
        possible: Bounds,
        sampling: Sampling,
        *,
        skewed: bool = False,
    ) -> Self:
        """One further item could lie anywhere on the `scale`. Limits stay in what is `possible`."""
        estimate, fall, rise, bias, defined = (
            np.array([getattr(score, name) for score in scores], dtype=float)
            for name in ("estimate", "fall", "rise", "bias", "defined")
        )
        low, high = scale or (np.inf, -np.inf)
        start = np.fmin([np.fmin.reduce(s.values, initial=low) for s in scores], estimate - fall)
        end = np.fmax([np.fmax.reduce(s.values, initial=high) for s in scores], estimate + rise)
        varied = end - start > 1e-9 * np.abs(estimate)
        span = np.where((defined > 0) & varied, end - start, np.nan)
        step, parts = max(_BLOCK // max(len(scores[0].values), 1), 1), []
        for block in (slice(at, at + step) for at in range(0, len(scores), step)):
            values = np.array([score.values for score in scores[block]]) - start[block, None]
            shares = np.clip(values / np.nan_to_num(span[block, None], nan=1.0), 0, 1)
            parts.append(Means.of(shares, (0.0, 1.0), sampling))
        means = Means.joined(parts)
        rough = scale is None or means.approximate
        return cls(estimate, means, start, span, bias, possible, rough, skewed)

    @classmethod
    def joined(cls, parts: Sequence[Self]) -> Self:
        estimate, start, span, bias = (
            np.concatenate([getattr(part, name) for part in parts])
            for name in ("estimate", "start", "span", "bias")
        )
        means, rough = Means.joined([p.means for p in parts]), any(p.approximate for p in parts)
        return cls(estimate, means, start, span, bias, parts[0].possible, rough, parts[0].skewed)

    def take(self, rows: Sequence[int] | Codes | Mask) -> Self:
        index = np.asarray(rows)
        return replace(
            self,
            estimate=self.estimate[index],
            means=self.means.take(index),
            start=self.start[index],
            span=self.span[index],
            bias=self.bias[index],
        )

    def limits(self, alpha: float | Floats, growth: float = 1.0) -> Limits:
        low, high = (self.start + self.span * end for end in self.means.limits(alpha, growth))
        if self.skewed:  # also as far up as the same interval reaches on a log scale
            reach = np.minimum(np.nan_to_num(ratio(high - self.estimate, self.estimate)), 20)
            high = np.maximum(high, self.estimate * np.exp(reach))
        low = np.maximum(low - np.maximum(self.bias, 0) / growth, self.possible[0])
        high = np.minimum(high - np.minimum(self.bias, 0) / growth, self.possible[1])
        # One item, or one cluster, tells nothing of others.
        df = self.means.cluster_df
        defined = (high > low) & (self.means.count > 1) & (True if df is None else ~np.isnan(df))
        return np.where(defined, low, -np.inf), np.where(defined, high, np.inf)

    def p_values(self, null: float = 0.0) -> Floats:
        side = np.sign(self.estimate - null)
        allowed = side * np.minimum(np.maximum(side * self.bias, 0), np.abs(self.estimate - null))
        found = self.means.p_values((null + allowed - self.start) / self.span)
        return np.where(np.isfinite(self.plain[0]), found, 1.0)

    @property
    def standard_error(self) -> Floats:
        return self.span * self.means.standard_error

    def unlucky(self, chance: float, growth: float) -> Self:
        return replace(self, means=self.means.unlucky(chance, growth))
