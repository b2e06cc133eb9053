"""Which systems had a hand in the benchmark, as judges or as the authors of its items."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from validity.data.cells import names_of
from validity.data.scope import Scope
from validity.stats.arrays import Codes, Floats, Mask, combine, group_means, per_group
from validity.stats.self_preference import Case, Side

Role = Literal["judge", "author", "both"]


@dataclass(frozen=True)
class Holders:
    """Those who hold one role. The masks are systems × holders."""

    names: list[str]
    itself: Mask
    kin: Mask  # the rest of its family

    @property
    def peers(self) -> Mask:
        """A blank could be anyone, so it is no peer."""
        named = np.array([bool(name) for name in self.names])
        return np.asarray(~self.itself & ~self.kin & named)


class Roles:
    def __init__(self, scope: Scope, family: str | None) -> None:
        self._scope, self._family = scope, family
        rows = scope.rows
        self.judges = self._holders(names_of(rows.labels("judge")))
        self.authors = self._holders([""])
        self.author_of: Codes = np.zeros(len(scope.items), dtype=np.int32)  # for each item
        self.mixed_authors = False  # some item has several
        if scope.has("author"):
            author = rows.labels("author")
            self.mixed_authors = combine([rows.item, author.codes])[1] > combine([rows.item])[1]
            if not self.mixed_authors:
                self.authors = self._holders(names_of(author))
                self.author_of = per_group(rows.item, author.codes, len(scope.items))

    @property
    def too_sparse(self) -> bool:
        """`merit` would be huge, and nearly all blank."""
        size = len(self.judges.names) * self._scope.matrix.size
        return size > max(20 * len(self._scope.rows), 5_000_000)

    def merit(self) -> Floats:
        """Judges × systems × items, with more better."""
        scope, rows = self._scope, self._scope.rows
        shape = len(self.judges.names), *scope.matrix.shape
        size = shape[0] * scope.matrix.size
        cell = rows.labels("judge").codes.astype(np.int64) * scope.matrix.size + rows.cell
        return scope.sign * group_means(cell, rows.score, size).reshape(shape).round(12)

    def cases(self, role: Role) -> dict[tuple[str, bool], Case]:
        """By system, and by whether it is the system's kin that hold the role.

        Kin are a case of their own, since a fair relative would dilute a system's own bias.
        """
        judges, authors, found = self.judges, self.authors, {}
        outsiders, judge_peers, author_peers = (
            self._holders(self._scope.systems).peers,
            judges.peers,
            authors.peers,
        )

        def side(judging: Mask, writing: Mask) -> Side:
            return Side(judging | (role == "author"), writing[self.author_of] | (role == "judge"))

        for at, system in enumerate(self._scope.systems):
            for by_kin in (False, True):
                own = side(*((h.kin if by_kin else h.itself)[at] for h in (judges, authors)))
                if own.judges.any() and own.items.any():
                    peers = side(judge_peers[at], author_peers[at])
                    found[system, by_kin] = Case(at, own, peers, outsiders[at])
        return found

    def independent(self, role: Role) -> Mask:
        """Judges × systems × items: where neither the system nor its kin hold the role."""
        judged = (self.judges.itself | self.judges.kin).T[:, :, None] & (role != "author")
        written = (self.authors.itself | self.authors.kin)[:, self.author_of] & (role != "judge")
        return ~(judged | written)

    def _holders(self, names: list[str]) -> Holders:
        systems = self._scope.systems
        itself = _same([s.casefold() for s in systems], [name.casefold() for name in names])
        return Holders(
            names, itself, _same(self._families(systems), self._families(names)) & ~itself
        )

    def _families(self, names: list[str]) -> list[str]:
        """A judge need not be among the systems tested, if the `systems` table lists it."""
        scope, column = self._scope, self._family
        if column is None:
            return [""] * len(names)
        known = dict(
            zip(map(str.casefold, scope.systems), scope.system_labels(column), strict=True)
        )
        in_table = column not in scope.dataset.frame and scope.dataset.level(column) == "system"
        listed = scope.dataset.attribute("system", column, names) if in_table else [""] * len(names)
        return [known.get(n.casefold()) or other for n, other in zip(names, listed, strict=True)]


def _same(first: list[str], second: list[str]) -> Mask:
    rows, columns = np.array(first, dtype=object)[:, None], np.array(second, dtype=object)
    same: Mask = (rows == columns) & (rows != "")
    return same
