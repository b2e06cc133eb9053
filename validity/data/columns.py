"""From a table as its author laid it out to one with our column names and a row per observation."""

from collections.abc import Collection, Iterable
from difflib import get_close_matches

import numpy as np
import pandas as pd

from validity.data.cells import (
    Labels,
    among,
    as_numbers,
    column_key,
    constant,
    labelled,
    names_of,
    stacked,
)
from validity.data.guesses import which_of
from validity.data.likeness import is_prose, is_shared
from validity.data.spec import DataSpec
from validity.data.tables import Table, keep_rows
from validity.problems import (
    InputError,
    Problems,
    counted,
    listed,
    quoted,
    suggest,
)
from validity.stats.arrays import combine, per_group

KEYS = ("system", "item", "run", "judge", "variant")
ORIGINAL = "original"  # the variant that enters the score, unless another is named
ALIASES = {
    "system": ["model", "model_name", "model_id", "system_name", "system_id", "agent", "llm"],
    "item": [
        *["item_id", "task_id", "question_id", "sample_id", "instance_id", "doc_id"],
        *["problem_id", "example_id", "case_id", "test_id", "task", "question", "problem", "id"],
    ],
    "score": [
        *["correct", "is_correct", "reward", "passed", "pass", "resolved", "success"],
        *["accuracy", "acc", "pass_rate", "grade", "result"],
    ],
    "run": ["epoch", "trial", "repeat", "repetition", "seed", "run_id"],
    "judge": ["grader", "rater", "annotator"],
    "variant": [],
    "status": [],
}
_TOTALS = {"total", "totals", "grand total", "subtotal", "overall", "average", "avg", "mean"}
_TOTALS |= {"sum", "합계", "평균"}


def header_names(spec: DataSpec, ours: Iterable[str] = ALIASES) -> set[str]:
    """The names by which a header row gives itself away."""
    usual = [name for our in ours for name in (our, *ALIASES[our])]
    declared = [name for theirs in spec.columns.values() for name in theirs]
    spaced = [name.replace("_", " ") for name in usual]
    return set(map(column_key, [*usual, *spaced, *declared, *spec.metrics, *spec.design]))


def name_columns(table: Table, spec: DataSpec) -> dict[str, list[str]]:
    """Add our columns to a table of results. Returns the columns that each was made from."""
    sources, problems = {}, Problems()
    written = list(table.frame)
    for ours, theirs in spec.columns.items():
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
    for ours in ALIASES:
        if (
            ours in sources
            or ours in written
            or (spec.layout == "wide" and ours in ("system", "score"))
        ):
            continue
        candidates = _candidates(table, ours, set(map(column_key, taken)))
        if (
            ours == "item"
            and len(candidates) > 1
            and (one := _id_or_text(table, candidates, sources))
        ):
            sources[ours] = [one]
            others = quoted(table.headers[name] for name in candidates if name != one)
            table.note(f"column `{table.headers[one]}` taken as `item`, and not {others}.")
        elif len(candidates) == 1:
            sources[ours] = candidates
            table.note(f"column `{table.headers[candidates[0]]}` taken as `{ours}`.")
        elif candidates and ours in ("system", "item", "score"):
            problems.append(which_of(table, spec, ours, candidates, _systems(table, sources)))
    problems.raise_any()
    table.frame = table.frame.assign(
        **{ours: _joined(table, names) for ours, names in sources.items()}
    )
    return sources


def name_key(table: Table, key: str, sources: list[str]) -> list[str]:
    """Give a table of attributes its `item` or `system` column. Returns those it was made from."""
    if sources and set(sources) <= set(table.frame):
        table.frame[key] = _joined(table, sources)
    elif key in table.frame:
        sources = [key]
    else:
        sources = candidates = _candidates(table, key, ())
        if len(candidates) != 1:
            mend = f"Name the column of ids `{key}`, or as in the results."
            raise InputError(table.problem(f"There is no column `{key}` to join on.", mend))
        table.frame[key] = table.frame[candidates[0]]
        table.note(f"column `{table.headers[candidates[0]]}` taken as `{key}`.")
    table.frame[key] = table.labels(key)
    return sources


def lengthen(table: Table, spec: DataSpec, sources: dict[str, list[str]]) -> list[str]:
    """Turn a column per system into a row per system. Returns those columns."""
    named = [*ALIASES, *spec.design, *spec.where, spec.cluster, spec.weights and spec.weights.by]
    kept = {*map(column_key, named), *(name for names in sources.values() for name in names)}
    values = _score_values(spec)
    rest = [name for name, written in table.headers.items() if name not in kept and written]
    if totals := [name for name in rest if name in _TOTALS]:
        table.note(f"column `{table.headers[totals[0]]}` left out, as it sums up the others.")
    systems = [name for name in rest if name not in totals and _holds_numbers(table, name, values)]
    if "system" in table.frame or "score" in table.frame or not systems:
        cause = "`layout: wide` needs a column of scores per system, and no `system` or `score`."
        raise InputError(table.problem(cause, "Remove `layout`, or check the header."))
    table.note(f"columns {listed(table.headers[name] for name in systems)} taken as systems.")
    if attributes := [name for name in rest if name not in (*systems, *totals)]:
        table.note(f"{listed(attributes)} hold no scores, and were taken as attributes.")
    size = len(table.frame)
    long = table.frame.drop(columns=[*systems, *totals]).iloc[
        np.tile(np.arange(size), len(systems))
    ]
    table.frame = long.assign(
        system=stacked([constant(table.headers[name], size) for name in systems]),
        score=stacked([table.labels(name) for name in systems]),
    )
    return systems


