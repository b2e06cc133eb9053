"""The format, compression and text encoding of a file."""

import gzip
from pathlib import Path
from typing import IO, cast

from charset_normalizer import CharsetMatch, from_bytes

from validity.data.tables.input_table import refused
from validity.files import confined

SUFFIXES = {".csv", ".tsv", ".xlsx", ".parquet", ".json", ".jsonl", ".ndjson"}
# Larger text files are taken to be UTF-8, unless `encoding` says otherwise.
_DETECTED_UP_TO = 16 * 2**20
# Workbooks and JSON are held in memory whole, unlike CSV and Parquet.
MOST_UNPACKED = 2**30


def suffix_of(path: Path) -> str:
    return Path(path.name.lower().removesuffix(".gz")).suffix


def stem_of(path: Path) -> str:
    """The file's name without its format or compression."""
    return Path(path.stem if path.suffix.lower() == ".gz" else path.name).stem


def detected(content: bytes) -> CharsetMatch | None:
    """Text as editors and spreadsheets save it: in the strictest of these that fits it."""
    known = ["utf_8", "utf_16", "cp949", "cp1252"]
    # Left to judge how much it is like prose, the library finds `−1` odder than its garbled form.
    return from_bytes(
        content, steps=1, chunk_size=1, cp_isolation=known, preemptive_behaviour=False
    ).best()


def opened(path: Path) -> IO[bytes]:
    path = confined(path)
    return cast(IO[bytes], gzip.open(path)) if path.suffix.lower() == ".gz" else path.open("rb")


def encoding_of(path: Path, name: str, declared: str | None) -> tuple[str, list[str]]:
    """With a note where it is a guess."""
    if declared:
        try:
            "".encode(declared)
        except LookupError:
            raise refused(name, f"`{declared}` is not an encoding.", "Try `utf-8`.") from None
        return "utf-8-sig" if declared.lower().replace("-", "") == "utf8" else declared, []
    with opened(path) as stream:
        content = stream.read(_DETECTED_UP_TO + 1)
    if len(content) > _DETECTED_UP_TO:
        return "utf-8-sig", []
    if (best := detected(content)) is None:
        raise UnicodeError
    guess = {"cp1252": "Windows-1252", "cp949": "Korean (CP949)"}.get(best.encoding)
    notes = [f"read as {guess} text. If names look wrong, set `encoding`."] if guess else []
    return best.encoding.replace("utf_8", "utf-8-sig"), notes


def refuse_unpacked(name: str, size: int) -> None:
    if size > MOST_UNPACKED:
        cause = f"The file unpacks to over {MOST_UNPACKED:,} bytes."
        raise refused(name, cause, "Save it as CSV or Parquet, which can be far larger.")
