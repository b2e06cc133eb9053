"""Finding the column of people's labels, and putting it on the scale of the scores."""

from dataclasses import dataclass

import numpy as np

from validity.checks.core.usual_columns import named
from validity.data.cells import as_numbers
from validity.data.dataset import Dataset
from validity.data.scope import Scope
from validity.stats.arrays import Floats, combine, varies

_WHO = "(humans?|people|experts?|manual|사람)"
_WHAT = (
    "(score|label+(ed)?|rating|grade|mark|judge?ment|eval(uation)?|verdict|correct|pass|annotation)"
)
_WHICH = r"(gold|avg|mean|average|majority|final|is|\d)?"
_NAMES = f"{_WHO}{_WHICH}({_WHAT}s?)*|{_WHAT}(by)?{_WHO}|(annotator|rater|reviewer){_WHAT}"
_VERDICTS = dict.fromkeys(["y", "o", "good", "right"], 1.0) | dict.fromkeys(
    ["n", "x", "bad", "wrong"], 0.0
)


@dataclass(frozen=True)
class LabelColumn:
    name: str
    values: Floats  # for each row of the data set, NaN where there is none
    on_scale: bool  # labels on another scale can still say who leads, but not at what level
    sign: int  # multiply a label by this, and more is better


def label_column(dataset: Dataset) -> LabelColumn | None:
    """Of the headline metric. A column that belongs to the items says nothing of the answers."""
    return Scope.of(dataset).once(_label_column) if dataset.has("item") else None


def _label_column(scope: Scope) -> LabelColumn | None:
    dataset, scores = scope.dataset, scope.metric.values
    words = {**_VERDICTS, **dataset.declared[dataset.headline].values}
    for name in sorted(
        named(scope, f"{_WHICH}({_NAMES}){_WHICH}"), key=lambda name: name != "human"
    ):
        if dataset.level(name) != "row" or name == dataset.headline:
            continue
        own = dataset.declared[name].values if name in dataset.declared else {}
        values = np.where(
            dataset.failed, np.nan, as_numbers(dataset.frame[name], words | own).values
        )
        if np.isnan(values + scores).all():
            continue
        values, on_scale = _scaled(values, scope)
        both = ~np.isnan(values + scores)
        alike = (
            varies(values[both])
            and varies(scores[both])
            and np.corrcoef(values[both], scores[both])[0, 1]
        )
        if both.any() and not (alike < 0.5 and _of_the_items(scope, values)):
            # Where less is better, only the scores tell which way another scale runs.
            return LabelColumn(name, values, on_scale, scope.sign if on_scale or alike > 0 else 1)
    return None


def _scaled(labels: Floats, scope: Scope) -> tuple[Floats, bool]:
    """Without codes for no label, and with percent and fractions as the scores have them."""
    scores = scope.metric.values
    low, high = scope.scale or (np.nanmin(scores), np.nanmax(scores))
    slack = 0 if scope.scale else (high - low) / 2
    coded = ((labels < 0) & (low >= 0)) | (np.isin(labels, (99, 999, 9999)) & (high <= 10))
    if coded.any() and len(np.unique(labels[coded])) <= 2 and varies(labels[~coded]):
        labels = np.where(
            coded & (np.nanmax(labels[~coded]) <= high + slack or labels < 0), np.nan, labels
        )
    least, most = np.nanmin(labels), np.nanmax(labels)
    if high <= 1 and 10 < most <= 100:
        return labels / 100, True
    if 50 < high <= 100 and most <= 1:
        return labels * 100, True
    shorter = high > 2 and (most <= 1 or (most <= 10 and np.nanmedian(scores) > 2 * most))
    return labels, bool(low - slack <= least and most <= high + slack and not shorter)


def _of_the_items(scope: Scope, values: Floats) -> bool:
    """Many items have a value for several systems, and always the same one."""
    rows = scope.all_rows.select(~np.isnan(values))
    items, cells = combine([rows.item])[1], combine([rows.cell])[1]
    codes = np.unique(rows.of(values), return_inverse=True)[1]
    return cells >= items + 20 and combine([rows.item, codes])[1] == items
