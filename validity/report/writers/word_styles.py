"""An empty Word document with the memo's page and styles."""

from typing import Any

import docx
from docx.document import Document
from docx.enum.style import WD_STYLE_TYPE
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.oxml import OxmlElement
from docx.oxml.ns import qn
from docx.shared import Mm, Pt, RGBColor

from validity.report.writers.drawing.svg import COLOUR, MARKS

WIDTH = 481  # points, between the margins
# The size in points, the colour, and the space before and after.
_PARAGRAPHS = {
    "Normal": (10.5, "ink", 0, 6),
    "Title": (19, "ink", 0, 6),
    "Subtitle": (10, "muted", 0, 2),
    "Heading 1": (13, "accent", 14, 5),
    "Caption": (9, "muted", 6, 3),
    "List Bullet": (10.5, "ink", 0, 3),
    "List Number": (10.5, "ink", 0, 3),
    "Footer": (8.5, "muted", 0, 0),
    "Recommendation": (12, "ink", 3, 6),
    "Note": (9, "muted", 0, 3),
    "Table Text": (9.5, "ink", 2, 2),
    "Table Figure": (9.5, "ink", 2, 2),
    "After Table": (2, "ink", 0, 0),  # Word has no space after a table, and joins two that touch
}


def element(name: str, *children: Any, **attributes: str) -> Any:
    made = OxmlElement(name, {qn(f"w:{key}"): value for key, value in attributes.items()})
    made.extend(children)
    return made


def blank() -> Document:
    document = docx.Document()
    page = document.sections[0]
    page.page_width, page.page_height = Mm(210), Mm(297)
    page.left_margin = page.right_margin = Mm(20)
    page.top_margin, page.bottom_margin, page.footer_distance = Mm(20), Mm(20), Mm(10)
    _text_styles(document.styles)
    _table_styles(document.styles)
    footer = page.footer.paragraphs[0]
    footer.alignment = WD_ALIGN_PARAGRAPH.RIGHT
    footer._p.append(element("w:fldSimple", footer.add_run("1")._r, instr="PAGE"))
    return document


def _text_styles(styles: Any) -> None:
    for name, (size, colour, before, after) in _PARAGRAPHS.items():
        if name not in styles:
            styles.add_style(name, WD_STYLE_TYPE.PARAGRAPH).base_style = styles["Normal"]
        style = styles[name]
        for theme in style.element.xpath("w:rPr/w:rFonts | w:rPr/w:spacing | w:pPr/w:pBdr"):
            theme.getparent().remove(theme)
        style.font.name, style.font.size, style.font.italic = "Arial", Pt(size), False
        style.font.color.rgb = _rgb(colour)
        layout = style.paragraph_format
        layout.space_before, layout.space_after, layout.line_spacing = Pt(before), Pt(after), 1
    styles["Title"].font.bold = styles["Subtitle"].font.all_caps = True
    styles["Caption"].paragraph_format.keep_with_next = True
    styles["Table Figure"].paragraph_format.alignment = WD_ALIGN_PARAGRAPH.RIGHT
    spacing = styles["Recommendation"].element.pPr.find(qn("w:spacing"))
    spacing.addprevious(element("w:shd", val="clear", fill=COLOUR["wash"][1:]))
    styles.add_style("Code", WD_STYLE_TYPE.CHARACTER).font.name = "Courier New"
    for tone in MARKS:
        font = styles.add_style(tone.title(), WD_STYLE_TYPE.CHARACTER).font
        font.bold, font.color.rgb = True, _rgb(tone)


def _table_styles(styles: Any) -> None:
    def rules(*sides: str) -> Any:
        colour = COLOUR["faint"][1:]
        lines = (element(f"w:{side}", val="single", sz="2", color=colour) for side in sides)
        return element("w:tblPr", element("w:tblBorders", *lines))

    for name, sides, bold in (
        ("Results", ("top", "bottom", "insideH"), "firstRow"),
        ("Facts", (), "firstCol"),
    ):
        style = styles.add_style(name, WD_STYLE_TYPE.TABLE)
        style.base_style = styles["Normal Table"]
        heads = element("w:tblStylePr", element("w:rPr", element("w:b")), type=bold)
        style.element.extend([rules(*sides), heads])


def _rgb(colour: str) -> RGBColor:
    return RGBColor.from_string(COLOUR[colour][1:])


def new_numbering(document: Any) -> int:
    """A list that counts from 1 again, and otherwise looks as `List Number` does."""
    numbering = document.part.numbering_part.element
    usual = document.styles["List Number"].element.pPr.numPr.numId.val
    own = numbering.add_num(numbering.num_having_numId(usual).abstractNumId.val)
    own.add_lvlOverride(0).add_startOverride(1)
    return int(own.numId)
