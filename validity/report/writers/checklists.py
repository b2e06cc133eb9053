"""The checklists alone, as Markdown that an author can go on to edit."""

from validity.report.document import CHECKLISTS, Document
from validity.report.formats import UNSEALED, sealed
from validity.report.text import joined
from validity.report.writers import linear, markdown


def write(document: Document, font_dirs: object = ()) -> bytes:
    [section] = (section for section in document.sections if section.anchor == CHECKLISTS)
    title = markdown.heading(0, joined([section.heading.text, document.title], ": "))
    body = markdown.blocks(linear.basic(section.blocks, 1))
    return sealed(f"<!-- {UNSEALED} -->\n\n{title}\n\n{body}\n".encode())
