"""For a memo: the candidates against the requirements, and what to ask each vendor."""

from collections.abc import Iterator
from dataclasses import replace

from validity.record import CANDIDATES, Audit, Cell, Finding, Verdict, findings_of
from validity.report.compose import findings, reasons, rules, scores
from validity.report.document import Column, TableBlock
from validity.report.text import BREAK, Text, cell_text, code, joined, line, sentence

# What only a vendor can tell, by the threat that is still open.
_QUESTIONS = {
    "unequal-conditions": "Which prompts, tools and settings did you use?",
    "contamination": "Could your system have seen these items in training? How did you check?",
    "run-noise": "Can you send at least three separate runs, and was the best one reported?",
    "execution-failures": "Which attempts failed or timed out, and how were they scored?",
    "missing-results": "Can you send the result of every item?",
    "scoring-error": "Can you send your system's answers, so that they can be marked again?",
    "misreporting": "How was your published score worked out?",
    "transfer": "What results has your system had on real work like ours?",
    "cost": "What will it cost at our volume?",
    "security": "Has its security been reviewed independently, and may we see the report?",
    "endurance": "How does it fare over long runs, and how does it recover from errors?",
    "unfairness": "How well does it serve each group of our users?",
    "monitoring": "How would we learn that it had gone wrong in use?",
}


def candidates(audit: Audit) -> TableBlock | None:
    """A rule's own table, or else the main scores beside each `requirement`."""
    for claim in audit.claims:
        if (found := rules.finding_of(claim)) and CANDIDATES in found.tables:
            return replace(findings.tables_of(found)[CANDIDATES], title=(), role="results")
    if not audit.data:
        return None
    leaders, limits = scores.leaders(audit, audit.data[0], most=None).table, requirements(audit)
    outcomes = [{row["system"]: row for row in f.tables.get("systems", [])} for f in limits]
    chosen = {claim.choose for claim in audit.claims}
    rows = tuple(
        (
            *row,
            *(_outcome(f, own.get(str(row[0]))) for f, own in zip(limits, outcomes, strict=True)),
        )
        for row in sorted(leaders.rows, key=lambda row: row[0] not in chosen)
    )
    columns = (Column(f"Requirement {number}") for number in range(1, len(limits) + 1))
    return TableBlock((*leaders.columns, *columns), rows, role="results")


def requirements(audit: Audit) -> list[Finding]:
    """None where a rule's table names them itself."""
    if any(CANDIDATES in finding.tables for finding in findings_of(audit)):
        return []
    own = (f for claim in audit.claims for f in claim.findings if not f.rebuttal)
    return list({(f.assumes, f.summary): f for f in own if f.check == "requirement"}.values())


def _outcome(finding: Finding, row: dict[str, Cell] | None) -> str:
    """A row is judged on its known results, so its `yes` stands only if the finding can."""
    if row is None:
        return "not tested"
    meets = row["meets it"]
    doubted = finding.verdict is not Verdict.SUPPORTED
    if doubted and all(other["meets it"] == "yes" for other in finding.tables["systems"]):
        meets = "not shown"
    return f"{meets} ({cell_text(row['value'], finding.unit)})"


def questions(audit: Audit) -> dict[str, list[Text]]:
    """By whom to ask. The key "" is every vendor."""
    unsettled = [f for f in findings_of(audit) if f.counts and f.verdict is not Verdict.SUPPORTED]
    asked: dict[str, list[Text]] = {"": []}
    for finding in unsettled:
        own = list(_of_one(audit, finding))
        for system, question in own:
            asked.setdefault(system, []).append(question)
        if not own:
            asked[""] += [line(_QUESTIONS[t]) for t in finding.answers if t in _QUESTIONS]
    asked[""] += [line("Please send: ", sentence(text)) for d in audit.data for text in d.ask_for]
    spared = (
        threat for claim in audit.claims if claim.stage == "decision" for threat in claim.unexamined
    )
    asked[""] += [line(_QUESTIONS[threat]) for threat in spared if threat in _QUESTIONS]
    return {who: list(dict.fromkeys(texts)) for who, texts in asked.items() if texts}


def _of_one(audit: Audit, f: Finding) -> Iterator[tuple[str, Text]]:
    units = f.captions["systems"].units if "systems" in f.captions else {}
    for row in f.tables.get("systems", []):
        said = {column: cell_text(cell, units.get(column)) for column, cell in row.items()}
        question: str | Text = ""
        if f.check == "failures" and row.get("failed or unscored"):
            share = said["failed or unscored"]
            question = f"{share} of your results failed or went unscored. Why? Can you repeat them?"
        elif f.check == "completeness" and row.get("results lacking"):
            question = f"Results are missing ({said['results lacking']}). Can you send them?"
        elif f.check == "reported-scores" and _misreported(f, row):
            published, found = said["reported"], said["recomputed"]
            question = f"You published {published}, and the results give {found}. Why?"
        elif f.check == "requirement" and row.get("meets it") != "yes" and f.scope:
            question = line(
                "The results do not show that you meet our requirement on ",
                code(f.scope.metric),
                ". Have you other evidence?",
            )
        if question:
            yield said["system"], reasons.in_context(audit, f, line(question), metric=False)


def _misreported(finding: Finding, row: dict[str, Cell]) -> bool:
    gap = row.get("gap")
    return isinstance(gap, int | float) and abs(gap) > (finding.threshold or 0)


def as_table(asked: dict[str, list[Text]]) -> TableBlock:
    rows = ((who or "Every vendor", joined(texts, BREAK)) for who, texts in asked.items())
    return TableBlock((Column("To"), Column("Questions")), tuple(rows), role="results")
