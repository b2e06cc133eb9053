"""The sheets of a workbook, as they look to its author, and which of them are meant."""

import zipfile
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from itertools import combinations
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import ParseError

import pandas as pd

from validity.data.cells import as_labels, column_key, text_of
from validity.data.columns import ALIASES, LEVELS, header_names
from validity.data.spec import DataSpec
from validity.data.tables.formats import opened, refuse_unpacked
from validity.data.tables.header_row import HEADER_WITHIN, header_among, notes_on_title
from validity.data.tables.input_table import InputTable, refused, table_of
from validity.data.tables.percent_cells import percent_cells
from validity.data.tables.totals import TOTALS
from validity.files import ZIP_DAMAGE
from validity.problems import InputError, counted, listed, quoted


@dataclass(frozen=True, eq=False)
class _Sheet:
    title: str
    hidden: bool
    rows: list[list[Any]]
    merged: list[tuple[tuple[int, int], tuple[int, int]]]  # the first and last cell of each range
    known: int  # how many names in its header are known
    header: int

    @property
    def names(self) -> list[str]:
        return [column_key(name) for name in self.rows[self.header]]


def read_sheet(path: Path, name: str, wanted: Collection[str], title: str | None) -> InputTable:
    """The sheet of that `title` if there is one, or else that which fits best."""
    sheets = _sheets(path, name, wanted)
    named = [sheet for sheet in sheets if column_key(sheet.title) == title]
    if named:
        return _table(path, name, named[0], sheets)
    return _one_of(path, name, _best(_visible(name, sheets)), sheets)


def read_sheets_of_results(path: Path, name: str, spec: DataSpec) -> list[InputTable]:
    """One, unless the workbook has a sheet for each system."""
    sheets = _sheets(path, name, header_names(spec))
    if spec.sheet:
        if not (named := [s for s in sheets if column_key(s.title) == column_key(spec.sheet)]):
            raise _name_one(name, f"No sheet named `{spec.sheet}` holds a table.", sheets)
        return [_table(path, name, named[0], sheets)]
    visible = _visible(name, sheets)
    visible = [sheet for sheet in visible if column_key(sheet.title) not in LEVELS] or visible
    best = _best(visible)
    alike = [sheet for sheet in visible if _keys(sheet, spec) == _keys(best[0], spec)]
    if len(alike) == 1 or not _of_other_systems(alike, spec):
        return [_one_of(path, name, best, sheets)]
    first, *rest = (
        _table(path, name, sheet, sheets, f"{name} (sheet {sheet.title})") for sheet in alike
    )
    note = f"{name}: sheets {quoted(s.title for s in alike)} read, as each has its own systems."
    return [replace(first, notes=(note, *first.notes)), *rest]


@contextmanager
def _reading(name: str) -> Iterator[None]:
    from python_calamine import CalamineError

    try:
        yield
    except InputError:
        raise
    except (CalamineError, KeyError, ParseError, *ZIP_DAMAGE) as error:
        raise refused(name, f"The workbook cannot be read: {error}.", "Save it again.") from error


def _sheets(path: Path, name: str, wanted: Collection[str]) -> list[_Sheet]:
    """Those that hold something."""
    from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    sheets = []
    with _reading(name), opened(path) as stream:
        parts = zipfile.ZipFile(stream).infolist() if zipfile.is_zipfile(stream) else []
        refuse_unpacked(name, sum(part.file_size for part in parts))
        stream.seek(0)
        book = CalamineWorkbook.from_filelike(stream)
        for about in (s for s in book.sheets_metadata if s.typ == SheetTypeEnum.WorkSheet):
            cells = book.get_sheet_by_name(about.name)
            rows = cells.to_python(skip_empty_area=False)
            known, filled, place = header_among(rows[:HEADER_WITHIN], wanted)
            hidden, merged = about.visible != SheetVisibleEnum.Visible, cells.merged_cell_ranges
            if filled:
                sheets.append(_Sheet(about.name, hidden, rows, merged or [], known, -place))
    if not sheets:
        raise refused(name, "The workbook is empty.", "Give it a header and a row per observation.")
    return sheets


