"""A table with a row per system and a column per item → one with a row per observation."""

from collections.abc import Collection, Mapping
from dataclasses import replace

import numpy as np

from validity.data.cells import as_numbers, column_key, constant, stacked
from validity.data.columns import KEYS
from validity.data.spec import DataSpec
from validity.data.tables.column_hints import mapping
from validity.data.tables.input_table import InputTable
from validity.data.tables.mark_sheet import (
    Columns,
    columns_of,
    is_numbered_item,
    naming_column,
    off_the_scale,
    summary_rows,
)
from validity.data.tables.naming import Origins, joined
from validity.data.tables.suite_column import of_totals
from validity.data.tables.typed_cells import refuse_annotated
from validity.problems import InputError, counted, listed, quoted
from validity.stats.arrays import Floats, Mask


def lengthened_by_system(
    table: InputTable, spec: DataSpec, sources: Origins
) -> tuple[InputTable, Origins, list[str]]:
    """With what our columns were made from, and the columns that were taken as items."""
    listed_items = sources.get("item", [])
    sources = {ours: theirs for ours, theirs in sources.items() if ours != "item"}
    if "item" in table.headers or "score" in sources:
        cause = "`layout: by-system` needs a column per item, and none for `item` or `score`."
        raise InputError(table.problem(cause, "Remove `layout`, or check the header."))
    named = [*spec.design, *spec.where, *spec.metrics, spec.families, *KEYS, "status"]
    named += of_totals(table) if spec.suite else []
    taken = {*map(column_key, named), *(name for theirs in sources.values() for name in theirs)}
    taken -= {"score"}
    if "system" not in table.frame:
        table, sources = _with_system(table, sources, {*taken, *listed_items})
        taken.update(sources["system"])

    def columns_in(table: InputTable) -> Columns:
        if not listed_items:
            return columns_of(table, taken, spec.score_values)
        marks = {key: as_numbers(table.frame[key], spec.score_values) for key in listed_items}
        rest = [key for key in table.headers if key not in (*taken, *marks)]
        return Columns({key: numbers.values for key, numbers in marks.items()}, [], rest)

    if not (marks := columns_in(table).marks):
        cause = "`layout: by-system` needs a column of marks per item, and none holds numbers."
        mend = "Remove `layout`, or give the number that each text stands for, under `values`."
        raise InputError(table.problem(cause, mend))
    summaries, at = summary_rows(table, marks)
    full = {} if at is None else {key: float(own[at]) for key, own in marks.items()}
    table = _without(table, summaries)
    columns = columns_in(table)
    if spec.suite or not any(map(is_numbered_item, columns.marks)):
        refuse_annotated(table, spec, "system", list(columns.marks))
    if not listed_items:
        _refuse_doubtful(table, spec, columns.marks, full)
    table = _with_full_marks(table, columns.marks, full)
    items, size = list(columns.marks), len(table.frame)
    long = table.frame.drop(columns=[*items, *columns.summaries])
    long = long.iloc[np.tile(np.arange(size), len(items))].assign(
        item=stacked([constant(table.headers[key], size) for key in items]),
        score=stacked([table.labels(key) for key in items]),
    )
    if spec.suite:
        long[column_key(spec.suite)] = long["item"]
    return replace(table, frame=long).noted(*_notes(table, columns, spec)), sources, items


def _with_system(
    table: InputTable, sources: Origins, taken: Collection[str]
) -> tuple[InputTable, Origins]:
    if not (keys := naming_column(table, taken)):
        mend = "Add a column of names, or name it: `columns: {system: NAME}`."
        raise InputError(table.problem("No column names the system of each row.", mend))
    what = quoted(table.headers[key] or key for key in keys)
    table = table.with_columns({"system": joined(table, keys, whole=False)})
    return table.noted(f"column {what} taken as `system`."), sources | {"system": keys}


def _without(table: InputTable, summaries: Mask) -> InputTable:
    if summaries.all():
        raise InputError(table.problem("The table has no rows but totals.", "Add the systems."))
    if not summaries.any():
        return table
    rows = table.frame.index[summaries]
    note = f"{counted(len(rows), 'row')} of totals or full marks left out ({listed(rows)})."
    return table.with_rows(~summaries).noted(note)


def _refuse_doubtful(
    table: InputTable, spec: DataSpec, marks: Mapping[str, Floats], full: Mapping[str, float]
) -> None:
    """A column that may be no item would move every score."""
    unmarked = [key for key in marks if np.isnan(full.get(key, np.nan))]
    if len(unmarked) < len(marks):
        doubtful, why = unmarked, "has no full marks, as the items have"
    else:
        doubtful, why = off_the_scale(marks), "is on another scale than the rest"
    if doubtful:
        rest = [table.headers[key] for key in marks if key not in doubtful]
        cause = f"{quoted(table.headers[key] for key in doubtful)} {why}, so it may be no item."
        mend = (
            "If it is one, give every item its full marks in a row named `Max marks`. If not, "
            f"list the items: {mapping(spec, 'item', *rest)}."
        )
        raise InputError(table.problem(cause, mend))


def _with_full_marks(
    table: InputTable, marks: Mapping[str, Floats], full: Mapping[str, float]
) -> InputTable:
    tops = [full.get(key, np.nan) for key in marks]
    if np.isnan(tops).any():
        return table
    for (key, own), top in zip(marks.items(), tops, strict=True):
        if (above := own > top).any():
            at = int(above.argmax())
            cause = f"The mark {own[at]:g} for `{table.headers[key]}` is above its {top:g} in full."
            raise InputError(table.problem(cause, "Correct the one or the other.", at))
    if min(tops) < max(tops):
        table = table.noted(
            f"the items carry {min(tops):g} to {max(tops):g} marks, and {sum(tops):g} in all. "
            f"A score is the total over {len(tops)}, the number of items."
        )
    # Marks below zero, such as penalties, have no stated floor.
    floored = not any((own < 0).any() for own in marks.values())
    return replace(table, scale=(0.0, max(tops))) if floored and max(tops) > 0 else table


def _notes(table: InputTable, columns: Columns, spec: DataSpec) -> list[str]:
    def written(keys: Collection[str]) -> str:
        return listed((table.headers[key] or key for key in keys), most=12)

    kind = "benchmarks" if spec.suite else "items"
    notes = [f"{counted(len(columns.marks), 'column')} taken as {kind}: {written(columns.marks)}."]
    if columns.summaries:
        notes.append(f"{written(columns.summaries)} left out, as summing up the items.")
    if columns.attributes:
        notes.append(
            f"{written(columns.attributes)} taken to describe the systems. To say which columns "
            "are items, list them: `columns: {item: [NAME, …]}`."
        )
    return notes
