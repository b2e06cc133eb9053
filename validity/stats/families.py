"""Resampling whole families of systems. `families` holds a code from zero up for each system."""

import numpy as np

from validity.stats.arrays import Codes, Floats, ratio
from validity.stats.means import bell_mccaffrey_df


def family_sums(values: Floats, families: Codes) -> Floats:
    """Along the first axis, which runs over the systems."""
    sizes = np.bincount(families)
    ordered = values[np.argsort(families, kind="stable")]
    return np.asarray(np.add.reduceat(ordered, np.cumsum(sizes) - sizes))


def means_without(values: Floats, families: Codes) -> Floats:
    """Along the first axis: the mean over the systems with each family left out in turn."""
    rest = (len(families) - np.bincount(families)).reshape(-1, *[1] * (values.ndim - 1))
    return ratio(values.sum(axis=0) - family_sums(values, families), rest)


def jackknife_variance(without: Floats) -> Floats:
    """From a statistic with each family left out in turn, along the first axis."""
    return np.asarray((len(without) - 1) * without.var(axis=0))


def degrees_of_freedom(families: Codes) -> float:
    """Of a jackknife variance: one less than the families, and fewer where their sizes differ."""
    return float(np.fmax(bell_mccaffrey_df(np.bincount(families) / len(families)), 1))


def effective_count(sizes: Floats | Codes) -> float:
    """How many groups of equal size these are worth (Kish)."""
    return float(sizes.sum() ** 2 / (sizes**2).sum())


def likeness(values: Floats, families: Codes) -> float:
    """The correlation between two members of one family, from 0 to 1."""
    centred, sizes = values - values.mean(), np.bincount(families)
    pairs, squares = (sizes * (sizes - 1)).sum(), centred @ centred
    if not (pairs and squares):
        return 0.0
    products = (np.bincount(families, centred) ** 2).sum() - squares
    return float(np.clip(products / pairs / (squares / len(values)), 0, 1))
