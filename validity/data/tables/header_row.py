"""Which of a table's first rows is its header."""

from collections.abc import Collection, Iterable, Sequence
from typing import Any

from validity.data.cells import column_key, text_of
from validity.problems import counted

HEADER_WITHIN = 50


def header_among(rows: Sequence[Sequence[Any]], wanted: Collection[str]) -> tuple[int, int, int]:
    """How well the best row serves as a header: names known, cells filled, and minus its place."""
    keys = [{column_key(cell) for cell in row} - {""} for row in rows]
    rated = [(len(row.intersection(wanted)), len(row), -at) for at, row in enumerate(keys)]
    if any(known for known, _, _ in rated):
        known, _, at = max(rated, key=lambda r: (r[0], r[1] > 1, r[2]))
        return known, len(keys[-at]), at
    # R and pandas leave the corner blank, above the rows' names.
    corners = [len(row) > 1 and not text_of(row[0]) and all(map(text_of, row[1:])) for row in rows]
    return max(
        ((0, n + c, at) for (_, n, at), c in zip(rated, corners, strict=True)), default=(0, 0, 0)
    )


def notes_on_title(rows: Iterable[Sequence[Any]]) -> list[str]:
    written = sum(any(text_of(cell) for cell in row) for row in rows)
    return [f"{counted(written, 'row')} above the header left out."] if written else []
