"""validity diff"""

from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from validity.cli import output, reports
from validity.files import confinement
from validity.problems import InputError, Problem, counted

if TYPE_CHECKING:
    from validity.engine.review.changes import Change
    from validity.engine.review.pairing import Pairing

_FIGURES = 12
_HEADINGS = {
    "verdict": "Verdicts",
    "eases": "Changes that may make a claim easier to pass",
    "input": "Inputs",
    "other": "Other changes",
    "reservation": "Reservations",
    "figure": "Figures",
}


def _folder(which: str) -> Any:
    return typer.Option(metavar="DIR", help=f"Where the {which} audit's data lie, if they moved.")


def command(
    old: Annotated[Path, typer.Argument(help="The earlier audit.json, or its folder.")],
    new: Annotated[Path, typer.Argument(help="The later one.")],
    paired: Annotated[
        bool, typer.Option("--paired", help="Pair each system's rows by item, and test the change.")
    ] = False,
    system: Annotated[
        list[str] | None,
        typer.Option(metavar="OLD[=NEW]", help="Pair only this system, under any new name."),
    ] = None,
    metric: Annotated[
        str | None, typer.Option(metavar="NAME", help="Pair on this, and not on the score.")
    ] = None,
    old_data: Annotated[Path | None, _folder("earlier")] = None,
    new_data: Annotated[Path | None, _folder("later")] = None,
    within: reports.Within = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print the changes as JSON.")] = False,
) -> None:
    """Show what changed between two audits."""
    from validity.engine.review.diff import diff
    from validity.engine.review.records import read_record, record_path

    if not paired and (system or metric or old_data or new_data):
        cause = "`--system`, `--metric`, `--old-data` and `--new-data` are for pairing rows."
        raise InputError(Problem(cause, "Add `--paired`."))
    pairings = []
    with confinement(within), output.progress() as progress:
        before, after = read_record(old), read_record(new)
        changes = diff(before, after)
        if paired:
            from validity.engine.review import paired as rows
            from validity.engine.review.stored_rows import datasets_of

            progress("Pairing the rows")
            names = rows.shared_data(before, after)
            was = datasets_of(before, names, record_path(old), old_data, "--old-data")
            now = datasets_of(after, names.values(), record_path(new), new_data, "--new-data")
            sets = list(zip(was.values(), now.values(), strict=True))
            pairings = rows.paired(sets, rows.Request(before, system or [], metric))
    if as_json:
        found: dict[str, Any] = {"changes": changes} | ({"paired": pairings} if paired else {})
        output.print_json({key: list(map(asdict, parts)) for key, parts in found.items()})
    elif paired:
        _show_pairings(pairings)
    else:
        _show(changes)


def _show_pairings(pairings: Sequence["Pairing"]) -> None:
    from validity.engine.review import paired_text as text
    from validity.report.writers.terminal import Screen

    screen, name_data = Screen(), len({found.data for found in pairings}) > 1
    for found in pairings:
        screen.say(text.title(found, name_data=name_data), style="bold")
        for line in text.sentences(found):
            screen.hang(screen.text("-"), screen.text(line))
        screen.say()
    screen.say("--json lists every item that flipped, and the other changes.", style="dim")


def _show(changes: Sequence["Change"]) -> None:
    from validity.report.writers.terminal import Screen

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
