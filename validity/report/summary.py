"""The first screen of every report: what may be said, what may not, and why."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from validity.record import (
    Audit,
    Claim,
    DataSummary,
    Finding,
    Stage,
    Verdict,
    status_of,
    urgency,
    weakest,
)

SYMBOLS = {
    Verdict.SUPPORTED: "✔",
    Verdict.REFUTED: "✘",
    Verdict.INCONCLUSIVE: "?",
    Verdict.UNTESTED: "○",
    Verdict.BLOCKED: "–",
}
# Characters that reverse the direction of the text after them.
STEERING = "\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069"
_FINDINGS = 3  # under a claim
REFUTED_MEANS = "Refuted means that an assumption fails: the claim is unwarranted, not shown false."
MEANINGS = {
    Verdict.SUPPORTED: "Every assumption holds, and so does every claim that it rests on.",
    Verdict.INCONCLUSIVE: "The evidence cannot yet tell.",
    Verdict.UNTESTED: "Evidence that it needs is missing.",
    Verdict.REFUTED: "An assumption fails. The claim is unwarranted, not shown false.",
    Verdict.BLOCKED: "Nothing of its own fails, but it rests on a claim that is not supported.",
}
STAGE_QUESTIONS: dict[Stage, str] = {
    "score": "Is the record fair?",
    "construct": "Does it measure the ability?",
    "generalization": "Would it hold another time?",
    "extrapolation": "Does it carry over to real work?",
    "decision": "Does it justify the choice?",
    "consequence": "Is acting on it safe and fair?",
}


@dataclass(frozen=True)
class Statement:
    """One claim for a reader in a hurry. Every field but `claim` is plain text."""

    claim: Claim
    status: str  # such as "supported, with reservations"
    basis: str | None  # such as "Assumptions: 2 measured, 1 attested."
    failing: list[Finding]  # the weakest first, without gaps
    instead: list[str]
    gaps: str | None
    unexamined: str | None  # of a supported claim
    held_up_by: str | None
    reservations: list[str]  # its own. The rest are those of the claims beneath
    inherited: int


@dataclass(frozen=True)
class Reason:
    """A line under a claim."""

    text: str
    label: str = ""
    by: Literal["check", "author", "both"] = "check"  # an author writes Markdown


def statements(audit: Audit) -> tuple[list[Statement], list[Statement]]:
    """What may be said, and what may not yet."""
    every = [statement(audit, claim) for claim in audit.claims]
    holds = [s for s in every if s.claim.verdict is Verdict.SUPPORTED]
    return holds, [s for s in every if s.claim.verdict is not Verdict.SUPPORTED]


def conditions(audit: Audit) -> str:
    """Such as "medium stakes, margin 5 points"."""
    share = f"{100 * audit.margin:g}"
    in_points = all(data.unit == "points" for data in audit.data)
    margin = f"{share} points" if in_points else f"{share}% of the scale"
    return f"{audit.stakes} stakes, margin {margin}"


def headline(audit: Audit) -> str:
    """The answer in a sentence or two."""
    outcomes, count = answer(audit)
    return " ".join([*outcomes, count])


def answer(audit: Audit) -> tuple[list[str], str]:
    """A sentence for each system chosen, and one that counts the claims."""
    supported = sum(claim.verdict is Verdict.SUPPORTED for claim in audit.claims)
    total = len(audit.claims)
    count = f"{supported} of {total} claims supported."
    if total == 1:
        count = f"The one claim is {'' if supported else 'not '}supported."
    grounds: dict[str | None, list[Claim]] = {}
    for claim in _decisions(audit):
        grounds.setdefault(claim.choose, []).append(claim)
    outcomes = []
    for system, claims in grounds.items():
        holding = [claim for claim in claims if claim.verdict is Verdict.SUPPORTED]
        status = max(map(status_of, holding), key=len, default="not supported")
        if 0 < len(holding) < len(claims):
            status += f", on {len(holding)} of the {len(claims)} grounds argued"
        outcomes.append(f"Choosing {system} is {status}.")
    return outcomes or ["No decision was argued."], count


def outcome(audit: Audit) -> Verdict | None:
    """The weakest verdict of a decision, if any was argued."""
    verdicts = [claim.verdict for claim in _decisions(audit)]
    return weakest(verdicts) if verdicts else None


def obstacle(audit: Audit) -> tuple[Statement, int] | None:
    """The weakest claim in the way of a decision, and how many more fail by themselves.

    With no decision, it is the weakest of all.
    """
    failing = [c for c in _bearing(audit) if c.inference is not Verdict.SUPPORTED]
    if not failing:
        return None
    first = min(
        failing, key=lambda c: (c.id != audit.weakest_link, list(Verdict).index(c.inference))
    )
    return statement(audit, first), len(failing) - 1


def caveats(audit: Audit) -> tuple[list[str], int]:
    """The reservations under the answer, and how many of its assumptions are only attested."""
    claims = _bearing(audit)
    reservations = dict.fromkeys(text for claim in claims for text in claim.reservations)
    attested = sum(finding.kind == "attestation" for c in claims for finding in c.findings)
    return list(reservations), attested


def foremost(audit: Audit, group: list[Statement], most: int) -> list[Statement]:
    """Where not all will fit: decisions and the weakest link, then the lowest claims."""
    pressing = sorted(
        group, key=lambda s: s.claim.stage != "decision" and s.claim.id != audit.weakest_link
    )
    kept = {s.claim.id for s in pressing[:most]}
    return [s for s in group if s.claim.id in kept]


def _decisions(audit: Audit) -> list[Claim]:
    return [claim for claim in audit.claims if claim.stage == "decision"]


def _bearing(audit: Audit) -> list[Claim]:
    """The decisions and all that they rest on or, with no decision, every claim."""
    needed = {claim.id for claim in _decisions(audit) or audit.claims}
    for claim in reversed(audit.claims):
        if claim.id in needed:
            needed.update(claim.rests_on)
    return [claim for claim in audit.claims if claim.id in needed]


def one_line(markdown: str) -> str:
    """An author's prose where no markup can show: as typed, but for its escapes and line breaks."""
    return " ".join(re.sub(r"\\([\\`*_\[\]<])", r"\1", markdown).split())


