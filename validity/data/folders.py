"""The files that a folder or a glob stands for. Hidden ones and our own reports must be named."""

import glob
import os
import re
from collections.abc import Collection, Iterator
from contextlib import suppress
from fnmatch import fnmatch
from pathlib import Path

from validity.files import confined
from validity.problems import InputError, Problem

MOST_FILES = 1_000_000
_RECORD = re.compile(rb'\W*"format":\s*\d+,\s*"version":')
_REPORT = {"audit.json", "report.html", "report.md", "report.pdf", "figures", "tables"}
_HIDDEN = (".", "~$", "__MACOSX")


def allowed(path: Path) -> bool:
    """Whether a file that nobody named may be looked at."""
    with suppress(InputError):
        return bool(confined(path))
    return False


def files_under(folder: Path, base: Path, hidden: Collection[str] = ()) -> Iterator[Path]:
    """Links too, broken or not, and the `hidden` names. Messages name paths from `base`."""
    count = 0
    for _, files in _walk(folder, base, hidden):
        if (count := count + len(files)) > MOST_FILES:
            cause = f"The folder holds more than the limit of {MOST_FILES:,} files."
            mend = "Name the folders that hold the results."
            raise InputError(Problem(cause, mend, shown(folder, base)))
        yield from files


def matching(written: str, base: Path) -> list[Path]:
    """A glob, followed one folder at a time so that none outside a confinement is listed."""
    # Unlike pathlib's tests, those of `os.path` are False for an absurd name.
    if os.path.exists(confined(base / written)):  # noqa: PTH110
        return [base / written]
    paths, parts = [base], Path(written).parts
    for place, part in enumerate(parts, 1):
        if not glob.has_magic(part):
            paths = [path / part for path in paths]
            continue
        folders = [path for path in paths if os.path.isdir(confined(path))]  # noqa: PTH112
        if part != "**":
            inside = (path for folder in folders for path in _entries(folder, base, part))
            paths = [path for path in inside if fnmatch(path.name, part)]
        elif place < len(parts):
            paths = [inner for folder in folders for inner, _ in _walk(folder, base, ())]
        else:
            paths = [file for folder in folders for file in files_under(folder, base)]
    found = {path for path in paths if os.path.exists(confined(path))}  # noqa: PTH110
    named = set(parts)
    return sorted((path for path in found if not _in_report(path, named)), key=str)


def shown(path: Path, base: Path) -> str:
    """A path as records and messages give it: relative, and with forward slashes."""
    try:
        return Path(os.path.relpath(path, base)).as_posix()
    except ValueError:  # on another drive
        return path.as_posix()


def _walk(top: Path, base: Path, hidden: Collection[str]) -> Iterator[tuple[Path, list[Path]]]:
    """Each folder with its files. Linked folders are entered once."""
    waiting, entered = [top], set[Path]()
    while waiting:
        if (real := (folder := waiting.pop()).resolve()) in entered:
            continue
        entered.add(real)
        inside = _entries(folder, base, hidden=hidden)
        # What is no link lies where its folder does.
        inside = [confined(path) if path.is_symlink() else path for path in inside]
        yield folder, [path for path in inside if not path.is_dir()]
        waiting += [path for path in reversed(inside) if path.is_dir()]


def _entries(folder: Path, base: Path, part: str = "", hidden: Collection[str] = ()) -> list[Path]:
    """`part` is that of a glob, which may ask for hidden names."""
    try:
        names = {path.name for path in confined(folder).iterdir()}
    except OSError:
        cause = "The folder may not be read."
        raise InputError(Problem(cause, "Change its permissions.", shown(folder, base))) from None
    if "audit.json" in names and _holds_report(folder):
        names -= _REPORT
    asked = part.startswith(_HIDDEN)
    return [folder / n for n in sorted(names) if asked or n in hidden or not n.startswith(_HIDDEN)]


def _in_report(path: Path, named: set[str]) -> bool:
    """As `*/tables/*.csv` may match, though it names no report."""
    inner = next((p for p in (path, path.parent) if p.name in _REPORT), None)
    return bool(inner and inner.parent.name not in named and _holds_report(inner.parent))


def _holds_report(folder: Path) -> bool:
    record = folder / "audit.json"
    with suppress(OSError):
        if allowed(record) and record.is_file():
            with record.open("rb") as stream:
                return bool(_RECORD.match(stream.read(200)))
    return False
