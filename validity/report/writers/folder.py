"""A folder of attachments, with an index that tells them from a user's own files."""

import csv
import hashlib
import io
import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

INDEX = "index.csv"
_INDEX_COLUMNS = ["file", "title", "finding", "sha256"]
_FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]|[\t\r\n]")


class Filed(NamedTuple):
    name: str
    title: str
    finding: str
    content: bytes


def indexed(index: bytes) -> dict[str, str] | None:
    """The hash of each file that an index lists, or None where it is no index of ours."""
    try:
        header, *rows = csv.reader(io.StringIO(index.decode("utf-8-sig"), newline=""))
    except (ValueError, csv.Error):
        return None
    return {row[0]: row[-1] for row in rows if row} if header == _INDEX_COLUMNS else None


def with_index(contents: Iterable[Filed], suffix: str) -> dict[str, bytes]:
    """Names come from users, so they are cut down to what any file system keeps apart."""
    files, index, taken = {}, [_INDEX_COLUMNS], {INDEX}
    for file in contents:
        stem = re.sub(r"[^\w.-]+", "-", file.name).strip(".-")
        stem = stem.encode()[:150].decode(errors="ignore") or "unnamed"
        name, repeat = f"{stem}.{suffix}", 1
        while name.casefold() in taken:
            repeat += 1
            name = f"{stem}-{repeat}.{suffix}"
        taken.add(name.casefold())
        files[name] = file.content
        index.append([name, file.title, file.finding, hashlib.sha256(file.content).hexdigest()])
    return files | {INDEX: as_csv(index)}


def as_csv(rows: Iterable[Sequence[object]]) -> bytes:
    """With the mark by which Excel knows UTF-8, and an apostrophe before any formula."""
    stream = io.StringIO()
    csv.writer(stream).writerows(
        [f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell for cell in cells]
        for cells in rows
    )
    return stream.getvalue().encode("utf-8-sig")
