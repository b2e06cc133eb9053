"""A table as it was read, with the notes on how."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
import pandas as pd

from validity.data.cells import Labels, among, as_labels, column_key, text_of, used
from validity.problems import InputError, Problem


@dataclass(frozen=True, eq=False)
class InputTable:
    """Column names are folded by `column_key`. The index numbers rows as a spreadsheet would."""

    name: str
    frame: pd.DataFrame
    headers: Mapping[str, str]  # as written
    notes: tuple[str, ...] = ()
    workbook: str | None = None  # its name, with the sheet that was read and all that are filled
    sheet: str | None = None
    sheets: tuple[str, ...] = ()
    scale: tuple[float, float] | None = None  # of the scores, where a row gives the full marks

    def labels(self, column: str) -> Labels:
        return as_labels(self.frame[column])

    def problem(self, cause: str, mend: str = "", position: int | None = None) -> Problem:
        row = None if position is None else int(self.frame.index[position])
        return Problem(cause, mend, file=self.name, row=row)

    def noted(self, *notes: str) -> Self:
        return replace(self, notes=(*self.notes, *(f"{self.name}: {note}" for note in notes)))

    def with_columns(self, columns: Mapping[str, Any]) -> Self:
        frame = self.frame.copy(deep=False)
        for name, column in columns.items():
            frame[name] = column
        return replace(self, frame=frame)

    def with_rows(self, rows: Any) -> Self:
        return replace(self, frame=keep_rows(self.frame, rows))


def refused(name: str, cause: str, mend: str = "", **place: Any) -> InputError:
    """`place` is a `line` or a `row`."""
    return InputError(Problem(cause, mend, file=name, **place))


def table_of(
    name: str,
    header: Sequence[Any],
    columns: Sequence[Any],
    first_row: int,
    notes: Iterable[str] = (),
) -> InputTable:
    """Without the rows and the unnamed columns that hold nothing."""
    size = len(columns[0]) if columns else 0
    frame, headers = pd.DataFrame(index=pd.RangeIndex(first_row, first_row + size)), {}
    empty = np.ones(size, dtype=bool)
    for place, (written, column) in enumerate(zip(header, columns, strict=True), 1):
        blank = among(column, [""]) if isinstance(column, pd.Categorical) else pd.isna(column)
        key = column_key(written) or f"column {place}"
        if not column_key(written) and blank.all():
            continue
        if key in headers:
            raise refused(name, f"Two columns are named `{key}`.", "Rename or remove one.")
        frame[key], headers[key] = column, text_of(written)
        empty &= blank
    if empty.all():
        raise refused(name, "The table has no rows.", "Add a row per observation.")
    table = InputTable(name, frame, headers).noted(*notes)
    return table.with_rows(~empty) if empty.any() else table


def keep_rows(frame: pd.DataFrame, rows: Any) -> pd.DataFrame:
    kept: pd.DataFrame = frame.iloc[rows]
    text = [name for name, column in kept.items() if isinstance(column.array, pd.Categorical)]
    return kept.assign(**{str(name): used(as_labels(kept[name])) for name in text})
