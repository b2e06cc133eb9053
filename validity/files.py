"""Writing files so that a failure loses nothing."""

import glob
import hashlib
import os
from collections.abc import Mapping
from pathlib import Path

from validity.problems import InputError, Problem


def sha256_of(path: Path) -> str:
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


def write_files(contents: Mapping[Path, str | bytes]) -> None:
    """Write every file beside its place first, and move them in only once all are whole."""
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
