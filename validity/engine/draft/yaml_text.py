"""A draft as a commented argument. It never invents a construct, an attestation or a waiver."""

import textwrap
from typing import Any

from validity.argument.threats import THREATS, owed
from validity.checks.core.assessment import Assessment
from validity.checks.registry import built_in
from validity.data.pasting import flow
from validity.data.scope import Scope
from validity.data.sources import name_of
from validity.engine.audit.gaps import remedy_for
from validity.engine.draft.claims import FURTHER, claims_for, homes_of
from validity.engine.draft.hints import hints_for
from validity.engine.draft.outside_measures import outside_measures
from validity.engine.draft.results import Draft
from validity.engine.schema import SCHEMA_FILE
from validity.problems import listed
from validity.record import Stage, Verdict
from validity.scoring import scores_of


def draft_text(draft: Draft, data_dir: str | None = None) -> str:
    """`data_dir` leads from where the draft will lie to where its paths start."""
    scope = Scope.of(draft.dataset)
    keys = draft.spec.model_dump(mode="json", exclude_defaults=True)
    if len(keys.get("results", [])) == 1:
        keys["results"] = keys["results"][0]
    sources = [name_of(draft.base / name) for name in draft.spec.files]
    subject = f"the results in {listed(dict.fromkeys(sources), 2)}" if sources else "these results"
    title = f"What do {subject} show?"
    lines = [
        f"# yaml-language-server: $schema={SCHEMA_FILE}",
        "# A draft, fitted to the columns. Make its claims your own, then audit it.",
        "format: 1",
        f"title: {flow(title)}",
        "use:",
        f"  stakes: {draft.stakes}  # low: research. medium: publication. high: procurement.",
        "# construct:",
        "#   name: the ability that the benchmark is meant to measure",
        "#   definition: One sentence on what it is, and what it is not.",
        "#   facets: [its, parts]  # and label each item with one, in a column `facet`",
        *([f"data_dir: {flow(data_dir)}"] if data_dir and data_dir != "." else []),
        "data:",
        "  main:" if keys else "  main: {}",
        *(f"    {key}: {flow(value)}" for key, value in keys.items()),
    ]
    for hint in hints_for(draft.dataset):
        lines += [*_comment(hint.found, 4), f"    # {hint.key}: {flow(hint.value)}"]
    lines += ["    # sampling: How the items were chosen.", "claims:"]
    lines += [line for reason in draft.left_out() for line in _comment(reason, 2)]
    tried = [
        found for check in built_in().values() for found in draft.assessor.drafted(check, scope)
    ]
    for name, (stage, says) in (claims_for(scope) | FURTHER).items():
        own = [(options, a) for options, a in tried if name in homes_of(a, draft.stakes)]
        if name in FURTHER and not own:
            continue
        beneath = "scores" if name in FURTHER else "recorded"
        lines += [f"  {name}:", f"    stage: {stage}", f"    says: {flow(says)}"]
        lines += [] if stage == "score" else [f"    rests_on: [{beneath}]"]
        lines += _evidence(draft, stage, own, gaps=name not in FURTHER)
        lines += outside_measures(scope) if name == "measures" else []
    lines += [
        "  # To argue for a choice, add a decision:",
        "  # adopt:",
        "  #   stage: decision",
        "  #   says: We should use this system.",
        f"  #   choose: {flow(scope.systems[scores_of(scope).order[0]])}",
        f"  #   rests_on: [measures, {'leader' if 'leader' in claims_for(scope) else 'scores'}]",
        "  #   evidence:",
        "  #     - check: requirement  # the least that would do",
        f"  #       {'at_least' if scope.sign > 0 else 'at_most'}: YOUR_LIMIT",
    ]
    return "\n".join(lines) + "\n"


def _evidence(
    draft: Draft, stage: Stage, tried: list[tuple[dict[str, Any], Assessment]], *, gaps: bool
) -> list[str]:
    lines, answered = ["    evidence:"], set[str]()
    for written, assessment in tried:
        answered.update(assessment.check.answers)
        if assessment.verdict(draft.stakes) is Verdict.UNTESTED:
            why = "for its tables" if assessment.outcome.tables else "to say what is lacking"
            lines += _comment(f"Here {why}. Until it is tested, this claim is not.", 6)
        lines.append(f"      - check: {assessment.check.name}  # {assessment.check.question}")
        lines += [f"        {key}: {flow(value)}" for key, value in written.items()]
    for threat in owed(stage, "medium") if gaps else []:
        if threat not in answered and THREATS[threat].stage == stage:
            remedy = remedy_for(threat, Scope.of(draft.dataset), draft.assessor)
            when = "" if threat in owed(stage, draft.stakes) else " at medium stakes"
            lines += _comment(f"Gap{when}: {threat}. {remedy.text}", 6)
    return lines


def _comment(text: str, indent: int) -> list[str]:
    printable = "".join(character if character.isprintable() else " " for character in text)
    start = f"{' ' * indent}# "
    return textwrap.wrap(printable, 100, initial_indent=start, subsequent_indent=f"{start}  ")
