"""Frames, as Python programs give them and as Parquet files hold them."""

from pathlib import Path
from typing import Any

import pandas as pd

from validity.data.cells import labelled, text_of
from validity.data.tables.formats import opened
from validity.data.tables.input_table import InputTable, refused, table_of


def from_frame(frame: pd.DataFrame, name: str) -> InputTable:
    """A table of a frame, which is left as it is."""
    if any(level is not None and level not in frame for level in frame.index.names):
        frame = frame.reset_index()
    columns: list[Any] = []
    for _, column in frame.items():
        if pd.api.types.is_numeric_dtype(column):
            columns.append(column.array)
            continue
        try:
            codes, unique = pd.factorize(column)
        except TypeError:  # cells that hold lists
            codes, unique = pd.factorize(column.map(text_of))
        columns.append(labelled(codes, unique.tolist()))
    return table_of(name, list(frame.columns), columns, 1)


def read_parquet(path: Path, name: str) -> InputTable:
    try:
        with opened(path) as stream:
            frame = pd.read_parquet(stream)
    except ValueError as error:
        raise refused(name, "The file is not valid Parquet.", "Save it again.") from error
    return from_frame(frame, name)
