"""Each judge picks the first answer regardless on some pairs, more of them in some clusters."""

from dataclasses import replace

import numpy as np
import pandas as pd

from tests.benchmarks.accuracy import SMALL, Sample, advice, clean, detection, error_rates, simulate
from tests.benchmarks.accuracy.scenarios._battles import VOTED_SIDES


def leaning(*tilts):
    def draw(design, rng):
        frames = []
        for judge, tilt in enumerate(tilts):
            benchmark = simulate(design, rng)
            benchmark.likes_first = tilt
            if design.clusters:
                by_cluster = tilt * rng.uniform(0.25, 1.75, len(design.clusters))
                benchmark.likes_first = by_cluster[design.cluster_of_items(), None]
            frames.append(benchmark.pairs.assign(judge=f"judge {judge}"))
        results = pd.concat(frames, ignore_index=True)
        results = results[rng.random(len(results)) >= design.missing]
        return Sample(benchmark.data(results=results, design=["order"]), truth=np.max(tilts))

    return draw


def leaning_failed(design, rng):
    """Half of the leaning judge's first picks fail, and are written down as ties."""
    sample = leaning(0.2, 0, 0)(design, rng)
    results = sample.data["results"]
    first = (results["judge"] == "judge 0") & (results["chose_first"] == 1)
    failed = first & (rng.random(len(results)) < 0.5)
    results = results.assign(
        chose_first=np.where(failed, 0.5, results["chose_first"]),
        status=np.where(failed, "error", "ok"),
    )
    return replace(sample, data=sample.data | {"results": results})


CASES = [
    *error_rates("one judge of three picks the first 70% of the time", leaning(0.2, 0, 0)),
    *error_rates("all three pick the first 55% of the time", leaning(0.05, 0.05, 0.05)),
    *error_rates(
        "the first picks of a judge at 70% often fail, as ties", leaning_failed, ["usual"]
    ),
    *VOTED_SIDES,
    detection("one judge of three picks the first answer 65% of the time", leaning(0.15, 0, 0)),
    clean("three fair judges", leaning(0, 0, 0)),
    advice("a judge that picks the first 52% of the time", leaning(0.02), SMALL.but(items=100)),
]
