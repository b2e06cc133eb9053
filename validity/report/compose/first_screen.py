"""The first screen: the answer and why, the scores, what may be said, and what to do next."""

from collections.abc import Iterator, Sequence

from validity.record import MISREADING, Audit, Claim, Step, Verdict, weakest
from validity.report.compose import agreed, inputs, plan, reasons, rules, scores
from validity.report.compose.common_blocks import claim_link, heading, status
from validity.report.compose.quantities import margin_text
from validity.report.document import (
    Answer,
    Block,
    Blocks,
    Group,
    Listing,
    More,
    Paragraph,
    Ruling,
    Rulings,
)
from validity.report.text import (
    Span,
    anchor_of,
    counted,
    line,
    linked,
    plain,
    prose,
    quoting,
    sentence,
)

_STEPS, _UNREAD, _NOTES = 4, 8, 8
_REFUTED = "Refuted means that an assumption fails: the claim is unwarranted, not shown false."


def terms(audit: Audit) -> tuple[str, ...]:
    given = [f"Judged at {audit.stakes} stakes, margin {margin_text(audit)}", str(audit.as_of)]
    if author := audit.argument.get("author"):
        given.append(f"Argued by {plain(prose(author))}")
    if audit.drafted:
        given.append("The claims were drafted from the results, not written by a person")
    return tuple(given)


def answer(audit: Audit) -> Answer:
    if audit.plan and not audit.data:
        return plan.answer(audit, audit.plan)
    verdicts = tuple(claim.verdict for claim in audit.claims)
    supported = verdicts.count(Verdict.SUPPORTED)
    count = f"{supported} of {len(verdicts)} claims supported."
    if len(verdicts) == 1:
        count = f"The one claim is {'' if supported else 'not '}supported."
    decisions = [claim for claim in audit.claims if claim.stage == "decision"]
    bearing = _with_those_beneath(audit, decisions or audit.claims)
    if failing := [claim for claim in bearing if claim.inference is not Verdict.SUPPORTED]:
        label = "What blocks the decision" if decisions else "The weakest link"
        if any(claim.verdict is Verdict.SUPPORTED for claim in decisions):
            label = "What blocks the rest"
        why = tuple(_obstacle(audit, failing, decided=bool(decisions)))
    else:
        label, why = "Bear in mind", tuple(_caveats(bearing))
    return Answer(
        label="The answer",
        verdict=weakest(claim.verdict for claim in decisions) if decisions else None,
        outcomes=tuple(_choices(decisions)) or (count,),
        tally=count if decisions else "No decision was argued. No choice is backed.",
        verdicts=verdicts,
        why_label=label,
        why=why,
    )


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


def _with_those_beneath(audit: Audit, claims: list[Claim]) -> list[Claim]:
    needed = {claim.id for claim in claims}
    for claim in reversed(audit.claims):
        if claim.id in needed:
            needed.update(claim.rests_on)
    return [claim for claim in audit.claims if claim.id in needed]


def _obstacle(audit: Audit, failing: list[Claim], *, decided: bool) -> Iterator[Paragraph]:
    """The weakest of the claims that fail by themselves, and how many more there are."""
    claim = min(
        failing, key=lambda c: (c.id != audit.weakest_link, list(Verdict).index(c.inference))
    )
    against = reasons.failing(claim)
    telling = against and (
        against[0].verdict is claim.inference or MISREADING in against[0].answers
    )
    yield Paragraph(
        reasons.found(audit, against[0]) if telling else line(reasons.gaps(audit, claim))
    )
    yield Paragraph(line(f"{claim.inference.title()}: ", claim_link(claim)), "quiet")
    if others := len(failing) - 1:
        state = "must be settled too" if decided else "not yet settled"
        yield Paragraph(line(f"{counted(others, 'more claim')} {state}."), "quiet others")


def _caveats(claims: list[Claim]) -> Iterator[Paragraph]:
    if reservations := list(dict.fromkeys(text for claim in claims for text in claim.reservations)):
        more = len(reservations) - 1
        rest = f" ({counted(more, 'more reservation')} below.)" if more else ""
        yield Paragraph(line(quoting(reservations[0]), rest))
    if attested := sum(f.kind == "attestation" for claim in claims for f in claim.findings):
        taken = counted(attested, "assumption")
        yield Paragraph(line(f"It takes {taken} on testimony, not measurement."))


