"""What a scoring method tells the checks: estimates, intervals and paired differences."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from validity.data.rows import Rows
from validity.data.scope import Scope
from validity.data.spec import Scoring
from validity.problems import listed
from validity.stats.arrays import Codes, Floats, Mask
from validity.stats.effects import Effects, added
from validity.stats.means import Sampling
from validity.stats.order import descending
from validity.stats.ranks import Ranking, holm

Places = Codes | Sequence[int]  # in `scope.systems`


@dataclass(frozen=True)
class Obstacle:
    """Why some systems' scores have no interval. Nothing about those systems is then supported."""

    systems: Sequence[str]
    reason: str  # it ends "The score of A …"
    remedy: str
    part: str | None = None  # the group of rows in which it holds, if not in all

    def within(self, part: str) -> "Obstacle":
        return replace(self, part=part)

    @property
    def sentence(self) -> str:
        start = f"In {self.part}, the" if self.part else "The"
        who = f"{'each of ' * (len(self.systems) > 1)}{listed(self.systems, 3)}"
        return f"{start} score of {who} {self.reason}."


@dataclass(frozen=True)
class Scores(ABC):
    """The scores of a scope's systems. A method gives `each` and `leads`, and the rest follows."""

    scope: Scope
    _part: tuple[Rows, Sampling] | None = None
    _by: str | None = None  # the column of whose values the part has one

    @property
    @abstractmethod
    def each(self) -> Effects:
        """Every system's score on `rows`, with an interval that honours `sampling`."""

    @abstractmethod
    def leads(self, ahead: Places, behind: Places) -> Effects:
        """Of each system over its rival, on the items that both have. More is better."""

    @property
    def name(self) -> str:
        """What a report calls such a score."""
        return self.options.method

    @property
    def is_mean(self) -> bool:
        """Each score is the mean of a row of `scope.matrix`."""
        return False

    @property
    def method(self) -> str:
        """How the scores and their intervals are made, in sentences."""
        return ""

    @property
    def notes(self) -> Sequence[str]:
        """What a reader must know of these very scores, such as the items left out."""
        return ()

    @property
    def obstacles(self) -> Sequence[Obstacle]:
        return ()

    @property
    def has_unknowns(self) -> bool:
        """Whether the method lacks results that no row, blank or missing, stands for."""
        return False

    @property
    def as_means(self) -> Scope | None:
        """The scope with row scores whose means move as these scores do, for a look at runs."""
        return None

    def labels_needed(self, growth: float) -> int | None:
        """How many further labels of each system are worth `growth` times the items, if any are."""
        return None

    @property
    def options(self) -> Scoring:
        return self.scope.dataset.spec.scoring

    @property
    def rows(self) -> Rows:
        return self._part[0] if self._part else self.scope.rows

    @property
    def sampling(self) -> Sampling:
        return self._part[1] if self._part else self.scope.sampling

    @property
    def matrix(self) -> Floats:
        """Systems × items: the mean score of each cell's rows, or NaN."""
        return self.rows.matrix() if self._part else self.scope.matrix

    def within(self, rows: Rows, sampling: Sampling, by: str | None = None) -> Self:
        """The same method on some of `scope.all_rows`, such as those of one group or variant."""
        return replace(self, _part=(rows, sampling), _by=by)

    def changes(self, before: Self) -> Effects:
        """Each score less that in another part. Unpaired, unless the method can pair on items."""
        return added([(1, self.each), (-1, before.each)])

    def lead_changes(self, before: Self, first: Codes, second: Codes) -> Effects:
        """As `changes`, for each `first` system's score less the `second`'s."""
        sign = self.scope.sign
        return added([(sign, self.leads(first, second)), (-sign, before.leads(first, second))])

    @property
    def estimate(self) -> Floats:
        return self.each.estimate

    @property
    def seen(self) -> Mask:
        """Systems × items: those behind each score."""
        return ~np.isnan(self.matrix)

    @property
    def count(self) -> Floats:
        return np.asarray(self.seen.sum(axis=1), dtype=float)

    @property
    def merit(self) -> Floats:
        """What orders the systems. More is better, and a skipped benchmark counts as the worst."""
        return self.scope.sign * self.estimate

    @cached_property
    def order(self) -> list[int]:
        """From the best score to the worst."""
        return [int(at) for at in descending(self.merit)]

    @cached_property
    def ranking(self) -> Ranking:
        """Every pair of systems, tested. There must be at least two."""
        first, second = np.triu_indices(len(self.scope.systems), k=1)
        return self.rank(first, second)

    def rank(self, first: Codes, second: Codes, rivals: Self | None = None) -> Ranking:
        """These pairs, tested together. The second of each may be read from other scores."""
        leads = self.leads_over(rivals, first, second) if rivals else self.leads(first, second)
        return Ranking(len(self.scope.systems), first, second, leads, holm(leads.p_values()))

    def leads_over(self, rivals: Self, ahead: Codes, behind: Codes) -> Effects:
        """Unpaired, and so wider than a method's own would be."""
        sign = self.scope.sign
        return added([(sign, self.each.take(ahead)), (-sign, rivals.each.take(behind))])
