"""The tables of scores and of findings, as a paper and a memo print them."""

from collections.abc import Iterator, Sequence

from validity.record import Audit, DataSummary, Finding, Verdict, figure, status_of
from validity.report.compose import reasons, scores
from validity.report.compose.quantities import estimate_text, threshold_text
from validity.report.document import Column, Macro, TableBlock
from validity.report.text import Span, Text, line, plain, sentence

_SYSTEMS = 30  # in a table that is to fit a page


def measured(audit: Audit) -> list[Finding]:
    """Each once, though several claims may cite it."""
    findings = (f for claim in audit.claims for f in claim.findings if f.kind == "check")
    tested = (f for f in (*findings, *audit.uncited) if f.verdict is not Verdict.UNTESTED)
    return list({(f.assumes, f.summary, f.counts): f for f in tested}.values())


def _status(finding: Finding) -> str:
    reserved = finding.verdict is Verdict.SUPPORTED and bool(finding.reservations)
    return finding.verdict + ", with reservations" * reserved


def verdict_of(finding: Finding) -> Text:
    word = _status(finding) + ", accepted" * (not finding.counts)
    return line(Span(word, tone=finding.verdict))


def findings_table(audit: Audit, findings: Sequence[Finding]) -> TableBlock:
    return TableBlock(
        tuple(map(Column, ("Assumption", "Statistic", "Estimate", "Required", "Verdict"))),
        tuple(
            (
                reasons.in_context(audit, f, sentence(f.assumes), metric=False),
                sentence(f.statistic),
                estimate_text(f) + ", approximate" * bool(f.approximate),
                threshold_text(f),
                verdict_of(f),
            )
            for f in findings
        ),
        line("Each assumption that was tested. Any 95% interval is in brackets."),
        role="results",
    )


def scores_table(audit: Audit, data: DataSummary) -> TableBlock:
    shown = scores.leaders(audit, data, most=_SYSTEMS)
    which = f" ({data.name})" * bool(audit.data[1:])
    cut = f" The first {_SYSTEMS} of {data.systems:,} systems." * bool(shown.more)
    title = line(plain(shown.caption).removesuffix("."), which, ".", cut)
    return TableBlock(shown.table.columns, shown.table.rows, title, role="results")


def macros(audit: Audit) -> Iterator[Macro]:
    """Every figure that an author might quote, as the report shows it."""
    supported = sum(claim.verdict is Verdict.SUPPORTED for claim in audit.claims)
    yield Macro(("claims",), str(len(audit.claims)))
    yield Macro(("supported",), str(supported))
    yield Macro(("stakes",), audit.stakes)
    yield Macro(("date",), str(audit.as_of))
    for data in audit.data:
        home = (data.name,) * (data is not audit.data[0])
        for name, count in {
            "systems": data.systems,
            "items": data.items,
            "rows": data.rows,
        }.items():
            yield from [Macro((*home, name), f"{count:,}")] if count else []
        for score in scores.scores_in(audit, data):
            for name, value in score.model_dump(include={"estimate", "low", "high"}).items():
                if value is not None:
                    yield Macro((*home, "score", score.system, name), figure(value, data.unit))
    for claim in audit.claims:
        yield Macro(("claim", claim.id, "verdict"), status_of(claim))
        for f in (finding for finding in claim.findings if finding.kind == "check"):
            yield Macro(("finding", f.id, "verdict"), _status(f))
            for name, value in f.model_dump(
                include={"estimate", "low", "high", "threshold"}
            ).items():
                if value is not None:
                    yield Macro(("finding", f.id, name), figure(value, f.unit))
