"""The report as PDF. Typst gets a fixed template and JSON, so no text can become markup."""

import json
import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from importlib.resources import files
from pathlib import Path
from typing import Any

from validity.report import document as d
from validity.report.document import Basic, Document
from validity.report.formats import GENERATOR, ReportError
from validity.report.text import plain, sentence, visible
from validity.report.writers import linear, pictures
from validity.report.writers.drawing import svg


def write(document: Document, font_dirs: Sequence[Path] = ()) -> bytes:
    opening, detail = linear.opening(document), linear.detail(document)
    return typeset(document, opening, detail, font_dirs, kind=document.kind)


def typeset(
    document: Document,
    opening: Iterable[Basic | linear.Fold],
    detail: Iterable[Basic | linear.Fold],
    font_dirs: Sequence[Path],
    *,
    kind: str,
    brief: bool = False,
) -> bytes:
    """What is `brief` has no headline and no contents, and its detail starts a new page."""
    try:
        import typst
    except ImportError:
        cause = "A PDF needs typst, which is left out of the install on Windows on Arm."
        raise ReportError(cause, "Print report.html, or run `pip install typst`.") from None
    content = {
        "generator": GENERATOR,
        "kind": kind,
        "brief": brief,
        "title": plain(document.title).strip() or document.kind,
        "headline": plain(document.answer.headline),
        "terms": " · ".join(document.terms),
        "date": [document.date.year, document.date.month, document.date.day],
        "colours": svg.COLOUR,
        "marks": {tone: svg.drawing([svg.mark(tone)], 16, 16, "mark", tone) for tone in svg.MARKS},
        "opening": list(_parts(opening)),
        "detail": list(_parts(detail)),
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
                yield from _drawing(block, "")
            case d.Strip():
                yield from _drawing(block, "")
            case d.Figure():
                yield from _drawing(block, block.chart.title)
            case d.TableBlock():
                yield from map(_table, linear.narrow(block))
            case _:
                yield vars(block) | {"kind": type(block).__name__}


def _table(table: d.TableBlock) -> dict[str, Any]:
    return {
        "kind": "Table",
        "header": [visible(column.name) for column in table.columns],
        "rows": linear.cells(table),
        "numeric": [place for place, column in enumerate(table.columns) if column.numeric],
        "title": table.title,
        "form": table.role == "form",
    }


def _drawing(drawing: d.Drawing, title: str) -> Iterator[dict[str, Any]]:
    for page, sheet in enumerate(pictures.sheets(drawing)):
        caption = f"{title} (continued)".strip() if page else title
        yield {"kind": "Figure", "title": sentence(caption), **sheet._asdict()}
