"""Drawings for paper: cut to the size of a page, and turned into PNG or PDF by Typst."""

import html
import math
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, Literal, NamedTuple

from validity.report.document import ClaimGraph, Drawing
from validity.report.writers.drawing import draw
from validity.report.writers.drawing.graph import claim_graph

# In points: the room for a drawing on a page, and the size of one of its pixels.
WIDTH, _HEIGHT, _PIXEL = 470, 620, 0.74
_OVERLAP = 130  # pixels: the tallest box of the graph is whole on one page or the next
_SHRINK = 0.8  # a drawing may be this much smaller, to save a page
_LEGIBLE = 0.5  # points to a pixel, at which the graph's words are six and a half points
_FRAME = re.compile(r'width="(\d+)" height="(\d+)" viewBox="[^"]*"')
_ALONE = b"""#set page(width: auto, height: auto, margin: 0pt)
#set document(date: none)
#image(bytes(sys.inputs.given), format: "svg")"""
# From a fixed height above the baseline to a fixed depth below it, so that LaTeX can place it.
_WORD = b"""#set page(width: auto, height: auto, margin: 0pt, fill: none)
#set document(date: datetime(year: 2000, month: 1, day: 1), title: "A word")
#set text(10pt, top-edge: 10pt, bottom-edge: -3pt)
#set text(font: ("New Computer Modern", "Libertinus Serif", "Noto Serif CJK KR", "NanumMyeongjo"))
#sys.inputs.given"""


class Sheet(NamedTuple):
    """As much of a drawing as fits one page."""

    svg: str
    alt: str
    width: float  # in points


def sheets(drawing: Drawing) -> Iterator[Sheet]:
    drawn = draw(drawing)
    if isinstance(drawing, ClaimGraph) and WIDTH / _size(drawn)[0] < _LEGIBLE:
        drawn = claim_graph(drawing, arrows=False)
    label = re.search(r'aria-label="([^"]*)"', drawn)
    alt = (html.unescape(label[1]) if label else "") or "A chart"
    width, height = _size(drawn)
    scale = min(_PIXEL, WIDTH / width)
    pages = math.ceil(height * scale / (_HEIGHT / _SHRINK))
    if pages > 1:  # what runs on anyway need not be shrunk
        pages = math.ceil((height - _OVERLAP) / (_HEIGHT / scale - _OVERLAP))
    window = (height + (pages - 1) * _OVERLAP) / pages
    for page in range(pages):
        top = page * (window - _OVERLAP)
        framed = f'width="{width}" height="{window:g}" viewBox="0 {top:g} {width} {window:g}"'
        yield Sheet(_FRAME.sub(framed, drawn, 1), alt, width * min(scale, _HEIGHT / window))


def _size(drawn: str) -> tuple[int, int]:
    frame = _FRAME.search(drawn)
    assert frame
    return int(frame[1]), int(frame[2])


class Typesetter:
    """Each method gives None where Typst is left out of the install."""

    def __init__(self, font_dirs: Sequence[Path]) -> None:
        self._font_dirs = list(font_dirs)
        self._fonts: Any = None  # finding them takes longer than setting a picture

    def picture(self, sheet: Sheet, kind: Literal["png", "pdf"]) -> bytes | None:
        return self._set(_ALONE, sheet.svg, format=kind, ppi=200)

    def word(self, text: str) -> bytes | None:
        """As PDF. None too where no font can set it: PDF/UA refuses what would be a box."""
        return self._set(_WORD, text, pdf_standards=["ua-1"])

    def _set(self, source: bytes, given: str, **how: Any) -> bytes | None:
        try:
            import typst
        except ImportError:
            return None
        self._fonts = self._fonts or typst.Fonts(font_paths=self._font_dirs)
        try:
            made = typst.compile(source, font_paths=self._fonts, sys_inputs={"given": given}, **how)
        except typst.TypstError as error:
            if "could not be displayed" in error.diagnostic:
                return None
            raise
        assert isinstance(made, bytes)
        return made
