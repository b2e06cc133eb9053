"""The summary of an audit, or one finding, for a terminal."""

import unicodedata

from rich.console import Console, RenderableType
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from validity.record import Audit, DataSummary, Finding, Verdict
from validity.report import figures, summary
from validity.report.figures import cell_text
from validity.report.summary import Statement, one_line

_COLOURS = {
    Verdict.SUPPORTED: "green",
    Verdict.REFUTED: "red",
    Verdict.INCONCLUSIVE: "yellow",
    Verdict.UNTESTED: "cyan",
    Verdict.BLOCKED: "magenta",
}
_ASCII = str.maketrans(
    {
        "✔": "+",
        "✘": "x",
        "○": "o",
        "–": "-",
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
_LEADERS, _STEPS, _NOTES, _ROWS = 5, 4, 8, 15


def printable(text: str, encoding: str = "utf-8") -> str:
    """Users' text must not steer the terminal, nor fail on one that lacks a character."""
    shown = "".join(
        ascii(character)[1:-1]
        if character != "\n"
        and (unicodedata.category(character) in ("Cc", "Cs") or character in summary.STEERING)
        else character
        for character in text
    )
    if "utf" in encoding.lower():
        return shown
    return shown.translate(_ASCII).encode(encoding, "backslashreplace").decode(encoding)


class Screen:
    def __init__(self) -> None:
        self.console = Console(highlight=False, markup=False, emoji=False)
        self.console.width = min(self.console.width, 100) if self.console.is_terminal else 100

    def text(self, text: str, style: str = "") -> Text:
        return Text(
            printable(" ".join(text.splitlines()), self.console.encoding),
            style=style,
            overflow="fold",
        )

    def say(self, text: str = "", indent: int = 0, style: str = "") -> None:
        self.show(self.text(text, style), indent)

    def hang(self, mark: Text, text: Text, indent: int = 2) -> None:
        grid = Table.grid(padding=(0, 1))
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


def print_audit(audit: Audit) -> None:
    screen = Screen()
    screen.say(one_line(audit.title), style="bold")
    screen.say(f"{summary.headline(audit)} ({summary.conditions(audit)})")
    for data in audit.data:
        screen.heading("What the data show" + (f" ({data.name})" if len(audit.data) > 1 else ""))
        _print_scores(screen, audit, data)
    for title, group in zip(
        ("You may say", "You may not yet say"), summary.statements(audit), strict=True
    ):
        if group:
            screen.heading(title)
        for statement in group:
            _print_statement(screen, audit, statement)
    if any(claim.verdict is Verdict.REFUTED for claim in audit.claims):
        screen.say(summary.REFUTED_MEANS, 2, "dim")
    _print_list(
        screen, "Next", [one_line(step.action) for step in audit.next_steps], _STEPS, numbered=True
    )
    _print_list(screen, "Ask for", [text for data in audit.data for text in data.ask_for], _NOTES)
    _print_list(screen, "Notes", audit.notes, _NOTES)


def print_finding(finding: Finding) -> None:
    screen, style = Screen(), f"bold {_COLOURS[finding.verdict]}"
    mark = screen.text(f"{summary.SYMBOLS[finding.verdict]} {finding.verdict}:", style)
    screen.hang(mark, screen.text(finding.assumes, "bold"), 0)
    screen.say(finding.summary, 2)
    for label, text in (("Say instead", finding.instead), ("To settle it", finding.remedy)):
        if text:
            screen.say(f"{label}: {text}", 2)
    for line in (finding.plan or "").splitlines():
        screen.say(line, 6, "dim")
    for reservation in finding.reservations:
        screen.say(f"Reservation: {reservation}", 2)
    for name, rows in finding.tables.items():
        if rows:
            caption = finding.captions[name]
            screen.heading(caption.title)
            table = Table(box=None, pad_edge=False, header_style="dim")
            for column, first in rows[0].items():
                table.add_column(
                    screen.text(column),
                    justify="left" if isinstance(first, str) else "right",
                    overflow="fold",
                )
            for row in rows[:_ROWS]:
                table.add_row(
                    *(
                        screen.text(cell_text(cell, caption.units.get(column))[:200])
                        for column, cell in row.items()
                    )
                )
            screen.show(table, 2)
            if (more := len(rows) + caption.omitted - _ROWS) > 0:
                screen.say(f"and {more:,} more", 2, "dim")
    screen.heading("Method")
    screen.say(finding.method or "", 2)
    _print_list(screen, "Notes", finding.notes, _NOTES)


def _print_scores(screen: Screen, audit: Audit, data: DataSummary) -> None:
    scores = figures.scores_in(audit, data)
    shown = scores if len(scores) <= _LEADERS + 1 else scores[:_LEADERS]
    grid = Table.grid(padding=(0, 2))
    for justify in ("left", "right"):
        grid.add_column(justify=justify, overflow="fold")
    for score in shown:
        estimate, limits = figures.score_text(score, data)
        interval = [screen.text(f"({limits})")] if limits else []
        grid.add_row(screen.text(score.system), screen.text(estimate, "bold"), *interval)
    screen.show(grid, 2)
    if len(shown) < len(scores):
        screen.say(f"and {len(scores) - len(shown):,} more", 2, "dim")
    for sentence in data.shows:
        screen.say(sentence, 2)
    if unread := summary.unread(data, _NOTES):
        screen.say(unread, 2, "dim")


def _print_statement(screen: Screen, audit: Audit, statement: Statement) -> None:
    claim, colour = statement.claim, _COLOURS[statement.claim.verdict]
    says = screen.text(f"{one_line(claim.says)} ", "bold") + screen.text(
        f"[{statement.status}]", f"not bold {colour}"
    )
    screen.hang(screen.text(summary.SYMBOLS[claim.verdict], f"bold {colour}"), says)
    for reason in summary.reasons(audit, statement, "in the report"):
        screen.say(one_line(f"{reason.label}: {reason.text}".removeprefix(": ")), 6)


def _print_list(
    screen: Screen, title: str, lines: list[str], most: int, *, numbered: bool = False
) -> None:
    if lines:
        screen.heading(title)
    for number, line in enumerate(lines[:most], 1):
        screen.hang(screen.text(f"{number}." if numbered else "-"), screen.text(line))
    if len(lines) > most:
        screen.say(f"and {len(lines) - most} more in the report", 2, "dim")