def statement(audit: Audit, claim: Claim) -> Statement:
    counting = [finding for finding in claim.findings if finding.counts]
    failing = [f for f in counting if f.verdict is not Verdict.SUPPORTED and f.kind != "gap"]
    failing.sort(key=urgency)
    beneath = {text for name in claim.rests_on for text in audit.claim(name).reservations}
    own = [text for text in claim.reservations if text not in beneath]
    return Statement(
        claim=claim,
        status=status_of(claim),
        basis=_basis(claim),
        failing=failing,
        instead=_instead(audit, claim, failing),
        gaps=_gaps(audit, claim, counting),
        unexamined=_unexamined(audit, claim),
        held_up_by=_held_up_by(audit, claim),
        reservations=own,
        inherited=len(claim.reservations) - len(own),
    )


def reasons(audit: Audit, statement: Statement, elsewhere: str) -> Iterator[Reason]:
    """`elsewhere` completes "And 2 more, …"."""
    claim, holds = statement.claim, statement.claim.verdict is Verdict.SUPPORTED
    if not statement.failing and claim.stage != "score":
        checks = [f for f in claim.findings if f.kind == "check" and f.counts]
        yield from (Reason(in_context(audit, finding, finding.summary)) for finding in checks[:2])
    if holds:
        reach = claim.holds_up_to and f"Holds up to {claim.holds_up_to} stakes."
        yield Reason(" ".join(filter(None, [statement.basis, reach])))
    if statement.unexamined:
        yield Reason(statement.unexamined)
    if holds and claim.sampling:
        yield Reason(claim.sampling, "Choice of items", "author")
    for finding in statement.failing[:_FINDINGS]:
        text = in_context(audit, finding, finding.summary)
        yield Reason(text, by="check" if finding.kind == "check" else "author")
    if more := len(statement.failing[_FINDINGS:]):
        yield Reason(f"And {more} more, {elsewhere}.")
    if statement.instead:
        yield Reason(" ".join(statement.instead[:_FINDINGS]), "Say instead")
    if statement.gaps:
        yield Reason(statement.gaps)
    if statement.held_up_by and (claim.verdict is Verdict.BLOCKED or claim.stage == "decision"):
        yield Reason(statement.held_up_by)
    yield from (Reason(text, "Reservation", "both") for text in statement.reservations)
    if holds and (count := statement.inherited):
        shared = "a reservation" if count == 1 else f"{count} reservations"
        yield Reason(f"It shares {shared} with the claims that it rests on.")


