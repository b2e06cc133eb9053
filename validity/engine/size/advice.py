"""The smallest design, or the cheapest, in which each target is likely to be shown."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial

from validity.engine.size import size_text as text
from validity.engine.size.faults import check_range
from validity.engine.size.targets import Prospect
from validity.problems import InputError, Problem
from validity.stats.planning import POWER
from validity.stats.power import Design, LabelledForecast

MOST_ITEMS, MOST_RUNS, MOST_GRADERS = 1_000_000, 20, 7
_FEWEST_ITEMS, _FEWEST_LABELS = 2, 10
_SHARES = (1, 0.7, 0.5, 0.35, 0.25, 0.18, 0.12, 0.08, 0.05, 0.03, 0.02, 0.01)  # labelled
# Of the designs that look cheapest by their variance, this many are simulated.
_TRIED = 4


@dataclass(frozen=True)
class Costs:
    item: float = 0.0  # to write one
    run: float = 0.0  # for one system to answer one item once
    grader: float = 0.0  # for one grader to mark one answer
    label: float = 0.0  # for a person to label one answer

    def of(self, design: Design, systems: int) -> float:
        answers = design.items * design.runs * systems
        marking = answers * (self.run + design.graders * self.grader)
        return design.items * self.item + marking + (design.labels or 0) * systems * self.label


@dataclass(frozen=True)
class Terms:
    """What is settled beforehand. The rest is to be found."""

    items: int | None = None
    runs: int | None = None
    graders: int | None = None
    costs: Costs | None = None
    labels: int | None = None
    power: float = POWER


@dataclass(frozen=True)
class Option:
    design: Design
    power: float  # of the hardest target
    cost: float | None


@dataclass(frozen=True)
class Advice:
    best: Option
    systems: int
    shows: dict[str, float]  # each target in words, with its power
    assumed: list[str]
    cautions: list[str]
    others: list[Option]  # dearer designs that would also do


def advise(prospects: Sequence[Prospect], terms: Terms = Terms()) -> Advice:
    """Raises an `InputError`, with the mend, where no size will do."""
    _check(prospects, terms)
    systems = max(prospect.systems for prospect in prospects)

    @cache
    def power(design: Design) -> float:
        return min(prospect.power(design) for prospect in prospects)

    def cost(design: Design) -> float:
        return (terms.costs or Costs(run=1, grader=0.01)).of(design, systems)

    def enough(design: Design) -> bool:
        return power(design) >= terms.power

    def sized(shape: Design, items: int) -> Design:
        """With the shape's share of labels, unless their number is settled."""
        share = math.ceil((shape.labels or 0) * items / shape.items)
        labels = shape.labels and min(terms.labels or max(share, _FEWEST_LABELS), items)
        return replace(shape, items=items, labels=labels)

    def least_items(shape: Design) -> Design | None:
        fewest = terms.labels or (_FEWEST_LABELS if shape.labels else _FEWEST_ITEMS)
        return _least(partial(sized, shape), fewest, MOST_ITEMS, enough)

    shapes = _shapes(prospects, terms)
    found: list[Design | None]
    if terms.items and _chooses_labels(prospects, terms):
        utmost = replace(shapes[0], items=terms.items, labels=terms.items)
        fewest = min(_FEWEST_LABELS, terms.items)
        found = [_least(lambda count: replace(utmost, labels=count), fewest, terms.items, enough)]
    elif terms.items:
        fixed = sorted((sized(shape, terms.items) for shape in shapes), key=cost)
        utmost = max(fixed, key=_effort)
        found = [next(filter(enough, fixed))] if enough(utmost) else []
    else:
        utmost = sized(max(shapes, key=cost), MOST_ITEMS)
        shapes.sort(key=lambda s: cost(s) * max(_relative_variance(p, s) for p in prospects))
        found = list(map(least_items, dict.fromkeys([*shapes[:_TRIED], min(shapes, key=_effort)])))
    if not (designs := sorted(filter(None, dict.fromkeys(found)), key=cost)):
        hardest = min(prospects, key=lambda prospect: prospect.power(utmost))
        needed = least_items(min(shapes, key=_effort)) if terms.items else None
        mend = text.mend_for(hardest, needed, few_labels=bool(terms.labels))
        raise InputError(
            Problem(text.out_of_reach(hardest, utmost, power(utmost), terms.power), mend)
        )
    best, *others = (Option(d, power(d), cost(d) if terms.costs else None) for d in designs)
    assumed = [sentence for prospect in prospects for sentence in prospect.assumed]
    if best.design.labels and not (terms.labels or len(shapes) > 1 or terms.items):
        assumed.append(text.share_labelled(shapes[0], can_choose=_knows_labels(prospects)))
    if any(shape.runs > 1 for shape in shapes):
        assumed += [prospect.on_runs for prospect in prospects]
    if any(shape.graders > 1 for shape in shapes):
        assumed += [prospect.on_graders for prospect in prospects]
    return Advice(
        best,
        systems,
        {prospect.shows: prospect.power(best.design) for prospect in prospects},
        list(dict.fromkeys(filter(None, [*assumed, text.NO_UNKNOWNS]))),
        list(dict.fromkeys(sentence for prospect in prospects for sentence in prospect.cautions)),
        others,
    )


