"""Record → `Document`: what a report says, in which order, and in which words."""

from typing import overload

from validity.record import Audit, Finding
from validity.report.compose import argument, claims, first_screen, inputs, paper, scores, what_if
from validity.report.compose.attachments import attachments
from validity.report.compose.findings import finding_card
from validity.report.document import Document, FindingCard
from validity.report.text import prose


@overload
def compose(record: Audit) -> Document: ...
@overload
def compose(record: Finding) -> FindingCard: ...
def compose(record: Audit | Finding) -> Document | FindingCard:
    if isinstance(record, Finding):
        return finding_card(record, threats={}, pressing=True)
    return Document(
        kind="Validity report",
        title=prose(record.title),
        terms=first_screen.terms(record),
        answer=first_screen.answer(record),
        overview=first_screen.overview(record),
        notes=first_screen.notes(record),
        sections=(
            argument.section(record),
            scores.section(record),
            *claims.sections(record),
            what_if.section(record),
            inputs.section(record),
            paper.section(record),
        ),
        attachments=tuple(attachments(record)),
        version=record.version,
        date=record.as_of,
        record=record.model_dump_json(indent=1),
    )
