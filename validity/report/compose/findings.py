"""One finding: its gist, the way on, its charts and tables, and how it was reached."""

import json
from collections.abc import Iterator, Mapping

from validity.record import Finding, Verdict, figure
from validity.report.compose.common_blocks import fact, facts, systems, words
from validity.report.compose.quantities import estimate_text, threshold_text
from validity.report.document import (
    Block,
    Code,
    Column,
    Fact,
    Figure,
    FindingCard,
    Paragraph,
    Strip,
    TableBlock,
)
from validity.report.text import (
    BREAK,
    Span,
    Text,
    anchor_of,
    code,
    counted,
    joined,
    line,
    linked,
    prose,
    quoting,
    sentence,
)

# What each kind is called, and where its verdict comes from.
_KINDS = {
    "check": ("Check", "Measured"),
    "attestation": ("Testimony", "Testimony, not measured"),
    "waiver": ("Waiver", "Waived by the author"),
    "assumption": ("Assumption", "Assumed"),
    "rebuttal": ("Objection", "An open objection"),
    "gap": ("Gap", "No evidence yet"),
}


def finding_card(
    f: Finding, threats: Mapping[str, str], shown_at: str | None = None, *, pressing: bool = False
) -> FindingCard:
    """`shown_at` is an earlier finding with the same charts and tables."""
    # Where nothing backs or answers it, the summary would only say it again.
    bare = f.kind in ("assumption", "rebuttal") and f.counts
    found = () if bare else words(f, f.summary)
    [gist] = facts(
        fact("Evidence", _origin(f), role="origin"),
        fact("Raised" if f.kind == "rebuttal" else "Assumes", words(f, f.assumes), role="assumes"),
        fact("In the author's words", prose(f.stated), role="stated"),
        fact("Because" if f.kind == "waiver" else "Found", found, role="found"),
        fact("Accepted because", () if f.counts else prose(f.accepted), role="accepted"),
    )
    return FindingCard(
        anchor_of("finding", f.id),
        code(f.check) if f.check else line(_KINDS[f.kind][0]),
        _status(f),
        gist,
        strip_of(f),
        (*_detail(f, shown_at), *facts(*_trace(f, threats), role="trace")),
        pressing,
    )


def _status(finding: Finding) -> Span:
    """Neither testimony nor what was set aside looks like a measurement that holds."""
    if not finding.counts:
        return Span("set aside", tone="aside")
    holds = finding.verdict is Verdict.SUPPORTED
    tone = "attested" if holds and finding.kind == "attestation" else finding.verdict
    return Span(tone + ", with reservations" * bool(holds and finding.reservations), tone=tone)


def _origin(finding: Finding) -> str:
    if not finding.counts and finding.kind == "rebuttal":
        return "An objection, with a reply"
    if not finding.counts and finding.kind != "waiver":
        return f"{finding.verdict.title()}, accepted by the author"
    if finding.kind == "check" and finding.verdict is Verdict.UNTESTED:
        return "Could not be measured"
    return _KINDS[finding.kind][1] + ", approximately" * bool(finding.approximate)


def _detail(finding: Finding, shown_at: str | None) -> Iterator[Block]:
    yield from facts(
        fact("Say instead", sentence(finding.instead)),
        *(fact("Reservation", quoting(text)) for text in finding.reservations if finding.counts),
        fact("To settle it", quoting(finding.remedy)),
    )
    if plan := plan_of(finding):
        yield plan
    if shown_at:
        earlier = linked(shown_at, anchor_of("finding", shown_at))
        yield Paragraph(line("Its charts and tables are shown above, at ", earlier, "."), "repeat")
    else:
        tables = tables_of(finding)
        if _has_rival_limits(finding):
            which = line("The interval above is the one that decides. It is for the ")
            own = ". Any limits below are those of a single row, taken alone."
            yield Paragraph(line(which, sentence(finding.statistic), own), "note")
        yield from figures_of(finding, tables)
        yield from tables.values()


