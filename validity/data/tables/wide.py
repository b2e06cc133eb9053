"""A table with a column per system → one with a row per observation."""

from dataclasses import replace

import numpy as np

from validity.data.cells import as_numbers, column_key, constant, stacked
from validity.data.columns import ALIASES
from validity.data.spec import DataSpec
from validity.data.tables.column_kinds import numbers_the_rows
from validity.data.tables.input_table import InputTable
from validity.data.tables.naming import Origins
from validity.data.tables.spellings import whole_ids
from validity.data.tables.suite_column import of_totals
from validity.data.tables.totals import TOTALS
from validity.problems import InputError, listed


def with_items(table: InputTable, sources: Origins) -> tuple[InputTable, Origins]:
    """Where no column is named for the items, row names or a numbering stand for them."""
    ids = [name for name in table.headers if numbers_the_rows(table, name)]
    if "item" in table.frame or not ids:
        return table, sources
    # Names, where the rows have both.
    name = next((name for name in ids if not _holds_numbers(table, name, {})), ids[0])
    what = f"column `{table.headers[name]}`" if table.headers[name] else f"the unnamed {name}"
    table = table.with_columns({"item": whole_ids(table.labels(name))})
    return table.noted(f"{what} taken as `item`."), sources | {"item": [name]}


def lengthened(table: InputTable, spec: DataSpec, sources: Origins) -> tuple[InputTable, list[str]]:
    """With the columns that were taken as systems."""
    named = [*ALIASES, *spec.design, *spec.where, spec.cluster, spec.weights and spec.weights.by]
    named += of_totals(table) if spec.suite else []
    kept = {*map(column_key, named), *(name for theirs in sources.values() for name in theirs)}
    values = spec.score_values
    rest = [name for name, written in table.headers.items() if name not in kept and written]
    if totals := [name for name in rest if name in TOTALS]:
        table = table.noted(
            f"column `{table.headers[totals[0]]}` left out, as it sums up the others."
        )
    systems = [name for name in rest if name not in totals and _holds_numbers(table, name, values)]
    systems = [name for name in systems if not numbers_the_rows(table, name)]
    if "system" in table.frame or "score" in table.frame or not systems:
        cause = "`layout: wide` needs a column of scores per system, and no `system` or `score`."
        raise InputError(table.problem(cause, "Remove `layout`, or check the header."))
    table = table.noted(
        f"columns {listed(table.headers[name] for name in systems)} taken as systems."
    )
    if attributes := [name for name in rest if name not in (*systems, *totals)]:
        table = table.noted(f"{listed(attributes)} hold no scores, and were taken as attributes.")
    size = len(table.frame)
    long = table.frame.drop(columns=[*systems, *totals]).iloc[
        np.tile(np.arange(size), len(systems))
    ]
    long = long.assign(
        system=stacked([constant(table.headers[name], size) for name in systems]),
        score=stacked([table.labels(name) for name in systems]),
    )
    return replace(table, frame=long), systems


def _holds_numbers(table: InputTable, name: str, values: dict[str, float | None]) -> bool:
    """A stray word does not disqualify a column. It is reported once the column is read."""
    numbers = as_numbers(table.frame[name], values)
    return bool(numbers.ambiguous) or not np.isnan(numbers.values).all()
