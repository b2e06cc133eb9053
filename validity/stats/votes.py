"""Votes between pairs of systems, and which systems they tie together."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Literal

import numpy as np
from scipy import sparse
from scipy.sparse import csgraph

from validity.stats.arrays import Codes, Floats, Mask, combine, compact, per_group
from validity.stats.pairwise_logit import Contests

_COLUMNS = ("first", "second", "outcome", "prompt")


@dataclass(frozen=True)
class Votes:
    """A row per vote. `outcome` is the first's: 1, 0, a half for a tie, or NaN for no verdict."""

    systems: int
    first: Codes
    second: Codes
    outcome: Floats
    prompt: Codes
    clusters: Codes | None = None  # of each prompt

    def __len__(self) -> int:
        return len(self.outcome)

    def select(self, kept: Mask) -> "Votes":
        if kept.all():
            return self
        return replace(self, **{name: getattr(self, name)[kept] for name in _COLUMNS})

    def followed_by(self, more: "Votes") -> "Votes":
        columns: dict[str, Any] = {
            n: np.append(getattr(self, n), getattr(more, n)) for n in _COLUMNS
        }
        return replace(more, **columns)

    def decided(self) -> "Votes":
        return self.select(~np.isnan(self.outcome))

    def among(self, members: Mask) -> "Votes":
        """The votes between these systems, which are numbered anew."""
        if members.all():
            return self
        own, place = self.select(members[self.first] & members[self.second]), members.cumsum() - 1
        size = int(members.sum())
        return replace(own, systems=size, first=place[own.first], second=place[own.second])

    def tallied(self, *, by_prompt: bool = False) -> tuple[Contests, Codes]:
        """A row for each pair that met, or for each pair on each prompt, with that prompt."""
        low, high = np.minimum(self.first, self.second), np.maximum(self.first, self.second)
        pair = low.astype(np.int32) * self.systems + high
        row, size = combine([self.prompt, pair]) if by_prompt else compact(pair)
        wins = np.bincount(row, np.where(low == self.first, self.outcome, 1 - self.outcome), size)
        votes = np.bincount(row, None, size).astype(float)
        first, second = per_group(row, low, size), per_group(row, high, size)
        return Contests(self.systems, first, second, votes, wins.astype(float)), per_group(
            row, self.prompt, size
        )

    @cached_property
    def wins(self) -> Floats:
        """Winners × losers, with a tie as half a win for each. Every vote must have a verdict."""
        size, first, second = self.systems, self.first.astype(np.intp), self.second.astype(np.intp)
        wins = np.bincount(first * size + second, self.outcome, size**2)
        wins = wins + np.bincount(second * size + first, 1 - self.outcome, size**2)
        return wins.reshape(size, size).astype(float)

    def count(self, values: Floats | Mask | None = None, of_second: Mask | None = None) -> Floats:
        """Each system's votes, or its sum of `values`. The second side may have others."""
        other = values if of_second is None else of_second
        sums = np.bincount(self.first, values, self.systems).astype(float)
        return np.asarray(sums + np.bincount(self.second, other, self.systems))


@dataclass(frozen=True)
class Links:
    """Strengths are finite within a set of systems where wins or ties lead from each to each."""

    wins: Floats

    @cached_property
    def sets(self) -> Codes:
        return self._components("strong")

    @cached_property
    def groups(self) -> Codes:
        """No system met one of another group."""
        return self._components("weak")

    @cached_property
    def core(self) -> Mask:
        """The set that holds most of the systems, if one does."""
        return _majority(self.sets)

    @cached_property
    def placed(self) -> Mask:
        """The group that holds most of the systems, if one does."""
        return _majority(self.groups)

    @cached_property
    def above(self) -> Mask:
        """Systems × systems: wins or ties lead from one to the other, and none lead back."""
        size = int(self.sets.max()) + 1
        winner, loser = (self.sets[side] for side in np.nonzero(self.wins))
        graph = sparse.csr_array((np.ones(len(winner)), (winner, loser)), shape=(size, size))
        reaches = np.isfinite(csgraph.shortest_path(graph, unweighted=True))
        return np.asarray((reaches & ~reaches.T)[np.ix_(self.sets, self.sets)])

    def _components(self, kind: Literal["weak", "strong"]) -> Codes:
        found = csgraph.connected_components(sparse.csr_array(self.wins), connection=kind)
        return np.asarray(found[1])


def _majority(sets: Codes) -> Mask:
    sizes = np.bincount(sets)[sets]
    return np.asarray((2 * sizes > len(sets)) & (sizes > 1))
