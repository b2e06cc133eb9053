"""Record → `Document`: what a report says, in which order, and in which words."""

import hashlib
from collections.abc import Iterator
from typing import overload

from validity.record import Audit, Finding
from validity.report.compose import (
    agreed,
    answer,
    argument,
    checklists,
    claims,
    first_screen,
    inputs,
    memo,
    paper,
    plan,
    scores,
    what_if,
)
from validity.report.compose.attachments import attachments
from validity.report.compose.findings import finding_card
from validity.report.document import Document, FindingCard, Paper, Section
from validity.report.text import prose


@overload
def compose(record: Audit, stored: bytes | None = None) -> Document: ...
@overload
def compose(record: Finding) -> FindingCard: ...
def compose(record: Audit | Finding, stored: bytes | None = None) -> Document | FindingCard:
    """`stored` is the file that the record was read from, whose fingerprint it keeps."""
    if isinstance(record, Finding):
        return finding_card(record, threats={}, pressing=True)
    found, written = answer.answer(record), paper.paper(record)
    stored = stored or f"{record.model_dump_json(indent=1)}\n".encode()
    return Document(
        kind=plan.KIND if record.plan and not record.data else "Validity report",
        title=prose(record.title),
        terms=first_screen.terms(record),
        answer=found,
        overview=first_screen.overview(record),
        notes=first_screen.notes(record),
        sections=tuple(_sections(record, written)),
        attachments=tuple(attachments(record)),
        version=record.version,
        date=record.as_of,
        record=stored,
        memo=memo.memo(record, found, hashlib.sha256(stored).hexdigest()),
        paper=written,
        blanks=plan.blanks(record.plan) if record.plan else (),
    )


def _sections(audit: Audit, written: Paper) -> Iterator[Section]:
    """A plan with no data at all has no scores, and nothing yet for a paper."""
    measured = bool(audit.data) or not audit.plan
    yield argument.section(audit)
    if audit.agreed:
        yield agreed.section(audit, audit.agreed)
    if audit.plan:
        yield plan.section(audit, audit.plan)
    if measured:
        yield scores.section(audit)
    yield from claims.sections(audit)
    if measured:
        yield what_if.section(audit)
    yield inputs.section(audit)
    if measured:
        yield paper.section(audit, written)
    yield checklists.section(audit)
