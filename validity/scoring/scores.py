"""What a scoring method tells the checks: estimates, intervals and paired differences."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from validity.data.scope import Scope
from validity.stats.arrays import Codes, Floats
from validity.stats.effects import Effects, added
from validity.stats.order import descending
from validity.stats.ranks import Ranking, holm

Places = Codes | Sequence[int]  # in `scope.systems`


@dataclass(frozen=True)
class Scores(ABC):
    """The scores of a scope's systems. A method gives `each` and `leads`, and the rest follows."""

    scope: Scope

    @property
    @abstractmethod
    def each(self) -> Effects:
        """Every system's score, with an interval that honours `cluster` and `weights`."""

    @abstractmethod
    def leads(self, ahead: Places, behind: Places) -> Effects:
        """Of each system over its rival, on the items that both have. More is better."""

    @property
    def estimate(self) -> Floats:
        return self.each.estimate

    @property
    def count(self) -> Floats:
        """The items behind each score."""
        return np.asarray((~np.isnan(self.scope.matrix)).sum(axis=1), dtype=float)

    @cached_property
    def order(self) -> list[int]:
        """From the best score to the worst."""
        return [int(at) for at in descending(self.scope.sign * self.estimate)]

    @cached_property
    def ranking(self) -> Ranking:
        """Every pair of systems, tested. There must be at least two."""
        first, second = np.triu_indices(len(self.scope.systems), k=1)
        return self.rank(first, second)

    def rank(self, first: Codes, second: Codes, rivals: "Scores | None" = None) -> Ranking:
        """These pairs, tested together. The second of each may be read from other scores."""
        sign, leads = self.scope.sign, self.leads(first, second)
        if rivals:  # unpaired, and so wider than a method of its own would be
            leads = added([(sign, self.each.take(first)), (-sign, rivals.each.take(second))])
        return Ranking(len(self.scope.systems), first, second, leads, holm(leads.p_values()))
