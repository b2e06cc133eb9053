"""Text and cells as HTML. A number's cell keeps its exact value, for sorting and for CSV."""

from itertools import groupby

from markupsafe import Markup, escape

from validity.record import Cell
from validity.report.document import Column, Figure
from validity.report.text import BREAK, Span, Text, cell_text, sentence
from validity.report.writers.drawing.svg import Axis


def spans(text: Text | str, links: bool = True) -> Markup:
    """A bare string is a check's words."""
    parts = []
    given = sentence(text) if isinstance(text, str) else text
    for (link, anchor), alike in groupby(given, lambda span: (span.link, span.anchor)):
        inner = Markup().join(map(_span, alike))
        if links and link:
            inner = Markup('<a href="{}" rel="noopener noreferrer">{}</a>').format(link, inner)
        elif links and anchor:
            inner = Markup('<a href="#{}">{}</a>').format(anchor, inner)
        parts.append(inner)
    return Markup().join(parts)


def _span(span: Span) -> Markup:
    if span.tone:
        return status(span.tone, span.text)
    shown = Markup("<br>") if span == BREAK else escape(span.text)
    styles = {"code": span.code, "em": span.emphasis, "b": span.strong, "small": span.quiet}
    for tag in (tag for tag, wanted in styles.items() if wanted):
        shown = Markup(f"<{tag}>{shown}</{tag}>")
    return shown


def mark(tone: str) -> Markup:
    return Markup(
        '<svg class="mark {0}" aria-hidden="true" width="16" height="16">'
        '<use href="#validity-{0}"/></svg>'
    ).format(tone)


def status(tone: str, word: str) -> Markup:
    return Markup('<span class="verdict {}">{}{}</span>').format(
        tone, mark(tone), word.capitalize()
    )


def cell(column: Column, value: Cell | Text, names_row: bool = False) -> Markup:
    text = spans(value) if isinstance(value, tuple) else escape(cell_text(value, column.unit))
    if names_row:
        return Markup(f'<th scope="row">{text}</th>')
    if type(value) in (int, float):
        return Markup(f'<td data-value="{value!r}">{text}</td>')
    long = isinstance(value, str) and len(value) > 32 and not column.role
    look = " ".join(filter(None, ["long" if long else "number" * column.numeric, column.role]))
    given = {"class": look, "data-stakes": column.stakes}
    attributes = "".join(f' {name}="{content}"' for name, content in given.items() if content)
    return Markup(f"<td{attributes}>{text}</td>")


def score_axis(figure: Figure) -> Axis:
    """In percent of a cell's width, so that the marks stretch with the page."""
    values = (cell for row in figure.table.rows for cell in row if isinstance(cell, float))
    return Axis.over(values, 0, 100, figure.table.columns[1].unit, 6)
