"""The closing section of a report, which an author can paste into a paper.

An author's words always end a paragraph, so that they need no full stop added or taken away.
"""

from collections.abc import Iterator

from validity.record import Audit, Claim, DataSummary, Verdict
from validity.report.compose import reasons
from validity.report.compose.common_blocks import heading, quoted, threat_names, words
from validity.report.compose.evidence_sources import evidence_sources
from validity.report.compose.quantities import margin_text
from validity.report.document import Blocks, Group, Listing, Paragraph, Section
from validity.report.text import Text, code, counted, joined, line, prose, quoting, sentence

_FAILURES = {
    Verdict.REFUTED: "An assumption fails, so that the claim is unwarranted, for",
    Verdict.INCONCLUSIVE: "The evidence is inconclusive for",
    Verdict.UNTESTED: "Evidence is lacking for",
    Verdict.BLOCKED: "An unsupported claim lies beneath",
}


def section(audit: Audit) -> Section:
    manuscript: Blocks = (
        heading(2, "Validity statement"),
        *map(Paragraph, (*_purpose(audit), *_outcome(audit))),
        heading(2, "Limitations"),
        Listing(tuple(dict.fromkeys(_limitations(audit)))),
        heading(2, "Methods"),
        *map(Paragraph, dict.fromkeys(_methods(audit))),
    )
    return Section(
        "paper",
        heading(1, "For a paper", "For a paper"),
        (Group("manuscript", manuscript), *evidence_sources(audit)),
        "Statement, limitations, methods and sources",
    )


def _purpose(audit: Audit) -> Iterator[Text]:
    yield line(
        "We set out the intended interpretation and use of the scores as a chain of claims "
        "(Kane, 2013), and tested the assumptions of each against the results, at "
        f"{audit.stakes} stakes and with a margin of {margin_text(audit)}.",
        " The claims were drafted by the toolkit from the results, not by an author."
        * audit.drafted,
        " No decision was argued." * all(claim.stage != "decision" for claim in audit.claims),
    )
    if purpose := audit.argument.get("use", {}).get("purpose"):
        yield line("The intended use: ", prose(purpose))
    construct = audit.argument.get("construct", {})
    if definition := construct.get("definition"):
        name = line(" (", prose(construct["name"]), ")") if "name" in construct else ""
        yield line("The ability to be measured", name, ": ", prose(definition))


def _outcome(audit: Audit) -> Iterator[Text]:
    holds = [claim for claim in audit.claims if claim.verdict is Verdict.SUPPORTED]
    total = counted(len(audit.claims), "claim")
    if holds:
        yield line(f"The evidence supports {len(holds)} of {total}: ", joined(map(_cited, holds)))
    else:
        which = f"any of the {total}" if audit.claims[1:] else "the claim"
        yield line(f"The evidence does not support {which}.")
    for verdict, reason in _FAILURES.items():
        if claims := [quoted(claim.says) for claim in audit.claims if claim.verdict is verdict]:
            yield line(f"{reason}: ", joined(claims))
    if narrower := dict.fromkeys(text for c in audit.claims for text in reasons.instead(audit, c)):
        yield line(
            "Subject to the limitations, narrower statements can be made. ", joined(narrower)
        )


def _cited(claim: Claim) -> Text:
    limits = line(" (qualified: ", quoted(claim.qualifier), ")") if claim.qualifier else ()
    return line(quoted(claim.says), limits, " (with reservations)" * bool(claim.reservations))


def _limitations(audit: Audit) -> Iterator[Text]:
    findings = [finding for claim in audit.claims for finding in claim.findings]
    for f in findings:
        if f.counts and f.kind != "gap" and f.verdict is not Verdict.SUPPORTED:
            yield words(f, f.summary)
    if gaps := dict.fromkeys(gap for c in audit.claims for gap in c.standings[audit.stakes].gaps):
        yield line(f"We have no evidence on: {'; '.join(threat_names(audit, gaps))}.")
    yield from (quoting(text) for claim in audit.claims for text in claim.reservations)
    for f in findings:
        if f.attested and f.verdict is Verdict.SUPPORTED:
            yield line(f"Attested by {f.attested.by}, and not measured: ", prose(f.assumes))
    for data in audit.data:
        which = line(" of ", code(data.name)) if audit.data[1:] else ""
        caveat = "Intervals speak only of other items like these. How the items"
        yield line(caveat, which, " were chosen: ", prose(data.sampling))
    if not any(claim.stage in ("extrapolation", "decision") for claim in audit.claims):
        yield line("No claim is made that the scores carry over to real work.")


def _methods(audit: Audit) -> Iterator[Text]:
    libraries = ", ".join(f"{name} {version}" for name, version in audit.libraries.items())
    yield line(
        f"The audit was made with Validity {audit.version}"
        f"{f' ({libraries})' if libraries else ''}, as of {audit.as_of}. ",
        *map(_extent, audit.data),
        "An assumption is supported only where its whole 95% interval, or a plain count, lies on "
        "the good side of a threshold. A claim is supported only where all its assumptions are, "
        "and all the claims that it rests on. The thresholds are conventions.",
    )
    for finding in (finding for claim in audit.claims for finding in claim.findings):
        if finding.check and finding.method and finding.verdict is not Verdict.UNTESTED:
            yield line(code(finding.check), ": ", sentence(finding.method))


def _extent(data: DataSummary) -> Text:
    items = "as totals" if data.items is None else f"on {counted(data.items, 'item')}"
    gave = f") gave {counted(data.rows, 'result')} of {counted(data.systems, 'system')} {items}. "
    return line("The data set ", code(data.name), " (fingerprint ", code(data.fingerprint), gave)