def _has_rival_limits(f: Finding) -> bool:
    """Its tables have limits that a reader could take for those of its statistic."""
    if f.estimate is None or (f.low is None and f.high is None):
        return False
    charted = {chart.table for chart in f.charts if chart.low}
    rivals = [
        (row["low"], row["high"])
        for name, rows in f.tables.items()
        for row in rows
        if row.keys() >= {"low", "high"}
        and (name in charted or not {f.estimate, -f.estimate}.isdisjoint(row.values()))
    ]
    return bool(rivals) and (f.low, f.high) not in rivals


def plan_of(finding: Finding) -> Code | None:
    return Code(tuple(finding.plan.splitlines())) if finding.plan else None


def tables_of(finding: Finding) -> dict[str, TableBlock]:
    tables = {}
    for name, rows in finding.tables.items():
        if any(rows):
            caption = finding.captions[name]
            columns = tuple(
                Column(
                    key,
                    caption.units.get(key),
                    numeric=any(type(row.get(key)) in (int, float) for row in rows),
                    role="verbatim" * (key in caption.verbatim),
                )
                for key in dict.fromkeys(key for row in rows for key in row)
            )
            tables[name] = TableBlock(
                columns,
                tuple(tuple(row.get(column.name) for column in columns) for row in rows),
                sentence(caption.title),
                file=f"{finding.id or finding.check}.{name}",
                omitted=caption.omitted,
            )
    return tables


def figures_of(finding: Finding, tables: Mapping[str, TableBlock]) -> list[Figure]:
    return [Figure(chart, tables[chart.table]) for chart in finding.charts if chart.table in tables]


def strip_of(f: Finding) -> Strip | None:
    if f.estimate is None or f.threshold is None or f.direction is None:
        return None
    found, needed = estimate_text(f), f"needed: {threshold_text(f)}"
    return Strip(
        f"{f.statistic or figure(f.estimate, f.unit)}: {found}; {needed}",
        found,
        needed,
        f.estimate,
        f.low,
        f.high,
        f.threshold,
        upward=f.direction != "at_most",
        verdict=f.verdict if f.counts else Verdict.UNTESTED,
    )


def _trace(f: Finding, threats: Mapping[str, str]) -> Iterator[Fact]:
    yield fact("Method", sentence(f.method), role="topic")
    if f.estimate is not None:
        kind = "an approximate" if f.approximate else "a"
        interval = f", with {kind} 95% interval" * (f.low is not None or f.high is not None)
        yield fact("Statistic", joined([sentence(f.statistic), estimate_text(f) + interval], ": "))
    if len(set(f.thresholds.values())) > 1:
        each = (f"{threshold_text(f, stakes)} at {stakes} stakes" for stakes in f.thresholds)
        yield fact("Threshold", "; ".join(each))
    elif needed := threshold_text(f):
        yield fact("Threshold", needed + ", at any stakes" * bool(f.thresholds))
    if (scope := f.scope) and (scope.rows or scope.systems):
        items = f", on {counted(scope.items, 'item')}" if scope.items else ""
        where = line(", where ", joined(map(sentence, scope.where), "; ")) if scope.where else ""
        rows = line(f"{counted(scope.rows, 'row')} of ", code(scope.metric))
        yield fact("Read", line(rows, " in ", code(scope.data), items, where))
        if scope.scoring:
            yield fact("Score", line(scope.scoring))
        yield systems("Systems", scope.systems)
    if f.check:
        yield fact("Check", joined([code(f.check), *_options(f)], ", "))
    if attested := f.attested:
        digest = attested.source_sha256
        hashed = line(BREAK, "SHA-256 ", code(digest)) if digest else ""
        yield fact("Attested by", f"{attested.by}, on {attested.date}")
        yield fact("Source", line(attested.source or "", hashed))
    yield fact("Bears on", ", ".join(threats.get(threat, threat) for threat in f.answers))
    yield fact("In the record", code(f.id))
    yield fact("Notes", *map(sentence, f.notes), role="topic")


def _options(finding: Finding) -> Iterator[Text]:
    for key, value in finding.options.items():
        if value not in ([], {}) and value is not False:
            yield code(f"{key}: {json.dumps(value, ensure_ascii=False, default=str)}")
