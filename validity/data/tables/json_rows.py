"""JSON and JSON Lines as rows."""

import io
import json
from collections.abc import Collection
from pathlib import Path
from typing import Any

from validity.data.cells import column_key, text_of
from validity.data.tables import formats
from validity.data.tables.formats import encoding_of, opened, refuse_unpacked, suffix_of
from validity.data.tables.input_table import InputTable, refused, table_of
from validity.data.tables.nested import header_and_columns, with_paths


def read_json(path: Path, name: str, wanted: Collection[str], declared: str | None) -> InputTable:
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
        records, more = _rows_in(records, wanted)
        notes += more
    if not isinstance(records, list) or not all(isinstance(record, dict) for record in records):
        mend = "Save a list of objects, one per row."
        raise refused(name, "The JSON is neither a table nor a log of a known harness.", mend)
    header = {column_key(key): key for record in records for key in record}
    folded = [{column_key(key): value for key, value in record.items()} for record in records]
    columns = [
        list(with_paths(written, [row.get(key) for row in folded], wanted))
        for key, written in header.items()
    ]
    return table_of(name, *header_and_columns(columns), 1, notes)


def _rows_in(whole: dict[str, Any], wanted: Collection[str]) -> tuple[Any, list[str]]:
    """The rows of an object, in any of the shapes that pandas writes, and notes on them."""
    lists = {key: value for key, value in whole.items() if isinstance(value, list)}
    if {"columns", "data"} <= lists.keys() and all(isinstance(r, list) for r in lists["data"]):
        if any(len(row) != len(lists["columns"]) for row in lists["data"]):
            return None, []
        rows = [dict(zip(map(text_of, lists["columns"]), r, strict=True)) for r in lists["data"]]
        index = lists.get("index", [])
        return _indexed(dict(zip(map(text_of, index), rows, strict=False)), rows), []
    tables = [key for key, value in lists.items() if all(isinstance(r, dict) for r in value)]
    sizes = {len(value) for value in lists.values()}
    if len(lists) == len(whole) and len(sizes) == 1 and len(tables) < len(lists):
        return [dict(zip(lists, row, strict=True)) for row in zip(*lists.values(), strict=True)], []
    if len(tables := [key for key in tables if lists[key]] or tables) == 1:
        return lists[tables[0]], [f"rows read from `{tables[0]}`."]
    if not whole or not all(isinstance(value, dict) for value in whole.values()):
        return None, []
    inner = dict.fromkeys(key for value in whole.values() for key in value)
    outer_known, inner_known = (sum(column_key(k) in wanted for k in ks) for ks in (whole, inner))
    if outer_known >= inner_known:
        whole = {at: {key: cells.get(at) for key, cells in whole.items()} for at in inner}
    return _indexed(whole, list(whole.values())), []


def _indexed(by_index: dict[str, Any], rows: list[Any]) -> list[Any]:
    """With their index as an unnamed column, unless it only counts the rows of a long table."""
    counts = all(map(str.isdigit, by_index)) and any("item" in row for row in rows[:1])
    named = len(by_index) == len(rows) and not counts
    return [{"": at} | row for at, row in by_index.items()] if named else rows
