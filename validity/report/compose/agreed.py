"""Whether the rules are those that were agreed beforehand."""

from collections.abc import Iterator, Sequence

from validity.record import Agreed, Audit, RuleChange, Verdict
from validity.report.compose.common_blocks import fact, facts, heading
from validity.report.document import Block, Listing, More, Paragraph, Section
from validity.report.text import Span, code, counted, line, linked, sentence, strong

_TITLE, _ANCHOR, _CHANGES = "The agreed rules", "agreed", 10
_UNSIGNED = (
    "A record is not signed, and its date is its maker's word. Whoever was sent it on that day can "
    "compare the SHA-256 of their copy."
)


def summary(audit: Audit) -> Iterator[Block]:
    """For the first screen."""
    if not (agreed := audit.agreed):
        return
    yield heading(1, _TITLE, "Rules")
    yield standing(audit, agreed)
    if agreed.changes:
        yield _changes(agreed.changes[:_CHANGES])
    if more := len(agreed.changes[_CHANGES:]):
        yield More(counted(more, "more change"), _TITLE, anchor=_ANCHOR)
    if agreed.other_edits:
        edits = linked(counted(len(agreed.other_edits), "edit"), _ANCHOR)
        what = " to wording, testimony or the data's description changed no rule."
        yield Paragraph(line(edits, what), "note")


def section(audit: Audit, agreed: Agreed) -> Section:
    return Section(_ANCHOR, heading(1, _TITLE, "Rules"), tuple(_blocks(audit, agreed)))


def _blocks(audit: Audit, agreed: Agreed) -> Iterator[Block]:
    yield standing(audit, agreed)
    if agreed.changes:
        yield _changes(agreed.changes)
    yield from facts(
        fact("Edits that change no rule", *map(sentence, agreed.other_edits)),
        fact("Agreed record", line(code(agreed.path), ", SHA-256 ", code(agreed.sha256))),
    )
    yield Paragraph(line(_UNSIGNED), "note")


def standing(audit: Audit, agreed: Agreed) -> Paragraph:
    if any(data.fingerprint in agreed.fingerprints for data in audit.data):
        when = " That record already had these results, so the rules may not have come first."
    else:
        when = f" That record had {'earlier' if agreed.fingerprints else 'no'} results."
    if not agreed.changes:
        return Paragraph(line(strong(line(f"The rules are those agreed on {agreed.date}.")), when))
    label = f"{counted(len(agreed.changes), 'rule')} changed since {agreed.date}."
    tone = (
        Verdict.REFUTED if any(change.helps for change in agreed.changes) else Verdict.INCONCLUSIVE
    )
    outcome = line(" ", sentence(agreed.outcome)) if agreed.outcome else ()
    return Paragraph(line(Span(label, tone=tone), when, outcome), "warning")


def _changes(changes: Sequence[RuleChange]) -> Listing:
    return Listing(tuple(sentence(f"{c.summary} {c.effect}".strip()) for c in changes))
