"""Which column is which, where the names do not say. A line is offered only where it is safe."""

from collections.abc import Collection, Mapping, Sequence

import numpy as np

from validity.data.cells import Labels, as_numbers, column_key
from validity.data.columns import ALIASES
from validity.data.pasting import commas, flag, paste
from validity.data.spec import DataSpec
from validity.data.tables.column_kinds import (
    is_numbering,
    is_prose,
    is_shared,
    names,
    numbers_the_rows,
    words_of,
)
from validity.data.tables.input_table import InputTable
from validity.data.tables.scoring_hints import for_replies, mean_of_rates, rate_of, scoring_line
from validity.problems import Problem, nearest, quoted
from validity.stats.arrays import Floats, combine

_NAME_IT = "`columns: {score: NAME}` (`--column score=NAME`)"


def mapping(
    spec: DataSpec, ours: str, *theirs: str, lower: bool = False, also: Mapping[str, str] = {}
) -> str:
    """How to map a column. The line keeps what `columns` already maps."""
    kept = {key: given for key, given in spec.columns.items() if column_key(key) != ours}
    added = {ours: list(theirs)} | {key: [name] for key, name in also.items()}
    columns = kept | added
    keys: dict[str, object] = {
        "columns": {key: given[0] if len(given) == 1 else given for key, given in columns.items()}
    }
    flags = [flag("column", f"{key}={commas(given)}") for key, given in added.items()]
    if lower:
        metrics = spec.model_dump(mode="json", exclude_defaults=True).get("metrics", {})
        keys["metrics"] = metrics | {ours: metrics.get(ours, {}) | {"higher_is_better": False}}
        flags.append("--lower-is-better")
    return paste(keys, *flags) + f", in place of your `{ours}`" * (len(kept) < len(spec.columns))


def which_of(
    table: InputTable, spec: DataSpec, ours: str, candidates: list[str], systems: Sequence[Labels]
) -> Problem:
    """Several columns bear a usual name for one of ours."""
    cause = f"Any of {quoted(table.headers[name] for name in candidates)} could be the {ours}."
    if ours == "score":
        numbers = _numbers(table, candidates, stray=0)
        first = next(iter(numbers.values()), np.empty(0))
        alike = all(np.array_equal(first, other, equal_nan=True) for other in numbers.values())
        chosen = list(numbers)[:1] if alike else []
    elif ours == "item":
        chosen = _item_among(table, candidates, systems)
    else:
        chosen = _finest(table, candidates)
    if not chosen:
        line = f"`columns: {{{ours}: NAME}}` (`--column {ours}=NAME`)"
        return table.problem(cause, f"They would give different results, so say which: {line}.")
    line = mapping(spec, ours, *(table.headers[name] for name in chosen))
    return table.problem(cause, f"Say which: {line}.")


def no_score(
    table: InputTable, spec: DataSpec, taken: Collection[str], shape: str | None
) -> Problem:
    """`taken` have another part to play. `shape` is the mend where several columns hold scores."""
    cause = (
        f"There is no column `score` among {quoted(filter(None, table.headers.values()), most=12)}."
    )
    if shape:
        return table.problem(cause, f"{shape} Or name the score: {_NAME_IT}.")
    return table.problem(cause, _mend_for_score(table, spec, taken))


