"""Frames, as Python programs give them and as Parquet files hold them."""

from collections.abc import Collection
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import pandas as pd

from validity.data.cells import column_key, labelled, text_of
from validity.data.columns import ALIASES
from validity.data.tables.formats import opened
from validity.data.tables.input_table import InputTable, refused, table_of
from validity.data.tables.nested import header_and_columns, with_paths


def as_pandas(given: Any) -> Any:
    """A frame of another library, such as Polars or Arrow, as one of pandas. Others as they are."""
    return given.to_pandas() if callable(getattr(given, "to_pandas", None)) else given


def from_frame(frame: pd.DataFrame, name: str, wanted: Collection[str] = ()) -> InputTable:
    """A table of a frame, which is left as it is."""
    if frame.columns.nlevels > 1:
        frame = _one_header(frame, wanted)
    columns = []
    numbered = frame.index.nlevels == 1 and pd.api.types.is_integer_dtype(frame.index)
    for place, level in enumerate(frame.index.names):
        if level is None and not numbered:
            columns.append(_column("", frame.index.get_level_values(place).to_series(), ()))
        elif level is not None and column_key(level) not in map(column_key, frame.columns):
            columns.append(_column(level, frame.index.get_level_values(place).to_series(), ()))
    columns += [_column(written, column, wanted) for written, column in frame.items()]
    return table_of(name, *header_and_columns(columns), 1)


def need_pyarrow(name: str) -> None:
    """It has no wheel for Windows on Arm, where the plain install leaves it out."""
    if find_spec("pyarrow") is None:
        raise refused(name, "Parquet needs pyarrow, which is not installed.", "Save it as CSV.")


def read_parquet(path: Path, name: str, wanted: Collection[str]) -> InputTable:
    need_pyarrow(name)
    try:
        with opened(path) as stream:
            frame = pd.read_parquet(stream)
    except ValueError as error:
        raise refused(name, "The file is not valid Parquet.", "Save it again.") from error
    return from_frame(frame, name, wanted)


def _column(name: Any, column: "pd.Series[Any]", wanted: Collection[str]) -> list[tuple[Any, Any]]:
    if pd.api.types.is_numeric_dtype(column):
        return [(name, column.array)]
    try:
        codes, unique = pd.factorize(column)
    except (TypeError, NotImplementedError):  # cells that hold lists or objects
        return list(with_paths(text_of(name), column.tolist(), wanted))
    return [(name, labelled(codes, unique.tolist()))]


def _one_header(frame: pd.DataFrame, wanted: Collection[str]) -> pd.DataFrame:
    """A level of columns that has a name, as after `pivot` or `unstack`, becomes a column."""
    header, scores = frame.columns, {"score", *ALIASES["score"]}
    levels = [
        [text_of(part) for part in header.get_level_values(at)] for at in range(header.nlevels)
    ]
    keys = [
        at
        for at, level in enumerate(levels)
        if header.names[at] is not None and scores.isdisjoint(map(column_key, level))
    ]
    if keys and header.is_unique:
        # `reset_index` leaves ids among the columns, with blanks in their further levels.
        ids = [at for at in range(len(header)) if not all(level[at] for level in levels)]
        if ids and len(ids) < len(header):
            frame = frame.set_index([header[at] for at in ids], append=any(frame.index.names))
            frame = frame.rename_axis(index=[_plain(name) for name in frame.index.names])
        long = frame.stack(keys)
        long = long.to_frame("score") if isinstance(long, pd.Series) else long
        return _one_header(long, wanted) if long.columns.nlevels > 1 else long
    distinct = [level for level in levels if all(level) and len(set(level)) == len(level)]
    telling = [level for level in distinct if any(column_key(name) in wanted for name in level)]
    joined = [".".join(filter(None, parts)) for parts in zip(*levels, strict=True)]
    return frame.set_axis(telling[-1] if telling else joined, axis="columns")


def _plain(name: Any) -> Any:
    return next(filter(None, name), None) if isinstance(name, tuple) else name
