"""A results table → the content of a file that reads back as it was."""

import gzip
from pathlib import Path

import pandas as pd

from validity.data.tables.csv_cells import FORMULA
from validity.data.tables.formats import suffix_of
from validity.problems import InputError, Problem


def table_content(frame: pd.DataFrame, path: Path) -> bytes:
    """In the format that the path's ending names."""
    match suffix_of(path):
        case ".csv" | ".tsv" as suffix:
            separator = "," if suffix == ".csv" else "\t"
            text = frame.map(_defused).to_csv(index=False, sep=separator, lineterminator="\r\n")
            content = text.encode(errors="replace")
        case ".jsonl" | ".ndjson" | ".json" as suffix:
            lines = suffix != ".json"
            content = frame.to_json(orient="records", lines=lines, double_precision=15).encode()
        case ".parquet":
            content = frame.to_parquet(index=False)
        case _:
            mend = "End its name in .csv, .tsv, .jsonl, .json or .parquet, and .gz if you like."
            raise InputError(Problem("A table cannot be written in this format.", mend, str(path)))
    return gzip.compress(content, mtime=0) if path.suffix.lower() == ".gz" else content


def _defused(cell: object) -> object:
    """An apostrophe keeps a spreadsheet from running a model's answer as a formula."""
    return f"'{cell}" if isinstance(cell, str) and FORMULA.match(cell) else cell
