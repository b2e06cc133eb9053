"""The claims that a draft makes, and which of them each check bears on."""

import re

from validity.checks.core.check import AnyCheck
from validity.data.scope import Scope
from validity.record import Stage
from validity.scoring import scores_of

# Checks of the generalization stage that bear on other claims than `scores`.
_CLAIMS_OF = {
    "headroom": ["measures"],
    "ranking": ["order"],
    "dependability": ["order"],
    "comparison": ["leader"],
    "reruns": ["scores", "order", "leader"],
}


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


def homes_of(check: AnyCheck) -> list[str]:
    stages = {"score": ["recorded"], "generalization": _CLAIMS_OF.get(check.name, ["scores"])}
    return stages.get(check.stage, ["measures"])
