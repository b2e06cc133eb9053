"""The column that `suite` names, which is read as the items' would be."""

import re

from validity.data.cells import column_key
from validity.data.spec import DataSpec
from validity.data.tables.column_kinds import SETTINGS, words_of
from validity.data.tables.input_table import InputTable
from validity.problems import InputError, Problem, suggest


def keyed_by_suite(table: InputTable, spec: DataSpec) -> DataSpec:
    """Under `layout: by-system`, the header names the benchmarks."""
    if not spec.suite or spec.layout == "by-system":
        return spec
    columns = {column_key(ours): theirs for ours, theirs in spec.columns.items()}
    suite = columns.get(column_key(spec.suite), [spec.suite])
    if column_key(spec.suite) not in (*table.frame, *columns):
        cause = f"{table.name} has no column `{spec.suite}`."
        mend = suggest(spec.suite, table.headers.values())
        raise InputError(Problem(cause, mend, key=("suite",)))
    items = columns.get("item", ["item"] if "item" in table.frame else suite)
    if [*map(column_key, items)] != [*map(column_key, suite)]:
        cause = "`suite` is for totals, and these results have a row for each item."
        raise InputError(Problem(cause, for_items(spec.suite, items[0]), key=("suite",)))
    return spec.model_copy(update={"columns": {**columns, "item": suite}})


def of_totals(table: InputTable) -> list[str]:
    """The numbers that describe totals. `Reasoning` and `Language` may well be benchmarks."""
    pattern = f"n|se|cot|{SETTINGS}"
    return [name for name in table.headers if re.fullmatch(pattern, "".join(words_of(name)))]


def for_items(suite: str, item: str) -> str:
    return (
        f"Remove `suite`. If ids start again in each {suite}, join them with `columns: {{item: "
        f"[{suite}, {item}]}}`. To count each {suite} alike, add `weights: {{by: {suite}, mix: "
        "equal}`."
    )
