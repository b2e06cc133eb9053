"""Whether an id means the same question to every system, as a paired comparison assumes."""

import re
from collections import Counter
from dataclasses import dataclass

import numpy as np

from validity.checks.core.usual_columns import (
    HASH,
    QUESTION,
    answer_columns,
    named,
    question_columns,
)
from validity.data.cells import Labels, among, labelled, names_of
from validity.data.rows import Rows
from validity.data.scope import Scope
from validity.stats.arrays import Codes, Mask, combine, group_sums, occurring, per_group
from validity.stats.words import folded, words


@dataclass(frozen=True)
class Mispaired:
    column: str  # that shows it
    items: Mask  # of `scope.items`
    share: float  # of the items that several systems ran
    certain: bool


def mispaired(scope: Scope) -> Mispaired | None:
    """The ids under which systems had different questions, if there are any."""
    if not scope.has("item") or len(scope.systems) < 2 or not scope.crossed:
        return None
    asking = [name for name in question_columns(scope) if scope.dataset.level(name) == "row"]
    key = answer_columns(scope)[1]
    if not asking and (key is None or scope.dataset.level(key) != "row"):
        return None
    rows = scope.rows
    # Each harness hashes in its own way, and a variant is meant to differ.
    apart = ["variant", "run", *scope.dataset.design, *["harness"] * scope.has("harness")]
    slot = combine([rows.item, *(rows.labels(name).codes for name in apart)])[0]
    rekeyed = _differing(slot, _keys(rows.labels(key))) if key else np.zeros(len(rows), dtype=bool)
    shared = (group_sums(rows.cell, None, scope.matrix.size) > 0).reshape(scope.matrix.shape)

    def found(column: str, differing: Mask, certain: bool) -> Mispaired:
        items = occurring(rows.item[differing], len(scope.items))
        return Mispaired(
            column, items, items.sum() / max((shared.sum(axis=0) > 1).sum(), 1), certain
        )

    for column in asking:
        texts = rows.labels(column)
        if (differing := _differing(slot, texts)).any() and column != HASH:
            differing &= _unlike(rows, slot, texts, differing)
        if differing.any():
            sure = column in named(scope, QUESTION) or rekeyed[differing].mean() > 0.5
            sure = sure or _under_other_ids(rows, texts, differing)
            if sure or column not in named(scope, "query|text|sentence|description"):  # or replies
                return found(column, differing, sure)
    # With no text to go by, a key or two may just have been corrected.
    return found(key, rekeyed, False) if key and not asking and rekeyed.mean() > 0.2 else None


def _keys(keys: Labels) -> Labels:
    """Without letters and places, which change where options are shuffled."""
    plain = [folded(key).removesuffix(".0") for key in names_of(keys)]
    options = all(re.fullmatch(r"\(?[a-j0-9]?\)?", key) for key in plain)
    return labelled(keys.codes, [""] * len(plain) if options else plain)


def _differing(slot: Codes, texts: Labels) -> Mask:
    """The rows of each slot that has more than one text."""
    given, slots = ~among(texts, [""]), int(slot.max(initial=0)) + 1
    one = per_group(slot[given], texts.codes[given], slots)
    return np.asarray(occurring(slot[given & (one[slot] != texts.codes)], slots)[slot] & given)


def _unlike(rows: Rows, slot: Codes, texts: Labels, differing: Mask) -> Mask:
    """The rows of each slot whose texts share under half their words, templates aside."""
    worded, template = [set(words(text)) for text in names_of(texts)], set[str]()
    for system in np.unique(rows.system):
        own = np.unique(texts.codes[rows.system == system])
        counts = Counter(word for code in own for word in worded[code])
        template.update(word for word, count in counts.items() if 2 * count > len(own))
    slots = int(slot.max()) + 1
    first = np.full(slots, len(worded))
    np.minimum.at(first, slot[differing], texts.codes[differing])
    unlike = np.zeros(slots, dtype=bool)
    for at, code in set(
        zip(slot[differing].tolist(), texts.codes[differing].tolist(), strict=True)
    ):
        one, other = worded[first[at]] - template, worded[code] - template
        unlike[at] |= 2 * len(one & other) <= min(len(one), len(other)) > 0
    return unlike[slot]


def _under_other_ids(rows: Rows, texts: Labels, differing: Mask) -> bool:
    """The same texts turn up elsewhere, as after a shuffle."""
    codes, items = texts.codes[differing], rows.item[differing]
    return combine([codes, items])[1] > 1.02 * combine([codes])[1]
