"""The sections on the evidence: each claim with its findings, and what the argument leaves out."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from validity.record import Audit, Claim, Finding, Verdict, findings_of, planned_in
from validity.report.compose import argument, reasons, references, rules
from validity.report.compose.common_blocks import (
    authored,
    claim_link,
    fact,
    facts,
    heading,
    status,
    systems,
)
from validity.report.compose.findings import finding_card, plan_of
from validity.report.document import (
    Block,
    ClaimCard,
    Facts,
    FindingCard,
    Gap,
    Gaps,
    Group,
    Heading,
    Paragraph,
    Section,
)
from validity.report.text import (
    Span,
    anchor_of,
    code,
    counted,
    joined,
    line,
    prose,
    quoting,
    sentence,
)

_LEAD = (
    "Under each claim are the assumptions that it needs. One is supported only if its figure, with "
    "its whole interval, clears the threshold: in a chart, the shaded zone. The margin is the "
    "largest error that this use can bear. A check tests its own sentence, so judge whether those "
    "sentences add up to the claim."
)
_UNCITED = (
    "The audit ran these checks by itself. Each is a reservation on the claims that it bears on."
)


def sections(audit: Audit) -> Iterator[Section]:
    repeats = _repeats(audit)
    cards = (card(audit, claim, repeats) for claim in audit.claims)
    title = heading(1, "Claims and their evidence", "Evidence")
    yield Section("claims", title, (Paragraph(line(_LEAD), "lead"), *cards))
    if audit.uncited:
        found = tuple(finding_card(f, audit.threats, repeats.get(f.id)) for f in audit.uncited)
        yield Section(
            "uncited",
            heading(1, "Contrary evidence that the argument does not cite"),
            (Paragraph(line(_UNCITED), "lead"), Group("claim", found)),
            counted(len(found), "finding"),
        )
    yield from references.sections(audit)


def _repeats(audit: Audit) -> dict[str, str]:
    """For a finding whose charts and tables an earlier one has too, the id of that one."""
    first: dict[str, str] = {}
    repeats = {}
    for finding in findings_of(audit):
        if any(finding.tables.values()):
            content = finding.model_dump_json(include={"tables", "captions", "charts"})
            if first.setdefault(content, finding.id) != finding.id:
                repeats[finding.id] = first[content]
    return repeats


def card(audit: Audit, claim: Claim, repeats: Mapping[str, str]) -> ClaimCard:
    blocks: list[Block] = [*_facts(audit, claim)]
    for f in rules.rule_first(claim):
        if f.kind != "gap":
            fails = f.kind == "check" and f.counts and f.verdict is not Verdict.SUPPORTED
            pressing = fails and claim.id == audit.weakest_link
            own = finding_card(f, audit.threats, repeats.get(f.id), pressing=pressing)
            blocks.append(_in_its_claim(own, f, claim, planned_in(audit)))
    if gaps := tuple(_gap(finding) for finding in claim.findings if finding.kind == "gap"):
        title = Heading(3, line("Gaps"), status=Span(Verdict.UNTESTED, tone=Verdict.UNTESTED))
        blocks.append(Gaps(title, "Assumed, with no evidence yet", gaps))
    even = "" if claim.verdict is Verdict.SUPPORTED else "even "
    reach = (
        f"Holds up to {claim.holds_up_to}" if claim.holds_up_to else f"Does not hold {even}at low"
    )
    waits = claim.data in planned_in(audit) and not claim.holds_up_to
    reach = "No results yet" if waits else f"{reach} stakes"
    return ClaimCard(
        anchor_of("claim", claim.id),
        prose(claim.says),
        status(claim),
        line(f"{claim.stage.title()} stage · {reach} · ", code(claim.id)),
        argument.flag(audit, claim),
        tuple(blocks),
    )


def _in_its_claim(
    card: FindingCard, finding: Finding, claim: Claim, planned: list[str]
) -> FindingCard:
    """With what it cites, and how it stands to an objection."""
    cites = facts(fact("Cites", references.citations(finding.cites)))
    card, (origin, *gist) = replace(card, blocks=(*cites, *card.blocks)), card.gist.entries
    if finding.scope and finding.scope.data in planned:
        origin = replace(origin, lines=(line("To be measured"),))
    if finding.rebuttal:
        origin = replace(origin, lines=(line(*origin.lines, ", against the objection above"),))
    elif finding.kind == "rebuttal" and (not finding.counts or finding.verdict is Verdict.REFUTED):
        state = reasons.answer_to(finding, claim.findings)
        origin = replace(origin, lines=(line(f"An objection, {state}"),))
        if finding.verdict is Verdict.SUPPORTED:
            tone = "supported" if state == reasons.BY_A_CHECK else "attested"
            card = replace(card, status=Span("closed", tone=tone))
    elif finding.kind == "assumption" and finding.cites:
        origin = replace(origin, lines=(line("Assumed. A citation is no evidence by itself"),))
    return replace(card, gist=replace(card.gist, entries=(origin, *gist)))


def _facts(audit: Audit, claim: Claim) -> tuple[Facts, ...]:
    holds, blocked = claim.verdict is Verdict.SUPPORTED, claim.verdict is Verdict.BLOCKED
    narrowed = any(d.name == claim.data and len(claim.systems) < d.systems for d in audit.data)
    beneath = map(audit.claim, claim.rests_on)
    varies = len({standing.verdict for standing in claim.standings.values()}) > 1
    by_stakes = (f"{stakes}: {standing.verdict}" for stakes, standing in claim.standings.items())
    # A claim that fails anyway need not repeat the reservations of those beneath it.
    reservations = claim.reservations if holds else reasons.own_reservations(audit, claim)
    return facts(
        authored("Qualifier", claim.qualifier),
        authored("Warrant", claim.warrant),
        authored("Backing", claim.backing),
        fact("Cites", references.citations(claim.cites)),
        fact("Outcome", rules.outcome(claim) if claim.rule else ""),
        fact("Rests on", *(line(claim_link(lower), " ", status(lower)) for lower in beneath)),
        fact("Held up", reasons.held_up_by(audit, claim) if blocked else ""),
        authored("Choice of items", claim.sampling),
        systems("About", claim.systems if narrowed else []),
        fact("Only where", joined(map(sentence, claim.where), "; ")),
        fact("Basis", reasons.basis(claim) if holds else ""),
        fact("Objections", reasons.objections(claim)),
        fact("By stakes", "; ".join(by_stakes) if varies else ""),
        fact("Reservations", *map(quoting, reservations)),
    )


def _gap(finding: Finding) -> Gap:
    remedy = joined([sentence(finding.summary), sentence(finding.remedy)])
    anchor = anchor_of("finding", finding.id)
    return Gap(anchor, sentence(finding.assumes), remedy, plan_of(finding))
