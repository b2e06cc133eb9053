"""validity verify"""

import json
from dataclasses import asdict
from itertools import takewhile
from pathlib import Path
from typing import Annotated, Any

import typer

from validity.cli import output, reports
from validity.files import confinement
from validity.problems import counted, listed

_MOST, _LONGEST = 25, 240
_HEADINGS = {"input": "Inputs", "verdict": "Verdicts", "figure": "Figures", "text": "Text"}


def command(
    record: Annotated[Path, typer.Argument(help="An audit.json, or its folder.")],
    data_dir: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Where the data lie, if they have moved.")
    ] = None,
    within: reports.Within = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print the outcome as JSON.")] = False,
) -> None:
    """Recompute a stored audit, and exit 1 where it differs."""
    from validity.engine.review.records import read_record, record_path
    from validity.engine.review.verify import verify
    from validity.record import findings_of
    from validity.report.writers.terminal import Screen

    with confinement(within), output.progress() as progress:
        audit = read_record(record)
        outcome = verify(audit, record_path(record).parent, data_dir, progress)
    found, screen = outcome.discrepancies, Screen()
    if as_json:
        output.print_json({"verified": not found, **asdict(outcome)})
        raise typer.Exit(1 if found else 0)
    if found:
        screen.say(f"Not verified: {counted(len(found), 'difference')}.", style="bold red")
    else:
        counts = {
            "input": len(audit.inputs),
            "claim": len(audit.claims),
            "finding": len(findings_of(audit)),
        }
        screen.say("Verified.", style="bold green")
        screen.say(
            f"{listed(counted(count, noun) for noun, count in counts.items())} are as recorded, "
            f"at {audit.stakes} stakes as of {audit.as_of}."
        )
    for kind, heading in _HEADINGS.items():
        if group := [one for one in found if one.kind == kind]:
            screen.heading(heading)
        for one in group[:_MOST]:
            screen.hang(screen.text("-"), screen.text(one.place))
            for label, value in zip(
                ("recorded:  ", "recomputed:"), _shown(one.recorded, one.recomputed), strict=True
            ):
                screen.hang(screen.text(label, "dim"), screen.text(value), 6)
        if more := len(group[_MOST:]):
            screen.say(f"and {more:,} more, which --json lists", 2, "dim")
    for remark in outcome.remarks:
        screen.say(remark, style="dim")
    raise typer.Exit(1 if found else 0)


def _shown(*values: Any) -> list[str]:
    """Long texts are cut down to where they part."""
    texts = [
        "nothing"
        if value is None
        else value
        if isinstance(value, str)
        else json.dumps(value, ensure_ascii=False)
        for value in values
    ]
    alike = sum(1 for _ in takewhile(lambda pair: pair[0] == pair[1], zip(*texts, strict=False)))
    start = max(0, alike - _LONGEST // 2)
    end = start + _LONGEST
    return [f"{'…' * bool(start)}{text[start:end]}{'…' * (len(text) > end)}" for text in texts]
