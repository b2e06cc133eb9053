"""validity diff"""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from validity.cli import output
from validity.problems import counted

_FIGURES = 12
_HEADINGS = {
    "verdict": "Verdicts",
    "eases": "Changes that may make a claim easier to pass",
    "input": "Inputs",
    "other": "Other changes",
    "reservation": "Reservations",
    "figure": "Figures",
}


def command(
    old: Annotated[Path, typer.Argument(help="The earlier audit.json, or its folder.")],
    new: Annotated[Path, typer.Argument(help="The later one.")],
    as_json: Annotated[bool, typer.Option("--json", help="Print the changes as JSON.")] = False,
) -> None:
    """Show what changed between two audits."""
    from validity.engine.review.diff import diff
    from validity.engine.review.records import read_record
    from validity.report.writers.terminal import Screen

    changes = diff(read_record(old), read_record(new))
    if as_json:
        output.print_json({"changes": [asdict(change) for change in changes]})
        return
    groups: dict[str, list[str]] = {name: [] for name in _HEADINGS}
    for change in changes:
        groups.get("eases" if change.eases else change.kind, groups["other"]).append(change.summary)
    screen = Screen()
    easing = f" {len(groups['eases'])} may make a claim easier to pass." if groups["eases"] else ""
    screen.say(
        f"{counted(len(changes), 'change')}.{easing}" if changes else "No changes.", style="bold"
    )
    for name, lines in groups.items():
        if lines:
            screen.heading(_HEADINGS[name])
        shown = lines[:_FIGURES] if name == "figure" else lines
        for line in shown:
            screen.hang(screen.text("-"), screen.text(line))
        if more := len(lines) - len(shown):
            screen.say(f"and {more:,} more, which --json lists", 2, "dim")
