"""validity import"""

import shlex
from pathlib import Path
from typing import Annotated

import typer

from validity.cli import output
from validity.files import write_new
from validity.problems import counted


def command(
    paths: Annotated[
        list[Path], typer.Argument(metavar="LOGS...", help="Harness logs, or folders of them.")
    ],
    out: Annotated[
        Path, typer.Option(metavar="FILE", help="A new .csv, .tsv, .jsonl, .json or .parquet file.")
    ],
    metric: Annotated[
        str | None, typer.Option(metavar="NAME", help="The metric that becomes the score.")
    ] = None,
) -> None:
    """Write harness logs as a results table."""
    from validity.data.logs import read_logs
    from validity.data.tables.writing import table_content

    with output.progress() as progress:
        progress("Reading the logs")
        logs = read_logs(paths, metric=metric)
    table = logs.results
    if logs.systems["reported"].notna().any():
        table = table.assign(
            reported=table["system"].map(logs.systems.set_index("system")["reported"])
        )
    write_new({out: table_content(table, out)})
    for note in logs.notes:
        output.say(note)
    # A table has no place for what the logs say of the score, so the next command must carry it.
    flags = [word for name in logs.design for word in ("--design", name)]
    if logs.scale not in (None, (0, 1)) and logs.scale:
        flags += ["--scale", f"{logs.scale[0]:.15g},{logs.scale[1]:.15g}"]
    if logs.higher_is_better is False:
        flags.append("--lower-is-better")
    output.say(
        f"Wrote {counted(len(table), 'row')} of {counted(table['system'].nunique(), 'system')} to "
        f"{out}."
    )
    output.say(f"Next: {shlex.join(['validity', 'audit', out.as_posix(), *flags])}")