def _shapes(prospects: Sequence[Prospect], terms: Terms) -> list[Design]:
    """The numbers of runs and graders, and the shares of labels, to choose among."""
    designs, costs = [prospect.forecast.design for prospect in prospects], terms.costs
    given = max(designs, key=lambda design: (design.labels or 0, design.runs))
    if costs and not terms.items and _chooses_labels(prospects, terms):
        return [replace(given, items=100, labels=round(100 * share)) for share in _SHARES]
    runs: Sequence[int] = [terms.runs or given.runs]
    graders: Sequence[int] = [terms.graders or given.graders]
    if not terms.runs and (costs or terms.items) and all(p.knows_runs for p in prospects):
        runs = range(1, MOST_RUNS + 1)
    priced = costs.grader > 0 if costs else terms.items
    helps = any(_relative_variance(p, replace(given, graders=99)) < 1 - 1e-9 for p in prospects)
    if not terms.graders and priced and helps and all(p.knows_graders for p in prospects):
        graders = range(1, MOST_GRADERS + 1)
    return [replace(given, runs=r, graders=g) for r in runs for g in graders]


def _relative_variance(prospect: Prospect, design: Design) -> float:
    forecast = prospect.forecast
    return forecast.variance(design) / (forecast.variance(forecast.design) or 1)


def _knows_labels(prospects: Sequence[Prospect]) -> bool:
    return all(isinstance(prospect.forecast, LabelledForecast) for prospect in prospects)


def _chooses_labels(prospects: Sequence[Prospect], terms: Terms) -> bool:
    return not terms.labels and _knows_labels(prospects)


def _effort(shape: Design) -> tuple[int, int]:
    """The plainest design comes first: one run, one grader and every answer labelled."""
    return shape.runs * shape.graders, -(shape.labels or 0)


def _least(
    design: Callable[[int], Design], fewest: int, most: int, enough: Callable[[Design], bool]
) -> Design | None:
    """Of the least count that is enough, to within one part in 300."""
    low, high = fewest - 1, most
    while high - low > max(1, low // 300):
        middle = min(max(round(math.sqrt(low * high)), low + 1), high - 1)
        low, high = (low, middle) if enough(design(middle)) else (middle, high)
    return design(high) if enough(design(high)) else None


def _check(prospects: Sequence[Prospect], terms: Terms) -> None:
    check_range("--power", terms.power, 0.5, 0.99)
    for flag, count, fewest, most in (
        ("--items", terms.items, _FEWEST_ITEMS, MOST_ITEMS),
        ("--runs", terms.runs, 1, 1000),
        ("--graders", terms.graders, 1, 1000),
        ("--labels", terms.labels, _FEWEST_LABELS, terms.items or MOST_ITEMS),
    ):
        if count is not None:
            check_range(flag, count, fewest, most)
    for name, price in vars(terms.costs).items() if terms.costs else ():
        check_range(f"--{name}-cost", price, 0, math.inf)
    if terms.costs == Costs():
        raise InputError(text.ALL_FREE)
    labelled = any(prospect.forecast.design.labels for prospect in prospects)
    if (terms.labels or (terms.costs and terms.costs.label)) and not labelled:
        raise InputError(text.NO_LABELS)
    if terms.labels and not _knows_labels(prospects):
        raise InputError(text.LABELS_KEEP_THEIR_SHARE)
    for prospect in prospects:
        given = prospect.forecast.design
        if terms.runs not in (None, given.runs) and not prospect.knows_runs:
            raise InputError(text.unknown_effect("runs", given.runs))
        if terms.graders not in (None, given.graders) and not prospect.knows_graders:
            raise InputError(text.unknown_effect("graders", given.graders))
