"""The rows of a CSV file as labels, without making a string for every cell.

Short cells are read as bytes of a fixed width and told apart as integers, so only the distinct
ones are ever decoded. That keeps `007` as it is, in a fraction of the time and memory of text.
"""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from validity.data.cells import Labels, labelled
from validity.files import confined
from validity.stats.arrays import Codes

MOST_ROWS = 100_000_000
# Text that a spreadsheet would run. Files guard it with an apostrophe, which is no part of it.
FORMULA = re.compile(r"'*\s*[=@+-](?![\d.]*$)")
_CHUNK = 750_000
_WIDTHS = (8, 16, 32, 64)  # in bytes. Columns with longer cells are read as text


class TooManyRows(ValueError):
    """The file is past `MOST_ROWS`."""


class Cells(NamedTuple):
    """A column as it was written: a code for each row, and the text of each code."""

    codes: Codes
    texts: list[str]

    def labels(self) -> Labels:
        guarded = (t[1:] if t[:1] == "'" and FORMULA.match(t) else t for t in self.texts)
        return labelled(self.codes, list(guarded))


def read_columns(
    path: Path, encoding: str, separator: str, above: int, start: Sequence[Sequence[str]]
) -> list[Cells]:
    """The columns under a header, which has `above` rows above it and is the first of `start`.

    One spare column catches an overlong row wherever it falls, and forgives a stray separator.
    """
    longest = [
        max((len(row[at].encode()) for row in start[1:] if at < len(row)), default=0)
        for at in range(len(start[0]) + 1)
    ]
    # Ids grow further down, and one that outgrows its width costs a second reading.
    widths = [next((width for width in _WIDTHS if width > size + 5), 0) for size in longest]
    while True:
        parts: list[list[tuple[Codes, NDArray[Any]]]] = [[] for _ in widths]
        with pd.read_csv(
            confined(path),
            compression="gzip" if path.suffix.lower() == ".gz" else None,
            sep=separator,
            encoding=encoding.removesuffix("-sig"),  # pandas skips the mark, and needs no decoder
            skiprows=above,
            header=None,
            names=range(len(widths)),
            dtype={at: f"S{width}" if width else object for at, width in enumerate(widths)},
            na_filter=False,
            skip_blank_lines=False,
            skipinitialspace=True,
            chunksize=max(_CHUNK // max(len(widths) // 8, 1), 2),
        ) as chunks:
            for chunk in chunks:
                if len(chunk) and chunk.index[-1] > MOST_ROWS:
                    raise TooManyRows
                columns = [chunk[at].to_numpy()[0 if parts[0] else 1 :] for at in chunk]
                if cut := [at for at, cells in enumerate(columns) if widths[at] and _full(cells)]:
                    break
                for part, cells in zip(parts, columns, strict=True):
                    part.append(_distinct(cells))
            else:
                return [_joined(parts.pop(0)) for _ in widths]
        for at in cut:
            widths[at] = 32 if widths[at] < 32 else 0


def _full(cells: NDArray[Any]) -> bool:
    """Whether some cell fills its width, and so may have been cut short."""
    return bool(
        np.ascontiguousarray(cells).view(np.uint8)[cells.itemsize - 1 :: cells.itemsize].any()
    )


def _distinct(cells: NDArray[Any]) -> tuple[Codes, NDArray[Any]]:
    """A code for each cell, and the cell that each code stands for."""
    if cells.dtype == object:
        codes, unique = pd.factorize(cells)
        return codes.astype(np.min_scalar_type(-len(unique) - 1)), unique
    words = np.ascontiguousarray(cells).view(np.uint64).reshape(len(cells), cells.itemsize // 8)
    codes, count = np.zeros(len(cells), dtype=np.intp), min(len(cells), 1)
    for word in words.T:
        if (word != word[:1]).any():
            own, unique = pd.factorize(word, size_hint=1024)
            if count > 1:
                own, unique = pd.factorize(codes * len(unique) + own, size_hint=1024)
            codes, count = own, len(unique)
    places = np.zeros(count, dtype=np.intp)
    if count > 1:
        places[codes] = np.arange(len(cells))
    return codes.astype(np.min_scalar_type(-count - 1)), cells[places]


def _joined(parts: list[tuple[Codes, NDArray[Any]]]) -> Cells:
    places, unique = _distinct(np.concatenate([cells for _, cells in parts]))
    starts = np.cumsum([0, *(len(cells) for _, cells in parts)])
    codes = np.concatenate(
        [places[start:][own] for start, (own, _) in zip(starts, parts, strict=False)]
    )
    texts = (
        unique.tolist() if unique.dtype == object else [cell.decode() for cell in unique.tolist()]
    )
    return Cells(codes, texts)
