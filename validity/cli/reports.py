"""A report's folder: all that Validity wrote there is of one audit, and the rest is left alone."""

import hashlib
import os
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from validity.files import write_files
from validity.problems import InputError, Problem, listed, suggest
from validity.report.formats import FORMATS, Format, ReportError

if TYPE_CHECKING:
    from validity.record import Audit

USUAL = "html,md,json"
To = Annotated[
    str, typer.Option("--to", metavar="FORMATS", help=f"Any of {listed(FORMATS, len(FORMATS))}.")
]
NoResponses = Annotated[
    bool, typer.Option("--no-responses", help="Leave out verbatim responses, to share the report.")
]
FontDirs = Annotated[
    list[Path] | None,
    typer.Option(
        "--font-dir", metavar="DIR", exists=True, file_okay=False, help="More fonts for the PDF."
    ),
]


@dataclass(frozen=True)
class Written:
    paths: list[Path]  # a file or a folder for each format
    redrawn: list[Path]  # not asked for, but there from an earlier audit
    removed: list[Path]

    def __str__(self) -> str:
        lines = {
            "Report": self.paths,
            "Brought up to date": self.redrawn,
            "Removed, as out of date (a font is missing to draw it again)": self.removed,
        }
        return "\n".join(
            f"{label}: {listed((path.as_posix() for path in paths), 6)}"
            for label, paths in lines.items()
            if paths
        )


def formats_in(flag: str) -> list[str]:
    formats = [name.strip().lower().replace("markdown", "md") for name in flag.split(",")]
    if unknown := [name for name in formats if name not in FORMATS]:
        raise InputError(
            *(
                Problem(f"`--to` has no format `{name}`.", suggest(name, FORMATS))
                for name in unknown
            )
        )
    return list(dict.fromkeys(formats))


def write_report(
    audit: "Audit", folder: Path, formats: Sequence[str], font_dirs: Sequence[Path] = ()
) -> Written:
    """Draw every file before writing any, so that a failure leaves the last report whole."""
    from validity.report.compose import compose

    ours = {name: _ours(folder, format) for name, format in FORMATS.items()}
    earlier = [name for name in FORMATS if ours[name] and name not in formats]
    if earlier and _holds(folder, audit):
        earlier = []
    files: dict[Path, str | bytes] = {}
    document, undrawn = compose(audit), []
    for name in (*formats, *earlier):
        try:
            drawn = FORMATS[name].files(document, font_dirs)
            files |= {folder / at: content for at, content in drawn.items()}
        except ReportError as error:
            if name in formats:
                raise InputError(Problem(error.cause, error.mend)) from None
            undrawn.append(name)
    replaced = {path for name in (*formats, *earlier) for path in ours[name]}
    _refuse_others(files, replaced)
    write_files(files)
    written = {path.stat().st_ino for path in files}
    for path in replaced - files.keys():
        if path.stat().st_ino not in written:  # where case is ignored, two names may be one file
            path.unlink()

    def places(names: Sequence[str]) -> list[Path]:
        return [folder / FORMATS[name].place for name in names]

    return Written(
        places(formats), places([n for n in earlier if n not in undrawn]), places(undrawn)
    )


def _holds(folder: Path, audit: "Audit") -> bool:
    from validity.engine.review.records import read_record

    try:
        return read_record(folder).model_dump_json() == audit.model_dump_json()
    except InputError:
        return False


def _ours(folder: Path, format: Format) -> list[Path]:
    """The files of one format that Validity wrote. A figure or table once edited is the user's."""
    from validity.report.writers.folder import INDEX, indexed

    place = folder / format.place
    if place.suffix:
        mark = format.mark.encode()
        return [place] if place.is_file() and re.search(mark, place.read_bytes()) else []
    index = place / INDEX
    if not index.is_file() or (hashes := indexed(index.read_bytes())) is None:
        return []
    return [index] + [
        path
        for path in place.iterdir()
        if path.name in hashes
        and path.is_file()
        and hashlib.sha256(path.read_bytes()).hexdigest() == hashes[path.name]
    ]


def _refuse_others(files: Mapping[Path, object], ours: set[Path]) -> None:
    cause = (
        "This file is not as Validity wrote it, or not one of its reports, and would be "
        "overwritten."
    )
    mend = "Move it, or choose another folder with `--out`."
    if others := [path for path in files if path not in ours and os.path.lexists(path)]:
        raise InputError(*(Problem(cause, mend, file=path.as_posix()) for path in others))
