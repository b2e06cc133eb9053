"""All that follows the first screen, as blocks."""

import json
from collections.abc import Iterable, Iterator
from functools import partial

from validity.record import Audit, Cell, Claim, Finding, Unit, Verdict, status_of
from validity.report import charts, figures, paper, summary
from validity.report.blocks import (
    Block,
    ClaimGraph,
    Code,
    Facts,
    Figure,
    Fold,
    Heading,
    Listing,
    Paragraph,
    Table,
)
from validity.report.opening import STEPS, quoting, scores_table, words
from validity.report.spans import BREAK, Text, code, literal, prose, sentence

_WHOLE, _EXCERPT = 25, 10  # a table of more rows than the first shows only the second
_CHARTED_SCORES, _INPUTS, _LONGEST_CELL = 40, 50, 300
_KINDS = {
    "attestation": "Testimony",
    "waiver": "Waiver",
    "assumption": "Assumption",
    "rebuttal": "Objection",
}


def detail(audit: Audit) -> Iterator[Block]:
    yield from _argument(audit)
    yield _fold("All scores", paper.counted(len(audit.scores), "score"), _scores(audit))
    if later := [quoting(step.action) for step in audit.next_steps[STEPS:]]:
        yield _fold("Further steps", paper.counted(len(later), "step"), [Listing(later, STEPS + 1)])
    yield Heading(1, literal("Claims and their evidence"))
    for claim in audit.claims:
        heading = Heading(2, prose(claim.says), claim.verdict, status_of(claim))
        yield Fold(heading, list(_claim(audit, claim)))
    if audit.uncited:
        yield _fold(
            "Contrary evidence that the argument does not cite",
            paper.counted(len(audit.uncited), "finding"),
            (block for finding in audit.uncited for block in _finding(finding, 2)),
        )
    yield _fold(paper.TITLE, "Statement, limitations, methods and sources", _paper(audit))
    yield _fold("Inputs and defaults", "Files, hashes and notes", _inputs(audit))


def _fold(title: str, holds: str, blocks: Iterable[Block]) -> Fold:
    return Fold(Heading(1, literal(title)), list(blocks), holds)


def _facts(*pairs: tuple[str, Text]) -> list[Block]:
    given = [(label, text) for label, text in pairs if text]
    return [Facts(given)] if given else []


def _joined(texts: Iterable[Text], between: Text) -> Text:
    return [span for text in texts for span in (*between, *text)][len(between) :]


def _names(names: Iterable[str]) -> Text:
    return _joined(map(code, names), literal(", "))


def _argument(audit: Audit) -> Iterator[Block]:
    written, construct = audit.argument, audit.argument.get("construct", {})
    weakest = audit.claim(audit.weakest_link).says if audit.weakest_link else ""
    yield Heading(1, literal("The argument"))
    yield from _facts(
        ("Author", prose(written.get("author", ""))),
        ("Interests", prose(written.get("interests", ""))),
        ("Ability", prose(construct.get("name", ""))),
        ("Definition", prose(construct.get("definition", ""))),
        ("Facets", literal(", ".join(construct.get("facets", [])))),
        ("Weakest link", prose(weakest)),
    )
    yield ClaimGraph()
    yield Table(
        ["Claim", "Stage", "Rests on", "Verdict", "Highest stakes met"],
        [
            [
                code(claim.id),
                literal(claim.stage),
                _names(claim.rests_on),
                literal(f"{summary.SYMBOLS[claim.verdict]} {status_of(claim)}"),
                literal(claim.holds_up_to or "none"),
            ]
            for claim in audit.claims
        ],
    )


def _scores(audit: Audit) -> Iterator[Block]:
    for data in audit.data:
        table = scores_table(audit, data)
        if 0 < len(table.rows) <= _CHARTED_SCORES:
            yield Figure(table.title, partial(charts.scores_svg, audit, data, "scores"))
        yield table


def _claim(audit: Audit, claim: Claim) -> Iterator[Block]:
    narrowed = {*claim.systems} != {s.system for s in audit.scores if s.data == claim.data}
    # A claim that fails anyway need not repeat the reservations of those beneath it.
    beneath = {text for name in claim.rests_on for text in audit.claim(name).reservations}
    holds = claim.verdict is Verdict.SUPPORTED
    reservations = [text for text in claim.reservations if holds or text not in beneath]
    yield from _facts(
        ("Claim", [*code(claim.id), *literal(f", at the {claim.stage} stage")]),
        ("Warrant", prose(claim.warrant or "")),
        ("Rests on", _names(claim.rests_on)),
        ("Systems", literal(", ".join(claim.systems) if narrowed else "")),
        ("Rows", sentence("; ".join(claim.where))),
        ("Choice of items", prose(claim.sampling or "")),
        ("By stakes", literal("; ".join(f"{k}: {s.verdict}" for k, s in claim.standings.items()))),
        ("Reservations", _joined(map(quoting, reservations), [BREAK])),
    )
    for finding in claim.findings:
        if finding.kind != "gap":
            yield from _finding(finding, 3)
    if gaps := [finding for finding in claim.findings if finding.kind == "gap"]:
        yield Heading(3, literal("Gaps"), Verdict.UNTESTED, str(Verdict.UNTESTED))
        yield Table(
            ["Gap", "The claim assumes", "To settle it"],
            [[sentence(f.summary), sentence(f.assumes), sentence(f.remedy or "")] for f in gaps],
        )


