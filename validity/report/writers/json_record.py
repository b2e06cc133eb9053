"""The record itself, from which every other format can be drawn again."""

from validity.report.document import Document


def write(document: Document, font_dirs: object = ()) -> bytes:
    return document.record
