"""The first screen of an audit, or one finding, for a terminal."""

from collections.abc import Iterable

from rich.console import Console, RenderableType
from rich.padding import Padding
from rich.table import Table as Grid
from rich.text import Text as Styled

from validity.report import document as d
from validity.report.document import Block, Document, FindingCard, TableBlock
from validity.report.text import Span, Text, spelt_out
from validity.report.writers import linear
from validity.report.writers.symbols import SYMBOLS, marked

_COLOURS = {
    "supported": "green",
    "refuted": "red",
    "inconclusive": "yellow",
    "untested": "cyan",
    "blocked": "magenta",
}
_ASCII = str.maketrans(
    {
        "✔": "+",
        "✘": "x",
        "○": "o",
        "–": "-",
        "·": "-",
        "“": '"',
        "”": '"',
        "×": "x",
        "→": "->",
        "Φ": "Phi",
        "χ": "chi",
        "²": "^2",
        "…": "...",
    }
)
_ROWS = 15


def printable(text: str, encoding: str = "utf-8") -> str:
    """Users' text must not steer the terminal, nor fail on one that lacks a character."""
    shown = spelt_out(text).replace("\t", r"\t").replace("\r", r"\r")
    if "utf" in encoding.lower():
        return shown
    return shown.translate(_ASCII).encode(encoding, "backslashreplace").decode(encoding)


class Screen:
    def __init__(self) -> None:
        self.console = Console(highlight=False, markup=False, emoji=False)
        self.console.width = min(self.console.width, 100) if self.console.is_terminal else 100

    def text(self, text: str, style: str = "") -> Styled:
        return Styled(
            printable(" ".join(text.splitlines()), self.console.encoding),
            style=style,
            overflow="fold",
        )

    def say(self, text: str = "", indent: int = 0, style: str = "") -> None:
        self.show(self.text(text, style), indent)

    def hang(self, mark: Styled, text: Styled, indent: int = 2) -> None:
        grid = Grid.grid(padding=(0, 1))
        grid.add_column(no_wrap=True)
        grid.add_column(overflow="fold")
        grid.add_row(mark, text)
        self.show(grid, indent)

    def heading(self, text: str) -> None:
        self.say()
        self.say(text, style="bold")

    def show(self, content: RenderableType, indent: int = 0) -> None:
        with self.console.capture() as captured:
            self.console.print(Padding(content, (0, 0, 0, indent), expand=False))
        for line in captured.get().splitlines() or [""]:
            self.console.file.write(line.rstrip(" ") + "\n")


def show(shown: Document | FindingCard) -> None:
    screen = Screen()
    if isinstance(shown, FindingCard):
        _finding(screen, shown)
        return
    screen.say(_words(shown.title), style="bold")
    screen.say(_words(shown.answer.headline))
    screen.say(" · ".join(shown.terms), style="dim")
    if shown.answer.why:
        screen.heading(shown.answer.why_label)
    _blocks(screen, shown.answer.why)
    screen.heading(shown.answer.next_label)
    _blocks(screen, (d.Paragraph(shown.answer.next_step), *shown.overview, *shown.notes))


def _finding(screen: Screen, card: FindingCard) -> None:
    gist = {fact.role: _words(*fact.lines) for fact in card.gist.entries}
    mark = screen.text(f"{marked(card.status)}:", _style(card.status))
    screen.hang(mark, screen.text(gist.get("assumes", ""), "bold"), 0)
    screen.say(gist.get("found", ""), 2)
    _blocks(screen, card.blocks)


def _blocks(screen: Screen, blocks: Iterable[Block]) -> None:
    """A terminal has no drawings, and the other kinds of block lie in the sections."""
    for block in blocks:
        match block:
            case d.Group():
                _blocks(screen, block.blocks)
            case d.Heading():
                screen.heading(block.short or _words(block.text))
            case d.Paragraph():
                screen.say(_words(block.text), 2, "dim" if block.role == "note" else "")
            case d.Listing():
                for number, entry in enumerate(block.entries, block.start or 1):
                    mark = f"{number}." if block.start else "-"
                    screen.hang(screen.text(mark), screen.text(_words(entry)))
            case d.More():
                screen.say(f"and {block.what} in the report", 2, "dim")
            case d.Code():
                for text in block.lines:
                    screen.say(text, 6, "dim")
            case d.Facts():
                _facts(screen, block)
            case d.Rulings():
                for ruling in block.entries:
                    _ruling(screen, ruling)
            case d.Scores():
                _scores(screen, block)
            case TableBlock():
                _table(screen, block)


def _ruling(screen: Screen, ruling: d.Ruling) -> None:
    style = _style(ruling.status)
    says = screen.text(f"{_words(ruling.says)} ", "bold")
    status = screen.text(f"[{ruling.status.text}]", f"{style} not bold")
    screen.hang(screen.text(SYMBOLS[ruling.status.tone], style), says + status)
    for reason in ruling.reasons:
        screen.say(_words(reason.text), 6)


def _facts(screen: Screen, facts: d.Facts) -> None:
    for fact in facts.entries:
        if fact.role == "topic":
            screen.heading(fact.label)
        for text in map(_words, fact.lines):
            screen.say(text if fact.role == "topic" else f"{fact.label}: {fact.count or text}", 2)


def _scores(screen: Screen, scores: d.Scores) -> None:
    screen.say(_words(scores.caption), 2, "dim")
    grid = Grid.grid(padding=(0, 2))
    for justify in ("left", "right"):
        grid.add_column(justify=justify, overflow="fold")
    for system, estimate, *limits in linear.cells(scores.table):
        interval = [screen.text(f"({_words(text)})") for text in limits if text]
        grid.add_row(screen.text(_words(system)), screen.text(_words(estimate), "bold"), *interval)
    screen.show(grid, 2)
    _blocks(screen, filter(None, [scores.more]))


def _table(screen: Screen, table: TableBlock) -> None:
    if table.title:
        screen.heading(_words(table.title))
    grid = Grid(box=None, pad_edge=False, header_style="dim")
    for column in table.columns:
        name = screen.text(column.name)
        grid.add_column(name, justify="right" if column.numeric else "left", overflow="fold")
    for row in linear.cells(table)[:_ROWS]:
        grid.add_row(*(screen.text(_words(cell)) for cell in row))
    screen.show(grid, 2)
    if (more := len(table.rows) + table.omitted - _ROWS) > 0:
        screen.say(f"and {more:,} more", 2, "dim")


def _words(text: Text) -> str:
    return "".join(
        (f"`{span.text}`" if span.code else marked(span)) + (span.link and f" ({span.link})")
        for span in text
    )


def _style(status: Span) -> str:
    return f"bold {_COLOURS.get(status.tone, '')}"
