"""A judged measurement, and the phrases that checks share in putting it into words."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, Generic, TypedDict, TypeVar

from validity.data.cells import column_key
from validity.data.scope import Scope
from validity.problems import counted, listed
from validity.record import Stakes, Unit, Verdict, amount, figure
from validity.scoring import scores_of
from validity.stats.effects import Effects, Interval
from validity.stats.planning import growth_to_settle, more_needed

OptionsT = TypeVar("OptionsT")
F = TypeVar("F")
BLANK = "(blank)"


@dataclass(frozen=True)
class Remedy:
    """What would settle a finding, as a sentence that starts with a verb."""

    text: str
    more: Mapping[str, int] = field(default_factory=dict)  # such as {"items": 650}
    plan: str | None = None  # lines of a plan file that would collect it


@dataclass(frozen=True)
class Wording:
    """Plain sentences for a manager. `instead` and `remedy` are dropped where there is support."""

    summary: str
    instead: str | None = None
    remedy: Remedy | str | None = None


@dataclass(frozen=True)
class Result(Generic[OptionsT, F]):
    """What a check's `describe` is given."""

    scope: Scope
    options: OptionsT
    facts: F
    statistic: Interval
    unit: Unit
    threshold: float
    margin: float  # in the metric's units, or NaN without a scale
    verdict: Verdict
    main: Verdict  # of the statistic alone
    also: Mapping[str, Verdict]  # of each further condition
    stakes: Stakes

    @property
    def supported(self) -> bool:
        return self.verdict is Verdict.SUPPORTED

    @property
    def limit(self) -> str:
        """The threshold, as `5.0 points`."""
        return amount(self.threshold, self.unit)

    @property
    def found(self) -> str:
        """The statistic, as `4.0 points (95% interval -3.1 to 11.1)`."""
        return with_interval(self.statistic, self.unit)

    @property
    def interval(self) -> str:
        """The statistic's limits, as `95% interval -3.1 to 11.1`. Give no other for it."""
        return _named(self.statistic, self.unit)

    @property
    def these_items(self) -> str:
        count = self.scope.item_count
        return (
            f"these {counted(count, 'item')}"
            if self.scope.has("item") and count > 1
            else "these results"
        )


# For a check's words, which know its facts and not its options.
Found = Result[Any, F]


class Words(TypedDict):
    """The arguments of a `Check` that are words."""

    question: str
    assumes: str | Callable[[Any], str]
    statistic: str
    method: str
    describe: Callable[[Result[Any, Any]], Wording]


def between(interval: Interval, unit: Unit) -> str:
    low, high = interval.low, interval.high
    if low is None or high is None or not math.isfinite(high - low):
        return "undefined"
    finer = _finer(low, high, unit)
    return f"{figure(low, unit, finer)} to {figure(high, unit, finer)}"


def _finer(low: float, high: float, unit: Unit) -> int:
    """The further digits that keep a narrow interval from looking as if it had no width."""
    return next((n for n in range(3) if figure(low, unit, n) != figure(high, unit, n)), 0)


def with_interval(interval: Interval, unit: Unit) -> str:
    if interval.low is None or interval.high is None:
        return amount(interval.estimate, unit)
    finite = math.isfinite(interval.high - interval.low)
    estimate = amount(
        interval.estimate, unit, _finer(interval.low, interval.high, unit) if finite else 0
    )
    return f"{estimate} ({_named(interval, unit)})"


def _named(interval: Interval, unit: Unit) -> str:
    return f"{'approximate ' * interval.approximate}95% interval {between(interval, unit)}"


def add_items(scope: Scope, growth: float | None, purpose: str) -> Remedy:
    """`purpose` completes "Add about 650 items to …"."""
    if scope.clustering.clusters is not None and scope.clustering.clusters.max() == 0:
        return Remedy(
            f"Add items from other values of `{scope.dataset.spec.cluster}` to {purpose}."
        )
    present = scope.item_count if scope.has("item") else float(scores_of(scope).count.max())
    if not scope.has("item") and (len(scope.items) > 1 or math.isnan(present)):
        return Remedy(f"Get each system's result on each item, or test more items, to {purpose}.")
    more = more_needed(present, growth)
    if growth and (labels := scores_of(scope).labels_needed(growth)):
        labels = more_needed(labels, 2) or labels
        return Remedy(
            f"Have people label about {counted(labels, 'more answer')} of each system, drawn at "
            f"random, to {purpose}.",
            {"labels": labels},
        )
    if more is None and present < 5:
        return Remedy(f"Add items to {purpose}. These are too few to say how many.")
    if more is None:
        return Remedy(f"Narrow the claim: no practical number of items would {purpose}.")
    source = ""
    if cluster := scope.dataset.spec.cluster:
        new = math.ceil(more / present * len(set(scope.draws.tolist())))
        source = f", from about {counted(new, 'new value')} of `{cluster}`,"
    if scope.dataset.spec.scoring.against:
        source = f"{source or ','} with people's labels on the same share of them,"
    return Remedy(f"Add about {counted(more, 'item')}{source} to {purpose}.", {"items": more})


def add_to_kinds(added: Mapping[str, int]) -> Remedy:
    """`added` has the items that each facet, or kind of work, lacks."""
    wanted, total = {kind: int(more) for kind, more in added.items() if more}, sum(added.values())
    each = listed((f"{more:,} on {kind}" for kind, more in wanted.items()), 8)
    which = f" on {next(iter(wanted))}" if len(wanted) == 1 else f": {each}"
    return Remedy(f"Add at least {counted(int(total), 'item')}{which}.", {"items": int(total)})


def items_to_settle(
    scope: Scope,
    effects: Effects,
    purpose: str,
    floor: float = -math.inf,
    ceiling: float = math.inf,
) -> Remedy:
    """The items that would, with 80% power, put every effect within the limits or one beyond."""
    return add_items(scope, growth_to_settle(effects, floor, ceiling), purpose)


def undirected(scope: Scope) -> list[str]:
    """A reservation, for a check that must tell a pass from a failure."""
    said = f"`{scope.metric.name}` has no declared direction, so more is taken to be better."
    return [said] if scope.metric.higher_is_better is None else []


def chosen_by_ending(scope: Scope) -> list[str]:
    """A reservation, where rows were picked by a column from which their status is read."""
    dataset = scope.dataset
    picked = {*map(column_key, dataset.spec.where), *(found.column for found in scope.filters)}
    return [
        f"The rows were chosen by `{column}`, so the runs that failed may have been left out."
        for column in sorted(picked.intersection(dataset.origins.get("status", [])))
    ]
