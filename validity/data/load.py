"""A data set's keys → a `Dataset`, or every reason why not."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from validity.data import beside, columns, consistency
from validity.data.cells import among, as_labels, column_key, constant, labelled, names_of, stacked
from validity.data.columns import KEYS, ORIGINAL
from validity.data.contents import Contents
from validity.data.dataset import ERRORED, FILE, Dataset
from validity.data.guesses import no_score
from validity.data.logs import WEIGHT, Logs
from validity.data.pasting import commas, flag
from validity.data.repeats import repeated
from validity.data.sources import Sources, shown
from validity.data.spec import DataSpec, MetricSpec, Weights
from validity.data.statuses import read_statuses
from validity.data.tables import Table, from_frame, keep_rows, stem_of
from validity.problems import InputError, Problem, Problems, counted, listed, quoted, suggest
from validity.stats.arrays import combine

# Frames that stand in for files, under `results`, `items` and `systems`.
Frames = Mapping[str, pd.DataFrame]


def load_dataset(
    spec: DataSpec,
    base: Path = Path(),
    frames: Frames | None = None,
    name: str = "main",
    *,
    obstacles: Mapping[str, str] | None = None,
) -> Dataset:
    """`obstacles` says, by path, what keeps a table beside the results from being used."""
    frames, sources, problems = frames or {}, Sources(spec, base), Problems()
    results: list[Table] = []
    made_from: dict[str, list[str]] = {}
    origins: dict[str, list[str]] = {}
    with problems.gather():
        given = frames.get("results")
        results = sources.results() if given is None else [sources.frame(given, f"<{name}>")]
    for table in results:
        with problems.gather():
            mapped, systems = _prepare(table, spec)
            made_from |= mapped
            kept = {key: [key] for key in columns.ALIASES if key in table.headers}
            wide = dict.fromkeys(["system", "score"], systems) if systems else {}
            for key, theirs in (kept | mapped | wide).items():
                origins[key] = list(dict.fromkeys([*origins.get(key, []), *theirs]))
    tables, ids = {}, {}
    for level, key, written in (("item", "items", spec.items), ("system", "systems", spec.systems)):
        with problems.gather(key):
            if key in frames:
                tables[level] = sources.frame(frames[key], f"<{name} {key}>")
            elif written:
                tables[level] = sources.attributes(written, level)
            if level in tables:
                ids[level] = _index(tables[level], level, made_from.get(level, []))
    problems.raise_any()
    if sources.logs:
        spec = _with_logs(spec, sources.logs, tables)
        if own := [
            status for status in sources.logs.own_failures if status not in spec.own_failures
        ]:
            flags = " ".join(flag("own-failure", commas([status])) for status in own)
            sources.notes.append(
                f"By the harness's own account, {quoted(own)} is the system's fault and no outage. "
                f"To count it so, add it to `own_failures` (`{flags}`)."
            )

    frame = _stack([table.frame for table in results])
    present = set(map(str, frame)) - {FILE}
    for key in (*KEYS, "status"):
        frame[key] = as_labels(frame[key]) if key in frame else constant("", len(frame))
    outcomes = {"score", "status", *made_from.get("score", []), *made_from.get("status", [])}
    notes = sources.notes + [note for table in (*results, *tables.values()) for note in table.notes]
    telling = _may_tell_status([t for t in results if t is not sources.log_table], spec, origins)
    if statuses := read_statuses(frame, telling, spec, made_from.get("status", [])):
        frame["status"], frame[ERRORED] = statuses.labels, statuses.errored
        origins["status"] = list(dict.fromkeys([*origins.get("status", []), *statuses.sources]))
        present.add("status")
        notes += statuses.notes
    nearby = [] if "results" in frames else sources.unread(sources.beside())
    contents = _contents(results, tables, ids, sources, nearby)
    dataset = Dataset(
        name,
        spec,
        frame,
        tables,
        present,
        outcomes,
        sources.inputs,
        notes,
        origins,
        _score_name(spec, origins, contents, sources.logs),
        contents,
    )
    outcomes.add(dataset.headline)
    consistency.check_names(dataset)
    _keep_wanted_rows(dataset)
    consistency.check_ids(dataset)
    with problems.gather("reference_variant"):
        _choose_reference(dataset)
    with problems.gather():
        _sort(dataset)
    for metric in dataset.declared:
        with problems.gather("metrics", metric):
            dataset.metric(metric)
    with problems.gather():
        consistency.check_groups(dataset)
    with problems.gather():
        consistency.check_counts(dataset)
    problems.raise_any()
    consistency.note_oddities(dataset)
    for path in nearby:
        key, written = beside.key_of(path), shown(path, base)
        if not (getattr(spec, key) or key in frames):
            obstacle = _obstacle(dataset, base, written, key) or (obstacles or {}).get(written)
            dataset.note(beside.unused_note(key, written, obstacle))
    return dataset


def obstacle_to_joining(dataset: Dataset, table: Table, key: str) -> str | None:
    level = beside.LEVELS[key]
    shared = among(table.labels(level), names_of(dataset.labels(level))).any()
    return None if shared else f"It lists none of their {key}."


def _obstacle(dataset: Dataset, base: Path, written: str, key: str) -> str | None:
    level = beside.LEVELS[key]
    try:
        table = Sources(dataset.spec, base).attributes(written, level)
        _index(table, level, [name for name in dataset.origins.get(level, []) if name != level])
    except InputError as error:
        return error.problems[0].cause
    return obstacle_to_joining(dataset, table, key)


def _may_tell_status(
    results: list[Table], spec: DataSpec, origins: dict[str, list[str]]
) -> dict[str, str]:
    """The columns that have no other part to play. A `where` on one does not count as such."""
    parts = [*spec.metrics, *spec.design, spec.cluster, spec.weights and spec.weights.by]
    parts += [name for ours, theirs in origins.items() if ours != "status" for name in theirs]
    taken = set(map(column_key, filter(None, parts)))
    return {
        key: table.headers.get(key, key)
        for table in results
        for key in map(str, table.frame)
        if key not in taken
    }


def _contents(
    results: list[Table],
    tables: dict[str, Table],
    ids: dict[str, list[str]],
    sources: Sources,
    nearby: list[Path],
) -> Contents:
    headers = {
        key: written
        for table in reversed(results)
        for key, written in table.headers.items()
        # The reader of logs adds these itself, and a task is a part of each item's id.
        if table is not sources.log_table or key not in ("harness", "metric", "task")
    }
    sheets = tuple(
        f"{sheet} (a sheet of {table.name})"
        for table in (*results, *tables.values())
        for sheet in table.other_sheets
        # One workbook may serve as the results and as a table of attributes.
        if all(
            sheet in other.other_sheets
            for other in (*results, *tables.values())
            if other.name == table.name
        )
    )
    files = sources.unread([*sources.passed_over, *nearby])
    return Contents(headers, sheets, tuple(sorted(shown(p, sources.base) for p in files)), ids)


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


def _prepare(table: Table, spec: DataSpec) -> tuple[dict[str, list[str]], list[str]]:
    """Returns what each of our columns was made from, and the systems' columns of a wide table."""
    made_from = columns.name_columns(table, spec)
    systems = columns.lengthen(table, spec, made_from) if spec.layout == "wide" else []
    if "score" not in table.frame and not set(map(column_key, spec.metrics)) - {"score"}:
        taken = [*columns.ALIASES, *spec.design, *(n for ns in made_from.values() for n in ns)]
        raise InputError(no_score(table, spec, set(map(column_key, taken))))
    columns.drop_summary_rows(table, spec)
    if table.frame.empty:
        raise InputError(
            table.problem("The table has no rows but totals.", "Add the observations.")
        )
    if "system" not in table.frame:
        system = stem_of(Path(table.name)).strip("<>")
        if system in ("results", "scores") and Path(table.name).parent.name not in ("", ".."):
            system = Path(table.name).parent.name  # a folder per system
        table.frame["system"] = constant(system, len(table.frame))
        table.note(f"no column `system`, so all rows are taken to be of one system, `{system}`.")
    table.frame[FILE] = constant(table.name, len(table.frame))
    return made_from, systems


