"""A data set's keys → a `Dataset`, or every reason why not."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from validity.data import beside, consistency, suites
from validity.data.cells import among, column_key, labelled, names_of
from validity.data.columns import CHOSE_FIRST, ERRORED, KEYS, LEVELS, ORIGINAL, SEAT
from validity.data.contents import Contents
from validity.data.dataset import Dataset
from validity.data.logs import WEIGHT, Logs
from validity.data.makings import with_makings
from validity.data.pasting import commas, flag
from validity.data.repeats import repeated
from validity.data.sources import Reading, Sources, read_frame, shown
from validity.data.spec import DataSpec, MetricSpec, Weights
from validity.data.statuses import read_statuses
from validity.data.tables.battles import holds_votes, votes_of
from validity.data.tables.frames import from_frame
from validity.data.tables.input_table import InputTable, keep_rows
from validity.data.tables.naming import with_ids
from validity.data.tables.results import Results, results_of
from validity.data.typed_rows import placing_typed_rows
from validity.data.votes import on_both_sides
from validity.problems import InputError, Problem, Problems, listed, quoted, suggest
from validity.stats.arrays import combine

# Frames that stand in for files, under `results`, `items` and `systems`.
Frames = Mapping[str, pd.DataFrame]


@placing_typed_rows()
def load_dataset(
    spec: DataSpec,
    base: Path = Path(),
    frames: Frames | None = None,
    name: str = "main",
    *,
    obstacles: Mapping[str, str] | None = None,
) -> Dataset:
    """`obstacles` says, by path, what keeps a table beside the results from being used."""
    frames, sources = frames or {}, Sources(spec, base)
    dataset, nearby = _read(sources, frames, name)
    consistency.check_names(dataset)
    dataset = _with_wanted_rows(dataset.noted(*consistency.notes_on_own_failures(dataset)))
    if names_of(dataset.labels("item")) == [""]:
        dataset = replace(dataset, given=dataset.given - {"item"})
    if column := suites.unnamed_suite(dataset):
        spec = spec.model_copy(update={"suite": column})
        return load_dataset(spec, base, frames, name, obstacles=obstacles)
    dataset = suites.as_totals(dataset)
    consistency.check_ids(dataset)
    dataset = with_makings(dataset)
    consistency.check_where(dataset)
    problems = Problems()
    with problems.gather("reference_variant"):
        dataset = _with_reference(dataset)
    with problems.gather():
        dataset = in_key_order(dataset)
    for metric in dataset.declared:
        with problems.gather("metrics", metric):
            dataset = dataset.noted(*dataset.metric(metric).notes)
    with problems.gather():
        consistency.check_groups(dataset)
    with problems.gather():
        consistency.check_counts(dataset)
    problems.raise_any()
    notes = [*dataset.notes_with_readings(), *consistency.notes_on_oddities(dataset)]
    advice = []
    for path in nearby:
        key, written = beside.key_of(path), shown(path, base)
        if not (getattr(spec, key) or key in frames):
            obstacle = _obstacle(dataset, sources, written, key) or (obstacles or {}).get(written)
            advice.append(beside.unused_note(key, written, obstacle))
    return replace(dataset, advice=tuple(advice)).noted(*notes, *advice)


def obstacle_to_joining(dataset: Dataset, table: InputTable, key: str) -> str | None:
    level = LEVELS[key]
    shared = among(table.labels(level), names_of(dataset.labels(level))).any()
    return None if shared else f"It lists none of their {key}."


def in_key_order(dataset: Dataset) -> Dataset:
    """So that not even rounding depends on how the rows were saved."""
    keys = [dataset.labels(name).codes for name in (*KEYS, *dataset.design)]
    key, distinct = combine([*keys, dataset.frame[SEAT].to_numpy()] if dataset.of_votes else keys)
    if distinct < len(key):
        raise InputError(repeated(dataset, key, distinct))
    if not (key[1:] < key[:-1]).any():
        return dataset
    order = np.empty_like(key, dtype=np.int32)
    order[key] = np.arange(len(key), dtype=np.int32)
    return replace(dataset, frame=dataset.frame.iloc[order])


def _read(sources: Sources, frames: Frames, name: str) -> tuple[Dataset, list[Path]]:
    """The data set as its files have it, and the tables beside them that it does not name."""
    spec, problems, results = sources.spec, Problems(), None
    with problems.gather():
        given = frames.get("results")
        reading = sources.results() if given is None else read_frame(given, f"<{name}>", spec)
        if not reading.logs and holds_votes(reading.tables, spec):
            results, spec = votes_of(reading.tables, spec)
        else:
            results = results_of(reading.tables, spec)
    tables, ids, inputs = {}, {}, []
    for key, level in LEVELS.items():
        with problems.gather(key):
            if key in frames:
                own = read_frame(frames[key], f"<{name} {key}>", spec)
            elif written := getattr(spec, key):
                own = sources.attributes(written, level)
            else:
                continue
            inputs += own.inputs
            # Without the results, it is not known which columns join the table.
            if results:
                mapped = results.mapped.get(level, [])
                tables[level], ids[level] = with_ids(own.tables[0], level, mapped)
    problems.raise_any()
    assert results is not None
    inputs, notes = reading.inputs + inputs, [*reading.notes, *results.notes]
    for key, level in LEVELS.items():
        if level not in tables:
            sheet, joined, said = _own_sheet(sources, results, key)
            notes += said
            if sheet:
                tables[level], ids[level] = sheet, joined
    spec = _with_full_marks(spec, results.tables)
    if logs := reading.logs:
        spec, tables = _spec_with(logs, spec), tables | _reported(logs, tables.get("system"))
        notes += _notes_on_faults(logs, spec)
    notes += [note for table in (*results.tables, *tables.values()) for note in table.notes]
    paths = [sources.base / source.path for source in inputs]
    nearby = [] if "results" in frames else beside.other_than(sources.beside(), paths)
    unread = beside.other_than([*reading.passed_over, *nearby], paths)
    files = tuple(sorted(shown(path, sources.base) for path in unread))
    contents = Contents(_headers(reading), _sheets([*results.tables, *tables.values()]), files, ids)
    outcomes = {"score", "status", *results.mapped.get("score", [])}
    outcomes.update(results.mapped.get("status", []), [CHOSE_FIRST] * (SEAT in results.frame))
    dataset = Dataset(
        name,
        spec,
        results.frame,
        tables,
        results.given,
        frozenset(outcomes),
        tuple(inputs),
        tuple(notes),
        results.origins,
        _score_name(spec, results.origins, contents, logs),
        contents,
    )
    dataset = replace(dataset, outcomes=dataset.outcomes | {dataset.headline})
    return _with_statuses(dataset, results, results.tables[: -1 if logs else None]), nearby


def _obstacle(dataset: Dataset, sources: Sources, written: str, key: str) -> str | None:
    level = LEVELS[key]
    origins = [name for name in dataset.origins.get(level, []) if name != level]
    try:
        table, _ = with_ids(sources.attributes(written, level).tables[0], level, origins)
    except InputError as error:
        return error.problems[0].cause
    return obstacle_to_joining(dataset, table, key)


def _with_statuses(dataset: Dataset, results: Results, tables: list[InputTable]) -> Dataset:
    """From the columns of `tables` that have no other part to play. A `where` is no such part."""
    spec, origins = dataset.spec, dataset.origins
    parts = [*spec.metrics, *spec.design, spec.cluster, spec.weights and spec.weights.by]
    parts += spec.scoring.columns
    parts += [name for ours, theirs in origins.items() if ours != "status" for name in theirs]
    taken = set(map(column_key, filter(None, parts)))
    headers = {key: t.headers.get(key, key) for t in tables for key in map(str, t.frame)}
    telling = {key: written for key, written in headers.items() if key not in taken}
    if not (found := read_statuses(dataset.frame, telling, spec, results.mapped.get("status", []))):
        return dataset
    sources = list(dict.fromkeys([*origins.get("status", []), *found.sources]))
    return replace(
        dataset,
        frame=dataset.frame.assign(status=found.labels, **{ERRORED: found.errored}),
        given=dataset.given | {"status"},
        origins={**origins, "status": sources},
    ).noted(*found.notes)


def _headers(reading: Reading) -> dict[str, str]:
    # The reader of logs adds these itself, and a task is a part of each item's id.
    added = ("harness", "metric", "task") if reading.logs else ()
    return {
        key: written
        for table in reversed(reading.tables)
        for key, written in table.headers.items()
        if table is not reading.tables[-1] or key not in added
    }


def _sheets(tables: list[InputTable]) -> tuple[str, ...]:
    """Those that nothing read. One workbook may serve as the results and as their attributes."""
    read = {(table.workbook, table.sheet) for table in tables}
    every = dict.fromkeys((table.workbook, sheet) for table in tables for sheet in table.sheets)
    return tuple(
        f"{sheet} (a sheet of {book})" for book, sheet in every if (book, sheet) not in read
    )


def _own_sheet(
    sources: Sources, results: Results, key: str
) -> tuple[InputTable | None, list[str], list[str]]:
    """The sheet `items` or `systems` of the results' workbook, its columns of ids, and notes."""
    read = {(table.workbook, table.sheet) for table in results.tables}
    books = {
        table.workbook
        for table in results.tables
        for sheet in table.sheets
        if table.workbook and column_key(sheet) == key and (table.workbook, sheet) not in read
    }
    if len(books) != 1:  # of several, none speaks for them all
        return None, [], []
    book, level = books.pop(), LEVELS[key]
    try:
        sheet = sources.attributes(book, level).tables[0]
        table, ids = with_ids(sheet, level, results.mapped.get(level, []))
    except InputError as error:
        return None, [], [f"{book}: sheet `{key}` is not used. {error.problems[0].cause}"]
    if not among(table.labels(level), results.frame[level].cat.categories).any():
        return (
            None,
            [],
            [f"{book}: sheet `{key}` is not used. It lists none of the results' {key}."],
        )
    name = f"{book} (sheet {table.sheet})"
    return replace(table, name=name), ids, [f"{book}: sheet `{table.sheet}` taken as the {key}."]


