"""The first screen beneath the answer: the scores, what may be said, and what to do next."""

from collections.abc import Iterator, Sequence

from validity.record import Audit, Claim, Step, Verdict
from validity.report.compose import agreed, answer, inputs, plan, reasons, rules, scores
from validity.report.compose.common_blocks import claim_link, heading, status
from validity.report.compose.quantities import margin_text
from validity.report.document import (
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

_STEPS, _UNREAD, _NOTES = 3, 8, 8
_REFUTED = "Refuted means that an assumption fails: the claim is unwarranted, not shown false."


def terms(audit: Audit) -> tuple[str, ...]:
    given = [f"Judged at {audit.stakes} stakes, margin {margin_text(audit)}", str(audit.as_of)]
    if author := audit.argument.get("author"):
        given.append(f"Argued by {plain(prose(author))}")
    if audit.drafted:
        given.append("The claims were drafted from the results, not written by a person")
    return tuple(given)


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
    if steps := answer.steps(audit):
        yield heading(1, "What to do next", "Next")
        yield _steps(steps[:_STEPS], 1)
    if later := steps[_STEPS:]:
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
