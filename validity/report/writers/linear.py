"""The layout of a format that is read from top to bottom, and so has only basic blocks."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from validity.report import document as d
from validity.report.document import Basic, Block, Document, Heading, Paragraph, TableBlock
from validity.report.text import BREAK, Text, cell_text, joined, labelled, line, plain, strong

_WHOLE, _EXCERPT = 25, 10  # a finding's table of more rows than the first shows only the second
_CHARTED_SCORES, _INPUTS, _LONGEST_CELL = 40, 50, 300
_RULINGS = 12
_COLUMNS = 9  # across a page


@dataclass(frozen=True)
class Fold:
    """Detail, which is closed at first wherever a format can close it."""

    heading: Heading
    blocks: "tuple[Basic | Fold, ...]"
    holds: str = ""  # what a reader would find inside


def opening(document: Document) -> Iterator[Basic | Fold]:
    """What follows the title, the headline and the terms, on the first page."""
    if why := joined((part.text for part in document.answer.why), BREAK):
        yield Paragraph(labelled(document.answer.why_label, why))
    yield Paragraph(labelled(document.answer.next_label, document.answer.next_step))
    yield from basic(document.overview, 1)


def detail(document: Document) -> Iterator[Basic | Fold]:
    for more in _put_off(document.overview):
        yield Fold(Heading(1, line(more.under)), tuple(basic(more.blocks, 2)), more.what)
    for section in document.sections:
        if not section.interactive:
            blocks = tuple(basic(section.blocks, 2))
            folded = Fold(section.heading, blocks, section.holds)
            yield from [folded] if section.holds else [section.heading, *blocks]


def unfolded(blocks: Iterable[Basic | Fold]) -> Iterator[Basic]:
    for block in blocks:
        yield from unfolded([block.heading, *block.blocks]) if isinstance(block, Fold) else [block]


def _put_off(blocks: Iterable[Block]) -> Iterator[d.More]:
    for block in blocks:
        if isinstance(block, d.Group):
            yield from _put_off(block.blocks)
        elif isinstance(block, d.More) and block.blocks:
            yield block


def basic(blocks: Iterable[Block], level: int) -> Iterator[Basic | Fold]:
    for block in blocks:
        match block:
            case d.Group() | d.Experiment():
                yield from basic(block.blocks, level)
            case d.Rulings():
                many = len(block.entries) > _RULINGS  # each has its reasons further on too
                yield from (
                    replace(r, reasons=()) if r.minor and many else r for r in block.entries
                )
            case d.More():
                yield Paragraph(line(f"And {block.what}, under “{block.under}”."), "note")
            case d.Scores():
                if block.table.role == "scores" and len(block.table.rows) <= _CHARTED_SCORES:
                    yield block.figure
                yield Paragraph(block.caption, "caption")
                yield from basic(filter(None, [block.table, block.more]), level)
            case d.ClaimGraph():
                yield from (block, *_excerpt(block.table))
                yield d.Listing(tuple(line(status, ": ", means) for status, means in block.key))
            case d.ClaimCard():
                standing = Paragraph(joined([block.standing, block.flag], " · "), "note")
                inside = (standing, *basic(block.blocks, level + 1))
                yield Fold(Heading(level, block.says, status=block.status), inside)
            case d.FindingCard():
                yield Heading(level, block.name, status=block.status)
                yield from basic(filter(None, [block.gist, block.strip, *block.blocks]), level + 1)
            case d.Gaps():
                yield from (block.heading, Paragraph(line(block.origin), "note"))
                for gap in block.entries:
                    yield Paragraph(line(strong(gap.assumes), BREAK, gap.remedy))
                    yield from [gap.plan] if gap.plan else []
            case d.Facts(role="trace"):
                brief = (
                    replace(f, lines=(line(f.count),)) if f.count else f for f in block.entries
                )
                yield replace(block, entries=tuple(brief))
            case TableBlock():
                yield from _excerpt(block)
            case _:
                yield block


def _excerpt(table: TableBlock) -> Iterator[Basic]:
    total = len(table.rows) + table.omitted
    most = {"exhibit": total if total <= _WHOLE else _EXCERPT, "inputs": _INPUTS}.get(table.role)
    shown = replace(table, rows=table.rows[:most])
    yield shown
    if more := total - len(shown.rows):
        kept = f"the first {len(table.rows):,}" if table.omitted else "them all"
        yield Paragraph(line(f"And {more:,} more. The record holds {kept}."), "note")


def cells(table: TableBlock) -> list[list[Text]]:
    """Each row as text, with a long response cut short."""

    def cut(text: str) -> Text:
        return line(text if len(text) <= _LONGEST_CELL else f"{text[:_LONGEST_CELL]} […]")

    return [
        [
            cell if isinstance(cell, tuple) else cut(cell_text(cell, column.unit))
            for column, cell in zip(table.columns, row, strict=True)
        ]
        for row in table.rows
    ]


def narrow(table: TableBlock) -> Iterator[TableBlock]:
    """A wide table goes in parts, each of which repeats its first column."""
    others = range(1, len(table.columns))
    size = math.ceil(len(others) / math.ceil(len(others) / (_COLUMNS - 1))) if others else 1
    for start in range(0, len(others) or 1, size):
        places = [0, *others[start : start + size]]
        yield replace(
            table,
            columns=tuple(table.columns[place] for place in places),
            rows=tuple(tuple(row[place] for place in places) for row in table.rows),
            title=line(table.title, " (continued)" if start else ""),
        )


def shares(table: TableBlock) -> list[float]:
    """Of the page's width for each column, where a format cannot measure its text."""
    needs = []
    for column, *texts in zip(table.columns, *cells(table), strict=True):
        said = [column.name, *map(plain, texts)]
        longest_word = max((len(word) for text in said for word in text.split()), default=0)
        needs.append(4 + max(1.2 * min(longest_word, 18), 2.6 * math.sqrt(max(map(len, said)))))
    return [need / sum(needs) for need in needs]
