"""Feldt's interval for alpha. With clusters it is taken over their means, as textbooks advise."""

import numpy as np
from scipy import stats

from tests.benchmarks.accuracy.scenarios.dependability import close, with_options
from tests.benchmarks.widths import beside, clusters, matrix
from validity import Interval


def mean_squares(sample):
    """Of systems, items and the rest, with their df."""
    scores, groups = matrix(sample), clusters(sample)
    if groups is not None:
        filled = np.where(np.isnan(scores), np.nanmean(scores, axis=1, keepdims=True), scores)
        scores = np.array([filled[:, groups == at].mean(axis=1) for at in set(groups)]).T
    (systems, items), rows, columns = scores.shape, scores.mean(axis=1), scores.mean(axis=0)
    df = np.array([systems - 1, items - 1, (systems - 1) * (items - 1)])
    rest = ((scores - rows[:, None] - columns + scores.mean()) ** 2).sum() / df[2]
    return np.array([items * rows.var(ddof=1), systems * columns.var(ddof=1), rest]), df


def feldt(sample):
    (systems, _, rest), df = mean_squares(sample)
    factors = np.r_[1, stats.f.ppf([0.975, 0.025], df[0], df[2])]
    return Interval(*np.clip(1 - rest / max(systems, 1e-12) * factors, 0, 1))


def mcgraw_wong(sample):
    """Satterthwaite's F interval for Φ, as for the agreement ICC of a mean."""
    (systems, items, rest), df = mean_squares(sample)
    count, length = df[:2] + 1
    single = max((systems - rest) / (systems + df[1] * rest + length * (items - rest) / count), 0)
    a = length * single / (count * (1 - single))
    parts = np.array([a * items, (1 + a * df[0]) * rest])
    mixed = parts.sum() ** 2 / (parts**2 / df[1:]).sum()
    factors = np.r_[1, stats.f.ppf([0.975, 0.025], df[0], mixed)]
    phi = count * (systems - factors * rest) / (factors * (items - rest) + count * systems)
    return Interval(*np.clip(phi, 0, 1))


CASES = [
    *beside("Feldt", feldt, "G", with_options()),
    *beside("Feldt", feldt, "G, systems close together", close(with_options())),
    *beside("McGraw and Wong", mcgraw_wong, "Φ", with_options(absolute=True)),
]
