"""Metrics that are the mean of several columns, and the columns that look like a rubric's."""

import numpy as np

from validity.data.cells import among, as_numbers, column_key, names_of
from validity.data.columns import ALIASES
from validity.data.pasting import commas, flag, paste
from validity.data.spec import DataSpec
from validity.data.tables.column_kinds import is_prose, is_shared, names
from validity.data.tables.input_table import InputTable
from validity.data.tables.mark_sheet import is_summary
from validity.data.tables.naming import Origins
from validity.data.tables.totals import TOTALS
from validity.problems import Problems, quoted, suggest
from validity.stats.arrays import Floats, combine

_USUAL_TOPS = (3, 4, 5, 7, 10)


def with_means(table: InputTable, spec: DataSpec, sources: Origins) -> tuple[InputTable, Origins]:
    """With a column for each `mean_of`. The data set reads its parts again, and names any fault."""
    problems = Problems()
    for metric, own in spec.metrics.items():
        name, parts = column_key(metric), [column_key(part) for part in own.mean_of]
        if not parts:
            continue
        key = ("metrics", metric, "mean_of")
        for part in own.mean_of:
            if column_key(part) not in table.frame:
                mend = suggest(part, table.headers.values())
                problems.add(f"{table.name} has no column `{part}`.", mend, key=key)
        if len(set(parts)) < len(parts):
            problems.add("`mean_of` names a column twice.", "Name each once.", key=key)
        if name in parts:
            problems.add(f"`{metric}` is among its own parts.", "Give it another name.", key=key)
        elif name in sources or (name == "score" and spec.layout != "long"):
            other = "columns" if name in sources else "layout"
            problems.add(f"`{other}` and `mean_of` both give `{metric}`.", "Keep one.", key=key)
        problems.raise_any()
        marks = [as_numbers(table.frame[part], own.values).values for part in parts]
        instead = f", in place of the column `{metric}`" * (name in table.frame)
        table = table.with_columns({name: np.mean(marks, axis=0)}).noted(
            f"`{metric}` is the mean of {quoted(own.mean_of, most=12)}{instead}."
        )
        sources = sources | {name: parts}
    return table, sources


def offer(table: InputTable, spec: DataSpec, sources: Origins) -> str | None:
    """Where each answer has marks on one short scale in several columns, and nothing is unsure."""
    if spec.layout != "long" or "score" in spec.columns or "score" in table.headers:
        return None
    keys = _keys(table)
    if not {"system", "item"} <= keys.keys():
        return None
    totals = np.zeros(len(table.frame), dtype=bool)
    for labels in map(table.labels, keys.values()):
        totals |= among(labels, [name for name in names_of(labels) if name.casefold() in TOTALS])
    table = table.with_rows(~totals) if totals.any() else table
    if "score" in sources and not _marks(table, sources["score"], keys):
        return None
    taken = {*ALIASES, *keys.values(), *map(column_key, [*spec.design, *spec.metrics])}
    taken.update(name for ours, theirs in sources.items() if ours != "score" for name in theirs)
    marks = _marks(table, [key for key in table.headers if key not in taken], keys)
    if len(marks) < 2:
        return None
    top = next(top for top in _USUAL_TOPS if top >= max(own.max() for own in marks.values()))
    low = 0 if min(own.min() for own in marks.values()) < 1 else 1
    written = [table.headers[key] for key in marks]
    doubtful = ("measure", "count", "loss", "spread", "setting")
    if any(2 * own.max() <= top for own in marks.values()) or any(
        names(kind, name) for kind in doubtful for name in written
    ):
        return None
    told = spec.model_dump(mode="json", exclude_defaults=True)
    score = told.get("metrics", {}).get("score", {})
    entry = {"mean_of": written, "scale": [low, top]} | score
    added = {ours: table.headers[key] for ours, key in keys.items() if ours not in table.frame}
    lines = {"columns": told.get("columns", {}) | added} if added else {}
    lines["metrics"] = told.get("metrics", {}) | {"score": entry}
    flags = [flag("column", f"{ours}={commas([name])}") for ours, name in added.items()]
    flags += [flag("mean-of", commas(written))] + [f"--scale {low},{top}"] * ("scale" not in score)
    return (
        f"If {quoted(written, most=12)} are the criteria of a rubric, each marked from "
        f"{entry['scale'][0]:g} to {entry['scale'][1]:g}, score their mean: {paste(lines, *flags)}."
    )


def _keys(table: InputTable) -> dict[str, str]:
    """Our keys that the table has, and those that just one of its columns is named like."""
    keys = {ours: ours for ours in ("system", "item", "run", "judge") if ours in table.frame}
    for ours, kind in (("system", "system"), ("judge", "judge"), ("run", "run"), ("item", "id")):
        fitting = [
            key
            for key, written in table.headers.items()
            if names(kind, written) and key not in keys.values() and not is_prose(table.labels(key))
        ]
        if ours == "item" and "system" in keys:
            systems = [table.labels(keys["system"])]
            fitting = [key for key in fitting if is_shared(table.labels(key), systems)]
        elif ours == "judge":  # `judge clarity` is a criterion
            fitting = [key for key in fitting if names("id", key) or _is_text(table, key)]
        if ours not in keys and len(fitting) == 1:
            keys[ours] = fitting[0]
    return keys


def _is_text(table: InputTable, key: str) -> bool:
    return bool(np.isnan(as_numbers(table.frame[key]).values).all())


def _marks(table: InputTable, columns: list[str], keys: dict[str, str]) -> dict[str, Floats]:
    """Whole or half marks up to ten. What is the same for an item, such as its level, is none."""
    found = {}
    for key in columns:
        values = as_numbers(table.frame[key]).values
        known = ~np.isnan(values)
        own = values[known]
        if 2 * len(own) <= len(values) or is_summary(table.headers[key]) or names("id", key):
            continue
        owners = [table.labels(keys[ours]).codes[known] for ours in ("item", "system")]
        codes = table.labels(key).codes[known]
        fixed = [combine([owner, codes])[1] == combine([owner])[1] for owner in owners]
        # A criterion on which every answer got the same mark is still one.
        attribute = np.ptp(own) > 0 and (fixed[0] or (fixed[1] and owners[1].any()))
        if own.min() >= 0 and 1 < own.max() <= 10 and not (own % 0.5).any() and not attribute:
            found[key] = own
    return found