def _visible(name: str, sheets: list[_Sheet]) -> list[_Sheet]:
    visible = [sheet for sheet in sheets if not sheet.hidden]
    if not visible or (max(s.known for s in sheets) > 0 == max(s.known for s in visible)):
        raise _name_one(name, "Only a hidden sheet holds a table.", _best(sheets))
    return visible


def _best(sheets: list[_Sheet]) -> list[_Sheet]:
    most = max(sheet.known for sheet in sheets)
    return [sheet for sheet in sheets if sheet.known == most]


def _name_one(name: str, cause: str, sheets: list[_Sheet]) -> InputError:
    titles = listed(sheet.title for sheet in sheets)
    return refused(name, cause, f"Name one with `sheet:` (`--sheet`): {titles}.")


def _one_of(path: Path, name: str, fitting: list[_Sheet], sheets: list[_Sheet]) -> InputTable:
    if len(fitting) > 1:
        raise _name_one(name, "Several sheets could be meant.", fitting)
    table = _table(path, name, fitting[0], sheets)
    return table.noted(f"sheet `{table.sheet}` read.") if len(sheets) > 1 else table


def _places(sheet: _Sheet, spec: DataSpec, ours: str) -> list[int]:
    """Of the columns that may be this one of ours."""
    names = {column_key(name) for name in spec.columns.get(ours, [ours, *ALIASES[ours]])}
    return [at for at, name in enumerate(sheet.names) if {name, name.replace(" ", "_")} & names]


def _keys(sheet: _Sheet, spec: DataSpec) -> list[bool]:
    return [bool(_places(sheet, spec, ours)) for ours in ("system", "item", "score")]


def _of_other_systems(sheets: list[_Sheet], spec: DataSpec) -> bool:
    """No system is on two sheets. With no column for it, sheets on the same items are systems."""
    named, has_items, has_scores = _keys(sheets[0], spec)
    if not (has_scores and (named or has_items)):
        return False
    ids = []
    for sheet in sheets:
        places = _places(sheet, spec, "system" if named else "item")
        rows = {
            "/".join(text_of(row[at]) for at in places) for row in sheet.rows[sheet.header + 1 :]
        }
        ids.append({name for name in rows if name.strip("/") and name.casefold() not in TOTALS})
    return all(ids) and all(a.isdisjoint(b) == named for a, b in combinations(ids, 2))


def _table(
    path: Path, workbook: str, sheet: _Sheet, sheets: list[_Sheet], name: str | None = None
) -> InputTable:
    rows, at = [list(row) for row in sheet.rows], sheet.header
    with _reading(workbook), opened(path) as stream:
        for row, column in percent_cells(stream, sheet.title) if zipfile.is_zipfile(stream) else ():
            cell = rows[row][column] if at < row < len(rows) and column < len(rows[row]) else None
            if isinstance(cell, int | float) and not isinstance(cell, bool):
                rows[row][column] = f"{100 * cell:.15g}%"
    tall = [(top, end, left) for (top, left), (end, _) in sheet.merged if at <= end > top]
    for top, end, left in tall:
        for below in rows[top + 1 : end + 1] if left < len(rows[0]) else ():
            below[left] = rows[top][left]
    notes = notes_on_title(sheet.rows[:at])
    # A header of two rows has its own names in the lower one.
    at = min(max([at, *(end for top, end, _ in tall if top <= at)]), len(rows) - 1)
    header = [
        low if text_of(low) else up for low, up in zip(rows[at], rows[sheet.header], strict=True)
    ]
    if merged := sum(top > at for top, _, _ in tall):
        notes.append(f"{counted(merged, 'merged cell')} taken to hold for every row it spans.")
    columns = [
        as_labels(pd.Series([text_of(row[place]) for row in rows[at + 1 :]], dtype=object))
        for place in range(len(header))
    ]
    table = table_of(name or workbook, header, columns, at + 2, notes)
    titles = tuple(other.title for other in sheets)
    return replace(table, workbook=workbook, sheet=sheet.title, sheets=titles)
