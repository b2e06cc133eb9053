"""The words of `headroom`."""

from collections.abc import Callable
from dataclasses import dataclass

from validity.checks.core.wording import Found, Wording, Words, add_items
from validity.problems import counted
from validity.record import Verdict, figure

SYSTEMS = "Room above and below each score"
KINDS = "Items by how the systems fare"
UNANIMOUS = "Items that every system passes, or every system fails"
ALL_PASS, ALL_FAIL, MIXED = "all pass", "all fail", "mixed results"


@dataclass(frozen=True)
class Facts:
    best: str
    score: float  # of the best system
    mean: float  # of all the systems
    near_top: bool  # rather than near chance
    crowded: bool  # the mean lies near that end too
    has_chance: bool
    complete: bool  # every system has a score on every item
    all_pass: int
    all_fail: int
    growth: Callable[[float], float | None]  # the multiple of the items that settles a threshold


def describe(result: Found[Facts]) -> Wording:
    facts, scope = result.facts, result.scope
    score = figure(facts.score, result.unit)
    several = len(scope.systems) > 1
    who = f"The best system, {facts.best}," if several else facts.best
    floor = "chance" if facts.has_chance else "the worst score possible"
    distance = (
        "Its distance from the best score possible" if facts.near_top else f"Its lead over {floor}"
    )
    summary = (
        f"{who} scores {score}. {distance} is {result.found}; at least {result.limit} is needed."
    )
    if several and facts.complete and (facts.all_pass or facts.all_fail):
        summary += (
            f" Of {counted(scope.item_count, 'item')}, {facts.all_pass:,} were passed by every "
            f"system, and {facts.all_fail:,} by none."
        )
    if result.supported:
        return Wording(summary)
    if not facts.crowded:
        return _only_the_best(result, summary, floor)
    too, wanted = ("easy", "harder") if facts.near_top else ("hard", "easier")
    if result.main is Verdict.REFUTED:
        return Wording(
            summary,
            f"The items are too {too} to tell systems of this level apart.",
            f"Add {wanted} items.",
        )
    return Wording(
        summary,
        f"The items may be too {too} to tell systems of this level apart.",
        add_items(
            scope, facts.growth(result.threshold), f"settle whether the benchmark is too {too}"
        ),
    )


def _only_the_best(result: Found[Facts], summary: str, floor: str) -> Wording:
    """One score near an end, or a wide interval, says nothing against the items' difficulty."""
    facts, scope = result.facts, result.scope
    end = "the top of the scale" if facts.near_top else floor
    suits = f"The items do not look unduly {'easy' if facts.near_top else 'hard'}"
    if len(scope.systems) > 1:
        suits += f" on the whole, with a mean score of {figure(facts.mean, result.unit)}"
    if result.main is Verdict.REFUTED:
        return Wording(
            summary,
            f"{suits}, but {facts.best} is close to {end}.",
            f"Add some {'harder' if facts.near_top else 'easier'} items, to measure {facts.best}.",
        )
    return Wording(
        summary,
        f"{suits}, but are too few to show that {facts.best} is clear of {end}.",
        add_items(
            scope, facts.growth(result.threshold), f"settle whether the best is clear of {end}"
        ),
    )


WORDS = Words(
    question="Are the items too easy or too hard to show a difference?",
    assumes="The best {metric} is clear of both chance and the top of the scale.",
    statistic="best system's distance from the nearer of chance and the top of the scale",
    method="Each score has a bounded-mean interval over items, which honours `cluster`. Support "
    "needs every system clear of the top, and one clear of chance after Bonferroni's correction. "
    "Wrong keys can hold the real ceiling below the top of the scale. The items are called easy "
    "or hard only where the systems' mean lies in the top or bottom quarter of the range above "
    "chance.",
    describe=describe,
)
