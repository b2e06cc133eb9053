"""The decision memo as PDF, for filing."""

from collections.abc import Sequence
from pathlib import Path

from validity.report.document import Document
from validity.report.writers.pdf import typeset


def write(document: Document, font_dirs: Sequence[Path] = ()) -> bytes:
    memo = document.memo
    return typeset(document, memo.front, memo.appendices, font_dirs, kind=memo.kind, brief=True)