def _index(table: Table, key: str, made_from: list[str]) -> list[str]:
    sources = columns.name_key(table, key, made_from)
    ids = pd.Series(table.labels(key))
    for wrong, cause in (
        (ids == "", "The row has no {key}."),
        (ids.duplicated(), "The {key} `{id}` is listed twice."),
    ):
        if wrong.any():
            at = int(wrong.argmax())
            raise InputError(
                table.problem(cause.format(key=key, id=ids[at]), f"Keep one row per {key}.", at)
            )
    return sources


def _with_logs(spec: DataSpec, logs: Logs, tables: dict[str, Table]) -> DataSpec:
    """What the logs themselves tell, wherever the user has not said otherwise."""
    reported = (
        from_frame(logs.systems.dropna(subset="reported"), "the logs")
        if logs.systems["reported"].notna().any()
        else None
    )
    if reported is not None and "system" not in tables:
        tables["system"] = reported
    elif reported is not None and "reported" not in tables["system"].frame:
        by_system = logs.systems.set_index("system")["reported"]
        tables["system"].frame["reported"] = by_system.reindex(
            list(tables["system"].labels("system"))
        ).to_numpy()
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


def _stack(frames: list[pd.DataFrame]) -> pd.DataFrame:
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


def _keep_wanted_rows(dataset: Dataset) -> None:
    filters = sorted(dataset.filters(dataset.spec.where), key=str)
    if not filters:
        return
    kept = np.logical_and.reduce([f.passes(dataset.labels(f.column)) for f in filters])
    if not kept.any():
        raise InputError(
            Problem("No row meets every part of `where`.", "Loosen it.", key=("where",))
        )
    before = set(names_of(dataset.labels("item")))
    dataset.frame = keep_rows(dataset.frame, kept)
    dataset.note(
        f"{counted(int((~kept).sum()), 'row')} left out, to keep those where {listed(filters)}."
    )
    if table := dataset.tables.get("item"):
        listed_items = ~among(table.labels("item"), before - set(names_of(dataset.labels("item"))))
        for found in filters:
            if found.column in table.frame:
                listed_items &= found.passes(table.labels(found.column))
        dataset.tables["item"] = replace(table, frame=keep_rows(table.frame, listed_items))


