"""The tables that a study plan leaves to fill in. Once edited, one is the user's."""

import os
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from validity.files import confined
from validity.problems import InputError

if TYPE_CHECKING:
    from validity.report.document import Blank


def files_of(blanks: Sequence["Blank"], folder: Path) -> dict[Path, bytes]:
    from validity.report.writers.folder import as_csv

    return {confined(folder / blank.file): as_csv([blank.headers]) for blank in blanks}


def untouched(folder: Path, present: dict[Path, bytes]) -> set[Path]:
    """Those in the folder that are just as this plan, or the one on record there, writes them."""
    from validity.engine.review.records import read_record
    from validity.report.compose.plan import blanks

    known = list(present.items())
    if any(folder.glob("*-to-fill-in*.csv")):
        with suppress(InputError):
            if earlier := read_record(folder).plan:
                known += files_of(blanks(earlier), folder).items()
    return {path for path, content in known if _holds(path, content)}


def edited(present: dict[Path, bytes], ours: set[Path]) -> list[Path]:
    return [path for path in present if path not in ours and os.path.lexists(path)]


def _holds(path: Path, content: bytes) -> bool:
    plain = path.is_file() and not path.is_symlink()
    return plain and path.stat().st_size == len(content) and path.read_bytes() == content
