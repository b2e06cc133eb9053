"""A paper's section on validity: its methods, results and limitations.

An author's words always end a paragraph, or stand in quotation marks, so that they need no full
stop added or taken away.
"""

from collections.abc import Iterator
from dataclasses import replace

from validity.record import Audit, Claim, DataSummary, Finding, Verdict
from validity.report.compose import argument, reasons, references, results, scores, works
from validity.report.compose.common_blocks import heading, quoted, threat_names
from validity.report.compose.evidence_sources import evidence_sources
from validity.report.compose.limitations import limitations, series
from validity.report.compose.plain_words import question
from validity.report.compose.quantities import margin_text, threshold_text
from validity.report.document import (
    GRAPH,
    Basic,
    Block,
    Drawing,
    Group,
    Listing,
    Paper,
    Paragraph,
    Section,
)
from validity.report.formats import can_draw_graph
from validity.report.text import Span, Text, code, counted, joined, line, prose, sentence

_VERDICTS = {
    Verdict.SUPPORTED: "The evidence supports the claim",
    Verdict.REFUTED: "An assumption fails, which leaves unwarranted the claim",
    Verdict.INCONCLUSIVE: "The evidence is inconclusive on the claim",
    Verdict.UNTESTED: "Evidence is lacking for the claim",
    Verdict.BLOCKED: "An unsupported claim lies beneath the claim",
}
_CHARTED = 25


def paper(audit: Audit) -> Paper:
    blocks: list[Basic] = [
        *map(Paragraph, _purpose(audit)),
        heading(2, "Methods"),
        *map(Paragraph, dict.fromkeys(_methods(audit))),
        heading(2, "Results"),
        *_results(audit),
        heading(2, "Limitations"),
        Listing(limitations(audit)),
    ]
    texts = (block.text for block in blocks if isinstance(block, Paragraph))
    keys = {key for text in texts for span in text for key in span.cites}
    return Paper("Validity", tuple(blocks), works.cited(audit, keys), (*results.macros(audit),))


def section(audit: Audit, written: Paper) -> Section:
    """The same prose. The report has the drawings and the scores further up."""
    prose_only: list[Block] = [
        block
        for block in written.blocks
        if not isinstance(block, Drawing) and not _is_scores(block)
    ]
    ours = (work for work in written.works if work.key.startswith(works.PREFIX))
    listed = Listing(tuple(references.whole(dict(work.fields)) for work in ours))
    manuscript = (heading(2, "Validity statement"), *prose_only, heading(2, "Works cited"), listed)
    return Section(
        "paper",
        heading(1, "For a paper", "For a paper"),
        (Group("manuscript", manuscript), *evidence_sources(audit)),
        "Statement, methods, results, limitations and sources",
    )


def _is_scores(block: Basic) -> bool:
    return getattr(block, "role", "") == "leaders"


def _purpose(audit: Audit) -> Iterator[Text]:
    supported = sum(claim.verdict is Verdict.SUPPORTED for claim in audit.claims)
    yield line(
        "We set out the intended interpretation and use of the scores as an argument",
        works.cite("kane2013"),
        f" of {counted(len(audit.claims), 'claim')}, and tested the assumptions of each against "
        f"the results. The evidence supports {_how_many(supported, len(audit.claims))}.",
        " The claims were drafted by the toolkit from the results, not by an author."
        * audit.drafted,
        " No decision was argued." * all(claim.stage != "decision" for claim in audit.claims),
    )
    if purpose := audit.argument.get("use", {}).get("purpose"):
        yield line("The intended use is as follows. ", prose(purpose))
    construct = audit.argument.get("construct", {})
    if definition := construct.get("definition"):
        name = line(" (", prose(construct["name"]), ")") if "name" in construct else ""
        yield line("The ability to be measured", name, " is defined as ", quoted(definition))


def _how_many(supported: int, total: int) -> str:
    if total == 1:
        return "it" if supported else "no part of it as written"
    return {0: "none of them", total: "all of them"}.get(supported, f"{supported} of them")


