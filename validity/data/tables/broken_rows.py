"""Rows that a stray quote has joined, or that a bare line break has split. Both parse as CSV."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cache
from itertools import pairwise, takewhile

import numpy as np

from validity.data.tables.csv_cells import Cells

_NUMBER = re.compile(r"-?\d+(\.\d+)?")


def swallowing_cell(columns: Sequence[Cells], separator: str) -> int | None:
    """The first row with a cell in which one line ends, and the next begins, as rows do.

    Prose may do so by chance. So it takes a close likeness, or a loose one in most such cells.
    """

    @cache
    def shapes(place: int) -> set[str]:
        return {_shape(text) for text in columns[place].texts[:100_000] if len(text) < 100} - {""}

    def likeness(place: int, first: str, second: str) -> int:
        """0 for none, 1 for a loose one and 2 for a close one."""
        after = len(columns) - 1 - place
        ending, start = first.split(separator)[1:], second.split(separator)[:-1]
        if len(ending) < after or len(start) < place:
            return 0
        pieces = [*enumerate(start[:place]), *enumerate(ending[len(ending) - after :], place + 1)]
        fitting = [piece for at, piece in pieces if _shape(piece) in shapes(at)]
        filled = sum(bool(piece) for _, piece in pieces)
        if len(fitting) == filled > 1 and any(map(str.isalpha, "".join(fitting))):
            return 2
        return int(bool(fitting) and 2 * len(fitting) >= filled)

    rated = {}
    for place, column in enumerate(columns):
        for code, text in enumerate(column.texts):
            if "\n" in text or "\r" in text:
                lines = re.split(r"[\r\n]+", text, maxsplit=4)[:4]
                rated[place, code] = max(likeness(place, *pair) for pair in pairwise(lines))
    least = 1 if 2 * sum(map(bool, rated.values())) > len(rated) else 2
    found = [cell for cell in rated if rated[cell] >= least][:20]
    return min((int(np.argmax(columns[at].codes == code)) for at, code in found), default=None)


def split_row(rows: Iterable[list[str]], width: int) -> int | None:
    """The first short row that the lines after it would fill, if those are no rows themselves.

    Some programs leave out the blank cells at the end of a row, which is no fault.
    """
    short, whole = [], []
    for at, row in enumerate(rows):
        if len(row) >= width:
            whole.append([_shape(cell) for cell in row[:2]])
        elif any(row):
            short.append((at, [_shape(cell) for cell in row[:2]], len(row)))
    firsts, seconds = ({start[at] for start in whole if len(start) > at} for at in (0, 1))
    counts = Counter(start[0] for _, start, _ in short)

    def is_row(start: list[str]) -> bool:
        # Where each row has a name of its own, the second cell must tell.
        named = 2 * len(firsts) > len(whole) and not seconds.isdisjoint(start[1:])
        return not whole or start[0] in firsts or counts[start[0]] > 2 or named

    for place, (at, _, size) in enumerate(short):
        for _, _, more in takewhile(lambda r: not is_row(r[1]), short[place + 1 : place + 50]):
            if (size := size + more - 1) >= width:
                return at
    return None


def _shape(text: str) -> str:
    """The same for `q1` and `q20`, and for any two numbers."""
    return _NUMBER.sub("0", text)
