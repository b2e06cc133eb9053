"""Which of a table's columns are ours."""

from collections.abc import Collection
from difflib import get_close_matches

import numpy as np
import pandas as pd

from validity.data.cells import Labels, as_labels, as_numbers, column_key, labelled
from validity.data.columns import ALIASES
from validity.data.spec import DataSpec
from validity.data.tables.column_hints import which_of
from validity.data.tables.column_kinds import is_prose, is_shared
from validity.data.tables.input_table import InputTable
from validity.data.tables.spellings import whole_ids
from validity.problems import InputError, Problems, quoted, suggest
from validity.stats.arrays import combine, per_group

# Our column → the file's that it was made from.
Origins = dict[str, list[str]]
# Under these layouts, no one column holds these.
_IN_THE_HEADER = {"wide": ("system", "score"), "by-system": ("item", "score")}


def name_columns(table: InputTable, spec: DataSpec) -> tuple[InputTable, Origins]:
    """A table of results with our columns added."""
    sources, problems = {}, Problems()
    written = list(table.frame)
    for ours, theirs in spec.columns.items():
        among_items = column_key(ours) == "expected" and spec.scoring.compares_replies
        if among_items and theirs[1:] == [] and column_key(theirs[0]) not in written:
            continue
        sources[column_key(ours)] = [column_key(name) for name in theirs]
        close = get_close_matches(column_key(ours), ALIASES, n=1, cutoff=0.8)
        if (
            close
            and close != [column_key(ours)]
            and column_key(ours) not in map(column_key, spec.metrics)
        ):
            problems.add(
                f"`{ours}` is none of our columns.",
                f"Did you mean `{close[0]}`?",
                key=("columns", ours),
            )
        for name in theirs:
            if column_key(name) not in written:
                cause = f"{table.name} has no column `{name}`."
                problems.add(cause, suggest(name, table.headers.values()), key=("columns", ours))
    problems.raise_any()
    taken = [*spec.design, *spec.metrics, *(name for names in sources.values() for name in names)]
    taken += [part for metric in spec.metrics.values() for part in metric.mean_of]
    made = [column_key(name) for name, metric in spec.metrics.items() if metric.mean_of]
    for ours in ALIASES:
        if ours in (*sources, *written, *made, *_IN_THE_HEADER.get(spec.layout, ())):
            continue
        if ours == "score" and not (spec.scoring.reads_scores or ours in spec.scoring.columns):
            continue
        candidates = _candidates(table, ours, set(map(column_key, taken)))
        if candidates[1:] and (one := _one_of(table, ours, candidates, sources)):
            sources[ours] = [one]
            others = quoted(table.headers[name] for name in candidates if name != one)
            table = table.noted(
                f"column `{table.headers[one]}` taken as `{ours}`, and not {others}."
            )
        elif len(candidates) == 1:
            sources[ours] = candidates
            table = table.noted(f"column `{table.headers[candidates[0]]}` taken as `{ours}`.")
        elif candidates and ours in ("system", "item", "score"):
            problems.append(which_of(table, spec, ours, candidates, _systems(table, sources)))
    problems.raise_any()
    ours_added = {
        ours: joined(table, names, whole=ours == "item")
        for ours, names in sources.items()
        if (ours, spec.layout) != ("item", "by-system")  # which lists the items' columns
    }
    for key in ("item", "run"):
        if (ids := ours_added.get(key, table.frame.get(key))) is not None:
            ours_added[key] = whole_ids(as_labels(pd.Series(ids)))
    return table.with_columns(ours_added), sources


def with_ids(table: InputTable, key: str, origins: list[str]) -> tuple[InputTable, list[str]]:
    """A table of attributes with its `item` or `system` column, and what that was made from.

    `origins` are the columns that made it in the results.
    """
    if not (origins and set(origins) <= set(table.frame)):
        origins = [key] if key in table.frame else _candidates(table, key, ())
        if len(origins) != 1:
            mend = f"Name the column of ids `{key}`, or as in the results."
            raise InputError(table.problem(f"There is no column `{key}` to join on.", mend))
        if origins != [key]:
            table = table.noted(f"column `{table.headers[origins[0]]}` taken as `{key}`.")
    labels = as_labels(pd.Series(joined(table, origins, whole=key == "item")))
    ids = pd.Series(whole_ids(labels) if key == "item" else labels)
    for wrong, cause in (
        (ids == "", "The row has no {key}."),
        (ids.duplicated(), "The {key} `{id}` is listed twice."),
    ):
        if wrong.any():
            at = int(wrong.argmax())
            mend = f"Keep one row per {key}."
            raise InputError(table.problem(cause.format(key=key, id=ids[at]), mend, at))
    return table.with_columns({key: ids.array}), origins


def _candidates(table: InputTable, ours: str, taken: Collection[str]) -> list[str]:
    spelt = {name.replace(" ", "_").replace("-", "_"): name for name in table.headers}
    return [spelt[alias] for alias in ALIASES[ours] if alias in spelt and spelt[alias] not in taken]


def _systems(table: InputTable, sources: Origins) -> list[Labels]:
    """The columns that name the system, or that may, where that is not yet settled."""
    named = sources.get("system") or ["system", *_candidates(table, "system", ())]
    return [table.labels(name) for name in named if name in table.frame]


def _one_of(table: InputTable, ours: str, candidates: list[str], sources: Origins) -> str | None:
    if ours == "item":
        return _id_or_text(table, candidates, sources)
    return _verdict_beside_reason(table, candidates) if ours == "score" else None


def _verdict_beside_reason(table: InputTable, candidates: list[str]) -> str | None:
    """HumanEval's `passed`, beside a `result` that says "passed" or else why not."""
    if sorted(candidates) != ["passed", "result"]:
        return None
    passed, result = (as_numbers(table.frame[name]) for name in ("passed", "result"))
    said = np.where(np.isnan(result.values), 0, result.values)
    return "passed" if np.array_equal(passed.values, said) else None


def _id_or_text(table: InputTable, candidates: list[str], sources: Origins) -> str | None:
    """The one id beside the questions' text. But the text, if the id only numbers the rows."""
    ids = [name for name in candidates if not is_prose(table.labels(name))]
    if len(ids) != 1:
        return None
    systems = _systems(table, sources)
    texts = [name for name in candidates if name not in ids]
    if not is_shared(table.labels(ids[0]), systems) and is_shared(table.labels(texts[0]), systems):
        return texts[0] if len(texts) == 1 else None
    return ids[0]


def joined(table: InputTable, names: list[str], *, whole: bool) -> "Labels | pd.Series[float]":
    if len(names) == 1:
        return table.frame[names[0]]
    parts = [whole_ids(table.labels(name)) if whole else table.labels(name) for name in names]
    codes, size = combine([part.codes for part in parts])
    pieces = [part.categories[per_group(codes, part.codes, size)] for part in parts]
    return labelled(codes, ["/".join(row) if any(row) else "" for row in zip(*pieces, strict=True)])
