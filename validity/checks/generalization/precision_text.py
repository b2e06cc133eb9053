"""The words of `precision`."""

from collections.abc import Callable
from dataclasses import dataclass

from validity.checks.core.wording import Found, Wording, Words, add_items, between
from validity.record import amount, figure
from validity.stats.effects import Interval

SCORES = "Scores with 95% intervals"


@dataclass(frozen=True)
class Facts:
    system: str  # the least precise
    score: Interval
    growth: Callable[[float], float | None]  # the multiple of the items that meets a threshold


def describe(result: Found[Facts]) -> Wording:
    facts, unit = result.facts, result.unit
    least = "The least certain: " if len(result.scope.systems) > 1 else ""
    summary = (
        f"Scores are known to within {result.found}; the margin is {result.limit}. "
        f"{least}{facts.system} scores {figure(facts.score.estimate, unit)} (95% interval "
        f"{between(facts.score, unit)})."
    )
    if result.supported:
        return Wording(summary)
    reach = amount(result.statistic.estimate, unit)
    purpose = f"know each score to within {result.limit}"
    return Wording(
        summary,
        f"On items like these, each score holds to within {reach}.",
        add_items(result.scope, facts.growth(result.threshold), purpose),
    )


WORDS = Words(
    question="Are there enough items to pin each score down?",
    assumes="On other items like these, each score would be the same to within the margin.",
    statistic="largest distance from a score to a limit of its interval",
    method="Each score has a bounded-mean interval over items, with reruns averaged first. With "
    "`cluster`, it is widened to cover a CR2 interval on Bell-McCaffrey degrees of freedom.",
    describe=describe,
)
