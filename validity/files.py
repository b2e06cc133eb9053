"""Reading only the files that are allowed, and writing so that a failure loses nothing."""

import glob
import hashlib
import os
import struct
import zipfile
import zlib
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from pathlib import Path

from validity.problems import InputError, Problem

LOCK = ".validity-lock"
# Lies in a report's folder from before the first file is replaced until after the last.
UNFINISHED = ".validity-unfinished"
# What `zipfile` raises on a damaged archive, and on one with a password.
ZIP_DAMAGE = (zipfile.BadZipFile, zlib.error, struct.error, EOFError, RuntimeError, ValueError)
_WITHIN: ContextVar[Path | None] = ContextVar("within", default=None)
_ASKED: ContextVar[dict[Path, object] | None] = ContextVar("asked", default=None)


@contextmanager
def confinement(folder: str | os.PathLike[str] | None) -> Iterator[None]:
    """While it lasts, `confined` refuses whatever lies outside the folder. None changes nothing."""
    if folder is not None and not os.path.isdir(folder):  # noqa: PTH112 - False for any text
        mend = "Give `--within` the folder that holds the files."
        raise InputError(Problem("There is no such folder.", mend, file=Path(folder).as_posix()))
    token = _WITHIN.set(_WITHIN.get() if folder is None else Path(folder))
    try:
        yield
    finally:
        _WITHIN.reset(token)


def confined(path: Path) -> Path:
    """Call this before a path is opened or listed. A refusal does not tell whether it exists."""
    if (folder := _WITHIN.get()) is not None and not allowed(path):
        cause = f"This path leads outside `{folder.as_posix()}`, so it was not opened."
        mend = "Ask for a copy of the file inside that folder, or widen `--within`."
        raise InputError(Problem(cause, mend, file=path.as_posix()))
    if (asked := _ASKED.get()) is not None and path not in asked:
        asked[path] = stamp_of(path)
    return path


@contextmanager
def paths_asked_for() -> Iterator[dict[Path, object]]:
    """Every path that `confined` lets pass during the block, with its stamp before any reading."""
    asked: dict[Path, object] = {}
    token = _ASKED.set(asked)
    try:
        yield asked
    finally:
        _ASKED.reset(token)


def allowed(path: Path) -> bool:
    """Whether `confined` would let it pass."""
    return (folder := _WITHIN.get()) is None or lies_in(path, folder)


def lies_in(path: Path, folder: Path) -> bool:
    """Once every link is followed."""
    try:
        return Path(os.path.realpath(path)).is_relative_to(os.path.realpath(folder))
    except (OSError, ValueError):  # no file can have such a name
        return False


def stamp_of(path: Path) -> object:
    """What changes when a file does, or a folder's list of files."""
    try:
        if path.is_dir():  # its own time moves whenever a file in it is saved
            return sorted(entry.name for entry in path.iterdir() if entry.name[0] not in ".~")
        found = path.stat()
    except (OSError, ValueError):
        return None
    return found.st_mtime_ns, found.st_size, found.st_ino


def sha256_of(path: Path) -> str:
    with confined(path).open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


@contextmanager
def locked(folder: Path, progress: Callable[[str], None]) -> Iterator[None]:
    """One writer at a time in a folder. The system frees the lock of one that is killed."""
    from filelock import FileLock, UnixFileLock

    new = [path for path in (folder, *folder.parents) if not path.exists()]
    lock = FileLock(folder / LOCK)
    folder.mkdir(parents=True, exist_ok=True)
    progress("Waiting for any other run that writes to this folder")
    try:
        with lock:
            try:
                yield
            finally:
                # While it is held: whoever waits then sees that it is gone, and makes another.
                if isinstance(lock, UnixFileLock):  # the other kinds remove their own
                    (folder / LOCK).unlink(missing_ok=True)
    finally:
        with suppress(OSError):
            for path in new:
                path.rmdir()  # only if nothing was written


def write_files(contents: Mapping[Path, str | bytes]) -> None:
    """Write every file beside its place first, and move them in, in order, once all are whole."""
    staged: dict[Path, Path] = {}
    try:
        for path, content in contents.items():
            path.parent.mkdir(parents=True, exist_ok=True)
            for left in path.parent.glob(f".{glob.escape(path.name)}.*.part"):
                left.unlink(missing_ok=True)  # by a run that was killed
            staged[path] = path.with_name(f".{path.name}.{os.getpid()}.part")
            with staged[path].open("wb") as stream:
                stream.write(content.encode() if isinstance(content, str) else content)
                stream.flush()
                os.fsync(stream.fileno())
        for path, part in staged.items():
            part.replace(path)
    finally:
        for part in staged.values():
            part.unlink(missing_ok=True)


def write_new(contents: Mapping[Path, str | bytes]) -> None:
    """As `write_files`, for files that a user goes on to edit: none of them may exist yet."""
    mend = "Choose another name, or move it away first."
    if present := [path for path in contents if os.path.lexists(path)]:
        cause = "This file exists, and is never overwritten."
        raise InputError(*(Problem(cause, mend, file=path.as_posix()) for path in present))
    write_files(contents)
