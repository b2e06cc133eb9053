"""The reworded variant lowers true scores by a known amount."""

import numpy as np

from tests.benchmarks.accuracy import (
    USUAL,
    Sample,
    advice,
    clean,
    detection,
    error_rates,
    simulate,
)
from tests.benchmarks.accuracy.scenarios._battles import VOTED_CHANGES

# In the smaller designs no interval fits within a lesser change, so no support could be false.
FALL = 0.2


def lowered(design, rng, falls, **options):
    benchmark = simulate(design.but(variants=("reworded",)), rng)
    benchmark.level[..., 1] -= np.reshape(falls, (-1, 1, 1))
    truth = np.ptp(falls) if options.get("relative") else np.max(falls)
    return Sample(benchmark.data(), options, truth)


def first_falls(fall, **options):
    return lambda design, rng: lowered(design, rng, fall * np.eye(len(design.scores))[0], **options)


def all_fall(design, rng):
    return lowered(design, rng, [0.05] * len(design.scores))


def half_fall(design, rng):
    return lowered(design, rng, np.arange(len(design.scores)) % 2 * 0.05, relative=True)


CASES = [
    *error_rates("one system falls 20 points", first_falls(FALL)),
    *error_rates("every system falls 5 points", all_fall),
    *error_rates("`relative`, one falls 20 points", first_falls(FALL, relative=True), ["usual"]),
    *error_rates("`relative`, half fall 5 points", half_fall, ["usual"]),
    *VOTED_CHANGES,
    detection("one system loses 15 points when the prompt is reworded", first_falls(0.15)),
    clean("rewording changes nothing", first_falls(0), USUAL.but(items=2000)),
    advice("rewording changes nothing", first_falls(0), USUAL.but(items=400).spread(0.8, 0.5, 4)),
]
