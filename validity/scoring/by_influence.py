"""What methods share whose score is, to first order, a mean of one value per row."""

from abc import abstractmethod
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice
from typing import Self

import numpy as np

from validity.data.rows import Rows
from validity.data.scope import Scope
from validity.scoring.scores import Obstacle, Places, Scores
from validity.stats.arrays import Codes, Floats, Mask, group_means, group_sums
from validity.stats.effects import Effects
from validity.stats.linearised import Linear, Linearised
from validity.stats.means import Bounds, differences

_AT_ONCE = 200  # differences, each of which holds a value for every item


@dataclass(frozen=True)
class Lack:
    """What keeps one system's score from having an interval. `reason` ends "The score of A …"."""

    reason: str
    remedy: str


@dataclass(frozen=True)
class Fit:
    score: Linear  # with a value for each row
    lack: Lack | None = None
    harm: float = 0.0  # how far one further item could lie to the worse side, for the score alone


class ByInfluence(Scores):
    """A method gives `fit`. Differences are then paired, on the items that both sides have."""

    @abstractmethod
    def fit(self, rows: Codes, weights: Floats) -> Fit:
        """Of one system's `rows`, in `scored`. Their `weights` sum to the number of items."""

    @property
    def possible(self) -> Bounds:
        return self.scope.scale or (-np.inf, np.inf)

    @property
    def skewed(self) -> bool:
        """The score is positive, and its errors grow with it."""
        return False

    @cached_property
    def scored(self) -> Rows:
        return self.rows.scored()

    @cached_property
    def seen(self) -> Mask:
        return super().seen

    @cached_property
    def each(self) -> Effects:
        scores = [score.reaching(fit.harm) if fit else score for score, fit in self._whole]
        scale = self.scope.scale
        return Linearised.of(scores, scale, self.possible, self.sampling, skewed=self.skewed)

    def leads(self, ahead: Places, behind: Places) -> Effects:
        return self.leads_over(self, np.asarray(ahead), np.asarray(behind))

    def leads_over(self, rivals: Self, ahead: Codes, behind: Codes) -> Effects:
        sides = (
            self._on_shared_items((self, first), (rivals, second))
            for first, second in zip(ahead, behind, strict=True)
        )
        return self._differences(a - b if self.scope.sign > 0 else b - a for a, b in sides)

    def changes(self, before: Self) -> Effects:
        sides = (self._on_shared_items((self, at), (before, at)) for at in range(len(self.seen)))
        return self._differences(now - then for now, then in sides)

    def lead_changes(self, before: Self, first: Codes, second: Codes) -> Effects:
        sides = (
            self._on_shared_items((self, a), (self, b), (before, a), (before, b))
            for a, b in zip(first, second, strict=True)
        )
        return self._differences(((a - b) - (c - d) for a, b, c, d in sides), twice=True)

    @cached_property
    def obstacles(self) -> list[Obstacle]:
        lacking: dict[Lack, list[str]] = {}
        for name, (_, fit) in zip(self.scope.systems, self._whole, strict=True):
            if fit and fit.lack:
                lacking.setdefault(fit.lack, []).append(name)
        return [Obstacle(names, lack.reason, lack.remedy) for lack, names in lacking.items()]

    @cached_property
    def as_means(self) -> Scope | None:
        values = np.full(len(self.scope.dataset.frame), np.nan)
        for at, (_, fit) in enumerate(self._whole):
            if fit:
                values[self.scored.positions(self._rows_of(at))] = fit.score.values
        return self.scope.on(self.scope.dataset.revised({self.scope.metric.name: values}))

    @cached_property
    def _whole(self) -> list[tuple[Linear, Fit | None]]:
        return [self._on(at, items) for at, items in enumerate(self.seen)]

    def _rows_of(self, system: int) -> Codes:
        return np.arange(*np.searchsorted(self.scored.system, [system, system + 1]))

    def _on(self, system: int, items: Mask) -> tuple[Linear, Fit | None]:
        """The system's score on these of its items, with a value for each item."""
        shares = self.sampling.weights(items[None])[0]
        if not shares.sum() > 0:
            return Linear(np.nan, np.full(len(items), np.nan), defined=False), None
        rows = self._rows_of(system)
        rows = rows[items[self.scored.item[rows]]]
        item = self.scored.item[rows]
        weights = shares[item] * items.sum() / group_sums(item, None, len(items))[item]
        fit = self.fit(rows, weights)
        values = group_means(item, fit.score.values, len(items))
        return replace(fit.score, values=values, defined=fit.lack is None), fit

    @staticmethod
    def _on_shared_items(*sides: tuple["ByInfluence", int]) -> list[Linear]:
        shared = np.logical_and.reduce([scores.seen[at] for scores, at in sides])
        return [
            (scores._on(at, shared) if (scores.seen[at] != shared).any() else scores._whole[at])[0]
            for scores, at in sides
        ]

    def _differences(self, each: Iterable[Linear], *, twice: bool = False) -> Effects:
        scale, possible = differences(self.scope.scale), differences(self.possible)
        if twice:
            scale, possible = differences(scale), differences(possible)
        assert possible is not None
        each, parts = iter(each), []
        while block := list(islice(each, _AT_ONCE)):
            parts.append(Linearised.of(block, scale, possible, self.sampling))
        return Linearised.joined(parts)
