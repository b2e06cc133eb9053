"""The flags of the commands that write a report."""

from pathlib import Path
from typing import Annotated

import typer

from validity.problems import listed
from validity.report.formats import FORMATS, USUAL_FORMATS

USUAL = ",".join(USUAL_FORMATS)
To = Annotated[
    str, typer.Option("--to", metavar="FORMATS", help=f"Any of {listed(FORMATS, len(FORMATS))}.")
]
NoResponses = Annotated[
    bool, typer.Option("--no-responses", help="Leave out verbatim responses, to share the report.")
]
Within = Annotated[
    Path | None,
    typer.Option(metavar="DIR", help="Read no file outside this folder: for others' files."),
]
FontDirs = Annotated[
    list[Path] | None,
    typer.Option(
        "--font-dir", metavar="DIR", exists=True, file_okay=False, help="More fonts for the PDF."
    ),
]
