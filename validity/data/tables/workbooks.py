"""The sheets of a workbook."""

import zipfile
from collections.abc import Collection
from dataclasses import replace
from pathlib import Path

import pandas as pd

from validity.data.cells import as_labels, column_key, text_of
from validity.data.tables.formats import opened, refuse_unpacked
from validity.data.tables.header_row import HEADER_WITHIN, header_among, notes_on_title
from validity.data.tables.input_table import InputTable, refused, table_of
from validity.problems import InputError, listed


def read_workbook(path: Path, name: str, wanted: Collection[str], sheet: str | None) -> InputTable:
    from python_calamine import CalamineError

    try:
        with opened(path) as stream:
            parts = zipfile.ZipFile(stream).infolist() if zipfile.is_zipfile(stream) else []
        refuse_unpacked(name, sum(part.file_size for part in parts))
        with opened(path) as stream:
            sheets = pd.read_excel(
                stream, None, engine="calamine", header=None, dtype=object, keep_default_na=False
            )
    except InputError:
        raise
    except (CalamineError, ValueError, zipfile.BadZipFile) as error:
        raise refused(name, f"The workbook cannot be read: {error}.", "Save it again.") from error
    starts = {
        title: cells.head(HEADER_WITHIN).to_numpy().tolist() for title, cells in sheets.items()
    }
    rated = {title: header_among(rows, wanted) for title, rows in starts.items()}
    filled = [title for title in sheets if rated[title][1]]
    most = max((rated[title][0] for title in filled), default=0)
    fitting = [title for title in filled if rated[title][0] == most]
    if sheet:
        fitting = [title for title in filled if column_key(title) == column_key(sheet)]
    if not filled:
        raise refused(name, "The workbook is empty.", "Give it a header and a row per observation.")
    if len(fitting) != 1:
        cause = (
            f"No sheet named `{sheet}` holds a table."
            if sheet
            else "Several sheets could be meant."
        )
        raise refused(
            name, cause, f"Name one with `sheet:` (`--sheet`): {listed(fitting or filled)}."
        )
    title, at = fitting[0], -rated[fitting[0]][2]
    body = sheets[title].iloc[at + 1 :]
    columns = [as_labels(column.map(text_of)) for _, column in body.items()]
    notes = [f"sheet `{title}` read."] if len(filled) > 1 and not sheet else []
    table = table_of(
        name, starts[title][at], columns, at + 2, notes + notes_on_title(starts[title][:at])
    )
    return replace(table, other_sheets=tuple(str(other) for other in filled if other != title))
