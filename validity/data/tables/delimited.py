"""CSV and its kin: the separator, the header, and rows that do not fit them."""

import csv
import io
import re
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path

import numpy as np
import pandas as pd

from validity.data.cells import among
from validity.data.tables.broken_rows import split_row, swallowing_cell
from validity.data.tables.column_kinds import names
from validity.data.tables.csv_cells import MOST_ROWS, TooManyRows, read_columns
from validity.data.tables.formats import encoding_of, opened
from validity.data.tables.header_row import HEADER_WITHIN, header_among, notes_on_title
from validity.data.tables.input_table import InputTable, refused, table_of

# Longer files are not read a second time to find a row that a line break has split.
_RECOUNTED_UP_TO = 100_000
_STRAY = 'Delete it, or close every quote: a cell `"a` is written `"""a"`.'


def read_delimited(
    path: Path, name: str, wanted: Collection[str], declared: str | None
) -> InputTable:
    encoding, notes = encoding_of(path, name, declared)
    with io.TextIOWrapper(opened(path), encoding, newline="") as text:
        head = text.read(2**17 - 1)  # the csv module refuses longer fields
    spaced = " " if re.match(r'"[^"]*" "', head) else ""  # as R writes by default
    starts = {
        separator: list(islice(_rows(io.StringIO(head, newline=""), separator), HEADER_WITHIN))
        for separator in ",;\t|" + spaced
    }
    separator = max(starts, key=lambda s: header_among(starts[s], wanted))
    _, filled, place = header_among(starts[separator], wanted)
    if not filled:
        raise refused(name, "The file is empty.", "Give it a header and a row per observation.")
    above, (header, *body) = starts[separator][:-place], starts[separator][-place:]
    if _has_row_names(head, separator, header, body):
        header = ["", *header]
        notes.append("the first cell of each row taken as R's name for the row.")
    first_row = len(above) + 2
    try:
        cells = read_columns(path, encoding, separator, len(above), [header, *body])
    except TooManyRows:
        raise refused(name, f"The file has over {MOST_ROWS:,} rows.", "Split it.") from None
    except pd.errors.ParserError as error:
        said = str(error).rpartition("error: ")[2].strip()
        if opening := re.match(r"EOF inside string starting at row (\d+)", said):
            cause = "A cell begins with a quote that is never closed."
            raise refused(name, cause, _STRAY, row=int(opening[1]) + 1) from error
        said = said.replace(f"Expected {len(header) + 1} ", f"Expected {len(header)} ")
        mend = f"{_quoting(separator)}, and close every quote."
        raise refused(name, f"A row does not fit the header ({said}).", mend) from error
    if (at := swallowing_cell(cells[:-1], separator)) is not None:
        cause = "A cell begins with a quote that takes in the rows below it."
        mend = f"{_STRAY} If the cell does hold those lines, save the table as xlsx or JSON Lines."
        raise refused(name, cause, mend, row=first_row + at)
    *columns, spare = [cells.pop(0).labels() for _ in range(len(cells))]
    if len(overlong := np.flatnonzero(~among(spare, [""]))):
        cause = f"The row has more cells than the header's {len(header)}."
        mend = _quoting(separator) + (", such as a decimal comma." if separator == "," else ".")
        if len(overlong) == len(spare):
            mend += " If R wrote the file, give it `row.names = FALSE`."
        raise refused(name, cause, mend, row=first_row + int(overlong[0]))
    if len(spare) <= _RECOUNTED_UP_TO and "" in columns[-1].categories:
        with io.TextIOWrapper(opened(path), encoding, newline="") as text:
            at = split_row(islice(_rows(text, separator), len(above) + 1, None), len(header))
        if at is not None:
            cause = "The row ends early, and goes on in the next line."
            mend = "Put quotes around the cell that holds the line break."
            raise refused(name, cause, mend, row=first_row + at)
    return table_of(name, header, columns, first_row, notes + notes_on_title(above))


def _rows(text: Iterable[str], separator: str) -> Iterator[list[str]]:
    with suppress(csv.Error):  # a cell is too long for the module, and is left to pandas
        yield from csv.reader(text, delimiter=separator, skipinitialspace=True)


def _has_row_names(head: str, separator: str, header: list[str], body: list[list[str]]) -> bool:
    """R gives them no header. But a decimal comma or an unnamed last column adds a cell too."""
    body = [row for row in body[:-1] or body if row]  # the last may be cut short
    firsts = [row[0] for row in body]
    if {len(row) for row in body} != {len(header) + 1} or not any(row[-1] for row in body):
        return False
    quoted = all(f'\n"{first}"{separator}' in head for first in firsts)
    # Where the header's first name is the system's, numbers under it are not meant for it.
    numbered = all(map(str.isdigit, firsts))
    misfit = numbered and names("system", header[0])
    in_order = quoted and numbered and not any(row[1].isdigit() for row in body)
    return len(set(firsts)) == len(firsts) and (misfit or in_order or (quoted and separator != ","))


def _quoting(separator: str) -> str:
    shown = {"\t": "a tab", " ": "a space"}.get(separator, f"`{separator}`")
    return f"Name every column, put quotes around cells that hold {shown}"
