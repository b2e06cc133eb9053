"""The published checklists, with each item met by a named finding, attested, failed or open."""

from collections import Counter
from collections.abc import Iterator, Sequence

from validity.frameworks import FRAMEWORKS, Framework
from validity.record import MISREADING, Audit, Finding, Verdict, findings_of
from validity.report.compose.checklist_evidence import EVIDENCE, Evidence, kinds_of
from validity.report.compose.common_blocks import heading
from validity.report.document import CHECKLISTS, Block, Column, Paragraph, Section, TableBlock
from validity.report.text import BREAK, Span, Text, anchor_of, code, joined, line, linked, sentence

_LEAD = (
    "An item is met only by a finding that tests that very item, on all of the main results. A "
    "finding that only bears on it is named, and leaves it open. Open also covers what does not "
    "apply, such as a kind of marking that this benchmark does not use. To answer an item, name "
    "it in an attestation: `attested: {by: …, date: …, checklist: abc-II.4}`."
)
_TONES = {"met": "supported", "attested": "attested", "failed": "refuted", "open": "untested"}
_NAMED = 6


def section(audit: Audit) -> Section:
    blocks = [Paragraph(sentence(_LEAD), "lead"), *(b for f in FRAMEWORKS for b in _of(audit, f))]
    holds = "Bean et al., the Agentic Benchmark Checklist and NIST AI 800-2"
    return Section(CHECKLISTS, heading(1, "Checklists"), tuple(blocks), holds)


def _of(audit: Audit, framework: Framework) -> Iterator[Block]:
    rows, counts = [], Counter[str]()
    for number, text in framework.items.items():
        item = f"{framework.key}-{number}"
        state, grounds = standing(audit, item)
        counts[state] += 1
        rows.append((item, line(text), line(Span(state, tone=_TONES[state])), grounds))
    tally = ", ".join(f"{counts[state]} {state}" for state in _TONES)
    yield heading(2, framework.title)
    yield Paragraph(line(f"{tally}. The items are paraphrased from: {framework.source}."))
    columns = tuple(map(Column, ("Item", "What it asks", "State", "Grounds")))
    yield TableBlock(columns, tuple(rows), line("Every item"), role="checklist")


def standing(audit: Audit, item: str) -> tuple[str, Text]:
    """A measurement that fails outweighs any testimony."""
    evidence, findings = EVIDENCE.get(item, Evidence()), findings_of(audit)
    bearing = [f for f in findings if kinds_of(f) & evidence.kinds]
    bearing = [f for f in bearing if f.verdict is not Verdict.UNTESTED or not audit.plan]
    words = [f for f in findings if f.attested and item in f.attested.checklist]
    deciding = [f for f in bearing if kinds_of(f) & set(evidence.failed_by)]
    if failed := [f for f in (*deciding, *words) if f.verdict is Verdict.REFUTED]:
        return "failed", _named(failed)
    doubted = any(finding.verdict is not Verdict.SUPPORTED for finding in deciding)
    if not doubted and (meeting := _meeting(audit, evidence, bearing)):
        return "met", _named(meeting)
    aside = line("Bears on it, and does not settle it:", BREAK, _named(bearing)) if bearing else ()
    holding = any(finding.verdict is Verdict.SUPPORTED for finding in words)
    return "attested" if holding else "open", joined([_named(words), aside], BREAK)


def _meeting(audit: Audit, evidence: Evidence, bearing: Sequence[Finding]) -> list[Finding]:
    misread = (f for f in findings_of(audit) if MISREADING in f.answers and f.counts and f.check)
    if any(finding.verdict in (Verdict.REFUTED, Verdict.INCONCLUSIVE) for finding in misread):
        return []
    sound = [f for f in bearing if f.verdict is Verdict.SUPPORTED and _is_whole(audit, f)]
    groups = [
        [finding for finding in sound if kinds_of(finding) & set(kinds)]
        for kinds in (evidence.met_by, *((kind,) for kind in evidence.along_with))
    ]
    return [finding for group in groups for finding in group] if all(groups) else []


def _is_whole(audit: Audit, finding: Finding) -> bool:
    """It read the scores that the report shows, and not some part of them, or some others."""
    if not (audit.data and (scope := finding.scope)):
        return False
    data = audit.data[0]
    shown = {score.system for score in audit.scores if score.data == data.name}
    everyone = finding.check == "baseline" or shown <= set(scope.systems)
    every_item = data.items is None or (scope.items or 0) >= data.items
    # The data set's own `where` is among the scope's, so compare rows, and not filters.
    every_row = not scope.where or finding.check == "baseline" or scope.rows >= data.rows
    same = (scope.data, scope.metric) == (data.name, data.metric)
    return same and everyone and every_item and every_row


def _named(findings: Sequence[Finding]) -> Text:
    more = len(findings[_NAMED:])
    return joined([*map(_finding, findings[:_NAMED]), f"and {more:,} more" * bool(more)], BREAK)


def _finding(f: Finding) -> Text:
    name = linked(code(f.id), anchor_of("finding", f.id))
    if f.attested:
        said = {Verdict.SUPPORTED: "attested", Verdict.REFUTED: "denied"}.get(f.verdict, "lapsed")
        return line(name, f": {said}, by {f.attested.by} on {f.attested.date}")
    reserved = ", with reservations" * bool(f.reservations and f.verdict is Verdict.SUPPORTED)
    return line(name, f": {f.verdict}{reserved}")
