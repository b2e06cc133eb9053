"""The report as Markdown, for GitHub: the first screen is open, and the detail folded."""

import html
import re
from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial
from itertools import groupby

from validity.record import Verdict
from validity.report import document as d
from validity.report.document import Basic, Document
from validity.report.formats import GENERATOR
from validity.report.text import BREAK, Span, Text, joined, line, plain, strong, visible
from validity.report.writers import linear
from validity.report.writers.drawing.svg import COLOUR
from validity.report.writers.symbols import SYMBOLS, marked

_MARKS = re.compile(r"[\\`*\[\]<>|~$]|&(?=#?\w+;)|(?<![^\W_])_|_(?![^\W_])|[#!](?= *$)")
# GitHub looks for mentions, issues, emoji and addresses after it has read the escapes. Only
# an invisible word joiner keeps a name from becoming one.
_LIVE = re.compile(
    r"(?<![a-z0-9])@(?=\w)|@(?=[\w-]+\.\w)|#(?=\d)|\bgh-(?=\d)|:(?=//|[\w+-]+:)|\bwww(?=\.)",
    re.IGNORECASE,
)
_JOINER = "&#8288;"
_LONGEST_LABEL, _MOST_NODES = 90, 60


def write(document: Document, font_dirs: object = ()) -> str:
    parts = [
        f"<!-- Written by {GENERATOR}. The next audit replaces this file. -->",
        heading(0, document.title),
        _line(line(strong(document.answer.headline), " ", joined(document.terms, " · "))),
        blocks(linear.opening(document)),
        "---",
        blocks(linear.detail(document)),
    ]
    return "\n\n".join(parts) + "\n"


def blocks(given: Iterable[Basic | linear.Fold]) -> str:
    return "\n\n".join(filter(None, map(_block, given)))


def _block(block: Basic | linear.Fold) -> str:
    match block:
        case d.Heading():
            return heading(block.level, block.text, block.status)
        case d.Paragraph():
            return _line(block.text)
        case d.Listing(start=None):
            return "\n".join(f"- {_line(entry)}" for entry in block.entries)
        case d.Listing(start=int(start)):
            return "\n".join(f"{n}. {_line(entry)}" for n, entry in enumerate(block.entries, start))
        case d.Ruling():
            says = _judged(block.status, _line(strong(block.says)))
            return "\n".join([says, *(f"- {_line(reason.text)}" for reason in block.reasons)])
        case d.Facts():
            lines = [f"- **{f.label}:** {_line(joined(f.lines, BREAK))}" for f in block.entries]
            return "\n".join(lines)
        case d.TableBlock():
            return _table(block)
        case d.Code():
            lines = [" " * (len(s) - len(s.lstrip())) + visible(s.strip()) for s in block.lines]
            fence = _fence("\n".join(lines), 3)
            return "\n".join([f"{fence}yaml", *lines, fence])
        case d.ClaimGraph() if 1 < len(block.nodes) <= _MOST_NODES:
            return f"{_line(block.lead.text)}\n\n{_mermaid(block)}"
        case linear.Fold():
            return _fold(block)
    return ""  # a drawing, whose table stands in for it


def heading(level: int, text: Text, status: Span | None = None) -> str:
    return f"{'#' * (level + 1)} {_judged(status, _line(text))}"


def _judged(status: Span | None, text: str) -> str:
    return f"{SYMBOLS[status.tone]} {text} ({status.text})" if status else text


def _fold(fold: linear.Fold) -> str:
    """A section keeps its heading outside, where GitHub's outline finds it."""
    title = _guarded(fold.holds or plain(fold.heading.text), partial(html.escape, quote=False))
    summary = f"<summary>{_judged(fold.heading.status, title)}</summary>"
    folded = f"<details>\n{summary}\n\n{blocks(fold.blocks)}\n\n</details>"
    return f"## {_line(fold.heading.text)}\n\n{folded}" if fold.holds else folded


def _table(table: d.TableBlock) -> str:
    rows = [
        [_cell(line(column.name)) for column in table.columns],
        ["--:" if column.numeric else ":--" for column in table.columns],
        *([_cell(cell) for cell in row] for row in linear.cells(table)),
    ]
    body = "\n".join(f"| {' | '.join(row)} |" for row in rows)
    return f"{_line(strong(table.title))}\n\n{body}" if table.title else body


def _mermaid(graph: d.ClaimGraph) -> str:
    """Which GitHub draws. Labels are spelt in entities, and ids are our own."""
    ids = {node.id: f"c{place}" for place, node in enumerate(graph.nodes)}
    arrows = {n.id: "-->" if n.status.tone == Verdict.SUPPORTED else "-.->" for n in graph.nodes}
    lines = ["```mermaid", "flowchart TD"]
    for node in graph.nodes:
        says = node.says if len(node.says) <= _LONGEST_LABEL else f"{node.says[:_LONGEST_LABEL]}…"
        says = re.sub(r"[^\w ,.'-]|_", lambda found: f"#{ord(found[0])};", says)
        status = ", ".join(filter(None, [node.stage, node.status.text, node.flag]))
        lines.append(f'  {ids[node.id]}["<b>{status}</b><br>{says}"]:::{node.status.tone}')
        lines += [f"  {ids[lower]} {arrows[lower]} {ids[node.id]}" for lower in node.rests_on]
    lines += [f"  classDef {v} fill:none,stroke:{COLOUR[v]},stroke-width:2px" for v in Verdict]
    return "\n".join([*lines, "```"])


def _cell(text: Text) -> str:
    return _inline(text, pipe=r"\|")


def _line(text: Text) -> str:
    """What would begin a heading, a list or a rule is escaped too."""
    return re.sub(r"^(\d+(?=[.)](?: |$))|(?=[#=+-]))", r"\1\\", _inline(text))


def _inline(text: Text, pipe: str = "|") -> str:
    """Spans that look alike are joined first: two halves must not make up a mention or a fence."""
    looks = groupby(text, lambda s: (Span("", s.code, s.strong, s.emphasis, s.link), s == BREAK))
    spans = [replace(look, text="".join(map(marked, alike))) for (look, _), alike in looks]
    parts = []
    for place, span in enumerate(spans):
        before = spans[place - 1].text[-1:] if place else " "
        after = spans[place + 1].text[:1] if place + 1 < len(spans) else " "
        parts.append(_span(span, pipe, spaced=before == after == " "))
    return "".join(parts).strip()


def _span(span: Span, pipe: str, *, spaced: bool) -> str:
    """Asterisks are sure to pair up only between spaces. Elsewhere, tags take their place."""
    if span.text.startswith("\n"):
        return "<br>" * len(span.text)
    if span.code:
        fence, pad = _fence(span.text, 1), " " if "`" in span.text else ""
        text = f"{fence}{pad}{span.text.replace('|', pipe)}{pad}{fence}"
    else:
        text = _guarded(span.text, lambda part: _MARKS.sub(r"\\\g<0>", part))
    if span.link:
        text = f"[{text}](<{span.link}>)"
    for wanted, mark, tag in ((span.emphasis, "*", "em"), (span.strong, "**", "strong")):
        if wanted and spaced and text == text.strip():
            text = f"{mark}{text}{mark}"
        elif wanted:
            text = f"<{tag}>{text}</{tag}>"
    return text


def _guarded(text: str, escape: Callable[[str], str]) -> str:
    parts = _LIVE.sub("\\g<0>\0", text).split("\0")
    return _JOINER.join(map(escape, parts))


def _fence(text: str, least: int) -> str:
    return "`" * max([least, *(len(run) + 1 for run in re.findall("`+", text))])
