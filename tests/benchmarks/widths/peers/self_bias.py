"""A system's place on each item with itself as the judge or author, against that with others."""

import numpy as np
from scipy.stats import rankdata

from tests.benchmarks.accuracy.scenarios.self_bias import favoured
from tests.benchmarks.widths import beside, t_interval
from tests.benchmarks.widths.usual import welch


def _places(sample):
    """Systems × items × judges."""
    results = sample.data["results"]
    shape = results["system"].nunique(), results["item"].nunique(), -1
    return rankdata(-results["score"].to_numpy().reshape(shape), axis=0)


def paired_t(sample):
    places = _places(sample)
    own = places.diagonal(axis1=0, axis2=2).T
    return t_interval(own - (places.sum(axis=2) - own) / (len(own) - 1)).largest_absolute()


def welch_t(sample):
    places = _places(sample)[..., 0]
    wrote = np.arange(places.shape[1]) % len(places) == np.c_[: len(places)]
    return welch(*(np.where(side, places, np.nan) for side in (wrote, ~wrote))).largest_absolute()


PLAIN = ["small", "usual"]
CASES = [
    *beside("paired t", paired_t, "a judge gives itself 3 points", favoured("judge", 0.03), PLAIN),
    *beside("Welch's t", welch_t, "an author gains 4 points", favoured("author", 0.04), PLAIN),
]
