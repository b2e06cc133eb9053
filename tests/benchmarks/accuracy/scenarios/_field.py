"""Fields of systems. These checks sample systems, so the designs are their own."""

from dataclasses import replace
from functools import cache

import numpy as np
import pandas as pd
from scipy import special

from tests.benchmarks.accuracy import USUAL, grid, numbered
from validity.teach.simulate import FieldDesign, simulate_field


def of_size(systems):
    return USUAL.spread(0.8, 0.35, systems)


# With fewer than eight systems nothing is ever concluded.
DESIGNS = {"small": of_size(8), "usual": of_size(10), "large": of_size(30)}


# Sizes of families, from a quarter of sixty systems down to one.
UNEVEN = (15, 10, 8, 5, 4, 3, 3, 2, 2, 2, 1, 1, 1, 1, 1, 1)


def related(ability, rho, rng):
    """A normal measure whose Spearman correlation with a normal ability is `rho`."""
    pearson = 2 * np.sin(np.pi * rho / 6)
    return pearson * ability + np.sqrt(1 - pearson**2) * rng.normal(size=len(ability))


def gamed(ability, rho, rng):
    """The same correlation, from a share of systems whose measure owes nothing to their score."""
    return np.where(rng.random(len(ability)) < rho, ability, rng.normal(size=len(ability)))


def in_families(count, sizes, traits, rng):
    """Each system's family, and standard normal traits that have 70% of their variance from it."""
    family = FieldDesign(count, families=sizes).family_of_systems()
    shared, own = rng.normal(size=(2, traits, count))
    return family, 0.7**0.5 * shared[:, family] + 0.3**0.5 * own


def related_in_families(sizes, rho, design, rng):
    family, (ability, noise) = in_families(len(design.scores), sizes, 2, rng)
    pearson = 2 * np.sin(np.pi * rho / 6)
    use = pearson * ability + np.sqrt(1 - pearson**2) * noise
    return totals(ability, use=use, family=family) | {"families": "family"}


def totals(ability, **measures):
    names = numbered("S", len(ability))
    return {
        "results": pd.DataFrame({"system": names, "score": special.ndtr(ability)}),
        "systems": pd.DataFrame({"system": names, **measures}),
    }


def more_systems(sample, more, rng):
    """Add systems from the normal law that has the sample's own rank correlations."""
    known = sample.data["systems"].drop(columns="system")
    known.insert(0, "ability", special.ndtri(sample.data["results"]["score"]))
    pearson = 2 * np.sin(np.pi * known.corr("spearman") / 6)
    added = rng.multivariate_normal(
        [0] * len(pearson), pearson, more["systems"], check_valid="ignore"
    )
    every = np.concatenate([known, added]).T
    return replace(sample, data=totals(**dict(zip(known, every, strict=True))))


@cache
def population(design, systems=10_000):
    """So many unrelated systems, on the design's items, that their figures are the truth."""
    return simulate_field(design.but(systems=systems, families=(1,)), 2**62)


def more_takers(sample, more, rng):
    """A larger field, drawn from the sample's own systems, so that the truth is the estimate."""
    known = sample.hidden.matrix
    drawn = known[rng.integers(len(known), size=len(known) + more["systems"])]
    items = sample.data["items"]
    results = grid(system=numbered("S", len(drawn)), item=items["item"].tolist())
    return replace(sample, data={"results": results.assign(score=drawn.ravel()), "items": items})
