"""Short forms of a test, chosen on half of the families of systems and judged on the other half.

A form is a systematic sample of the items, sorted by facet and difficulty. Fitting the choice more
closely to the systems at hand does no better on others.
"""

import zlib
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import special

from validity.stats.arrays import SEED, Codes, Floats, Mask, compact, group_means, ratio, row_means
from validity.stats.correlations import Correlations
from validity.stats.effects import Effects, Limits
from validity.stats.families import degrees_of_freedom, jackknife_variance, means_without

# With fewer of either, in both halves together, nothing is concluded.
FEWEST_SYSTEMS, FEWEST_FAMILIES = 30, 20
FEWEST_ITEMS = 5
_STEPS = (10, 12, 15, 20, 25, 30, 40, 50, 60, 80)
_RANDOM_FORMS = 41


def round_sizes(most: int) -> list[int]:
    """Up to `most`, each about a quarter more than the last."""
    sizes = {step * 10**power // 10 for step in _STEPS for power in range(7)}
    return sorted(size for size in sizes if FEWEST_ITEMS <= size <= most)


def held_out(matrix: Floats, families: Codes) -> Mask:
    """Half of the families, evenly from the lowest score to the highest. Names play no part."""
    count = int(families.max()) + 1
    scores = group_means(families, row_means(matrix), count).round(12)
    contents = [zlib.crc32(row.tobytes()) for row in np.nan_to_num(matrix, nan=np.inf).round(9)]
    place = np.argsort(np.lexsort((np.bincount(families, contents), scores)))
    return np.isin(place % 4, (1, 2))[families]


class Errors(Effects):
    """Twice the root mean square of some differences, as one effect: a margin of error.

    The interval is chi-squared, with fewer degrees of freedom than systems where a jackknife over
    families shows the squares to vary more than those of independent normal errors would. The
    upper limit counts the largest square twice, since a sample tends to lack the rare large ones.
    """

    approximate = False

    def __init__(self, differences: Floats, families: Codes) -> None:
        squares = differences.round(12) ** 2
        self.estimate = 2 * np.sqrt(squares.mean(keepdims=True))
        spread = ratio(jackknife_variance(means_without(squares, families)), squares.mean() ** 2)
        self._worth = 2 / np.fmax(spread, 2 / len(squares))
        self._df, self._count, self._largest = (
            degrees_of_freedom(families),
            len(squares),
            squares.max(),
        )

    def limits(self, alpha: float, growth: float = 1.0) -> Limits:
        # That spread is itself an estimate, as on t.
        tail = special.ndtr(special.stdtrit(self._df * growth, alpha / 2))
        df, count = self._worth * growth, self._count * growth
        raised = np.sqrt((count * self.estimate**2 + 4 * self._largest) / (count + 1))
        low, high = np.sqrt(df / np.maximum(special.chdtri(df, [tail, 1 - tail]), 1e-12))
        return self.estimate * low, raised * high


@dataclass(frozen=True)
class Form:
    """Some items, and how they do on the systems that were held out."""

    items: Codes
    scores: Floats
    error: Errors
    order: Correlations


class ShortForms:
    """Of systems × items, with at least two families. A form's score is its plain mean."""

    def __init__(self, matrix: Floats, families: Codes, facets: Codes) -> None:
        self.held_out = held_out(matrix, families)
        self.difficulty = row_means(matrix[~self.held_out].T).round(12)
        self.families = compact(families[self.held_out])[0]
        judged = matrix[self.held_out]
        self.full = row_means(judged)
        self._values, self._seen = np.nan_to_num(judged), 1.0 - np.isnan(judged)
        self._sorted = np.lexsort((self.difficulty, facets))

    def items(self, size: int) -> Codes:
        places = (2 * np.arange(size) + 1) * len(self._sorted) // (2 * size)
        return np.sort(self._sorted[places])

    def form(self, size: int) -> Form:
        items = self.items(size)
        scores = self._scores(np.isin(np.arange(len(self._sorted)), items)[:, None])[:, 0]
        order = Correlations([(scores, self.full)], self.families, may_be_gamed=False)
        return Form(items, scores, Errors(scores - self.full, self.families), order)

    def at_random(self, size: int) -> tuple[float, float]:
        """The median margin of error and rank correlation of random forms, on the same systems."""
        picked = np.tile(np.arange(len(self._sorted)) < size, (_RANDOM_FORMS, 1))
        scores = self._scores(np.random.default_rng(SEED).permuted(picked, axis=1).T)
        errors = 2 * np.sqrt(((scores - self.full[:, None]) ** 2).mean(axis=0))
        ranks = pd.DataFrame(np.c_[self.full, scores].round(12)).rank().to_numpy()
        ranks = ranks - ranks.mean(axis=0)
        sizes = np.linalg.norm(ranks, axis=0)
        orders = np.nan_to_num(ratio(ranks[:, 0] @ ranks[:, 1:], sizes[0] * sizes[1:]))
        return float(np.median(errors)), float(np.median(orders))

    def _scores(self, forms: Mask) -> Floats:
        """Systems × forms. One that ran none of a form's items is taken to be average."""
        scores = ratio(self._values @ forms, self._seen @ forms)
        return np.where(np.isnan(scores), self.full.mean(), scores)
