"""Claims and their entries, once tied to the rows that they speak of."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

from validity.argument.model import ClaimSpec, Entry
from validity.checks.core.check import AnyCheck
from validity.checks.core.options import Options, Setting
from validity.data.dataset import Dataset, Filter
from validity.data.planned import Planned
from validity.data.scope import Scope, passing
from validity.data.spec import Choice
from validity.engine.audit.scopes import about_filter, carried_over, implies, keeping_visible
from validity.problems import KeyPath
from validity.record import RULE

# Stands for the system that a rule is yet to choose.
THE_WINNER = "the winner"


@dataclass(frozen=True, eq=False)
class Link:
    """A check, ready to run for one entry."""

    entry: Entry
    key: KeyPath
    check: AnyCheck
    options: Options
    setting: Setting
    scope: Scope
    follows: str | None = None  # the claim whose rule says which systems it speaks of
    systems: tuple[str, ...] = ()  # those systems, once the rule has results

    @property
    def is_rule(self) -> bool:
        return self.check.name == RULE and self.follows is not None

    @property
    def answers(self) -> list[str]:
        """Without `decision-rule`, which depends on the system chosen: see `decides`."""
        both = dict.fromkeys([*self.check.answers, *self.entry.answers])
        return [threat for threat in both if threat != "decision-rule"]

    @property
    def added(self) -> list[str]:
        """The threats that only the author says it answers."""
        return [threat for threat in self.answers if threat not in self.check.answers]

    def decides(self, system: str) -> bool:
        return (
            self.check.decides is not None
            and (system in self.scope.systems or isinstance(self.scope.dataset, Planned))
            and self.check.decides(self.options, system)
            and not repurposed(self.check, self.entry)
        )

    def narrowed(self, filters: frozenset[Filter]) -> Scope:
        dataset, setting = self.scope.dataset, self.setting
        visible = keeping_visible(dataset, filters, setting.systems, setting.variants)
        return self.scope.narrowed(*visible)


@dataclass(frozen=True, eq=False)
class BoundClaim:
    id: str
    spec: ClaimSpec
    about: Choice | None
    scope: Scope  # on the data set that it speaks of
    beneath: tuple["BoundClaim", ...]
    links: Mapping[int, Link]  # by place in `evidence`, or after it
    attested_data: Mapping[int, Dataset]  # where an entry names one
    replies: Mapping[KeyPath, Link] = field(default_factory=dict)  # its rebuttals' checks
    shortlist: tuple[str, ...] | None = None  # those that its own rule keeps
    winner: str | None = None  # likewise

    @property
    def places(self) -> list[int]:
        """Of its entries and the checks after them, in the order of their findings."""
        return sorted({*range(len(self.spec.evidence)), *self.links})

    @property
    def all_links(self) -> list[Link]:
        return [*self.links.values(), *self.replies.values()]

    @property
    def decisions_beneath(self) -> list["BoundClaim"]:
        """But for those that a rule takes further, and rules that a later decision does."""
        every = [claim for claim in self.beneath if claim.spec.choose or claim.spec.rule]
        return [
            claim
            for claim in every
            if not any((claim.spec.rule or o.spec.rule) and claim in o.beneath for o in every)
        ]

    @cached_property
    def decision(self) -> "BoundClaim":
        """Itself or, for a consequence, the decision that it follows from."""
        return self if self.spec.choose or self.spec.rule else [self, *self.decisions_beneath][-1]

    @property
    def chosen(self) -> str | None:
        return self.decision.spec.choose or self.decision.winner

    def is_ruled_by(self, link: Link) -> bool:
        return link.is_rule and link.follows == self.decision.id

    @property
    def first_data(self) -> Dataset:
        """The data set of its rule, or of its first check."""
        checked = () if self.spec.rule else self.links.values()
        return next((link.scope.dataset for link in checked), self.scope.dataset)

    def filters_on(self, dataset: Dataset) -> frozenset[Filter]:
        return about_filter(self.about) | carried_over(self.spec.where, dataset)

    def covers(self, other: "BoundClaim") -> bool:
        """Whether this claim alone speaks of all the other's systems and rows."""
        dataset = other.scope.dataset
        if isinstance(dataset, Planned) or isinstance(self.scope.dataset, Planned):
            return all(
                any(implies(theirs, own) for theirs in other.scope.filters)
                for own in self.scope.filters
            )
        return (
            set(other.scope.systems) <= set(self.scope.systems)
            and all(map(dataset.has, self.spec.where))
            and not (other.scope.mask & ~passing(dataset, self.filters_on(dataset))).any()
        )


def repurposed(check: AnyCheck, entry: Entry) -> bool:
    """A `requirement` that answers another threat is no rule for the choice."""
    return "decision-rule" in check.answers and bool(set(entry.answers) - {"decision-rule"})