def _score_name(
    spec: DataSpec, origins: dict[str, list[str]], contents: Contents, logs: Logs | None
) -> str:
    if logs and "score" not in spec.columns:
        # A log that states its direction knows best: lm-eval's `perplexity` is a likelihood.
        return logs.metric if logs.higher_is_better is None else "score"
    headline = "score" if "score" in origins else column_key(next(iter(spec.metrics), "score"))
    theirs = origins.get(headline, [headline])
    one = len(theirs) == 1 and spec.layout == "long"
    return contents.columns.get(theirs[0], headline) if one else headline


def _reported(logs: Logs, systems: InputTable | None) -> dict[str, InputTable]:
    """The table of systems, with the totals that the logs record if it has none of its own."""
    reported = logs.systems.dropna(subset="reported")
    if reported.empty or (systems and "reported" in systems.frame):
        return {}
    if systems is None:
        return {"system": from_frame(reported, "the logs")}
    totals = reported.set_index("system")["reported"].reindex(list(systems.labels("system")))
    return {"system": systems.with_columns({"reported": totals.to_numpy()})}


def _notes_on_faults(logs: Logs, spec: DataSpec) -> Iterator[str]:
    if own := [status for status in logs.own_failures if status not in spec.own_failures]:
        flags = " ".join(flag("own-failure", commas([status])) for status in own)
        yield (
            f"By the harness's own account, {quoted(own)} is the system's fault and no outage. "
            f"To count it so, add it to `own_failures` (`{flags}`)."
        )


