"""Tables of results, each as its author laid it out → one frame with our columns."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from validity.data.cells import as_labels, column_key, constant, stacked
from validity.data.columns import ALIASES, FILE, KEYS
from validity.data.spec import DataSpec
from validity.data.tables import rubrics, shape_hints
from validity.data.tables.by_system import lengthened_by_system
from validity.data.tables.column_hints import no_score
from validity.data.tables.formats import stem_of
from validity.data.tables.input_table import InputTable
from validity.data.tables.naming import Origins, name_columns
from validity.data.tables.spellings import spelt_alike
from validity.data.tables.suite_column import keyed_by_suite
from validity.data.tables.totals import without_summary_rows
from validity.data.tables.typed_cells import refuse_annotated
from validity.data.tables.wide import lengthened, with_items
from validity.problems import InputError, Problem, Problems, listed


@dataclass(frozen=True, eq=False)
class Results:
    frame: pd.DataFrame  # with every key column, blank where no table has it
    given: frozenset[str]  # the columns that the tables have
    tables: list[InputTable]
    mapped: Origins  # by the user, or by a usual name
    origins: Origins  # those, and the columns that bear our names or stand for systems
    notes: list[str]  # beyond those of the tables


def results_of(tables: Sequence[InputTable], spec: DataSpec) -> Results:
    problems, long = Problems(), []
    mapped: Origins = {}
    origins: Origins = {}
    for table in tables:
        with problems.gather():
            own, named, headed = _long_form(table, spec)
            long.append(own)
            mapped |= named
            kept = {key: [key] for key in ALIASES if key in table.headers}
            for key, theirs in (kept | named | headed).items():
                origins[key] = list(dict.fromkeys([*origins.get(key, []), *theirs]))
    problems.raise_any()
    long = _with_systems(long)
    frame = _stacked([t.with_columns({FILE: constant(t.name, len(t.frame))}).frame for t in long])
    given = frozenset(map(str, frame)) - {FILE}
    for key in (*KEYS, "status"):
        frame[key] = as_labels(frame[key]) if key in frame else constant("", len(frame))
    frame, notes = spelt_alike(frame, spec)
    return Results(frame, given, long, mapped, origins, notes)


def _long_form(table: InputTable, spec: DataSpec) -> tuple[InputTable, Origins, Origins]:
    """With what our columns were made from: single columns, and those that the layout stacks."""
    table, mapped = name_columns(table, keyed_by_suite(table, spec))
    table, mapped = rubrics.with_means(table, spec, mapped)
    headed: Origins = {}
    if spec.layout == "wide":
        table, mapped = with_items(table, mapped)
        table, systems = lengthened(table, spec, mapped)
        headed = dict.fromkeys(["system", "score"], systems)
    elif spec.layout == "by-system":
        table, mapped, items = lengthened_by_system(table, spec, mapped)
        return table, mapped, dict.fromkeys(["item", "score"], items)
    if "score" not in table.frame and not spec.scoring.reads_scores:  # `makings.py` fills it in
        table = table.with_columns({"score": np.full(len(table.frame), np.nan)})
    if "score" not in table.frame and not set(map(column_key, spec.metrics)) - {"score"}:
        taken = [*ALIASES, *spec.design, *(name for names in mapped.values() for name in names)]
        shape = shape_hints.by_system(table, spec, mapped) or rubrics.offer(table, spec, mapped)
        raise InputError(no_score(table, spec, set(map(column_key, taken)), shape))
    # A mark sheet may end in a `score` or a `grade`, and would then be one system over again.
    nameless = len(table.frame) > 1 and not {*KEYS, *map(column_key, spec.design)} & {*table.frame}
    if nameless and not spec.where and (shape := shape_hints.by_system(table, spec, mapped)):
        raise InputError(table.problem("There is no column `system` or `item`.", shape))
    if "score" in table.frame and (spec.suite or "item" not in table.frame):
        refuse_annotated(table, spec, "system", ["score"])
    # A criterion called `accuracy` was taken for the whole score.
    if len(mapped.get("score", [])) == 1 and (rubric := rubrics.offer(table, spec, mapped)):
        table = table.noted(f"only one of several columns of marks is scored. {rubric}")
    return without_summary_rows(table, spec), mapped, headed


def _with_systems(tables: list[InputTable]) -> list[InputTable]:
    """A table with no column `system` is of one, which its sheet, file or folder names."""
    unnamed = [table for table in tables if "system" not in table.frame]
    systems = {table: _own_name(table) for table in unnamed}
    # Namesakes with the same items are of two systems. Unless a folder's files have them too.
    if _overlap(unnamed, systems.__getitem__) and not _overlap(unnamed, _folder):
        folders = [_folder(table) for table in unnamed]
        shared = set.intersection(*map(set, folders))
        for table, parts in zip(unnamed, folders, strict=True):
            systems[table] = "/".join(p for p in parts if p not in shared) or systems[table]
    return [
        table.with_columns({"system": constant(systems[table], len(table.frame))}).noted(
            f"no column `system`, so all rows are taken to be of one system, `{systems[table]}`."
        )
        if table in systems
        else table
        for table in tables
    ]


def _own_name(table: InputTable) -> str:
    if table.sheet and table.name != table.workbook:  # one of several sheets
        return table.sheet
    stem, folder = stem_of(Path(table.name)).strip("<>"), Path(table.name).parent.name
    return folder if stem in ("results", "scores") and folder not in ("", "..") else stem


def _folder(table: InputTable) -> tuple[str, ...]:
    return Path(table.workbook or table.name).parent.parts


def _overlap(tables: list[InputTable], group: Callable[[InputTable], object]) -> bool:
    """Whether two tables of one group have a row with the same keys."""
    groups = defaultdict(list)
    for table in tables:
        groups[group(table)].append(table)
    for own in (own for own in groups.values() if len(own) > 1):
        rows = np.concatenate([_keys(table) for table in own])
        if len(np.unique(rows)) < len(rows):
            return True
    return False


def _keys(table: InputTable) -> Any:
    """A hash for each distinct key."""
    blank = constant("", len(table.frame))
    keys = pd.DataFrame({key: table.labels(key) if key in table.frame else blank for key in KEYS})
    return pd.util.hash_pandas_object(keys, index=False).unique()


def _stacked(frames: list[pd.DataFrame]) -> pd.DataFrame:
    if len(frames) == 1:
        return frames[0]
    if len({"item" in frame for frame in frames}) > 1:
        lacking = listed(frame[FILE].iloc[0] for frame in frames if "item" not in frame)
        cause = f"Some results have a column `item`, but {lacking} has none."
        raise InputError(
            Problem(cause, "Keep totals in a data set of their own.", key=("results",))
        )
    names = dict.fromkeys(name for frame in frames for name in frame)
    joined = {
        name: stacked([as_labels(f[name]) if name in f else constant("", len(f)) for f in frames])
        for name in names
    }
    return pd.DataFrame(joined, index=np.concatenate([frame.index for frame in frames]))
