"""For a group of items, the change in each lead. For takers, the gap on each item."""

import numpy as np
import pandas as pd

from tests.benchmarks.accuracy.scenarios.item_bias import TAKERS, first_falls, handicapped
from tests.benchmarks.widths import beside, clusters, matrix, normal
from tests.benchmarks.widths.usual import welch
from validity import Interval


def two_sides(sample):
    scores, groups = matrix(sample), clusters(sample)
    inside = (sample.data["items"]["origin"] == "translated").to_numpy()
    others = (~np.isnan(scores)).sum(axis=0) - 1.0
    leads = scores - (np.nansum(scores, axis=0) - scores) / np.where(others > 0, others, np.nan)
    sides = (None, None) if groups is None else (groups[~inside], groups[inside])
    gap = welch(leads[:, ~inside], leads[:, inside], sides).largest_absolute()
    return Interval(*(inside.mean() * one for one in (gap.estimate, gap.low, gap.high)))


def regression(sample):
    """Of each item on the group and the total, with errors clustered by family (CR1)."""
    scores, systems = matrix(sample), sample.data["systems"]
    totals, family = np.nanmean(scores, axis=1), pd.factorize(systems["family"])[0]
    design = np.c_[systems["group"] == "focal", np.ones(len(totals)), totals]
    count, gaps, errors = family.max() + 1, [], []
    for item in scores.T:
        seen = ~np.isnan(item)
        weights = np.linalg.pinv(design[seen])
        fit = weights @ item[seen]
        sums = np.bincount(family[seen], weights[0] * (item[seen] - design[seen] @ fit))
        gaps.append(fit[0])
        errors.append(np.sqrt(sums @ sums * count / (count - 1)))
    return normal(np.array(gaps), np.array(errors), count - 1).largest_absolute()


CASES = [
    *beside("Welch", two_sides, "one system falls on 40% of the items", first_falls(0.5)),
    *beside("regression", regression, "DIF on one item", handicapped(1), TAKERS),
]
