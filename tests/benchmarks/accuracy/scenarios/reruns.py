"""The truth is 1.96 standard errors of a score over new runs of the very same items."""

from dataclasses import replace

import numpy as np

from tests.benchmarks.accuracy import (
    SMALL,
    Sample,
    advice,
    clean,
    detection,
    error_rates,
    simulate,
)
from tests.benchmarks.accuracy.scenarios._battles import VOTED_RERUNS
from tests.benchmarks.accuracy.truth import run_variance
from validity.stats.effects import Z


def shocked(design, rng, shocks, seed=None):
    seed = int(rng.integers(2**62)) if seed is None else seed
    benchmark = simulate(design, seed)
    shocks = np.broadcast_to(shocks, len(design.scores))
    benchmark.level += (rng.normal(size=(design.runs, len(shocks))) * shocks).T[:, None, :, None]
    results, ran = benchmark.results, np.zeros(benchmark.shape[:2], dtype=bool)
    ran[results["system"].cat.codes, results["item"].cat.codes] = True
    truth = Z * np.sqrt(run_variance(benchmark, ran, shocks).max() / design.runs)
    return Sample(benchmark.data(), truth=truth, hidden=(design, shocks, seed))


def steady(design, rng):
    return shocked(design.but(runs=3), rng, 0.0)


def all_alike(design, rng):
    return steady(design.spread(design.scores[0], design.scores[0]), rng)


def one_at_margin(runs):
    """The last system's runs are shocked just enough to move its score by about 5 points."""

    def draw(design, rng):
        shocks = np.eye(len(design.scores))[-1] * np.sqrt((0.05 / Z) ** 2 * runs - 0.07 / 500)
        return shocked(design.but(runs=runs), rng, shocks)

    return draw


def all_shocked(shock):
    return lambda design, rng: shocked(design.but(runs=3), rng, shock)


def totals(design, rng):
    sample = shocked(design.but(runs=5, scores=design.scores[:1]), rng, 0.03)
    results = sample.data["results"].groupby(["system", "run"], as_index=False)["score"].mean()
    return replace(sample, data={"results": results})


def more_runs(sample, more, rng):
    """On the same items. The truth is the pilot's own, which its estimate only comes near."""
    design, shocks, seed = sample.hidden
    return shocked(design.but(runs=design.runs + more["runs"]), rng, shocks, seed)


CASES = [
    *error_rates("three runs, no shocks", steady),
    *error_rates("three runs, no shocks, all systems alike", all_alike, ["usual"]),
    *error_rates("three runs, one system shocked up to the margin", one_at_margin(3), ["usual"]),
    *error_rates("five runs, one system shocked up to the margin", one_at_margin(5), ["usual"]),
    *error_rates("three runs, every system shocked by 3 points", all_shocked(0.03), ["usual"]),
    *error_rates("five totals alone", totals, ["usual"]),
    *VOTED_RERUNS,
    detection("whole runs vary with an SD of 15 points", all_shocked(0.15)),
    clean("three runs, no shocks", steady),
    advice("three runs, no shocks", steady, SMALL, more_runs),
    advice("three runs, shocked by 5 points", all_shocked(0.05), SMALL.but(items=500), more_runs),
]
