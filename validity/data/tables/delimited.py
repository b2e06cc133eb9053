"""CSV and its kin: the separator, the header, and rows that do not fit them."""

import csv
import io
from collections.abc import Collection
from itertools import islice
from pathlib import Path

import numpy as np
import pandas as pd

from validity.data.cells import among
from validity.data.tables.csv_cells import MOST_ROWS, TooManyRows, read_columns
from validity.data.tables.formats import encoding_of, opened
from validity.data.tables.header_row import HEADER_WITHIN, header_among, notes_on_title
from validity.data.tables.input_table import InputTable, refused, table_of


def read_delimited(
    path: Path, name: str, wanted: Collection[str], declared: str | None
) -> InputTable:
    encoding, notes = encoding_of(path, name, declared)
    with io.TextIOWrapper(opened(path), encoding, newline="") as text:
        head = text.read(2**17 - 1)  # the csv module refuses longer fields
    starts = {
        separator: list(
            islice(
                csv.reader(
                    io.StringIO(head, newline=""), delimiter=separator, skipinitialspace=True
                ),
                HEADER_WITHIN,
            )
        )
        for separator in ",;\t|"
    }
    separator = max(starts, key=lambda s: header_among(starts[s], wanted))
    _, filled, place = header_among(starts[separator], wanted)
    if not filled:
        raise refused(name, "The file is empty.", "Give it a header and a row per observation.")
    header = starts[separator][-place]
    try:
        *columns, spare = read_columns(
            path, encoding, separator, -place, starts[separator][-place:]
        )
    except TooManyRows:
        raise refused(name, f"The file has over {MOST_ROWS:,} rows.", "Split it.") from None
    except pd.errors.ParserError as error:
        said = str(error).rpartition("error: ")[2].strip()
        said = said.replace(f"Expected {len(header) + 1} ", f"Expected {len(header)} ")
        mend = f"{_quoting(separator)}, and close every quote."
        raise refused(name, f"A row does not fit the header ({said}).", mend) from error
    if len(overlong := np.flatnonzero(~among(spare, [""]))):
        cause = f"The row has more cells than the header's {len(header)}."
        mend = _quoting(separator) + (", such as a decimal comma." if separator == "," else ".")
        raise refused(name, cause, mend, row=int(overlong[0]) + 2 - place)
    return table_of(
        name, header, columns, 2 - place, notes + notes_on_title(starts[separator][:-place])
    )


def _quoting(separator: str) -> str:
    shown = "a tab" if separator == "\t" else f"`{separator}`"
    return f"Name every column, put quotes around cells that hold {shown}"