def _status(finding: Finding) -> str:
    if finding.counts:
        reserved = finding.verdict is Verdict.SUPPORTED and finding.reservations
        return f"{finding.verdict}{', with reservations' if reserved else ''}"
    aside = {"waiver": "set aside", "rebuttal": "answered"}
    return aside.get(finding.kind, f"{finding.verdict}, and accepted")


def _finding(finding: Finding, level: int) -> Iterator[Block]:
    name = code(finding.check) if finding.check else literal(_KINDS.get(finding.kind, "Gap"))
    yield Heading(level, name, finding.verdict, _status(finding))
    options = [
        f"{key}: {json.dumps(value, ensure_ascii=False)}"
        for key, value in finding.options.items()
        if value not in ([], {}) and value is not False
    ]
    yield from _facts(
        ("Author’s words", prose(finding.stated or "")),
        ("Raised" if finding.kind == "rebuttal" else "Assumes", words(finding, finding.assumes)),
        ("Because" if finding.kind == "waiver" else "Found", words(finding, finding.summary)),
        ("Accepted", prose(finding.accepted or "")),
        ("Say instead", sentence(finding.instead or "")),
        ("To settle it", quoting(finding.remedy or "")),
        ("Source", _source(finding)),
    )
    if finding.plan:
        yield Code(finding.plan.splitlines())
    yield Figure("", partial(charts.threshold_svg, finding, "threshold"))
    yield from _facts(
        ("Statistic", _statistic(finding)),
        ("Method", sentence(finding.method or "")),
        ("Read", _scope(finding)),
        ("Options", _joined(map(code, options), [BREAK])),
    )
    for chart in finding.charts:
        if rows := finding.tables[chart.table]:
            caption = finding.captions[chart.table]
            yield Figure(chart.title, partial(charts.chart_svg, chart, rows, caption, "chart"))
    yield from (_table(finding, name) for name, rows in finding.tables.items() if any(rows))


def _source(finding: Finding) -> Text:
    if not (finding.attested and finding.attested.source):
        return []
    digest = finding.attested.source_sha256
    hashed = [BREAK, *literal("SHA-256 "), *code(digest)] if digest else []
    return [*literal(finding.attested.source), *hashed]


def _statistic(finding: Finding) -> Text:
    if finding.estimate is None:
        return []
    text = f"The {finding.statistic or 'estimate'}: {figures.estimate_text(finding)}."
    if finding.approximate:
        text += " The interval is approximate."
    if needed := figures.threshold_text(finding):
        text += f" Needed: {needed}."
    return sentence(text)


def _scope(finding: Finding) -> Text:
    if (scope := finding.scope) is None:
        return []
    counts = {"row": scope.rows, "system": len(scope.systems), "item": scope.items}
    extent = ", ".join(paper.counted(n, noun) for noun, n in counts.items() if n is not None)
    where = f", where {' and '.join(scope.where)}" if scope.where else ""
    return [
        *code(scope.metric),
        *literal(" in "),
        *code(scope.data),
        *sentence(f"{where}: {extent}."),
    ]


def _table(finding: Finding, name: str) -> Table:
    rows, caption = finding.tables[name], finding.captions[name]
    shown = rows if len(rows) + caption.omitted <= _WHOLE else rows[:_EXCERPT]
    columns, more = list(rows[0]), len(rows) + caption.omitted - len(shown)
    kept = f" The record holds the first {len(rows):,}." if caption.omitted else ""
    return Table(
        columns,
        [[_cell(row[column], caption.units.get(column)) for column in columns] for row in shown],
        numeric=[
            place
            for place, column in enumerate(columns)
            if not any(isinstance(row[column], str | bool) for row in rows)
        ],
        title=caption.title,
        note=f"And {more:,} more.{kept or ' The record holds them all.'}" if more else "",
    )


def _cell(cell: Cell, unit: Unit | None) -> Text:
    text = figures.cell_text(cell, unit)
    return literal(text if len(text) <= _LONGEST_CELL else f"{text[:_LONGEST_CELL]} […]")


def _paper(audit: Audit) -> Iterator[Block]:
    closing = paper.paper(audit)
    yield Heading(2, literal("Validity statement"))
    yield from (Paragraph(sentence(text)) for text in closing.statement)
    yield Heading(2, literal("Limitations"))
    yield Listing([sentence(text) for text in closing.limitations])
    yield Heading(2, literal("Methods"))
    yield from (Paragraph(sentence(text)) for text in closing.methods)
    yield Heading(2, literal(paper.SOURCES_TITLE))
    yield Table(
        list(paper.SOURCES_COLUMNS),
        [
            [
                literal(source.name),
                literal(source.asks),
                _joined(map(sentence, source.evidence), [BREAK]),
                sentence("; ".join(source.missing)),
            ]
            for source in closing.sources
        ],
        note=paper.SOURCES_NOTE,
    )


def _inputs(audit: Audit) -> Iterator[Block]:
    more = len(audit.inputs[_INPUTS:])
    yield Table(
        ["File", "Rows", "SHA-256"],
        [
            [literal(source.path), _cell(source.rows, None), code(source.sha256)]
            for source in audit.inputs[:_INPUTS]
        ],
        numeric=[1],
        note=f"And {more:,} more. The record holds them all." if more else "",
    )
    for data in audit.data:
        if unread := summary.unread(data):
            which = f"Data set `{data.name}`. " if len(audit.data) > 1 else ""
            yield Paragraph(sentence(which + unread))
    if audit.notes:
        yield Listing([sentence(note) for note in audit.notes])
    yield Paragraph(
        sentence(
            f"Made with Validity {audit.version}. `validity verify audit.json` recomputes every "
            "figure and verdict from these files."
        ),
        quiet=True,
    )