def _methods(audit: Audit) -> Iterator[Text]:
    libraries = ", ".join(f"{name} {version}" for name, version in audit.libraries.items())
    yield joined(_extent(audit, data) for data in audit.data) or line("There are no results yet.")
    yield line(
        "We count an assumption as supported only where its whole 95% interval, or a plain count, "
        "lies on the good side of a threshold, and as refuted where it lies on the other. A claim "
        "is supported only where all its assumptions are, and all the claims that it rests on. "
        f"The thresholds are conventions for {audit.stakes} stakes, with a margin of "
        f"{margin_text(audit)} for the largest error that the use can bear. The audit was made "
        f"with Validity {audit.version}{f' ({libraries})' if libraries else ''}, as of "
        f"{audit.as_of}."
    )
    limited = [d for d in audit.data if any(s.low is not None for s in scores.scores_in(audit, d))]
    if any(data.items and not data.scale for data in limited):
        yield line("Scores with no known bounds have an approximate t interval over items.")
    if any(not data.items for data in limited):
        yield line("The interval of a total is worked out from its count or standard error.")
    if any(data.items and data.scale for data in limited):
        keys = audit.argument.get("data", {}).values()
        clustered = any(data.get("cluster") for data in keys)
        yield line(
            "The item is the unit of sampling. A bounded-mean interval uses the ends of the scale, "
            "so that it keeps its width near them. On items that pass or fail, it is the exact "
            "binomial interval",
            works.cite("clopper1934"),
            ".",
            *(
                (
                    " Where items come in clusters, it is widened to cover a cluster-robust one",
                    works.cite("bell2002"),
                    ".",
                )
                if clustered
                else ()
            ),
        )
    for f in results.measured(audit):
        if f.check and f.method:
            used = line(f"We tested {question(f)}, with the check ", code(f.check))
            yield line(used, works.of_a_check(f), ". ", sentence(f.method))


def _extent(audit: Audit, data: DataSummary) -> Text:
    name = line("The data set ", code(data.name)) if audit.data[1:] else "The data set"
    items = "as totals" if data.items is None else f"on {counted(data.items, 'item')}"
    holds = f") holds {counted(data.rows, 'result')} of {counted(data.systems, 'system')} {items}."
    scored = line(f" Its score is {data.scoring}", works.of_a_data_set(audit, data.name), ".")
    return line(name, " (fingerprint ", code(data.fingerprint), holds, scored * bool(data.scoring))


def _results(audit: Audit) -> Iterator[Basic]:
    for number, data in enumerate(audit.data, 1):
        listed, name = scores.scores_in(audit, data), f"scores-{number}"
        which = line("On ", code(data.name), ": ") if audit.data[1:] else ()
        said = joined([scores.best_two(data, listed), *map(sentence, data.shows)])
        table = Span("the table of scores", refers=name)
        yield Paragraph(line(which, said, " The scores are in ", table, "."))
        yield replace(results.scores_table(audit, data), role="leaders", label=name)
        if number == 1 and 1 < len(listed) <= _CHARTED:
            yield scores.scores_figure(data, listed)
    if can_draw_graph() and audit.claims[1:]:
        graph = Span("the graph of claims", refers=GRAPH)
        yield Paragraph(line("We take each claim in turn, as they stand in ", graph, "."))
        yield argument.graph(audit)
    told = set[Text]()
    yield from (Paragraph(_on_a_claim(audit, claim, told)) for claim in audit.claims)
    if findings := results.measured(audit):
        table = Span("the table below", refers="findings")
        yield Paragraph(line("Each estimate stands beside its threshold in ", table, "."))
        yield replace(results.findings_table(audit, findings), label="findings")


def _on_a_claim(audit: Audit, claim: Claim, told: set[Text]) -> Text:
    reserved = claim.reservations and claim.verdict is Verdict.SUPPORTED
    verdict = "With reservations, the evidence supports the claim" if reserved else ""
    said = [line(f"{verdict or _VERDICTS[claim.verdict]} ", quoted(claim.says), _cites(claim))]
    said += [line("It is qualified: ", quoted(claim.qualifier))] if claim.qualifier else []
    for finding in claim.findings:
        if finding.kind == "check" and (text := _on_a_finding(audit, finding)) not in told:
            told.add(text)
            said.append(text)
    if attested := sum(f.kind == "attestation" and f.counts for f in claim.findings):
        said.append(line(f"The claim relies on testimony for {counted(attested, 'assumption')}."))
    if gaps := threat_names(audit, claim.standings[audit.stakes].gaps):
        said.append(line(f"The claim still needs evidence on {series(gaps)}."))
    said += [reasons.held_up_by(audit, claim)] if claim.verdict is Verdict.BLOCKED else []
    if narrower := [text for text in reasons.instead(audit, claim) if text not in told]:
        told.update(narrower)
        said += [line("A narrower statement can be made, subject to the limitations."), *narrower]
    return joined(said)


def _on_a_finding(audit: Audit, f: Finding) -> Text:
    needed = f.verdict is not Verdict.UNTESTED and threshold_text(f)
    judged = f"The assumption is {f.verdict} (threshold: {needed})." if needed else ""
    return joined([reasons.found(audit, f), judged])


def _cites(claim: Claim) -> Span | str:
    keys = tuple(dict.fromkeys([*claim.cites, *(key for f in claim.findings for key in f.cites)]))
    return Span(f" [{', '.join(keys)}]", cites=keys) if keys else ""
