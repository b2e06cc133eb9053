"""Rows that are no observations: totals, the header again, and the end of a code block."""

import numpy as np

from validity.data.cells import among, as_numbers, names_of
from validity.data.spec import DataSpec
from validity.data.tables.input_table import InputTable
from validity.problems import InputError, counted, listed
from validity.stats.arrays import Mask

TOTALS = {"total", "totals", "grand total", "subtotal", "overall", "average", "avg", "mean"}
TOTALS |= {"sum", "합계", "평균"}


def without_summary_rows(table: InputTable, spec: DataSpec) -> InputTable:
    # A wide table has lost the columns of its systems, which may be all that it had.
    if (first := next((name for name in table.headers if name in table.frame), None)) is None:
        return table
    ids = [name for name in dict.fromkeys(["system", "item", "run", first]) if name in table.frame]
    labels = {name: table.labels(name) for name in ids}
    repeats = among(labels[first], [table.headers[first]])
    for name, written in table.headers.items():
        if repeats.any() and name in table.frame:
            repeats &= among(table.labels(name), [written])
    named = np.zeros(len(table.frame), dtype=bool)
    unnamed = named.copy()
    for name, column in labels.items():
        words = [text for text in names_of(column) if text.casefold().rstrip(":") in TOTALS]
        named |= among(column, words)
        unnamed |= among(column, [""]) & (name in ("system", "item"))
    # An item may be called `mean`, but no benchmark is.
    totals = named & (unnamed | bool(spec.suite))
    if (doubtful := named & ~totals).any() and "score" in table.frame:
        if _sum_up_the_rest(table, spec, named, doubtful):
            totals |= doubtful
        else:
            kept = listed(table.frame.index[doubtful].unique())
            table = table.noted(
                f"rows named like totals ({kept}) do not sum up the others, and were kept."
            )
    fences = among(labels[first], ["```"])  # as a table pasted from a chat ends
    for rows, what in (
        (repeats, "repeating the header"),
        (totals, "of totals"),
        (fences, "closing a code block"),
    ):
        if rows.any():
            numbers = table.frame.index[rows].unique()
            table = table.noted(
                f"{counted(len(numbers), 'row')} {what} left out ({listed(numbers)})."
            )
    if (others := repeats | totals | fences).all():
        cause = "The table has no rows but totals."
        raise InputError(table.problem(cause, "Add the observations."))
    return table.with_rows(~others) if others.any() else table


def _sum_up_the_rest(table: InputTable, spec: DataSpec, named: Mask, doubtful: Mask) -> bool:
    """Whether the rows named like totals are so. An item may really be called `mean`."""
    scores = as_numbers(table.frame["score"], spec.score_values).values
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
        return True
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
    return False
