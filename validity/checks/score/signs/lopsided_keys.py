"""An answer key in which one option is right far too often."""

import re
from string import ascii_lowercase

import numpy as np
from scipy import special

from validity.checks.common.answer_options import choices_in
from validity.checks.core.usual_columns import CHOICES
from validity.checks.score.signs.sign import Sighting, Sign, Survey, stated
from validity.data.cells import labelled, names_of
from validity.problems import counted
from validity.record import figure
from validity.stats.arrays import combine, per_group
from validity.stats.words import folded

_BY_CHANCE = 0.001
_WORDS = {"yes", "no", "true", "false", "maybe"}


def look(survey: Survey) -> Sighting | None:
    if survey.keys is None or len(survey.keys.categories) > 60 or not survey.scope.has("item"):
        return None
    rows = survey.rows
    keys = labelled(survey.keys.codes, [folded(k).strip("().") for k in names_of(survey.keys)])
    if (fair := _fair_share(survey, [key for key in names_of(keys) if key])) is None:
        return None
    keyed = stated(keys)
    pair, pairs = combine([rows.item[keyed], keys.codes[keyed]])
    item, key = (per_group(pair, side[keyed], pairs) for side in (rows.item, keys.codes))
    counts = np.bincount(key, 1 / np.bincount(item)[item])  # an item counts once, however keyed
    items, top = round(counts.sum()), int(counts.argmax())
    # Some lean is usual, and more of it where there are only two options.
    if special.bdtrc(round(counts[top]) - 1, items, 1.25 * fair) > _BY_CHANCE:
        return None
    answer, share = keys.categories[top], figure(counts[top] / items, "share")
    answer = answer.upper() if len(answer) == 1 else answer
    return Sighting(
        f"The answer key is lopsided: {share} of the keys are {answer}.",
        f"Over {counted(items, 'item')}, always answering {answer} earns {share}, where a "
        f"balanced key would give at most {figure(fair, 'share')}.",
        "Shuffle the options or balance the items, and run again.",
        keys.codes == top,
    )


def _fair_share(survey: Survey, keys: list[str]) -> float | None:
    """What each option would get of a balanced key. None where the keys name no options."""
    offered = 0.0
    if columns := survey.named(CHOICES):
        choices = survey.rows.labels(columns[0])
        sizes = np.array([len(choices_in(cell)) for cell in names_of(choices)])[choices.codes]
        offered = float((1 / sizes[sizes > 1]).mean()) if (sizes > 1).any() else 0.0
    if keys and all(re.fullmatch("[a-j]", key) for key in keys):
        return offered or 1 / max(ascii_lowercase.index(max(keys)) + 1, 2)
    if keys[1:] and set(keys) <= _WORDS:  # with one of them only, it is no choice at all
        return 0.5
    return offered if offered and keys and all(re.fullmatch(r"\d", key) for key in keys) else None


SIGN = Sign(
    "lopsided-keys",
    "One option (a letter, a place among `choices`, yes or no) is the key to clearly over 1.25 "
    "times its share of the items.",
    look,
    lambda survey: [*filter(None, survey.answer_columns[1:]), *survey.named(CHOICES)[:1]],
    of_row_scores=True,
)
