"""A new argument file, and its first claims from a few plain answers."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from validity.argument.document import parse_document
from validity.argument.editing import Change, changed, rewritten
from validity.argument.model import Use
from validity.argument.validation import validate
from validity.data.bare import tables_offered
from validity.data.dataset import Dataset
from validity.data.planned import Planned
from validity.data.scope import Scope
from validity.data.spec import DataSpec
from validity.engine.audit.assessor import Assessor
from validity.engine.draft.results import Draft
from validity.engine.draft.yaml_text import draft_text
from validity.problems import InputError, Problem
from validity.workbench import workspace

AIMS = {
    "best": "Choose the best system, if one clearly is",
    "shortlist": "Draw up a shortlist of those that are good enough",
    "report": "Report the scores, with no choice to make",
}
_RECORDED = {
    "stage": "score",
    "says": "The scores are a fair record of what each system did.",
    "evidence": [{"check": "completeness"}],
}
_PLANNED = {
    "recorded": _RECORDED,
    "measures": {
        "stage": "construct",
        "says": "The scores measure the ability that the benchmark is named for.",
        "rests_on": ["recorded"],
    },
    "scores": {
        "stage": "generalization",
        "says": "Each score would be much the same on other items like these.",
        "rests_on": ["recorded"],
        "evidence": [{"check": "precision"}],
    },
}
_DECISIONS = {
    "best": "Choose the system that is good enough, and clearly ahead of the rest.",
    "shortlist": "Shortlist every system that is good enough, and might be the best.",
}


def begin(results: Sequence[Path]) -> Path:
    """With one claim, which stands in until the user has said what the score is for."""
    name = workspace.slug(results[0].name.partition(".")[0] if results else "", "plan")
    path = workspace.unused(Path("claims", f"{name}.yaml"))
    keys = keys_of(results, workspace.ROOT) if results else {"planned": "true"}
    title = f"What do the results in {results[0].name} show?" if results else "A plan for a study"
    content = {"title": title, "data_dir": "..", "data": {"main": keys}}
    text = rewritten("format: 1\n", {"format": "1", **content, "claims": {"recorded": _RECORDED}})
    workspace.add({path: text})
    return path


def keys_of(results: Sequence[Path], base: Path) -> dict[str, Any]:
    """With any table of items or systems that came along."""
    names = [Path(os.path.relpath(path, base)).as_posix() for path in results]
    beside = tables_offered(DataSpec(results=[*names]), base)
    return {"results": names if names[1:] else names[0], **beside}


def is_unbegun(content: Any) -> bool:
    return isinstance(content, dict) and content.get("claims") == {"recorded": _RECORDED}


def answered(
    content: Any,
    changes: Sequence[Change],
    answers: Mapping[str, str],
    dataset: Dataset,
    base: Path,
) -> Any:
    """`changes` are the answers that have a key of their own."""
    content = changed(content, changes)
    if isinstance(dataset, Planned):
        claims, higher = dict[str, Any](_PLANNED), True
    else:
        stakes = validate(Use, content.get("use", {})).stakes
        draft = Draft(dataset, dataset.spec, base, Assessor(), stakes)
        claims, higher = (
            parse_document(draft_text(draft)).content["claims"],
            Scope.of(dataset).sign > 0,
        )
    claims = {name: {k: v for k, v in claim.items() if v} for name, claim in claims.items()}
    if ability := content.get("construct", {}).get("name"):
        claims["measures"]["says"] = f"The scores measure {ability}."
    if (aim := answers.get("aim")) in _DECISIONS:
        # The rule picks its own leader, and allows for having picked it.
        claims = {name: claim for name, claim in claims.items() if name not in ("leader", "order")}
        claims["decide"] = {
            "stage": "decision",
            "says": _DECISIONS[aim],
            "rule": aim,
            "rests_on": ["measures", "scores"],
        }
        if limits := _limits(answers, higher):
            claims["decide"]["evidence"] = limits
    # The claims come last, as in any argument.
    order = ("format", "title", "author", "use", "construct")
    return {key: content[key] for key in order if key in content} | content | {"claims": claims}


def _limits(answers: Mapping[str, str], higher: bool) -> list[dict[str, str]]:
    limits = []
    if least := answers.get("least"):
        limits.append({"check": "requirement", "at_least" if higher else "at_most": least})
    if bool(answers.get("budget")) != bool(answers.get("cost")):
        raise InputError(Problem("A budget needs a column and a limit.", "Give both, or neither."))
    if budget := answers.get("budget"):
        limits.append({"check": "requirement", "metric": answers["cost"], "at_most": budget})
    return limits
