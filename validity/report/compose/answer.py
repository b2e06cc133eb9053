"""The head of every format: the answer, why, and the next step."""

from collections.abc import Iterator
from dataclasses import replace

from validity.priorities import Blocker, bearing, blocker, in_order
from validity.record import STAGES, Audit, Claim, Step, Verdict, weakest
from validity.report.compose import plan, reasons, rules
from validity.report.compose.common_blocks import claim_link
from validity.report.compose.plain_words import trouble
from validity.report.document import Answer, Paragraph
from validity.report.text import Text, counted, line, quoting, strong


def steps(audit: Audit) -> list[Step]:
    return in_order(audit.next_steps, audit.claims, audit.weakest_link)


def answer(audit: Audit) -> Answer:
    if audit.plan and not audit.data:
        return replace(plan.answer(audit, audit.plan), next_step=_next_step(audit))
    verdicts = tuple(claim.verdict for claim in audit.claims)
    supported = verdicts.count(Verdict.SUPPORTED)
    count = f"{supported} of {len(verdicts)} claims supported."
    if len(verdicts) == 1:
        count = f"The one claim is {'' if supported else 'not '}supported."
    decisions = [claim for claim in audit.claims if claim.stage == "decision"]
    if stop := blocker(audit.claims, audit.weakest_link):
        label = "What blocks the decision" if decisions else "The weakest link"
        if any(claim.verdict is Verdict.SUPPORTED for claim in decisions):
            label = "What blocks the rest"
        why = tuple(_obstacle(audit, stop, decided=bool(decisions)))
    else:
        label, why = "Bear in mind", tuple(_caveats(bearing(audit.claims)))
    return Answer(
        label="The answer",
        verdict=weakest(claim.verdict for claim in decisions) if decisions else None,
        outcomes=tuple(_choices(decisions)) or (count,),
        tally=count if decisions else "No decision was argued. No choice is backed.",
        verdicts=verdicts,
        why_label=label,
        why=why,
        holds=_furthest(audit),
        next_step=_next_step(audit),
    )


def _furthest(audit: Audit) -> Text:
    if not (holding := [claim for claim in audit.claims if claim.verdict is Verdict.SUPPORTED]):
        return ()
    claim = max(holding, key=lambda claim: STAGES.index(claim.stage))
    limits = (
        ", with reservations" if claim.reservations else ", as qualified" * bool(claim.qualifier)
    )
    return line(f"You may say{limits}: “", claim_link(claim), "”")


def _choices(decisions: list[Claim]) -> Iterator[str]:
    yield from dict.fromkeys(rules.outcome(claim) for claim in decisions if claim.rule)
    decisions = [claim for claim in decisions if not claim.rule]
    for system in dict.fromkeys(claim.choose for claim in decisions):
        grounds = [claim for claim in decisions if claim.choose == system]
        holding = [claim for claim in grounds if claim.verdict is Verdict.SUPPORTED]
        standing = "supported" if holding else "not supported"
        if any(claim.reservations for claim in holding):
            standing += ", with reservations"
        if 0 < len(holding) < len(grounds):
            standing += f", on {len(holding)} of the {len(grounds)} grounds argued"
        yield f"Choosing {system} is {standing}."


def _obstacle(audit: Audit, stop: Blocker, *, decided: bool) -> Iterator[Paragraph]:
    claim, finding = stop.claim, stop.finding
    yield Paragraph(strong(line(trouble(audit, finding))))
    state = "must be settled too" if decided else "not yet settled"
    others = f" {counted(stop.others, 'more claim')} {state}." if stop.others else ""
    yield Paragraph(line(f"{claim.inference.title()}: “", claim_link(claim), f"”{others}"), "quiet")
    if finding:
        yield Paragraph(reasons.found(audit, finding), "figures")
    else:
        yield Paragraph(line(reasons.gaps(audit, claim)), "quiet")


def _caveats(claims: list[Claim]) -> Iterator[Paragraph]:
    if reservations := list(dict.fromkeys(text for claim in claims for text in claim.reservations)):
        more = len(reservations) - 1
        rest = f" ({counted(more, 'more reservation')} below.)" if more else ""
        yield Paragraph(line(quoting(reservations[0]), rest))
    if attested := sum(f.kind == "attestation" for claim in claims for f in claim.findings):
        taken = counted(attested, "assumption")
        yield Paragraph(line(f"It takes {taken} on testimony, not measurement."))


def _next_step(audit: Audit) -> Text:
    if audit.next_steps:
        return quoting(steps(audit)[0].action)
    if all(claim.verdict is Verdict.SUPPORTED for claim in audit.claims):
        reserved = ", with their reservations" * any(c.reservations for c in audit.claims)
        return line(f"None at {audit.stakes} stakes. Use the claims as they are worded{reserved}.")
    return line("Narrow or withdraw the claims that are not supported.")