def _mend_for_score(table: InputTable, spec: DataSpec, taken: Collection[str]) -> str:
    written = table.headers
    if "winner" in written and "system" not in table.frame:
        return (
            "If each row is a vote, name its two systems: `columns: {system_a: NAME, system_b: "
            "NAME}` (`--column system_a=NAME --column system_b=NAME`)."
        )
    numbers = _numbers(table, [name for name in written if name not in taken], stray=0.2)
    marks = [name for name in numbers if _may_be_marks(written[name], numbers[name])]
    named = [
        name for name in marks if names("score", written[name]) or names("loss", written[name])
    ]
    ids = [name for name in written if numbers_the_rows(table, name)]
    has_items = "item" in table.frame or ids
    of_systems = "system" in table.frame or any(
        names("system", written[name]) for name in written if name not in numbers
    )
    if len(marks) > 1 and not named and not of_systems and has_items:
        unnamed = [name for name in written if not written[name]]
        wide = paste({"layout": "wide"}, "--layout wide")
        if others := [written[name] for name in numbers if name not in (*marks, *ids, *unnamed)]:
            return (
                f"If each system has a column, delete {quoted(others)}, which would be taken for "
                f"systems too. The key `layout` then reads it. Or name the score: {_NAME_IT}."
            )
        return f"If each system has a column, set {wide}. Or name the score: {_NAME_IT}."
    if misspelt := nearest("score", [name for name in marks if len(words_of(name)) == 1]):
        marks = [misspelt]
    for name in marks:
        if parts := rate_of(numbers[name], {k: v for k, v in numbers.items() if k != name}):
            above, below = (written[part] for part in parts)
            line = scoring_line({"method": "ratio", "of": above, "to": below})
            return (
                f"{mean_of_rates(written[name], above, below)} For that of the totals, set {line}. "
                f"For the mean, name the column, {_NAME_IT}, and say so if lower is better."
            )
    if not (named or misspelt) and (replies := for_replies(table)):
        return f"{replies} Or name the score: {_NAME_IT}."
    if len(marks) == 1:
        name = written[marks[0]]
        # Some write a loss with a minus sign, so that more is better.
        lower = names("loss", name) and bool((numbers[marks[0]] > 0).any())
        line = mapping(spec, "score", name, lower=lower, also=_nested_keys(table))
        if misspelt or named:
            return f"Name it: {line}."
        return f"If it is `{name}`, and higher is better: {line}."
    if not marks:
        return f"None of them looks like one. Add each row's mark, or name its column: {_NAME_IT}."
    return (
        f"Any of {quoted(written[name] for name in marks)} might be. If one is, name it: "
        f"{_NAME_IT}. If they are criteria on one scale, list them: `metrics: {{score: {{mean_of: "
        "[NAME, …]}}` (`--mean-of NAME,…`). If each is a system or an item, give each a row, with "
        "the columns `system`, `item` and `score`."
    )


def _nested_keys(table: InputTable) -> dict[str, str]:
    """The one dotted path that ends in a usual name, for each key that the table lacks."""
    found = {}
    for ours in ("system", "item"):
        endings = tuple(f".{name}" for name in (ours, *ALIASES[ours]))
        paths = [key for key in table.headers if key.endswith(endings)]
        paths = [key for key in paths if not is_prose(table.labels(key))] or paths
        if ours not in table.frame and len(paths) == 1:
            found[ours] = table.headers[paths[0]]
    return found


def _numbers(table: InputTable, columns: Sequence[str], *, stray: float) -> dict[str, Floats]:
    """Those that read as numbers, but for a share of stray words."""
    found = {}
    for name in columns:
        numbers = as_numbers(table.frame[name])
        distinct = len(table.labels(name).categories)
        if not np.isnan(numbers.values).all() and len(numbers.unread) <= stray * distinct:
            found[name] = numbers.values
    return found


def _may_be_marks(name: str, values: Floats) -> bool:
    if names("spread", name) or names("id", name) or not name:
        return False
    if names("score", name) or names("loss", name):
        return not names("count", name)
    others = ("measure", "count", "run", "setting", "answer", "group", "condition")
    return not any(names(kind, name) for kind in others) and not is_numbering(values)


def _size(table: InputTable, columns: Sequence[str]) -> int:
    return combine([table.labels(name).codes for name in columns])[1]


def _finest(table: InputTable, columns: list[str]) -> list[str]:
    """The one that tells apart all that they do together, or else all of them."""
    whole = _size(table, columns)
    return next(([name] for name in columns if _size(table, [name]) == whole), columns)


def _item_among(table: InputTable, candidates: list[str], systems: Sequence[Labels]) -> list[str]:
    candidates = sorted(candidates, key=lambda name: is_prose(table.labels(name)))
    # An id that no two systems share numbers the rows, and not the items.
    if shared := [name for name in candidates if is_shared(table.labels(name), systems)]:
        return _finest(table, shared)
    # With one system, the finer of two nested ids may number its reruns.
    chosen = _finest(table, candidates)
    alike = len({_size(table, [name]) for name in candidates}) == 1
    return chosen if alike or len(chosen) > 1 else []
