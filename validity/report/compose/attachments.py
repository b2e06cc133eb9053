"""The figures and tables that are files of their own, for papers, slides and spreadsheets."""

from collections.abc import Iterator, Mapping, Sequence

from validity.record import Audit, Cell, findings_of
from validity.report.compose import argument, findings, scores, suite
from validity.report.document import Attachment, Column, TableBlock
from validity.report.formats import can_draw_graph
from validity.report.text import plain

_TITLES = {
    "scores": "Scores",
    "claims": "Claims and their verdicts",
    "findings": "Findings and their figures",
}
_OF_A_CLAIM = ("id", "stage", "says", "inference", "verdict", "holds_up_to")
_OF_A_FINDING = (
    *("id", "kind", "check", "verdict", "counts", "statistic", "estimate", "low", "high"),
    *("threshold", "direction", "unit", "summary"),
)


def attachments(audit: Audit) -> Iterator[Attachment]:
    if can_draw_graph():
        yield Attachment("claims", "The claim graph", argument.graph(audit))
    for data in audit.data:
        figure = scores.scores_figure(data, scores.scores_in(audit, data))
        yield Attachment(f"scores.{data.name}", f"Scores on {data.name}", figure)
        yield from (Attachment(t.file, plain(t.title), t) for t in suite.tables(data))
    for name, rows in listings(audit).items():
        yield from _listed(name, _TITLES[name], rows)
    for f in findings_of(audit):
        if strip := findings.strip_of(f):
            title = f"The {f.statistic or 'estimate'}, against its threshold"
            yield Attachment(f.id, title, strip, f.id)
        tables = findings.tables_of(f)
        for figure in findings.figures_of(f, tables):
            yield Attachment(figure.table.file, figure.chart.title, figure, f.id)
        for name, table in tables.items():
            part = f" (the first {len(table.rows):,} of {len(table.rows) + table.omitted:,} rows)"
            title = f.captions[name].title + (part if table.omitted else "")
            yield Attachment(table.file, title, table, f.id)


def listings(audit: Audit) -> dict[str, list[dict[str, Cell]]]:
    """A row for each score, claim and finding."""
    data = {data.name: data for data in audit.data}
    homes = {finding.id: claim.id for claim in audit.claims for finding in claim.findings}
    return {
        "scores": [
            score.model_dump()
            | {"unit": data[score.data].unit, "scoring": data[score.data].scoring or "mean"}
            for score in audit.scores
        ],
        "claims": [
            {name: getattr(claim, name) for name in _OF_A_CLAIM}
            | {"reservations": len(claim.reservations)}
            for claim in audit.claims
        ],
        "findings": [
            {name: getattr(f, name) for name in _OF_A_FINDING} | {"claim": homes.get(f.id)}
            for f in findings_of(audit)
        ],
    }


def _listed(name: str, title: str, rows: Sequence[Mapping[str, Cell]]) -> Iterator[Attachment]:
    if rows:
        cells = tuple(tuple(row.values()) for row in rows)
        yield Attachment(name, title, TableBlock(tuple(map(Column, rows[0])), cells))