def in_context(audit: Audit, finding: Finding, text: str) -> str:
    """Beside the first data set's scores, a lead in cost must not read as a lead in those."""
    if (scope := finding.scope) is None or not audit.data:
        return text
    headline = {data.name: data.metric for data in audit.data}.get(scope.data)
    names = [] if scope.metric == headline or scope.metric in text else [f"`{scope.metric}`"]
    names += [] if scope.data == audit.data[0].name else [f"the data set `{scope.data}`"]
    return f"On {' in '.join(names)}: {text}" if names else text


def _basis(claim: Claim) -> str | None:
    """Testimony is counted apart, so that it never passes for measurement."""
    holding = [f.kind for f in claim.findings if f.counts and f.verdict is Verdict.SUPPORTED]
    counts = {
        "measured": holding.count("check"),
        "attested": holding.count("attestation"),
        "set aside": sum(not f.counts and f.kind != "rebuttal" for f in claim.findings),
    }
    parts = [f"{count} {kind}" for kind, count in counts.items() if count]
    if not parts:
        return (
            "It follows from the claims that it rests on."
            if claim.verdict is Verdict.SUPPORTED
            else None
        )
    return f"Assumptions: {', '.join(parts)}."


def _instead(audit: Audit, claim: Claim, failing: list[Finding]) -> list[str]:
    """A decision with no evidence of its own borrows the words of the comparison beneath it."""
    if claim.stage == "decision" and not any(finding.instead for finding in failing):
        lower = (finding for name in claim.blocked_by for finding in audit.claim(name).findings)
        failing = [finding for finding in lower if "decision-rule" in finding.answers]
    return list(dict.fromkeys(in_context(audit, f, f.instead) for f in failing if f.instead))


def _gaps(audit: Audit, claim: Claim, counting: list[Finding]) -> str | None:
    labels = [audit.threats.get(gap, gap) for gap in claim.standings[audit.stakes].gaps]
    if not labels:
        alone = not counting and claim.inference is Verdict.UNTESTED
        return "It has no evidence of its own." if alone else None
    shown = labels if len(labels) <= 5 else [*labels[:4], f"{len(labels) - 4} more"]
    return f"No evidence yet on: {', '.join(shown)}."


def _unexamined(audit: Audit, claim: Claim) -> str | None:
    if claim.verdict is not Verdict.SUPPORTED or not claim.unexamined:
        return None
    labels = (audit.threats.get(threat, threat) for threat in claim.unexamined)
    return f"Not examined at {audit.stakes} stakes: {', '.join(labels)}."


def unread(data: DataSummary, most: int | None = None) -> str | None:
    """What the user's files hold, and nothing read."""
    names = [f"`{name}`" for name in data.unread[:most]]
    if more := len(data.unread) - len(names):
        names.append(f"and {more:,} more")
    return f"Not read: {', '.join(names)}." if names else None


def _held_up_by(audit: Audit, claim: Claim) -> str | None:
    if not claim.blocked_by:
        return None
    lowest = min(map(audit.claim, claim.blocked_by), key=lambda c: list(Verdict).index(c.inference))
    others = len(claim.blocked_by) - 1
    start = (
        "Its own evidence holds, but it"
        if claim.verdict is Verdict.BLOCKED and _basis(claim)
        else "It"
    )
    rest = (
        f", and on {others} more that {'is' if others == 1 else 'are'} not supported"
        if others
        else ""
    )
    return (
        f"{start} rests on “{one_line(lowest.says).removesuffix('.')}” ({lowest.inference}){rest}."
    )
