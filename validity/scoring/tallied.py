"""What methods share whose score is a function of counts, summed over the rows."""

from abc import abstractmethod
from functools import cached_property

import numpy as np

from validity.scoring.by_influence import ByInfluence, Fit, Lack
from validity.stats.arrays import Codes, Floats
from validity.stats.linearised import Linear


class Tallied(ByInfluence):
    @property
    @abstractmethod
    def known_tallies(self) -> Floats:
        """Rows of `scored` × counts, the second being the size. NaN in a row with only a score."""

    @abstractmethod
    def at_end(self, rows: Codes) -> Floats:
        """The counts of such rows: those of the best result or the worst, as their scores say."""

    @abstractmethod
    def value(self, sums: Floats) -> Floats:
        """The score of each set of sums, which run along the last axis."""

    def lack(self, tallies: Floats, weights: Floats) -> Lack | None:
        return None

    @cached_property
    def tallies(self) -> Floats:
        tallies = self.known_tallies
        if len(given := np.flatnonzero(self.scored.filled | np.isnan(tallies).any(axis=1))):
            tallies[given] = self.at_end(given)
        return tallies

    def tallies_of(self, rows: Codes, weights: Floats) -> Floats:
        return self.tallies[rows]

    def fit(self, rows: Codes, weights: Floats) -> Fit:
        tallies = self.tallies_of(rows, weights)
        sums = weights @ tallies
        estimate, steps = float(self.value(sums)), np.diag(1e-5 * np.abs(sums))
        change = self.value(sums + steps) - self.value(sums - steps)
        slopes = change / np.where(sums == 0, np.inf, 2 * steps.diagonal())
        influence = weights.sum() * (tallies @ slopes) - sums @ slopes
        score = Linear(estimate, estimate + influence)
        return Fit(score, self.lack(tallies, weights), self._harm(estimate, tallies[:, 1], weights))

    def _harm(self, estimate: float, sizes: Floats, weights: Floats) -> float:
        """A long item that is wholly wrong, of which a sample may well have none."""
        if self.scope.scale is None or not weights @ sizes > 0:
            return 0.0
        times = sizes.max() / np.average(sizes, weights=weights)
        return float(times * (self.scope.ends[0] - estimate))
