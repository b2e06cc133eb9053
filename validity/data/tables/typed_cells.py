"""Totals typed with their conditions, as in `64.2 (5-shot)`. Their prose is never parsed."""

import re
from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from validity.data.cells import as_numbers, column_key
from validity.data.spec import DataSpec
from validity.data.tables.input_table import InputTable
from validity.data.tables.writing import table_content
from validity.problems import InputError, counted

_ANNOTATED = re.compile(r"[-+~≈]?\d[\d.,]*\s*%?(\s*[(\[（±/*@†+]|\s+\S)")
_MOST_ROWS = 40


def refuse_annotated(
    table: InputTable, spec: DataSpec, system: str | None, columns: Sequence[str]
) -> None:
    """`columns` hold totals: one for each benchmark, or `score` alone."""
    read = {key: as_numbers(table.frame[key], spec.score_values) for key in columns}
    if not any(_ANNOTATED.match(text) for numbers in read.values() for text in numbers.unread):
        return
    blank = [""] * len(table.frame)
    suite = column_key(spec.suite or "benchmark")
    systems, benchmarks = (
        list(table.labels(key)) if key and key in table.frame else blank for key in (system, suite)
    )
    rows, annotated = [], []
    for key in columns:
        for at, text in enumerate(table.labels(key)):
            typed = text in read[key].unread
            benchmark = benchmarks[at] if key == "score" else table.headers[key]
            figure = "" if typed or pd.isna(read[key].values[at]) else text
            rows.append((systems[at], benchmark, figure, "", "", "", text * typed))
            annotated += [(at, key, text)] * bool(typed and _ANNOTATED.match(text))
    at, key, text = min(annotated, key=lambda cell: cell[0])
    cause = f"The cell `{text[:60]}` under `{table.headers.get(key, key)}` is more than a number"
    cause += f", like {counted(len(annotated) - 1, 'other')}." if annotated[1:] else "."
    raise InputError(table.problem(cause, _to_fill_in(rows), at))


def _to_fill_in(rows: Sequence[Sequence[str]]) -> str:
    header = ["system", "benchmark", "score", "n", "se", "shots", "as_typed"]
    frame = pd.DataFrame(rows[:_MOST_ROWS], columns=header).map(lambda t: " ".join(t.split())[:80])
    several = any(row[1] for row in rows)
    frame = frame if several else frame.drop(columns="benchmark")
    lines = table_content(frame, Path("table.csv")).decode().splitlines()
    more = f"\nand {counted(len(rows) - _MOST_ROWS, 'more row')}" * (len(rows) > _MOST_ROWS)
    return (
        "Fill in this table, with every score on one scale and blanks for what is not known. `n` "
        "is the number of items, and `se` one standard error, which a ± need not be. Save it as CSV"
        + ", and read it with `suite: benchmark` (`--suite benchmark`)" * several
        + ".\n\n"
        + "\n".join(lines)
        + more
    )
