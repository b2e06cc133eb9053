"""What must hold of a data set once it is read, and what its user should be told of it."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from validity.data.cells import among, column_key, names_of, used
from validity.data.columns import KEYS
from validity.data.dataset import Dataset, by_outcome
from validity.data.pasting import paste, paste_where
from validity.data.suites import errors_of, has_errors
from validity.problems import InputError, Problems, counted, listed, nearest, suggest
from validity.stats.arrays import Mask, per_group


def check_names(dataset: Dataset) -> None:
    spec, problems = dataset.spec, Problems()
    named: list[tuple[tuple[str, ...], str | None]] = [
        *((("metrics", name), name) for name in spec.metrics),
        *((("design",), name) for name in spec.design),
        (("cluster",), spec.cluster),
        (("families",), spec.families),
        (("weights", "by"), spec.weights.by if spec.weights else None),
    ]
    for key, name in named:
        with problems.gather(*key):
            if name is not None:
                dataset.level(name)
    with problems.gather("where"):
        dataset.filters(spec.where)
    problems.raise_any()


def check_where(dataset: Dataset) -> None:
    """What a score is made of is an outcome too, and is known only after the rows are chosen."""
    problems = Problems()
    for column in dataset.spec.where:
        with problems.gather("where"):
            if column_key(column) in dataset.outcomes:
                raise InputError(by_outcome(column))
    problems.raise_any()


def check_ids(dataset: Dataset) -> None:
    problems = Problems()
    for key in ("system", "item"):
        if key in dataset.given and (blank := among(dataset.labels(key), [""])).any():
            others = int(blank.sum()) - 1
            cause = f"The row has no {key}{f', like {others:,} more' if others else ''}."
            mend = "Fill it in (merged cells do not), delete the row, or leave it out with `where`."
            if others and (line := _leaving_out(dataset, blank)):
                mend += f" {line} leaves out just these rows."
            problems.append(dataset.problem(cause, mend, int(blank.argmax())))
    problems.raise_any()


def _leaving_out(dataset: Dataset, rows: Mask) -> str | None:
    """A column and its value that mark these rows, as where one file stacks several tables."""
    for name in sorted(dataset.given - {*KEYS, *dataset.outcomes}):
        labels = dataset.labels(name)
        if (value := labels[int(rows.argmax())]) and (among(labels, [value]) == rows).all():
            return paste_where(dataset.spec, name, str(value), negated=True)
    return None


def check_groups(dataset: Dataset) -> None:
    """`cluster` and `weights` need each item in exactly one group, and `families` each system."""
    spec, problems, items = dataset.spec, Problems(), dataset.labels("item")
    if spec.families and (torn := _in_several(dataset, spec.families)):
        mend = "Name a column of the `systems` table, with one value per system."
        problems.add(
            f"The system `{torn}` has more than one `{spec.families}`.", mend, key=("families",)
        )
    for key, column in (("cluster", spec.cluster), ("weights", spec.weights and spec.weights.by)):
        if not column:
            continue
        groups = dataset.labels(column)
        own = per_group(items.codes, groups.codes, len(items.categories))
        wrong = (own[items.codes] != groups.codes) | among(groups, [""])
        if not (dataset.has("item") or (spec.suite and key == "weights")):
            problems.add(
                f"`{key}` groups items, but the results have none.", "Remove it.", key=(key,)
            )
        elif wrong.any():
            cause = f"The item `{items[int(wrong.argmax())]}` has no single `{column}`."
            problems.add(cause, f"For `{key}`, give every item exactly one.", key=(key,))
        elif key == "weights" and spec.weights and spec.weights.mix != "equal":
            names = names_of(used(groups))
            for group in spec.weights.mix:
                if group not in names:
                    cause = f"No item has `{group}` as its {column}."
                    problems.add(cause, suggest(group, names), key=(key, "mix", group))
    problems.raise_any()


def _in_several(dataset: Dataset, column: str) -> str | None:
    """A system that has more than one value in this column, blanks aside."""
    systems, groups = dataset.labels("system"), dataset.labels(column)
    stated = ~among(groups, [""])
    own = per_group(systems.codes[stated], groups.codes[stated], len(systems.categories))
    wrong = stated & (own[systems.codes] != groups.codes)
    return str(systems[int(wrong.argmax())]) if wrong.any() else None


def check_counts(dataset: Dataset) -> None:
    if dataset.has("n") and not dataset.has("item"):
        counts = dataset.numbers("n")
        if (wrong := (counts < 1) | (counts % 1 > 0)).any():
            cause = f"`n` is {counts[wrong][0]:g}, which is not a whole number of items."
            mend = "Correct it, or leave it blank if it is not known."
            raise InputError(dataset.problem(cause, mend, int(wrong.argmax())))
    if has_errors(dataset):
        errors, scale = errors_of(dataset), dataset.metric(dataset.headline).scale
        most = (scale[1] - scale[0]) / 2 if scale else np.inf
        if (wrong := (errors < 0) | (errors > most)).any():
            cause = f"`se` is {errors[wrong][0]:g}, which no standard error of this score can be."
            mend = "Give it in the units of the score, or leave it blank if it is not known."
            raise InputError(dataset.problem(cause, mend, int(wrong.argmax())))


def notes_on_own_failures(dataset: Dataset) -> Iterator[str]:
    statuses = [name for name in names_of(dataset.labels("status")) if name]
    for status in dataset.spec.own_failures:
        if column_key(status) not in map(column_key, statuses):
            hint = f" Did you mean `{match}`?" if (match := nearest(status, statuses)) else ""
            yield f"`own_failures` names `{status}`, which no row has as its status.{hint}"


def notes_on_oddities(dataset: Dataset) -> Iterator[str]:
    if (weights := dataset.spec.weights) and weights.mix != "equal":
        groups = names_of(used(dataset.labels(weights.by)))
        if unweighted := [name for name in groups if not weights.mix.get(name)]:
            yield f"`weights` gives {listed(unweighted)} no weight, so their items do not count."
    if dataset.spec.suite:
        yield f"Rows are taken as totals, each on the benchmark that `{dataset.spec.suite}` names."
    elif not dataset.has("item"):
        yield ("No column `item`, so rows are taken as totals over the whole benchmark.")
    if dataset.has("cluster") and not dataset.spec.cluster:
        line = paste({"cluster": "cluster"}, "--cluster cluster")
        yield (
            "The column `cluster` is not used. If items were sampled in those groups, set "
            f"{line}, or the intervals are too narrow."
        )
    if dataset.spec.families:
        yield from _notes_on_families(dataset, dataset.spec.families)
    for level in ("system", "item"):
        names = names_of(dataset.labels(level))
        folded = pd.Series(names).str.casefold()
        if alike := [
            name for name, twice in zip(names, folded.duplicated(keep=False), strict=True) if twice
        ]:
            kind = "benchmark" if level == "item" and dataset.spec.suite else level
            yield (f"The {kind}s {listed(alike)} differ only in letter case, and are kept apart.")
        if table := dataset.tables.get(level):
            known = set(names_of(table.labels(level)))
            if unlisted := [name for name in names if name not in known and name]:
                yield (
                    f"{table.name} does not list {counted(len(unlisted), level)} of the results: "
                    f"{listed(unlisted)}."
                )
            if unused := sorted(known - set(names)):
                yield (
                    f"{table.name} lists {counted(len(unused), level)} with no results: "
                    f"{listed(unused)}."
                )
            ids = {level, *dataset.contents.ids.get(level, [])}
            if both := [
                name for name in table.headers if name not in ids and name in dataset.given
            ]:
                yield (
                    f"The results and {table.name} both have {listed(both)}. The results' values "
                    "are used."
                )


def _notes_on_families(dataset: Dataset, column: str) -> Iterator[str]:
    groups = dataset.labels(column)
    placed = names_of(used(dataset.labels("system")[~among(groups, [""])]))
    if alone := sorted(set(dataset.systems).difference(placed)):
        yield f"With no `{column}`, each of these counts as a family of its own: {listed(alone)}."
    names = pd.Series(names_of(used(groups)))
    if alike := list(names[names.str.casefold().duplicated(keep=False)]):
        yield f"Families that differ only in letter case are taken as one: {listed(alike)}."
