"""The items of the last group have true scores that are lower by a known amount."""

from dataclasses import replace

import numpy as np

from tests.benchmarks.accuracy import USUAL, Sample, advice, clean, detection, error_rates, simulate
from tests.benchmarks.accuracy.scenarios._battles import VOTED_GAPS

GROUPS = ("north", "south")


def lowered(design, rng, falls, shares=(0.5, 0.5)):
    benchmark = simulate(design.but(facets=GROUPS), rng)
    benchmark.facet = benchmark.some_items("south", shares[1]).astype(int)
    benchmark.level[:, benchmark.facet == 1] -= np.reshape(falls, (-1, 1, 1, 1))
    return Sample(benchmark.data(), {"by": "facet"}, np.max(falls))


def first_falls(fall, **more):
    return lambda design, rng: lowered(design, rng, fall * np.eye(len(design.scores))[0], **more)


def all_fall(design, rng):
    return lowered(design, rng, [0.05] * len(design.scores), shares=(0.8, 0.2))


def gap_deleted(design, rng):
    """The first system loses enough of its wrong answers in the south to seem to have no gap."""
    sample = first_falls(0.25)(design, rng)
    results, items = sample.data["results"], sample.data["items"]
    south = results["item"].isin(items["item"][items["facet"] == "south"])
    wrong = south & (results["system"] == "A") & (results["score"] == 0)
    lost = wrong & (rng.random(len(results)) < 0.7)
    return replace(sample, data=sample.data | {"results": results[~lost].reset_index(drop=True)})


CASES = [
    # In the smaller designs no interval fits within a lesser gap, so no support could be false.
    *error_rates("one system has a gap of 45 points", first_falls(0.45)),
    *error_rates("every system has a gap of 5 points, on a fifth of the items", all_fall),
    *error_rates("the rows that make a gap of 25 points are deleted", gap_deleted, ["usual"]),
    *VOTED_GAPS,
    detection("one system is 25 points worse for half of the users", first_falls(0.25)),
    clean("no gap", first_falls(0), USUAL.but(items=5000).spread(0.85, 0.75, systems=3)),
    advice("no gap", first_falls(0), USUAL.but(items=1000).spread(0.85, 0.75, systems=2)),
]