def _choose_reference(dataset: Dataset) -> None:
    variants, named = dataset.labels("variant"), dataset.spec.reference_variant
    names = names_of(variants)
    original = next((name for name in names if name.casefold() == ORIGINAL), None)
    if "" in names and len(names) > 1:
        original = original or ORIGINAL
        dataset.frame["variant"] = labelled(variants.codes, [name or original for name in names])
        dataset.note(f"A blank variant is taken as `{original}`.")
    if named and named not in (*names, original):
        raise InputError(
            Problem(f"No row has the variant `{named}`.", suggest(named, filter(None, names)))
        )
    dataset.reference = named or original
    if len(names) > 1 and dataset.reference is None:
        dataset.note(f"No reference variant, so scores average all {len(names):,} variants.")
    elif len(names) > 1:
        dataset.note(
            f"Only the variant `{dataset.reference}` enters the scores. The others serve as probes."
        )


def _sort(dataset: Dataset) -> None:
    """Put the rows in key order, so that not even rounding depends on how they were saved."""
    key, distinct = combine([dataset.labels(name).codes for name in (*KEYS, *dataset.design)])
    if distinct < len(key):
        raise InputError(repeated(dataset, key, distinct))
    if (key[1:] < key[:-1]).any():
        order = np.empty_like(key, dtype=np.int32)
        order[key] = np.arange(len(key), dtype=np.int32)
        dataset.frame = dataset.frame.iloc[order]
