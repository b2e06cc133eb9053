"""Rows that are typed into the argument, under `results`, in place of a file."""

import hashlib
import json
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace

import pandas as pd

from validity.data.cells import column_key
from validity.data.columns import ALIASES
from validity.data.tables.frames import from_frame
from validity.data.tables.input_table import InputTable
from validity.problems import InputError, Problems, nearest
from validity.record import Input

TYPED = "the typed table"  # stands where a file's name would
Row = Mapping[str, str | None]


def typed_table(results: Sequence[str | Row]) -> tuple[InputTable, Input]:
    """Its rows are numbered by their places in `results`, from one."""
    rows = {at: row for at, row in enumerate(results) if not isinstance(row, str)}
    _check(rows)
    written = {column_key(key): key for row in reversed(rows.values()) for key in row}
    keyed = [{column_key(key): cell for key, cell in row.items()} for row in rows.values()]
    frame = pd.DataFrame(keyed, dtype=object).rename(columns=written)
    table = from_frame(frame, TYPED)
    table.frame.index = pd.Index([at + 1 for at in rows])[table.frame.index - 1]
    content = sorted(json.dumps(row, sort_keys=True) for row in keyed)
    digest = hashlib.sha256("\n".join(content).encode()).hexdigest()
    return table, Input(path=TYPED, sha256=digest, rows=len(table.frame))


def _check(rows: Mapping[int, Row]) -> None:
    problems, keys = Problems(), {column_key(key) for row in rows.values() for key in row}
    needed = [keys.intersection([ours, *ALIASES[ours]]) for ours in ("system", "score")]
    for at, row in rows.items():
        own = [column_key(key) for key in row]
        if bare := [
            key for key in own if re.fullmatch(r"[\d.%]+", key) and row.get(key, 0) is None
        ]:
            cause = f"A comma cut a number short, before `{bare[0]}`."
            problems.add(cause, "Write numbers with no comma, as in 35030 and 64.2.", key=(at,))
        elif twice := [key for key in own if own.count(key) > 1]:
            problems.add(f"`{twice[0]}` is given twice.", "Keep one.", key=(at,))
        elif glued := [key for key in row if ":" in key and row[key] is None]:
            problems.add(f"`{glued[0]}` has no value.", "Put a space after the colon.", key=(at,))
        elif lacking := next((names for names in needed if names and names.isdisjoint(own)), None):
            slip = next((key for key in row if nearest(key, lacking)), None)
            mend = f"Is `{slip}` meant for it?" if slip else "Add it. An unknown score is `null`."
            problems.add(f"The row has no `{min(lacking)}`.", mend, key=(at,))
    problems.raise_any()


@contextmanager
def placing_typed_rows() -> Iterator[None]:
    """The block's problems with typed rows get their keys, by which the argument finds lines."""
    try:
        yield
    except InputError as error:
        raise InputError(
            *(
                replace(p, file=None, row=None, key=("results", *([p.row - 1] if p.row else [])))
                if p.file == TYPED
                else p
                for p in error.problems
            )
        ) from None