def drop_summary_rows(table: Table, spec: DataSpec) -> None:
    """Leave out repeated headers and rows of totals, which are no observations."""
    # A wide table has lost the columns of its systems, which may be all that it had.
    if (first := next((name for name in table.headers if name in table.frame), None)) is None:
        return
    ids = [name for name in dict.fromkeys(["system", "item", "run", first]) if name in table.frame]
    labels = {name: table.labels(name) for name in ids}
    repeats = among(labels[first], [table.headers[first]])
    for name, written in table.headers.items():
        if repeats.any() and name in table.frame:
            repeats &= among(table.labels(name), [written])
    named = np.zeros(len(table.frame), dtype=bool)
    unnamed = named.copy()
    for name, column in labels.items():
        words = [text for text in names_of(column) if text.casefold().rstrip(":") in _TOTALS]
        named |= among(column, words)
        unnamed |= among(column, [""]) & (name in ("system", "item"))
    totals = named & unnamed
    if (named & ~unnamed).any() and "score" in table.frame:
        totals |= _sum_up_the_rest(table, spec, named, named & ~unnamed)
    for rows, what in ((repeats, "repeating the header"), (totals, "of totals")):
        if rows.any():
            numbers = table.frame.index[rows].unique()
            table.note(f"{counted(len(numbers), 'row')} {what} left out ({listed(numbers)}).")
    if (repeats | totals).any():
        table.frame = keep_rows(table.frame, ~(repeats | totals))


def _sum_up_the_rest(
    table: Table, spec: DataSpec, named: "np.ndarray", doubtful: "np.ndarray"
) -> "np.ndarray":
    """Of the rows named like a total, those that are one. An item may really be called `mean`."""
    scores = as_numbers(table.frame["score"], _score_values(spec)).values
    systems = table.labels("system").codes if "system" in table.frame else np.zeros(len(scores))
    others = ~named & ~np.isnan(scores)
    sums_up = np.zeros(len(scores), dtype=bool)
    for at in np.flatnonzero(doubtful)[:2000]:
        own = scores[others & (systems == systems[at])]
        rest = own if len(own) else scores[others]
        summaries = [rest.mean(), 100 * rest.mean(), rest.sum()] if len(rest) else []
        sums_up[at] = np.isclose(scores[at], summaries, rtol=0.005, atol=0.005).any()
    # A real item's score matches by chance now and then, but hardly for every system.
    if sums_up[doubtful].all():
        return doubtful
    odd = (
        doubtful
        & ~sums_up
        & ~np.isnan(scores)
        & ~np.isin(scores, [0, 1, *np.unique(scores[others])])
    )
    whole = (scores[others] == np.round(scores[others])).all()
    if odd.any() and whole:
        cause = "This looks like a row of totals, but it is not the mean or sum of the others."
        raise InputError(table.problem(cause, "Delete the row, or rename it.", int(odd.argmax())))
    rows = listed(table.frame.index[doubtful].unique())
    table.note(f"rows named like totals ({rows}) do not sum up the others, and were kept.")
    return np.zeros(len(scores), dtype=bool)


def _score_values(spec: DataSpec) -> dict[str, float | None]:
    return next((m.values for name, m in spec.metrics.items() if column_key(name) == "score"), {})


def _holds_numbers(table: Table, name: str, values: dict[str, float | None] | None = None) -> bool:
    """A stray word does not disqualify a column. It is reported once the column is read."""
    numbers = as_numbers(table.frame[name], values)
    return bool(numbers.ambiguous) or not np.isnan(numbers.values).all()


def _candidates(table: Table, ours: str, taken: Collection[str]) -> list[str]:
    spelt = {name.replace(" ", "_").replace("-", "_"): name for name in table.headers}
    return [spelt[alias] for alias in ALIASES[ours] if alias in spelt and spelt[alias] not in taken]


def _systems(table: Table, sources: dict[str, list[str]]) -> list[Labels]:
    """The columns that name the system, or that may, where that is not yet settled."""
    named = sources.get("system") or ["system", *_candidates(table, "system", ())]
    return [table.labels(name) for name in named if name in table.frame]


def _id_or_text(table: Table, candidates: list[str], sources: dict[str, list[str]]) -> str | None:
    """The one id beside the questions' text. But the text, if the id only numbers the rows."""
    ids = [name for name in candidates if not is_prose(table.labels(name))]
    if len(ids) != 1:
        return None
    systems = _systems(table, sources)
    texts = [name for name in candidates if name not in ids]
    if not is_shared(table.labels(ids[0]), systems) and is_shared(table.labels(texts[0]), systems):
        return texts[0] if len(texts) == 1 else None
    return ids[0]


def _joined(table: Table, names: list[str]) -> "Labels | pd.Series[float]":
    if len(names) == 1:
        return table.frame[names[0]]
    parts = [table.labels(name) for name in names]
    codes, size = combine([part.codes for part in parts])
    pieces = [part.categories[per_group(codes, part.codes, size)] for part in parts]
    return labelled(codes, ["/".join(row) if any(row) else "" for row in zip(*pieces, strict=True)])
