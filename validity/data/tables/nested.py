"""Cells that hold objects → a further column for each dotted path into them."""

from collections.abc import Collection, Iterator, Sequence
from typing import Any

import numpy as np
import pandas as pd

from validity.data.cells import Labels, as_labels, column_key, text_of

# Past these, keys are data, such as tokens, and only the paths that the user names are followed.
_MOST_KEYS = 50
_MOST_DEPTH = 4


def with_paths(
    name: str, cells: Sequence[Any], wanted: Collection[str]
) -> Iterator[tuple[str, Labels]]:
    """The column itself as text, then those within it. A list is entered only on request."""
    yield name, as_labels(pd.Series([text_of(cell) for cell in cells], dtype=object))
    if not any(isinstance(cell, dict | list | np.ndarray) for cell in cells):
        return
    prefix = f"{column_key(name)}."
    asked = {path[len(prefix) :] for path in wanted if path.startswith(prefix)}
    asked |= {path.partition(".")[0] for path in asked}
    inner = [_parts(cell, lists=bool(asked)) for cell in cells]
    keys = {column_key(key): key for parts in inner for key in parts}
    objects = any(isinstance(cell, dict) for cell in cells)
    every = objects and len(keys) <= _MOST_KEYS and name.count(".") < _MOST_DEPTH
    if chosen := [key for key in keys if every or key in asked]:
        inner = [{column_key(key): part for key, part in parts.items()} for parts in inner]
    for key in chosen:
        yield from with_paths(f"{name}.{keys[key]}", [parts.get(key) for parts in inner], wanted)


def _parts(cell: Any, *, lists: bool) -> dict[Any, Any]:
    if lists and isinstance(cell, list | np.ndarray):
        return dict(enumerate(cell))
    return cell if isinstance(cell, dict) else {}


def header_and_columns(columns: Sequence[list[tuple[Any, Any]]]) -> tuple[list[Any], list[Any]]:
    """The header and the columns, from what `with_paths` gives for each. A written name wins."""
    taken = {column_key(own[0][0]) for own in columns}
    pairs = [own[0] for own in columns]
    inner = {column_key(pair[0]): pair for own in columns for pair in own[1:]}
    pairs += [pair for key, pair in inner.items() if key not in taken]
    return [name for name, _ in pairs], [column for _, column in pairs]
