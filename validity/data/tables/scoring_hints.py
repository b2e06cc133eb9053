"""Columns that call for another score than a mean, and the key that gives it."""

from collections.abc import Mapping
from itertools import permutations
from typing import Any

import numpy as np

from validity.data.columns import usually_named
from validity.data.pasting import flag, flow, paste
from validity.data.tables.column_kinds import is_prose
from validity.data.tables.input_table import InputTable
from validity.stats.arrays import Floats

_LOOKED_AT = 500  # rows


def scoring_flag(scoring: Any) -> str:
    return flag("scoring", scoring if isinstance(scoring, str) else flow(scoring))


def scoring_line(scoring: Any) -> str:
    return paste({"scoring": scoring}, scoring_flag(scoring))


def rate_of(rate: Floats, others: Mapping[str, Floats]) -> tuple[str, str] | None:
    """The two counts of which `rate` is the ratio, where the one below varies."""
    rows = np.flatnonzero(~np.isnan(rate))[:_LOOKED_AT]
    counts = {name: values[rows] for name, values in others.items() if not (values[rows] % 1).any()}
    for above, below in permutations(list(counts)[:12] if len(rows) else [], 2):
        top, bottom = counts[above], counts[below]
        if not (bottom.min() > 0 and np.ptp(bottom) > 0 and top.any()):
            continue
        if any(np.allclose(rate[rows], by * top / bottom, 0, by * 6e-3) for by in (1, 100)):
            return above, below
    return None


def mean_of_rates(rate: str, above: str, below: str) -> str:
    return (
        f"`{rate}` is `{above}` over `{below}`, and a mean of such rates is not the rate of the "
        "totals, so it can rank wrongly."
    )


def for_replies(table: InputTable) -> str | None:
    """Where each row has a reply and the right answer, but no mark."""
    said, due = (usually_named(ours, table.headers) for ours in ("response", "expected"))
    if len(said) != 1 or len(due) != 1:
        return None
    start = f"To score `{table.headers[said[0]]}` against `{table.headers[due[0]]}`, set"
    if is_prose(table.labels(due[0])):
        return f"{start} {scoring_line('chrf')} or `bleu` for translations, or `wer` for speech."
    return f"{start} {scoring_line('macro-f1')} or `mcc`, if they are classes."