def overview(audit: Audit) -> Blocks:
    parts = {"known": _known, "sayings": _sayings, "next": _next}
    return tuple(Group(role, tuple(blocks(audit))) for role, blocks in parts.items())


def _known(audit: Audit) -> Iterator[Block]:
    if audit.outside:
        label = Span("Files from outside.", tone=Verdict.REFUTED)
        read = line(" The argument read these from outside its workspace, or through a link: ")
        named = inputs.names(audit.outside, _UNREAD)
        yield Paragraph(line(label, read, named, ". Look before you share this report."), "warning")
    yield from agreed.summary(audit)
    for data in audit.data:
        yield heading(1, f"What the data show{f' ({data.name})' if audit.data[1:] else ''}")
        yield from scores.at_a_glance(audit, data)
        yield from (Paragraph(sentence(text)) for text in data.shows)
        if data.unread:
            yield Paragraph(inputs.unread(data, _UNREAD), "note")
    if audit.plan:
        yield from plan.to_gather(audit, audit.plan)


def _sayings(audit: Audit) -> Iterator[Block]:
    yield from rules.on_first_screen(audit)
    if audit.plan and not audit.data:
        yield from plan.to_show(audit, audit.plan)
        return
    holds = [claim for claim in audit.claims if claim.verdict is Verdict.SUPPORTED]
    fails = [claim for claim in audit.claims if claim.verdict is not Verdict.SUPPORTED]
    yield heading(1, "You may say")
    if holds:
        yield _rulings(audit, holds, 3 if fails else 6)
    else:
        narrower = any(reasons.instead(audit, claim) for claim in fails)
        hint = " Narrower wording is given below, where the evidence allows it." * narrower
        yield Paragraph(line("None of the claims as written.", hint), "quiet")
    if fails:
        yield heading(1, "You may not yet say")
        yield _rulings(audit, fails, 6)
    for sampling in dict.fromkeys(claim.sampling for claim in fails if claim.sampling):
        yield Paragraph(line("Choice of items: ", prose(sampling)), "note")
    if any(claim.verdict is Verdict.REFUTED for claim in fails):
        yield Paragraph(line(_REFUTED), "note")


def _rulings(audit: Audit, claims: list[Claim], most: int) -> Rulings:
    """Where not all will fit: decisions and the weakest link, then the lowest claims."""
    pressing = sorted(claims, key=lambda c: c.stage != "decision" and c.id != audit.weakest_link)
    minor = {claim.id for claim in pressing[most:]}
    return Rulings(
        tuple(
            Ruling(claim_link(c), status(c), reasons.reasons(audit, c), c.id in minor)
            for c in claims
        )
    )


def _next(audit: Audit) -> Iterator[Block]:
    if audit.next_steps:
        yield heading(1, "What to do next", "Next")
        yield _steps(audit.next_steps[:_STEPS], 1)
    if later := audit.next_steps[_STEPS:]:
        yield More(counted(len(later), "more step"), "Further steps", (_steps(later, _STEPS + 1),))
    for data in audit.data:
        if data.ask_for:
            which = f" ({data.name})" if audit.data[1:] else ""
            yield heading(1, f"What to ask for{which}", f"Ask for{which}")
            yield Listing(tuple(map(sentence, data.ask_for)))
    if audit.uncited:
        against = linked(f"{counted(len(audit.uncited), 'finding')} against it", "uncited")
        label = Span("Contrary evidence.", tone=Verdict.REFUTED)
        yield Paragraph(line(label, " The argument leaves out ", against, "."), "warning")


def _steps(steps: Sequence[Step], start: int) -> Listing:
    grounds = (anchor_of("finding", step.settles[0]) if step.settles else "" for step in steps)
    return Listing(tuple(quoting(step.action) for step in steps), start, tuple(grounds))


def notes(audit: Audit) -> Blocks:
    blocks = (heading(1, "Notes"), Listing(tuple(map(sentence, audit.notes[:_NOTES]))))
    if more := len(audit.notes[_NOTES:]):
        return (*blocks, More(counted(more, "more note"), inputs.TITLE, anchor="sources"))
    return blocks if audit.notes else ()
