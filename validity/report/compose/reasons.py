"""Why a claim stands as it does, for a reader in a hurry."""

from collections import Counter
from collections.abc import Iterator, Sequence

from validity.priorities import failing
from validity.record import Audit, Claim, Finding, Verdict
from validity.report.compose.common_blocks import quoted, threat_names, words
from validity.report.compose.rules import rule_first
from validity.report.document import Paragraph
from validity.report.text import Text, code, counted, joined, labelled, line, prose, quoting

_FINDINGS = 3  # under a claim
BY_A_CHECK = "answered by a check"


def reasons(audit: Audit, claim: Claim) -> tuple[Paragraph, ...]:
    holds = claim.verdict is Verdict.SUPPORTED
    given = [
        Paragraph(labelled("Qualifier", prose(claim.qualifier)) if claim.qualifier else ()),
        *(
            Paragraph(found(audit, finding), minor=place > 0 or not holds)
            for place, finding in enumerate(_holding(claim)[:2])
        ),
        *(_why_it_holds if holds else _why_it_fails)(audit, claim),
    ]
    return tuple(reason for reason in given if reason.text)


def _holding(claim: Claim) -> list[Finding]:
    """The checks worth quoting: that the record is fair needs no figures."""
    if failing(claim) or claim.stage == "score":
        return []
    return [f for f in rule_first(claim) if f.kind == "check" and f.counts and not f.rebuttal]


def _why_it_holds(audit: Audit, claim: Claim) -> Iterator[Paragraph]:
    reach = f"Holds up to {claim.holds_up_to} stakes." if claim.holds_up_to else ""
    yield Paragraph(joined([basis(claim), reach]))
    if raised := objections(claim):
        yield Paragraph(line(f"Objections: {raised}."))
    if claim.unexamined:
        threats = ", ".join(threat_names(audit, claim.unexamined))
        yield Paragraph(line(f"Not examined at {audit.stakes} stakes: {threats}."))
    if claim.sampling:
        yield Paragraph(labelled("Choice of items", prose(claim.sampling)))
    own = own_reservations(audit, claim)
    yield from (Paragraph(labelled("Reservation", quoting(text))) for text in own)
    if count := len(claim.reservations) - len(own):
        shared = "a reservation" if count == 1 else f"{count} reservations"
        yield Paragraph(line(f"It shares {shared} with the claims that it rests on."))


def _why_it_fails(audit: Audit, claim: Claim) -> Iterator[Paragraph]:
    against, narrower, lacking = failing(claim), instead(audit, claim), gaps(audit, claim)
    for place, finding in enumerate(against[:_FINDINGS]):
        yield Paragraph(found(audit, finding), minor=place > 0 or bool(narrower))
    if more := len(against[_FINDINGS:]):
        yield Paragraph(line(f"And {counted(more, 'more finding')}."), minor=True)
    if narrower:
        yield Paragraph(labelled("Say instead", joined(narrower[:_FINDINGS])), "instead")
    yield Paragraph(line(lacking))
    needed = claim.verdict is Verdict.BLOCKED or not (against or narrower or lacking)
    if needed or claim.stage == "decision":
        yield Paragraph(held_up_by(audit, claim), minor=not needed)
    for text in own_reservations(audit, claim):
        yield Paragraph(labelled("Reservation", quoting(text)), minor=True)


def found(audit: Audit, finding: Finding) -> Text:
    return in_context(audit, finding, words(finding, finding.summary))


def in_context(audit: Audit, finding: Finding, text: Text, *, metric: bool = True) -> Text:
    """Beside the first data set's scores, a lead in cost must not read as a lead in those."""
    if (scope := finding.scope) is None or not audit.data:
        return text
    headline = {data.name: data.metric for data in audit.data}.get(scope.data)
    names = [] if scope.metric == headline or not metric else [code(scope.metric)]
    names += [] if scope.data == audit.data[0].name else [line("the data set ", code(scope.data))]
    return line("On ", joined(names, " in "), ": ", text) if names else text


def own_reservations(audit: Audit, claim: Claim) -> list[str]:
    """The rest are those of the claims beneath."""
    beneath = {text for name in claim.rests_on for text in audit.claim(name).reservations}
    return [text for text in claim.reservations if text not in beneath]


def basis(claim: Claim) -> str:
    """Testimony is counted apart, so that it never passes for measurement."""
    own = [finding for finding in claim.findings if not finding.rebuttal]
    holding = [f.kind for f in own if f.counts and f.verdict is Verdict.SUPPORTED]
    counts = {
        "measured": holding.count("check"),
        "attested": holding.count("attestation"),
        "set aside": sum(not f.counts and f.kind != "rebuttal" for f in claim.findings),
    }
    if parts := [f"{count} {kind}" for kind, count in counts.items() if count]:
        return f"Assumptions: {', '.join(parts)}."
    holds = claim.verdict is Verdict.SUPPORTED
    return "It follows from the claims that it rests on." if holds else ""


def objections(claim: Claim) -> str:
    """One that a check answers is counted apart from one that only words do."""
    states = Counter(answer_to(f, claim.findings) for f in claim.findings if f.kind == "rebuttal")
    return ", ".join(f"{count} {state}" for state, count in states.items())


def answer_to(rebuttal: Finding, findings: Sequence[Finding]) -> str:
    kinds = {finding.kind for finding in findings if finding.rebuttal == rebuttal.id}
    if rebuttal.counts:
        return "borne out" if rebuttal.verdict is Verdict.REFUTED else "open"
    if "attestation" in kinds:
        return "answered by a check and testimony" if "check" in kinds else "answered by testimony"
    return BY_A_CHECK if kinds else "answered in words"


def instead(audit: Audit, claim: Claim) -> list[Text]:
    """A decision with no evidence of its own borrows the words of the comparison beneath it."""
    against = failing(claim)
    if claim.stage == "decision" and not any(finding.instead for finding in against):
        lower = (finding for name in claim.blocked_by for finding in audit.claim(name).findings)
        against = [finding for finding in lower if "decision-rule" in finding.answers]
    texts = (in_context(audit, f, words(f, f.instead)) for f in against if f.instead)
    return list(dict.fromkeys(texts))


def gaps(audit: Audit, claim: Claim) -> str:
    labels = threat_names(audit, claim.standings[audit.stakes].gaps)
    if not labels:
        alone = claim.inference is Verdict.UNTESTED and not any(f.counts for f in claim.findings)
        return "It has no evidence of its own." if alone else ""
    shown = labels if len(labels) <= 5 else [*labels[:4], f"{len(labels) - 4} more"]
    return f"No evidence yet on: {', '.join(shown)}."


def held_up_by(audit: Audit, claim: Claim) -> Text:
    if not claim.blocked_by:
        return ()
    lowest = min(map(audit.claim, claim.blocked_by), key=lambda c: list(Verdict).index(c.inference))
    sound = claim.verdict is Verdict.BLOCKED and basis(claim)
    count = len(claim.blocked_by)
    which = "a claim that" if count == 1 else f"{count} claims that are not supported. The weakest"
    start = "Its own evidence holds, but it" if sound else "It"
    return line(f"{start} rests on {which} is {lowest.inference}: ", quoted(lowest.says))
