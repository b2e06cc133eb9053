"""Tables of `items` and `systems` that lie in the folder of the results."""

import os
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from validity.data.columns import LEVELS
from validity.data.folders import allowed
from validity.data.pasting import flag, paste
from validity.data.tables.formats import SUFFIXES, stem_of, suffix_of


def key_of(path: Path) -> str:
    return stem_of(path).lower()


def tables_beside(results: Iterable[Path]) -> list[Path]:
    """`results` are files and folders. None of them is among what is returned."""
    results, found = list(results), list[Path]()
    folders = dict.fromkeys(path if path.is_dir() else path.parent for path in results)
    for folder in filter(allowed, folders):
        with suppress(OSError):
            found += [
                path
                for path in sorted(folder.iterdir())
                if key_of(path) in LEVELS and suffix_of(path) in SUFFIXES
                if allowed(path) and path.is_file()
            ]
    return other_than(found, results)


def other_than(paths: Iterable[Path], taken: Iterable[Path]) -> list[Path]:
    """Each file once, by whichever path it is reached."""
    seen, others = set(map(os.path.realpath, taken)), []
    for path in paths:
        if (real := os.path.realpath(path)) not in seen:
            seen.add(real)
            others.append(path)
    return others


def used_note(key: str, name: str) -> str:
    return f"The table of {key} beside the results is used (`{flag(key, name)}`)."


def unused_note(key: str, name: str, obstacle: str | None) -> str:
    add = f"add {paste({key: name})} to the data set (`{flag(key, name)}`)."
    if obstacle:
        return f"{name} lies beside the results, and is not used. {obstacle} Once mended, {add}"
    return f"A table of {key} lies beside the results. To use it, {add}"
