"""The findings, sorted among the five sources of validity evidence in the *Standards*."""

from collections import Counter

from validity.record import Audit, Finding, Stage, Verdict
from validity.report.compose.common_blocks import heading, quoted, threat_names
from validity.report.document import Blocks, Column, Paragraph, TableBlock
from validity.report.text import BREAK, Text, code, joined, line

_NOTE = (
    "The five sources are those of the Standards for Educational and Psychological Testing "
    "(AERA, APA and NCME, 2014). Sorting findings among them is this toolkit's convention: it "
    "counts scoring and administration under response processes, and reliability under internal "
    "structure."
)
# Each source: its question, the threats that bear on it, and the stages that fall to it.
# `decision-rule` is not listed, since a lead over a rival says nothing of consequences.
_SOURCES: dict[str, tuple[str, tuple[str, ...], tuple[Stage, ...]]] = {
    "Test content": (
        "Do the items represent the ability?",
        ("underrepresentation", "flawed-items"),
        ("construct",),
    ),
    "Response processes": (
        "Are answers produced and scored in the way intended?",
        (
            "misreading",
            "missing-results",
            "execution-failures",
            "scoring-error",
            "unequal-conditions",
            "misreporting",
            "irrelevant-variance",
            "shortcuts",
            "contamination",
        ),
        ("score",),
    ),
    "Internal structure": (
        "Do items, runs and metrics agree enough to be summed into a score?",
        ("item-sampling", "run-noise", "hidden-weights"),
        ("generalization",),
    ),
    "Relations to other variables": (
        "Do the scores go with other measures, and with real outcomes?",
        ("wrong-construct", "transfer"),
        ("extrapolation",),
    ),
    "Consequences": (
        "What follows from acting on the scores?",
        ("unfairness", "cost", "security", "endurance", "monitoring"),
        ("decision", "consequence"),
    ),
}


def evidence_sources(audit: Audit) -> Blocks:
    rows = []
    for name, findings in _placed(audit).items():
        tested = Counter(_evidence(audit, f) for f in findings if f.verdict is not Verdict.UNTESTED)
        evidence = (line(text, f" ({n} findings)" * (n > 1)) for text, n in tested.items())
        missing = dict.fromkeys(
            line(_subject(audit, finding), " (waived)" * (finding.kind == "waiver"))
            for finding in findings
            if finding.verdict is Verdict.UNTESTED
        )
        found = joined(evidence, BREAK) or line("No evidence.")
        rows.append((name, line(_SOURCES[name][0]), found, joined(missing, BREAK)))
    header = tuple(map(Column, ("Source", "What it asks", "Evidence", "Not examined")))
    return (
        heading(2, "Sources of validity evidence"),
        TableBlock(header, tuple(rows), role="standards"),
        Paragraph(line(_NOTE), "note"),
    )


def _placed(audit: Audit) -> dict[str, list[Finding]]:
    placed: dict[str, list[Finding]] = {name: [] for name in _SOURCES}
    staged = [(finding, claim.stage) for claim in audit.claims for finding in claim.findings]
    for finding, stage in [*staged, *((finding, None) for finding in audit.uncited)]:
        by_threat = [
            n for n, (_, threats, _) in _SOURCES.items() if {*threats} & {*finding.answers}
        ]
        by_stage = [name for name, (_, _, stages) in _SOURCES.items() if stage in stages]
        for name in (by_threat or by_stage) if finding.kind != "rebuttal" else []:
            placed[name].append(finding)
    return placed


def _evidence(audit: Audit, f: Finding) -> Text:
    what = code(f.check) if f.check else line("testimony on ", _subject(audit, f))
    if f in audit.uncited:
        return line(what, f": {f.verdict}, and not cited")
    if f.verdict is Verdict.SUPPORTED and f.reservations:
        return line(what, ": supported, with reservations")
    return line(what, f": {f.verdict}{'' if f.counts else ', and accepted'}")


def _subject(audit: Audit, finding: Finding) -> Text:
    # The one gap that is no threat, a missing definition, is named by its id alone.
    threats = finding.answers or ([finding.id.rpartition(".")[2]] if finding.kind == "gap" else [])
    if threats:
        return line(", ".join(threat_names(audit, threats)))
    return code(finding.check) if finding.check else quoted(finding.assumes)
