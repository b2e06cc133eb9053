"""The claims that a draft makes, and which of them each check bears on."""

import re

from validity.checks.core.assessment import Assessment
from validity.checks.score import item_quality
from validity.checks.score.item_quality_analysis import MANY_SYSTEMS
from validity.data.scope import Scope
from validity.record import Stage, Stakes, Verdict
from validity.scoring import scores_of

# Checks that bear on other claims than the one of their stage.
_CLAIMS_OF = {
    "headroom": ["measures"],
    "ranking": ["order"],
    "dependability": ["order"],
    "comparison": ["leader"],
    "reruns": ["scores", "order", "leader"],
    "subscores": ["parts"],
    "short-form": ["shorter"],
}
# Drafted only where their check can be run. Each rests on `scores`.
FURTHER: dict[str, tuple[Stage, str]] = {
    "parts": ("generalization", "The score on each part says something that the total does not."),
    "shorter": ("generalization", "Half the items or fewer would give the same scores and order."),
}
_ON_TOTALS = ("precision", "ranking", "comparison")


def claims_for(scope: Scope) -> dict[str, tuple[Stage, str]]:
    claims: dict[str, tuple[Stage, str]] = {
        "recorded": ("score", "The scores are a fair record of what each system did."),
        "measures": (
            "construct",
            "The scores measure the ability that the benchmark is named for.",
        ),
        "scores": (
            "generalization",
            "Each score would be much the same on other items like these.",
        ),
    }
    if len(scope.systems) > 1:
        # Prose is Markdown.
        leader = re.sub(r"([\\`*_\[\]<])", r"\\\1", scope.systems[scores_of(scope).order[0]])
        leader = re.sub(r"(?<=[^\W_])\\_(?=[^\W_])", "_", leader)
        claims["order"] = (
            "generalization",
            "The broad order of the systems would hold on other items like these, close ranks "
            "aside.",
        )
        claims["leader"] = (
            "generalization",
            f"{leader} is the best of these systems on items like these.",
        )
    return claims


def homes_of(assessment: Assessment, stakes: Stakes) -> list[str]:
    """None for a check that the data cannot test, unless it still has an item analysis to show."""
    check = assessment.check
    # On a suite these say which figure stands in the way, and a gap would not.
    telling = assessment.scope.dataset.spec.suite and check.name in _ON_TOTALS
    if assessment.verdict(stakes) is Verdict.UNTESTED and not telling:
        # Under `recorded` it would block every claim, while `measures` is untested in any draft.
        shown = assessment.outcome.tables and len(assessment.scope.systems) >= MANY_SYSTEMS
        return ["measures"] if check is item_quality.CHECK and shown else []
    stages = {"score": ["recorded"], "generalization": ["scores"]}
    return _CLAIMS_OF.get(check.name) or stages.get(check.stage, ["measures"])
