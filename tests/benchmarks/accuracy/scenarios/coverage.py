"""A count has no interval, and so no error rates."""

from dataclasses import replace

import pandas as pd

from tests.benchmarks.accuracy import USUAL, Sample, advice, clean, detection, simulate


def thinned(share, *, listed=False):
    def draw(design, rng):
        benchmark = simulate(design, rng, {"missing-facet": share})
        benchmark.facet = rng.choice(benchmark.facet, design.items)  # as sampling would leave them
        even = dict.fromkeys(design.facets, 1)
        return Sample(benchmark.data(), {"facets": list(even) if listed else even})

    return draw


def add_to_last_facet(sample, more, rng):
    new = simulate(USUAL.but(items=more["items"], facets=USUAL.facets[-1:]), rng).data()
    for frame in new.values():
        frame["item"] = "new " + frame["item"].astype(str)
    return replace(sample, data={key: pd.concat([sample.data[key], new[key]]) for key in new})


CASES = [
    detection("one facet of four has 5% of the items", thinned(0.8)),
    clean("items drawn evenly from four facets", thinned(0)),
    clean("one facet of four has 5% of the items, and no share is set", thinned(0.8, listed=True)),
    advice("one facet of four has 5% of the items", thinned(0.8), collect=add_to_last_facet),
]
