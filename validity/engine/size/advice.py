"""The smallest design, or the cheapest, in which each target is likely to be shown."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cache

from validity.engine.size import size_text as text
from validity.engine.size.faults import check_range
from validity.engine.size.targets import Prospect
from validity.problems import InputError
from validity.stats.planning import POWER
from validity.stats.power import Design

MOST_ITEMS, MOST_RUNS, MOST_GRADERS = 1_000_000, 20, 7
_FEWEST_ITEMS = 2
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

    shapes = _shapes(prospects, terms)
    if terms.items:
        shapes = sorted((replace(shape, items=terms.items) for shape in shapes), key=cost)
        utmost = max(shapes, key=cost)
        found = [next(filter(enough, shapes))] if enough(utmost) else []
    else:
        utmost = replace(max(shapes, key=cost), items=MOST_ITEMS)
        shapes.sort(key=lambda s: cost(s) * max(_relative_variance(p, s) for p in prospects))
        tried = dict.fromkeys([*shapes[:_TRIED], min(shapes, key=cost)])
        found = sorted(filter(None, (_least_items(shape, enough) for shape in tried)), key=cost)
    if not found:
        hardest = min(prospects, key=lambda prospect: prospect.power(utmost))
        needed = _least_items(min(shapes, key=cost), enough) if terms.items else None
        raise InputError(text.out_of_reach(hardest, utmost, power(utmost), terms.power, needed))
    best, *others = (Option(d, power(d), cost(d) if terms.costs else None) for d in found)
    assumed = [sentence for prospect in prospects for sentence in prospect.assumed]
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
    """The numbers of runs and graders to choose among."""
    given, costs = max((p.forecast.design for p in prospects), key=lambda d: d.runs), terms.costs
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


def _least_items(shape: Design, enough: Callable[[Design], bool]) -> Design | None:
    """To within one part in 300."""
    low, high = _FEWEST_ITEMS - 1, MOST_ITEMS
    while high - low > max(1, low // 300):
        middle = min(max(round(math.sqrt(low * high)), low + 1), high - 1)
        low, high = (low, middle) if enough(replace(shape, items=middle)) else (middle, high)
    return found if enough(found := replace(shape, items=high)) else None


def _check(prospects: Sequence[Prospect], terms: Terms) -> None:
    check_range("--power", terms.power, 0.5, 0.99)
    for flag, count, fewest, most in (
        ("--items", terms.items, _FEWEST_ITEMS, MOST_ITEMS),
        ("--runs", terms.runs, 1, 1000),
        ("--graders", terms.graders, 1, 1000),
    ):
        if count is not None:
            check_range(flag, count, fewest, most)
    for name, price in vars(terms.costs).items() if terms.costs else ():
        check_range(f"--{name}-cost", price, 0, math.inf)
    if terms.costs == Costs():
        raise InputError(text.ALL_FREE)
    for prospect in prospects:
        given = prospect.forecast.design
        if terms.runs not in (None, given.runs) and not prospect.knows_runs:
            raise InputError(text.unknown_effect("runs", given.runs))
        if terms.graders not in (None, given.graders) and not prospect.knows_graders:
            raise InputError(text.unknown_effect("graders", given.graders))
