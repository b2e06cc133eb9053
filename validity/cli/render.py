"""validity render"""

from pathlib import Path
from typing import Annotated

import typer

from validity.cli import output, reports
from validity.files import confinement
from validity.output.folder import formats_in, holding, write_report
from validity.problems import InputError, Problem


def command(
    record: Annotated[Path, typer.Argument(help="An audit.json, or its folder.")],
    out: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="Where the report goes.  [default: beside audit.json]"),
    ] = None,
    to: reports.To = reports.USUAL,
    no_responses: reports.NoResponses = False,
    font_dir: reports.FontDirs = None,
    within: reports.Within = None,
) -> None:
    """Draw a stored audit again, without its data."""
    from validity.engine.review.records import (
        RECORD_FILE,
        read_record,
        record_path,
        without_responses,
    )

    with confinement(within):
        formats, path, audit = formats_in(to), record_path(record), read_record(record)
    folder = out or (path.parent if path.name == RECORD_FILE else Path("reports") / path.stem)
    in_place = (folder / RECORD_FILE).exists() and path.samefile(folder / RECORD_FILE)
    if no_responses and in_place and not audit.responses_left_out:
        cause = "A report without responses cannot share a folder with the record that has them."
        raise InputError(Problem(cause, "Choose another folder with `--out`."))
    with output.progress() as progress, holding(folder, within, progress):
        if in_place:  # an audit may have replaced it while this run waited
            audit = read_record(path)
        written = write_report(
            without_responses(audit) if no_responses else audit,
            folder,
            [name for name in formats if not (in_place and name == "json")],
            font_dir or [],
            None if no_responses else path.read_bytes(),
        )
    output.say(str(written) or f"The record is {path.as_posix()}.")
