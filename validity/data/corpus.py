"""Files of text too large to hold: finding them, and reading them a piece at a time."""

import io
import json
import os
import re
import zlib
from collections.abc import Iterator
from pathlib import Path

from validity.data.folders import files_under, matching
from validity.data.tables.formats import opened, suffix_of
from validity.problems import InputError, Problem

PIECE = 2**20  # characters
_JSON = (".json", ".jsonl", ".ndjson")
_ESCAPE = re.compile(r'(?:\\u[0-9a-fA-F]{4})+|\\[\\"/bfnrt]')
# A piece may end after one of these, since no word or escape goes on beyond it.
_BREAKS = " \n\t,。"


def corpus_files(written: str, base: Path) -> list[Path]:
    """The files that a name, a folder or a glob stands for."""
    if re.match(r"[A-Za-z][\w+.-]+://|//|\\\\", written):
        raise InputError(
            Problem(f"`{written}` is an address, not a file.", "Download it, and name the file.")
        )
    files = [
        file
        for path in matching(written, base)
        for file in (files_under(path, base) if path.is_dir() else [path])
        if file.is_file()
    ]
    if not files:
        mend = f"Check the name. Paths start from `{os.path.normpath(base)}` (see `data_dir`)."
        raise InputError(Problem(f"There is no file `{written}`.", mend))
    return sorted(files)


def pieces(path: Path, name: str) -> Iterator[str]:
    """The text, cut between words. In JSON, escapes are read as the characters they stand for."""
    escaped = suffix_of(path) in _JSON
    try:
        with io.TextIOWrapper(opened(path), "utf-8") as stream:
            rest = ""
            while text := rest + (read := stream.read(PIECE)):
                if "\0" in read:
                    raise UnicodeError
                cut = max(map(text.rfind, _BREAKS)) + 1
                if not read or len(text) - cut > 8 * PIECE:  # memory stays flat without any break
                    cut = len(text)
                text, rest = text[:cut], text[cut:]
                yield _ESCAPE.sub(_unescaped, text) if escaped else text
    except UnicodeError as error:
        mend = "Save it as plain text, CSV or JSON Lines in UTF-8. It may be gzipped."
        raise InputError(Problem("The file is not UTF-8 text.", mend, file=name)) from error
    except (OSError, EOFError, zlib.error) as error:
        cause = f"The file cannot be read: {getattr(error, 'strerror', None) or error}."
        raise InputError(Problem(cause, "Check the file.", file=name)) from error


def _unescaped(escape: re.Match[str]) -> str:
    return str(json.loads(f'"{escape[0]}"'))
