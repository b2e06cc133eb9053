"""One value that programs spell in two ways: `1` and `1.0`, or a blank and R's `NA`."""

import re

import pandas as pd

from validity.data.cells import Labels, as_labels, column_key, labelled, names_of
from validity.data.columns import KEYS
from validity.data.spec import DataSpec
from validity.data.tables.column_kinds import names
from validity.problems import quoted

_WHOLE = re.compile(r"(0|-?[1-9]\d*)(\.0+)?")
_BLANKS = {"na", "n/a", "#n/a", "<na>", "nan", "null"}


def whole_ids(ids: Labels) -> Labels:
    """`7` for `7.0`, where every id is a whole number: a gap in the column made floats of them."""
    texts = names_of(ids)
    if not any(text.endswith(".0") for text in texts):
        return ids
    if not all(_WHOLE.fullmatch(text) for text in texts if text):
        return ids
    return labelled(ids.codes, [text.partition(".")[0] for text in texts])


def spelt_alike(frame: pd.DataFrame, spec: DataSpec) -> tuple[pd.DataFrame, list[str]]:
    """The frame with one spelling for each key, setting and status, and notes on what changed."""
    keys = {*KEYS, *map(column_key, [*spec.design, spec.cluster])} - {"system"}
    kept = [spec.reference_variant, *spec.own_failures, *spec.ok_statuses]
    kept += [value for choice in spec.where.values() for value in choice.values]
    blanks = _BLANKS - set(map(column_key, kept))
    columns, notes = {}, []
    for name, column in frame.items():
        if not isinstance(column.array, pd.Categorical):
            continue
        labels, key, changed = as_labels(column), str(name), {}
        if key in keys or names("setting", key):
            floats = [text for text in names_of(labels) if "." in text and _WHOLE.fullmatch(text)]
            changed = {text: text.partition(".")[0] for text in floats}
            changed = {text: whole for text, whole in changed.items() if whole in labels.categories}
        if changed:
            text, whole = next(iter(changed.items()))
            notes.append(f"Column `{key}`: `{text}` is taken as `{whole}`, and so for others.")
        # `none` is a usual name for a variant, and no failure as a status.
        if key in ("variant", "status"):
            own = blanks | ({"none"} - set(map(column_key, kept)) if key == "status" else set())
            if absent := [text for text in names_of(labels) if text.casefold() in own]:
                changed |= dict.fromkeys(absent, "")
                notes.append(f"Column `{key}`: {quoted(absent)} is taken as blank.")
        if changed:
            columns[key] = labelled(labels.codes, [changed.get(t, t) for t in names_of(labels)])
    return frame.assign(**columns), notes
