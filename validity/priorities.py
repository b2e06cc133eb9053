"""What blocks an argument, and the order in which to go about it.

The engine orders a record's steps by this, and a report does so again, for older records.
"""

from collections.abc import Sequence
from typing import NamedTuple

from validity.record import MISREADING, RULE, STAGES, Claim, Finding, Step, Verdict, urgency


class Blocker(NamedTuple):
    claim: Claim
    finding: Finding | None  # None where the trouble is evidence that it lacks
    others: int  # further claims that fail by themselves


def bearing(claims: Sequence[Claim]) -> list[Claim]:
    """The decisions and all that they rest on or, with no decision, every claim."""
    needed = {claim.id for claim in claims if claim.stage == "decision"}
    for claim in reversed(claims):
        if claim.id in needed:
            needed.update(claim.rests_on)
    return [claim for claim in claims if claim.id in needed or not needed]


def failing(claim: Claim) -> list[Finding]:
    """The weakest first, without gaps. The others follow from a rule's, so it leads its equals."""
    counting = (f for f in claim.findings if f.counts and f.kind != "gap")
    against = (finding for finding in counting if finding.verdict is not Verdict.SUPPORTED)
    return sorted(against, key=lambda finding: (urgency(finding), finding.check != RULE))


def blocker(claims: Sequence[Claim], weakest_link: str | None) -> Blocker | None:
    """The weakest of the claims that fail by themselves, and bear on the answer."""
    unsound = [claim for claim in bearing(claims) if claim.inference is not Verdict.SUPPORTED]
    if not unsound:
        return None
    claim = min(unsound, key=lambda c: (c.id != weakest_link, list(Verdict).index(c.inference)))
    first = next(iter(failing(claim)), None)
    telling = first and (first.verdict is claim.inference or MISREADING in first.answers)
    return Blocker(claim, first if telling else None, len(unsound) - 1)


def in_order(
    steps: Sequence[Step], claims: Sequence[Claim], weakest_link: str | None
) -> list[Step]:
    """The blocker's first. Then those that bear on the answer, by how much they hold up."""
    homes = {finding.id: (claim, finding) for claim in claims for finding in claim.findings}
    needed, stop = {claim.id for claim in bearing(claims)}, blocker(claims, weakest_link)
    held_up = {claim.id: {claim.id} for claim in claims}
    for claim in claims:
        for lower in claim.blocked_by:
            held_up[lower].add(claim.id)
    first = _of_the_blocker(stop, steps) if stop else None

    def place(step: Step) -> tuple[object, ...]:
        settled = [homes[id] for id in step.settles if id in homes]
        owners = {claim.id for claim, _ in settled}
        findings = [finding for _, finding in settled]
        return (
            step is not first,
            not any(MISREADING in f.answers and f.kind != "gap" for f in findings),
            needed.isdisjoint(owners),
            -len(set().union(*(held_up[owner] for owner in owners))),
            min(((f.kind == "gap", urgency(f)) for f in findings), default=(True, (True, 0))),
            STAGES.index(step.stage),
        )

    return sorted(steps, key=place)


def _of_the_blocker(stop: Blocker, steps: Sequence[Step]) -> Step | None:
    findings = stop.claim.findings
    if stop.finding:  # a rebuttal is settled by way of its evidence
        wanted = [stop.finding, *(f for f in findings if f.rebuttal == stop.finding.id)]
    else:
        wanted = [finding for finding in findings if finding.kind == "gap"]
    for finding in (*wanted, *failing(stop.claim)):
        if step := next((step for step in steps if finding.id in step.settles), None):
            return step
    return next((s for s in steps if not s.settles and s.stage == stop.claim.stage), None)
