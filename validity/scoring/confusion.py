"""What methods share that score the classes which a system gives against those expected."""

from abc import abstractmethod
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from validity.data.cells import names_of
from validity.data.columns import EXPECTED, RESPONSE
from validity.scoring.by_influence import ByInfluence, Fit, Lack
from validity.stats.arrays import Codes, Floats
from validity.stats.linearised import Linear

_STEPS = 50  # in which unknown answers are spread over the classes where they do most harm


@dataclass(frozen=True)
class Counts:
    """For each class: how often it was rightly given, expected and given."""

    hits: Floats
    expected: Floats
    given: Floats


class Confusion(ByInfluence):
    @abstractmethod
    def value(self, counts: Counts) -> tuple[float, Counts]:
        """The score, and its slope in each count."""

    @abstractmethod
    def lack(self, counts: Counts, items: Floats) -> Lack | None:
        """`items` are those of each class, whatever their weights."""

    def bias(self, counts: Counts) -> float:
        return 0.0

    @cached_property
    def labels(self) -> list[str]:
        """Every class that is expected or given, which both columns share."""
        return names_of(self.scope.dataset.labels(EXPECTED))

    def fit(self, rows: Codes, weights: Floats) -> Fit:
        expected, given = (codes[rows] for codes in self._answers)
        if (filled := self.scored.filled[rows]).any():
            expected = self._with_rarest(expected)
            right = self.scored.score[rows] == self.scope.ends[1]
            given = np.where(filled & right, expected, given)
            given = self._most_harmful(expected, given, np.flatnonzero(filled & ~right), weights)
        counts, size = self._counts(expected, given, weights), weights.sum()
        estimate, slope = self.value(counts)
        influence = slope.expected[expected] + slope.given[given]
        influence += slope.hits[expected] * (expected == given)
        present = counts.expected > 0
        score = Linear(
            estimate,
            estimate + size * influence,
            fall=-size * (slope.expected[present].min() + slope.given.min()),
            rise=size * (slope.hits + slope.expected + slope.given)[present].max(),
            bias=self.bias(counts),
        )
        cells = np.unique(self.scored.item[rows].astype(np.int64) * len(self.labels) + expected)
        items = np.bincount(cells % len(self.labels), minlength=len(self.labels))
        return Fit(score, self.lack(counts, items.astype(float)))

    @cached_property
    def _answers(self) -> tuple[Codes, Codes]:
        dataset = self.scope.dataset
        expected, given = (
            self.scored.of(dataset.labels(name).set_categories(self.labels).codes)
            for name in (EXPECTED, RESPONSE)
        )
        return expected, np.where(given < 0, self.labels.index(""), given)

    def _counts(self, expected: Codes, given: Codes, weights: Floats) -> Counts:
        def sums(classes: Codes, of: Floats) -> Floats:
            return np.bincount(classes, of, len(self.labels)).astype(float)

        hits = sums(expected, weights * (expected == given))
        return Counts(hits, sums(expected, weights), sums(given, weights))

    def _with_rarest(self, expected: Codes) -> Codes:
        """An item that nobody ran may be of the class in which it weighs most."""
        blank = expected == self.labels.index("")
        classes, counts = np.unique(expected[~blank], return_counts=True)
        return np.where(blank, classes[counts.argmin()], expected) if len(classes) else expected

    def _most_harmful(self, expected: Codes, given: Codes, wrong: Codes, weights: Floats) -> Codes:
        given = given.copy()
        given[wrong] = self.labels.index("")
        for some in filter(len, np.array_split(wrong, _STEPS)):
            slopes = self.value(self._counts(expected, given, weights))[1].given
            worst, next_worst = np.argsort(slopes, kind="stable")[:2]
            given[some] = np.where(expected[some] == worst, next_worst, worst)
        return given
