"""A report's folder: all that Validity wrote there is of one audit, and the rest is left alone."""

import hashlib
import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from validity.files import LOCK, UNFINISHED, confined, confinement, locked, sha256_of, write_files
from validity.output import blanks
from validity.problems import InputError, Problem, listed, suggest
from validity.report.formats import FORMATS, PLACES, Format, ReportError

if TYPE_CHECKING:
    from validity.record import Audit

_ALSO_CALLED = {"markdown": "md", "latex": "tex", "word": "docx", "checklist": "checklists"}
_WAS_MIXED = (
    "The last run that wrote to this folder was cut short, and may have left the files of two "
    "audits. They are now all of this one.\n"
)


@dataclass(frozen=True)
class Written:
    paths: list[Path]  # a file or a folder for each format
    redrawn: list[Path]  # not asked for, but there from an earlier audit
    removed: list[Path]
    was_mixed: bool  # the last run to write here was cut short
    blank: list[Path]  # a plan's tables
    filled: list[Path]  # those that the user has changed

    def __str__(self) -> str:
        lines = {
            "Report": self.paths,
            "To fill in": self.blank,
            "Left as you changed it, and read only if `data` names it": self.filled,
            "Brought up to date": self.redrawn,
            "Removed, as out of date (this machine cannot draw it again)": self.removed,
        }
        return _WAS_MIXED * self.was_mixed + "\n".join(
            f"{label}: {listed((path.as_posix() for path in paths), 6)}"
            for label, paths in lines.items()
            if paths
        )


def formats_in(given: str | Iterable[str]) -> list[str]:
    names = (
        name.strip().lower() for name in (given.split(",") if isinstance(given, str) else given)
    )
    formats = [_ALSO_CALLED.get(name, name) for name in names]
    if unknown := [name for name in formats if name not in FORMATS]:
        raise InputError(
            *(
                Problem(f"`--to` has no format `{name}`.", suggest(name, FORMATS))
                for name in unknown
            )
        )
    return list(dict.fromkeys(formats))


@contextmanager
def holding(folder: Path, within: Path | None, progress: Callable[[str], None]) -> Iterator[None]:
    """The folder, to this run alone. Among the other side's files, it may hold their links."""
    theirs = within and Path(os.path.abspath(folder)).is_relative_to(os.path.abspath(within))  # noqa: PTH100 - resolves `..` alone
    with confinement(within if theirs else None):
        for name in (LOCK, UNFINISHED, *sorted(PLACES)):
            confined(folder / name)
        with locked(folder, progress):
            progress("Writing the report")
            yield


def write_report(
    audit: "Audit",
    folder: Path,
    formats: Sequence[str],
    font_dirs: Sequence[Path] = (),
    stored: bytes | None = None,
) -> Written:
    """Draw every file before writing any, so that a failure leaves the last report whole.

    Call it while `holding` the folder. `stored` is the file that the audit was read from.
    """
    from validity.report.compose import compose

    marker = folder / UNFINISHED
    was_mixed = marker.is_file()
    astray = set(marker.read_text("ascii", "replace").split()) if was_mixed else set()
    ours = {name: _ours(folder, format, astray) for name, format in FORMATS.items()}
    earlier = [name for name in FORMATS if ours[name] and name not in formats]
    if (earlier or "json" not in formats) and _holds(folder, audit):
        # A memo's fingerprint is that of the record beside it, as an earlier version wrote it.
        stored = stored if "json" in formats else (folder / FORMATS["json"].place).read_bytes()
        earlier = [name for name in earlier if was_mixed and name != "json"]
    files: dict[Path, str | bytes] = {}
    document, undrawn = compose(audit, stored), []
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
    tables = blanks.files_of(document.blanks, folder)
    replaced |= (untouched := blanks.untouched(folder, tables))
    filled = blanks.edited(tables, untouched)
    files |= {path: content for path, content in tables.items() if path not in filled}
    # The marker goes in first. By its hashes, the next run knows files that no index lists.
    contents = (file.encode() if isinstance(file, str) else file for file in files.values())
    hashes = {*(hashlib.sha256(file).hexdigest() for file in contents), *map(sha256_of, replaced)}
    write_files({marker: "\n".join(sorted(hashes)), **files})
    written = {path.stat().st_ino for path in files}
    for path in replaced - files.keys():
        if path.stat().st_ino not in written:  # where case is ignored, two names may be one file
            path.unlink()
    for place in ("", *PLACES) if was_mixed else ():
        for part in (folder / place).glob(".*.[0-9]*.part"):
            part.unlink()
    marker.unlink()

    def places(names: Sequence[str]) -> list[Path]:
        return [folder / FORMATS[name].place for name in names]

    return Written(
        places(formats),
        places([n for n in earlier if n not in undrawn]),
        places(undrawn),
        was_mixed,
        [path for path in tables if path not in filled],
        filled,
    )


def _holds(folder: Path, audit: "Audit") -> bool:
    from validity.engine.review.records import read_record

    try:
        return read_record(folder).model_dump_json() == audit.model_dump_json()
    except InputError:
        return False


def _ours(folder: Path, format: Format, astray: set[str]) -> list[Path]:
    """The files of one format that Validity wrote. What is made to be edited is then the user's."""
    return [path for name in format.places for path in _ours_at(folder / name, format, astray)]


def _ours_at(place: Path, format: Format, astray: set[str]) -> list[Path]:
    from validity.report.writers.folder import INDEX, indexed

    if place.suffix:
        return [place] if place.is_file() and format.made(place.read_bytes()) else []
    index = confined(place / INDEX)
    listing = indexed(index.read_bytes()) if index.is_file() else None
    hashes = listing or {}
    return [index] * (listing is not None) + [
        path
        for path in place.glob("[!.]*")
        if path != index and (astray or path.name in hashes) and path.is_file()
        if sha256_of(path) in {hashes.get(path.name), *astray}
    ]


def _refuse_others(files: Mapping[Path, object], ours: set[Path]) -> None:
    cause = (
        "This file is not as Validity wrote it, or not one of its reports, and would be "
        "overwritten."
    )
    mend = "Move it, or choose another folder with `--out`."
    if others := [path for path in files if path not in ours and os.path.lexists(path)]:
        raise InputError(*(Problem(cause, mend, file=path.as_posix()) for path in others))
