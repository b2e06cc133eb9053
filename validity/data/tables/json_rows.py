"""JSON and JSON Lines as rows."""

import io
import json
from pathlib import Path
from typing import Any

import pandas as pd

from validity.data.cells import as_labels, column_key, text_of
from validity.data.tables import formats
from validity.data.tables.formats import encoding_of, opened, refuse_unpacked, suffix_of
from validity.data.tables.input_table import InputTable, refused, table_of


def read_json(path: Path, name: str, declared: str | None) -> InputTable:
    with opened(path) as packed:
        packed.seek(formats.MOST_UNPACKED)
        refuse_unpacked(name, formats.MOST_UNPACKED + len(packed.read(1)))
    encoding, notes = encoding_of(path, name, declared)
    with io.TextIOWrapper(opened(path), encoding) as stream:
        text = stream.read()

    def parse(source: str, first_line: int) -> Any:
        try:
            return json.loads(source, parse_int=str, parse_float=str, parse_constant=str)
        except (json.JSONDecodeError, RecursionError) as error:
            cause = f"This is not valid JSON: {getattr(error, 'msg', 'it is nested too deeply')}."
            line = first_line + getattr(error, "lineno", 1) - 1
            raise refused(name, cause, "Mend or remove that line.", line=line) from None

    records: Any
    lines = text.split("\n")
    one_a_line = sum(line.startswith("{") and line.rstrip().endswith("}") for line in lines) > 1
    if not text.lstrip().startswith("[") and (one_a_line or suffix_of(path) != ".json"):
        records = [parse(line, at) if line.strip() else {} for at, line in enumerate(lines, 1)]
    else:
        records = parse(text if text.strip() else "[]", 1)
    if isinstance(records, dict):
        lists = [key for key, value in records.items() if isinstance(value, list)]
        if len(lists) == 1:
            notes.append(f"rows read from `{lists[0]}`.")
            records = records[lists[0]]
    if not isinstance(records, list) or not all(isinstance(record, dict) for record in records):
        mend = "Save a list of objects, one per row."
        raise refused(name, "The JSON is neither a table nor a log of a known harness.", mend)
    header = list({column_key(key): key for record in records for key in record}.values())
    folded = [{column_key(key): value for key, value in record.items()} for record in records]
    columns = [
        as_labels(pd.Series([text_of(row.get(key)) for row in folded], dtype=object))
        for key in map(column_key, header)
    ]
    return table_of(name, header, columns, 1, notes)
