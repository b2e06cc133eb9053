"""The findings, sorted among the five sources of validity evidence in the *Standards*."""

from collections import Counter
from typing import NamedTuple

from validity.record import Audit, Finding, Verdict
from validity.report.compose.common_blocks import heading, threat_names
from validity.report.document import Blocks, Column, Paragraph, TableBlock
from validity.report.text import BREAK, Text, code, joined, line

_NOTE = (
    "The five sources are those of the Standards for Educational and Psychological Testing "
    "(AERA, APA and NCME, 2014), which treat reliability and fairness apart from them. Sorting "
    "findings among the rows is this toolkit's convention. The grounds of a choice, such as its "
    "rule or its cost, are in no row, and nor is other evidence that names no threat."
)


class _Row(NamedTuple):
    asks: str
    threats: tuple[str, ...]
    checks: tuple[str, ...] = ()  # those that belong here whichever threat they answer


_SOURCES = {
    "Test content": _Row(
        "Do the items represent the ability?",
        ("underrepresentation", "flawed-items"),
        ("workload",),
    ),
    "Response processes": _Row(
        "Do those who answer, and those who mark, go about it in the way intended?",
        (),
        ("length-bias", "position-bias", "self-bias"),
    ),
    "Internal structure": _Row(
        "Do the items and parts relate to each other as the ability says?", ("redundant-subscores",)
    ),
    "Relations to other variables": _Row(
        "Do the scores go with other measures, and with real outcomes?",
        ("wrong-construct", "transfer"),
    ),
    "Consequences": _Row("What follows from acting on the scores?", ("monitoring",)),
}
_BESIDE = {
    "Reliability and precision": _Row(
        "Would other items, runs or judges give the same scores?",
        ("item-sampling", "run-noise", "lossy-short-form"),
        ("agreement", "headroom"),
    ),
    "Fairness": _Row(
        "Do the items, and the systems, treat groups alike?", ("unfairness",), ("item-bias",)
    ),
    "Administration and scoring": _Row(
        "Were the results gathered, marked and reported properly?",
        (
            "misreading",
            "missing-results",
            "execution-failures",
            "scoring-error",
            "unequal-conditions",
            "misreporting",
        ),
    ),
    "Rival explanations": _Row(
        "Could wording, a shortcut or a leak account for the scores?",
        ("irrelevant-variance", "shortcuts", "contamination"),
    ),
}


def evidence_sources(audit: Audit) -> Blocks:
    findings = [*(f for claim in audit.claims for f in claim.findings), *audit.uncited]
    findings = [finding for finding in findings if finding.kind != "rebuttal"]
    return (
        heading(2, "Sources of validity evidence"),
        _table(audit, "Source", _SOURCES, findings),
        _table(audit, "Beside the five", _BESIDE, findings),
        Paragraph(line(_NOTE), "note"),
    )


def _table(audit: Audit, title: str, kinds: dict[str, _Row], every: list[Finding]) -> TableBlock:
    rows = []
    for name, kind in kinds.items():
        findings = [finding for finding in every if _belongs(finding, kind)]
        tested = Counter(_evidence(audit, f) for f in findings if f.verdict is not Verdict.UNTESTED)
        evidence = (line(text, f" ({n} findings)" * (n > 1)) for text, n in tested.items())
        missing = dict.fromkeys(
            code(finding.check)
            if finding.check and finding.check in kind.checks
            else line(_subject(audit, finding), " (waived)" * (finding.kind == "waiver"))
            for finding in findings
            if finding.verdict is Verdict.UNTESTED
        )
        found = joined(evidence, BREAK) or line("No evidence.")
        rows.append((name, line(kind.asks), found, joined(missing, BREAK)))
    header = tuple(map(Column, (title, "What it asks", "Evidence", "Not examined")))
    return TableBlock(header, tuple(rows), role="standards")


def _belongs(finding: Finding, kind: _Row) -> bool:
    if any(finding.check in row.checks for row in (_SOURCES | _BESIDE).values()):
        return finding.check in kind.checks
    return not set(finding.answers).isdisjoint(kind.threats)


def _evidence(audit: Audit, f: Finding) -> Text:
    what = code(f.check) if f.check else line("testimony on ", _subject(audit, f))
    if f in audit.uncited:
        return line(what, f": {f.verdict}, and not cited")
    if f.verdict is Verdict.SUPPORTED and f.reservations:
        return line(what, ": supported, with reservations")
    return line(what, f": {f.verdict}{'' if f.counts else ', and accepted'}")


def _subject(audit: Audit, finding: Finding) -> Text:
    return line(", ".join(threat_names(audit, finding.answers)))
