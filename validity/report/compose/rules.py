"""A decision by rule, for the first screen: whom it keeps, and every candidate against it."""

from collections.abc import Iterator
from dataclasses import replace

from validity.record import CANDIDATES, RULE, Audit, Claim, Finding, Verdict, status_of
from validity.report.compose.common_blocks import heading
from validity.report.compose.findings import tables_of
from validity.report.document import Block, Listing, Paragraph
from validity.report.text import anchor_of, counted, line, linked, sentence

_ROWS, _NAMES = 8, 5
_TERMS = (RULE, "requirement", "comparison")


def finding_of(claim: Claim) -> Finding | None:
    return next((finding for finding in claim.findings if finding.check == RULE), None)


def rule_first(claim: Claim) -> list[Finding]:
    """The claim's findings, of which the others follow from a rule's."""
    return sorted(claim.findings, key=lambda finding: finding.check != RULE)


def names(systems: list[str]) -> str:
    shown = systems if len(systems) <= _NAMES else [*systems[:4], f"{len(systems) - 4} more"]
    return " and ".join(filter(None, [", ".join(shown[:-1]), *shown[-1:]]))


def outcome(claim: Claim) -> str:
    """Of a claim that has a rule."""
    holds = claim.verdict is Verdict.SUPPORTED
    standing, found = status_of(claim), finding_of(claim)
    if claim.shortlist is None:
        return "The rule has no results to choose by yet."
    if not claim.shortlist:
        return "No candidate meets every requirement."
    if claim.choose:
        if not holds:
            return f"Choosing {claim.choose} is not supported, though it passes the rule."
        return f"The rule picks {claim.choose}. That choice is {standing}."
    kept = names(claim.shortlist)
    if claim.rule == "shortlist" and found and found.verdict is Verdict.SUPPORTED:
        if not holds:
            return f"Shortlisting {kept} is not supported, though the rule keeps no other."
        return f"The shortlist is {kept}. It is {standing}."
    start = "The rule picks no winner" if claim.rule == "best" else "The shortlist is not settled"
    return f"{start}: {kept} cannot be ruled out."


def kept(claim: Claim) -> str:
    """In a few words, for the graph."""
    if claim.choose and claim.rule:
        return f"Rule: picks {claim.choose}"
    if claim.shortlist is None:
        return f"Rule: {claim.rule}" if claim.rule else ""
    return f"Rule: keeps {names(claim.shortlist) or 'nobody'}"


def on_first_screen(audit: Audit) -> Iterator[Block]:
    ruled = [(claim, found) for claim in audit.claims if claim.rule if (found := finding_of(claim))]
    for claim, found in ruled:
        which = f" ({claim.id})" * bool(ruled[1:])
        if table := tables_of(found).get(CANDIDATES):
            yield heading(1, f"The candidates{which}")
            yield Paragraph(line("The rule: ", sentence(found.assumes)), "note")
            yield replace(table, rows=table.rows[:_ROWS], title=(), role="candidates", file="")
            if more := len(table.rows[_ROWS:]):
                rest = linked(counted(more, "more candidate"), anchor_of("finding", found.id))
                yield Paragraph(line("And ", rest, ", under the claim's evidence."), "note")
        else:
            terms = (f for f in rule_first(claim) if f.check in _TERMS and not f.rebuttal)
            yield heading(1, f"What the rule must show{which}")
            yield Listing(tuple(sentence(finding.assumes) for finding in terms))
