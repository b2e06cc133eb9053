"""Screening for items whose key is wrong. With so few systems as examinees, it only sorts them."""

import numpy as np
from scipy import special

from validity.stats.arrays import Codes, Floats, Mask, combine, per_group, ratio, row_means
from validity.stats.effects import ALPHA

_EASINESS = np.linspace(-4, 4, 17)  # on the logit scale
_SPREAD = 1.5  # of items' easiness
_SLIP = 0.02  # of right answers marked wrong for other reasons, and the reverse
# The chance that a wrong answer happens to be the key: of two options, of four, or in free text.
_LUCK = (1.0, 1 / 3, 0.05)
# How many of the failed answers are one and the same, where the key is wrong and where it is right.
_ALIKE = (0.8, 0.5)


def item_rest(matrix: Floats) -> Floats:
    """Each item's correlation with the systems' means on the other items, or NaN where constant."""
    seen = ~np.isnan(matrix)
    rest = ratio(np.nansum(matrix, axis=1, keepdims=True) - matrix, seen.sum(axis=1)[:, None] - 1)
    own = np.where(np.isnan(rest), np.nan, matrix)
    x, y = (np.nan_to_num(side - row_means(side.T)).round(12) for side in (own, rest))
    return ratio((x * y).sum(axis=0), np.sqrt((x * x).sum(axis=0) * (y * y).sum(axis=0)))


def reversed_items(matrix: Floats, families: Codes) -> Mask:
    """Items whose item-rest correlation is below zero, after Bonferroni's correction.

    The versions of one model count once, by their mean.
    """
    if (count := int(families.max()) + 1) < len(matrix):
        matrix = np.array([row_means(matrix[families == at].T) for at in range(count)])
    correlation, df = item_rest(matrix), (~np.isnan(matrix)).sum(axis=0) - 2.0
    t = special.stdtrit(np.where(df > 0, df, np.nan), ALPHA / 2 / matrix.shape[1])
    clear: Mask = correlation < t / np.sqrt(df + t**2)
    return clear


def evidence_of_wrong_key(passed: Floats) -> Floats:
    """Log odds in favour of a wrong key, for each item of systems × items of scores from 0 to 1.

    Under Rasch's model, an able system is likelier to know the answer. Where the key is wrong,
    those that know it fail, and the others pass by luck. Each reading is averaged over easiness.
    """
    hits, misses = np.nan_to_num(passed), np.nan_to_num(1 - passed)
    rates = (hits.sum(axis=1) + 0.5) / ((hits + misses).sum(axis=1) + 1)
    # Items of unlike easiness pull pass rates towards one half, which this undoes.
    ability = special.logit(rates) * np.sqrt(1 + np.pi * _SPREAD**2 / 8)
    knows = special.expit(ability[:, None] + _EASINESS)
    prior = -0.5 * (_EASINESS / _SPREAD) ** 2

    def likelihood(chance: Floats) -> Floats:
        chance = np.clip(chance, _SLIP, 1 - _SLIP)
        each = hits.T @ np.log(chance) + misses.T @ np.log1p(-chance)
        return np.asarray(special.logsumexp(each + prior, axis=1))

    wrong = special.logsumexp([likelihood((1 - knows) * luck) for luck in _LUCK], axis=0)
    return np.asarray(wrong - np.log(len(_LUCK)) - likelihood(knows))


def consensus(item: Codes, system: Codes, answer: Codes, items: int) -> tuple[Codes, Floats]:
    """Of failed answers: the most systems that gave the same one to each item, and the log odds
    that this adds in favour of a wrong key."""
    said, size = combine([item, answer])
    voice, voices = combine([said, system])
    votes, about = np.bincount(per_group(voice, said, voices)), per_group(said, item, size)
    most = np.zeros(items, dtype=votes.dtype)
    np.maximum.at(most, about, votes)
    wrong, right = _ALIKE
    alike, others = np.maximum(most - 1, 0), np.bincount(about, votes, items) - most
    # Free texts differ even where they mean the same, so a lack of consensus shows little.
    odds = alike * np.log(wrong / right) + others * np.log((1 - wrong) / (1 - right))
    return most, np.where(most > 1, odds, 0.0)