def _with_full_marks(spec: DataSpec, tables: list[InputTable]) -> DataSpec:
    """The scale that every sheet gives, unless the user has declared one."""
    scales = [table.scale for table in tables if table.scale]
    name = next((name for name in spec.metrics if column_key(name) == "score"), "score")
    score = spec.metrics.get(name, MetricSpec())
    if len(scales) < len(tables) or score.scale:
        return spec
    score = score.model_copy(update={"scale": max(scales)})
    return spec.model_copy(update={"metrics": {**spec.metrics, name: score}})


def _spec_with(logs: Logs, spec: DataSpec) -> DataSpec:
    """What the logs themselves tell, wherever the user has not said otherwise."""
    score = spec.metrics.get("score", MetricSpec())
    told = {"scale": logs.scale, "higher_is_better": logs.higher_is_better}
    if "score" not in spec.columns:
        score = score.model_copy(
            update={k: v for k, v in told.items() if getattr(score, k) is None}
        )
    design = list(dict.fromkeys([*logs.design, *spec.design]))
    if logs.mix and spec.weights is None and "score" not in spec.columns:
        spec = spec.model_copy(update={"weights": Weights(by=WEIGHT, mix=logs.mix)})
    return spec.model_copy(update={"metrics": {**spec.metrics, "score": score}, "design": design})


def _with_wanted_rows(dataset: Dataset) -> Dataset:
    filters = sorted(dataset.filters(dataset.spec.where), key=str)
    if not filters:
        return dataset
    kept = np.logical_and.reduce([f.passes(dataset.labels(f.column)) for f in filters])
    kept = on_both_sides(dataset, kept)
    if not kept.any():
        raise InputError(
            Problem("No row meets every part of `where`.", "Loosen it.", key=("where",))
        )
    frame, tables = keep_rows(dataset.frame, kept), dict(dataset.tables)
    if table := tables.get("item"):
        gone = set(names_of(dataset.labels("item"))) - set(frame["item"].cat.categories)
        listed_items = ~among(table.labels("item"), gone)
        for found in filters:
            if found.column in table.frame:
                listed_items &= found.passes(table.labels(found.column))
        tables["item"] = table.with_rows(listed_items)
    return replace(dataset, frame=frame, tables=tables).noted(
        f"{dataset.counted(int((~kept).sum()))} left out, to keep those where {listed(filters)}."
    )


def _with_reference(dataset: Dataset) -> Dataset:
    variants, named = dataset.labels("variant"), dataset.spec.reference_variant
    names, frame, notes = names_of(variants), dataset.frame, []
    original = next((name for name in names if name.casefold() == ORIGINAL), None)
    if "" in names and len(names) > 1:
        original = original or ORIGINAL
        frame = frame.assign(variant=labelled(variants.codes, [name or original for name in names]))
        notes.append(f"A blank variant is taken as `{original}`.")
    if named and named not in (*names, original):
        raise InputError(
            Problem(f"No row has the variant `{named}`.", suggest(named, filter(None, names)))
        )
    reference = named or original
    if len(names) > 1:
        notes.append(
            f"Only the variant `{reference}` enters the scores. The others serve as probes."
            if reference
            else f"No reference variant, so scores average all {len(names):,} variants."
        )
    return replace(dataset, frame=frame, reference=reference).noted(*notes)
