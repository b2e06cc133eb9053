"""Array types, and grouping by integer codes."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Codes = NDArray[np.integer[Any]]
Mask = NDArray[np.bool_]

# Resampling always starts here, so that the same data give the same figures.
SEED = 20_26


# numpy widens codes to 64 bits before it indexes with them. In blocks, that copy stays in cache.
_BLOCK = 2**17


def _blocks(size: int) -> Iterator[slice]:
    return (slice(start, start + _BLOCK) for start in range(0, size, _BLOCK))


def group_sums(groups: Codes, values: NDArray[Any] | None, size: int) -> Floats:
    """`np.bincount` as floats. Without `values`, the number in each group."""
    sums = np.zeros(size)
    for block in _blocks(len(groups)):
        own = groups[block].astype(np.intp)
        first = int(own.min())
        own -= first
        part = np.bincount(own, None if values is None else values[block])
        sums[first : first + len(part)] += part
    return sums


def occurring(codes: Codes, size: int) -> Mask:
    """Which of the codes below `size` occur."""
    found = np.zeros(size, dtype=bool)
    for block in _blocks(len(codes)):
        found[codes[block]] = True
        if size < 8 * _BLOCK and found.all():
            break
    return found


def compact(codes: Codes) -> tuple[Codes, int]:
    """Renumber codes from zero without gaps, in the same order. Also returns how many there are."""
    if not len(codes):
        return codes, 0
    size = int(codes.max()) + 1
    if size > 4 * len(codes) + 1024:  # too sparse for a table of every possible code
        levels, dense = np.unique(codes, return_inverse=True)
        return dense, len(levels)
    used = occurring(codes, size)
    if used.all():
        return codes, size
    return (np.cumsum(used, dtype=np.int32) - 1)[codes], int(used.sum())


def combine(columns: Sequence[Codes]) -> tuple[Codes, int]:
    """One compact code for each combination that occurs, ordered by the first column first."""
    joint, count = compact(columns[0])
    for column in columns[1:]:
        size = int(column.max(initial=0)) + 1
        if size > 1:
            wide: NDArray[Any] = joint.astype(np.int32 if count * size < 2**31 else np.int64)
            wide *= size
            wide += column
            joint, count = compact(wide)
    return joint, count


def ratio(top: NDArray[Any], bottom: NDArray[Any]) -> Floats:
    """`top / bottom`, which is NaN where `bottom` is zero."""
    quotient = np.full(np.broadcast_shapes(np.shape(top), np.shape(bottom)), np.nan)
    np.divide(top, bottom, out=quotient, where=bottom != 0)
    return quotient


def group_means(groups: Codes, values: Floats, size: int) -> Floats:
    """The mean of each group's values that are not NaN, or NaN where it has none."""
    known = ~np.isnan(values)
    if not known.all():
        groups, values = groups[known], values[known]
    return ratio(group_sums(groups, values, size), group_sums(groups, None, size))


def per_group(groups: Codes, values: NDArray[Any], size: int) -> NDArray[Any]:
    """Each group's value, given that all its members have the same."""
    picked = np.zeros(size, dtype=values.dtype)
    for block in _blocks(len(groups)):
        picked[groups[block]] = values[block]
    return picked


def row_means(matrix: Floats) -> Floats:
    """The mean of each row's values that are not NaN, or NaN where it has none."""
    known = ~np.isnan(matrix)
    return ratio(matrix.sum(axis=-1, where=known), np.count_nonzero(known, axis=-1))


def varies(values: Floats) -> bool:
    """Whether any two values that are not NaN differ."""
    return bool(np.fmax.reduce(values, initial=-np.inf) > np.fmin.reduce(values, initial=np.inf))
