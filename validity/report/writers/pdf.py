"""The report as PDF. Typst gets a fixed template and JSON, so no text can become markup."""

import html
import json
import math
import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from importlib.resources import files
from pathlib import Path
from typing import Any

from validity.report import document as d
from validity.report.document import Basic, Document
from validity.report.formats import GENERATOR, ReportError
from validity.report.text import line, plain, sentence, visible
from validity.report.writers import linear
from validity.report.writers.drawing import draw, svg

# In points: the room for a drawing on a page, and the size of one of its pixels.
_WIDTH, _HEIGHT, _PIXEL = 470, 620, 0.74
_OVERLAP = 130  # pixels: the tallest box of the graph is whole on one page or the next
_SHRINK = 0.8  # a drawing may be this much smaller, to save a page
_LEGIBLE = 0.45  # points to a pixel, at which the graph's words are under six points
_COLUMNS = 9


def write(document: Document, font_dirs: Sequence[Path] = ()) -> bytes:
    try:
        import typst
    except ImportError:
        cause = "A PDF needs typst, which is left out of the install on Windows on Arm."
        raise ReportError(cause, "Print report.html, or run `pip install typst`.") from None
    content = {
        "generator": GENERATOR,
        "kind": document.kind,
        "title": plain(document.title).strip() or document.kind,
        "headline": plain(document.answer.headline),
        "terms": " · ".join(document.terms),
        "date": [document.date.year, document.date.month, document.date.day],
        "colours": svg.COLOUR,
        "marks": {tone: svg.drawing([svg.mark(tone)], 16, 16, "mark", tone) for tone in svg.MARKS},
        "opening": list(_parts(linear.opening(document))),
        "detail": list(_parts(linear.detail(document))),
    }
    template = files(__package__).joinpath("report.typ").read_bytes()
    try:
        # Typst draws a box for a character that it lacks. Under PDF/UA it refuses instead.
        drawn = typst.compile(
            template,
            font_paths=typst.Fonts(font_paths=list(font_dirs)),
            sys_inputs={"report": json.dumps(content, default=vars)},
            pdf_standards=["ua-1"],
        )
    except typst.TypstError as error:
        if lacking := re.findall(r'the text `?"(.+?)"`? could not be displayed', error.diagnostic):
            raise _no_font(lacking) from None
        raise
    assert isinstance(drawn, bytes)
    return drawn


def _no_font(lacking: list[str]) -> ReportError:
    text = re.sub(r"\\u\{(\w+)\}", lambda found: chr(int(found[1], 16)), "".join(lacking))
    characters = list(dict.fromkeys(text))
    named = ", ".join(f"{c} (U+{ord(c):04X} {unicodedata.name(c, '')})" for c in characters[:3])
    return ReportError(
        f"No font on this machine can set {named}{' and more' if characters[3:] else ''} in the "
        "PDF.",
        "Install one that can, or name a folder of fonts with `--font-dir`. The Noto fonts cover "
        "nearly all: on Debian or Ubuntu, `fonts-noto-cjk` has Korean, Chinese and Japanese, "
        "`fonts-noto-color-emoji` emoji, and `fonts-noto-core` most others.",
    )


def _parts(given: Iterable[Basic | linear.Fold]) -> Iterator[dict[str, Any]]:
    for block in linear.unfolded(given):
        match block:
            case d.ClaimGraph():
                yield from _parts([block.lead])
                yield from _drawing(draw(block), "")
            case d.Strip():
                yield from _drawing(draw(block), "")
            case d.Figure():
                yield from _drawing(draw(block), block.chart.title)
            case d.TableBlock():
                yield from _narrow(block)
            case _:
                yield vars(block) | {"kind": type(block).__name__}


def _narrow(table: d.TableBlock) -> Iterator[dict[str, Any]]:
    """A wide table goes in parts, each of which repeats its first column."""
    others, rows = range(1, len(table.columns)), linear.cells(table)
    size = math.ceil(len(others) / math.ceil(len(others) / (_COLUMNS - 1))) if others else 1
    for start in range(0, len(others) or 1, size):
        places = [0, *others[start : start + size]]
        yield {
            "kind": "Table",
            "header": [visible(table.columns[place].name) for place in places],
            "rows": [[row[place] for place in places] for row in rows],
            "numeric": [new for new, place in enumerate(places) if table.columns[place].numeric],
            "title": line(table.title, " (continued)" if start else ""),
        }


def _drawing(drawn: str, title: str) -> Iterator[dict[str, Any]]:
    """One that would be too small to read on a page runs on over several."""
    frame = re.search(r'width="(\d+)" height="(\d+)" viewBox="[^"]*"', drawn)
    label = re.search(r'aria-label="([^"]*)"', drawn)
    assert frame and label
    width, height = int(frame[1]), int(frame[2])
    scale = min(_PIXEL, _WIDTH / width)
    if scale < _LEGIBLE and not title:
        title = "Too wide to read in print: zoom in, or use the table that follows"
    pages = math.ceil(height * scale / (_HEIGHT / _SHRINK))
    window = (height + (pages - 1) * _OVERLAP) / pages
    for page in range(pages):
        top = page * (window - _OVERLAP)
        framed = f'width="{width}" height="{window:g}" viewBox="0 {top:g} {width} {window:g}"'
        yield {
            "kind": "Figure",
            "title": sentence(f"{title} (continued)".strip() if page else title),
            "svg": drawn.replace(frame[0], framed, 1),
            "alt": html.unescape(label[1]) or "A chart",
            "width": width * min(scale, _HEIGHT / window),
        }
