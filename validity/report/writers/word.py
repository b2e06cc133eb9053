"""The decision memo for Word. Every look is a style, so that a committee can change it."""

import io
import zipfile
from collections.abc import Iterable, Sequence
from datetime import datetime
from pathlib import Path
from typing import Any

from docx.oxml import OxmlElement
from docx.shared import Pt
from docx.text.paragraph import Paragraph

from validity.report import document as d
from validity.report.document import Basic, Document
from validity.report.formats import GENERATOR, UNSEALED, sealed
from validity.report.text import BREAK, Text, joined, line, plain, visible
from validity.report.writers import linear, pictures, word_styles
from validity.report.writers.word_styles import element

_PARAGRAPHS = {"note": "Note", "verdict": "Recommendation"}
_LABELS = 0.2  # of the width of a table of facts


def write(document: Document, font_dirs: Sequence[Path] = ()) -> bytes:
    memo, file = document.memo, _File(font_dirs)
    about = file.docx.core_properties
    about.title, about.comments = plain(document.title)[:255], GENERATOR
    about.author = about.last_modified_by = ""
    about.created = about.modified = datetime.fromordinal(document.date.toordinal())
    file.paragraph(line(memo.kind), "Subtitle")
    file.paragraph(document.title, "Title")
    file.add(memo.front)
    file.add(memo.appendices[:1])
    file.docx.paragraphs[-1].paragraph_format.page_break_before = True
    file.add(memo.appendices[1:])
    saved, stream = io.BytesIO(), io.BytesIO()
    file.docx.save(saved)
    # Packed again with no dates, so that one record gives one file. Word drops the comment.
    with zipfile.ZipFile(saved) as first, zipfile.ZipFile(stream, "w") as again:
        for name in first.namelist():
            again.writestr(zipfile.ZipInfo(name), first.read(name), zipfile.ZIP_DEFLATED)
        again.comment = UNSEALED.encode()
    return sealed(stream.getvalue())


class _File:
    def __init__(self, font_dirs: Sequence[Path]) -> None:
        self.docx, self.typesetter = word_styles.blank(), pictures.Typesetter(font_dirs)
        # Looking a style up by name, for each run, would take most of the time.
        self.styles = {style.name: style.style_id for style in self.docx.styles}

    def add(self, blocks: Iterable[Basic]) -> None:
        for block in blocks:
            match block:
                case d.Heading():
                    self.paragraph(block.text, f"Heading {block.level}")
                case d.Paragraph():
                    self.paragraph(block.text, _PARAGRAPHS.get(block.role, "Normal"))
                case d.Listing():
                    self._listing(block)
                case d.Facts():
                    rows = [[line(f.label), joined(f.lines, BREAK)] for f in block.entries]
                    self._table(rows, [_LABELS, 1 - _LABELS], "Facts")
                case d.TableBlock():
                    for part in linear.narrow(block):
                        self._results(part)
                case d.Figure() | d.ClaimGraph():
                    self._drawing(block)

    def paragraph(self, text: Text, style: str) -> Paragraph:
        return self._fill(self.docx.add_paragraph(), text, style)

    def _fill(self, paragraph: Paragraph, text: Text, style: str) -> Paragraph:
        paragraph._p.style = self.styles[style]
        for span in text:
            run = paragraph.add_run(span.text + (f" ({span.link})" if span.link else ""))
            looks = {"Code": span.code, "Strong": span.strong, "Emphasis": span.emphasis}
            if look := span.tone.title() or next((name for name in looks if looks[name]), ""):
                run._r.style = self.styles[look]
        return paragraph

    def _listing(self, listing: d.Listing) -> None:
        number = word_styles.new_numbering(self.docx) if listing.start else None
        for entry in listing.entries:
            paragraph = self.paragraph(entry, "List Number" if number else "List Bullet")
            if number:
                properties: Any = paragraph._p.get_or_add_pPr()
                properties.get_or_add_numPr().get_or_add_numId().val = number

    def _results(self, block: d.TableBlock) -> None:
        if block.title:
            self.paragraph(block.title, "Caption")
        rows = [[line(visible(column.name)) for column in block.columns], *linear.cells(block)]
        numeric = [column.numeric for column in block.columns]
        shares = [0.18, 0.3, 0.34, 0.18] if block.role == "form" else linear.shares(block)
        table = self._table(rows, shares, "Results", numeric)
        table.rows[0]._tr.get_or_add_trPr().append(OxmlElement("w:tblHeader"))
        for row in table.rows[1:] if block.role == "form" else ():
            row.height = Pt(22)
        # A short table stays on one page, and signatures with the fingerprint that they vouch for.
        for row in table.rows[: None if block.role == "form" else -1 if len(rows) <= 8 else 1]:
            for cell in row.cells:
                cell.paragraphs[0].paragraph_format.keep_with_next = True

    def _table(
        self, rows: list[list[Text]], shares: list[float], style: str, numeric: Sequence[bool] = ()
    ) -> Any:
        table = self.docx.add_table(0, len(shares), style)
        table.autofit = False
        for column, share in zip(table.columns, shares, strict=True):
            column.width = Pt(share * word_styles.WIDTH)
        for cells in rows:
            row = table.add_row()
            row._tr.get_or_add_trPr().append(element("w:cantSplit"))
            for at, (cell, text) in enumerate(zip(row.cells, cells, strict=True)):
                figures = at < len(numeric) and numeric[at]
                self._fill(cell.paragraphs[0], text, "Table Figure" if figures else "Table Text")
        self.paragraph((), "After Table").paragraph_format.keep_with_next = bool(numeric)
        return table

    def _drawing(self, drawing: d.Figure | d.ClaimGraph) -> None:
        """With no Typst there is no picture, and the table beside it says the same."""
        title = drawing.title if isinstance(drawing, d.ClaimGraph) else drawing.chart.title
        for page, sheet in enumerate(pictures.sheets(drawing)):
            if picture := self.typesetter.picture(sheet, "png"):
                self.paragraph(line(title, " (continued)" * bool(page)), "Caption")
                run = self.paragraph((), "Normal").add_run()
                shape = run.add_picture(io.BytesIO(picture), width=Pt(sheet.width))
                shape._inline.docPr.set(
                    "descr", f"{sheet.alt.removesuffix('.')}. A table beside it gives the same."
                )
