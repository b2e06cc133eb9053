"""What a rule finds."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from validity.checks.core.assessment import Assessment
from validity.checks.core.measurement import Untested
from validity.engine.audit.bound import Link
from validity.record import Rule, Verdict, weakest
from validity.stats.effects import Interval


@dataclass(frozen=True, eq=False)
class Terms:
    """A decision's rule, tied to the data."""

    rule: Rule
    candidates: Sequence[str]
    screens: Sequence[Link]  # the requirements that name no system
    merit: Link  # the `comparison` or `aggregation` by which one candidate leads another


@dataclass(frozen=True)
class Screened:
    """One candidate against one requirement. Each limit is the one that decides on its side."""

    verdict: Verdict
    value: Interval | None = None


@dataclass(frozen=True, eq=False, repr=False)  # an assessor tells options apart by their repr
class Selection:
    terms: Terms
    merits: Mapping[str, float]  # of every candidate, the best first. NaN where there is none
    screened: Mapping[str, Sequence[Screened]]
    behind: Mapping[str, str]  # for each that a rival rules out, that rival
    lead: Assessment | None  # under `best`, of the first in the field over the rest
    lack: Untested | None  # why some in the field cannot be compared
    reservations: Sequence[str]

    def standing(self, candidate: str) -> Verdict:
        """On all the requirements."""
        return standing_of(self.screened[candidate])

    @property
    def field(self) -> list[str]:
        """Those that fail no requirement."""
        return [name for name in self.merits if self.standing(name) is not Verdict.REFUTED]

    @property
    def shortlist(self) -> list[str]:
        return [name for name in self.field if name not in self.behind]

    @property
    def qualified(self) -> list[str]:
        """Those on the shortlist that are shown to meet every requirement."""
        return [name for name in self.shortlist if self.standing(name) is Verdict.SUPPORTED]

    @property
    def front_runner(self) -> str:
        """The one that the claim's other findings speak of."""
        first = self.qualified if self.terms.rule == "shortlist" else []
        return [*first, *self.shortlist, *self.merits][0]

    @property
    def verdict(self) -> Verdict:
        if not self.field:
            return Verdict.REFUTED
        own = self.standing(self.front_runner)
        if not (self.terms.screens or self.behind):  # nothing at all has been shown
            return Verdict.UNTESTED if self.lack or not self.field[1:] else Verdict.INCONCLUSIVE
        if self.terms.rule == "shortlist" or not self.shortlist[1:]:
            return own
        return weakest([own, Verdict.UNTESTED if self.lack else Verdict.INCONCLUSIVE])

    @property
    def winner(self) -> str | None:
        alone = self.verdict is Verdict.SUPPORTED and not self.shortlist[1:]
        return self.shortlist[0] if alone else None


def standing_of(screened: Sequence[Screened]) -> Verdict:
    return weakest([Verdict.SUPPORTED, *(one.verdict for one in screened)])
