"""The judge marks some answers by length alone, and reverses others at random."""

from dataclasses import replace

import numpy as np

from tests.benchmarks.accuracy import (
    USUAL,
    Sample,
    advice,
    clean,
    detection,
    error_rates,
    more_items,
    simulate,
)
from tests.benchmarks.accuracy.scenarios._battles import VOTED_LENGTHS


def swayed(share, slips=0.05, labelled=1.0):
    def draw(design, rng):
        benchmark = simulate(design.but(judge_error=slips), rng, {"length-bias": share})
        kept = benchmark.results
        system, item = kept["system"].cat.codes, kept["item"].cat.codes
        seen = benchmark.some_items("labelled", labelled)[item]
        results = kept.assign(
            length=benchmark.wordiness[system, item, 0, 0],
            human=np.where(seen, benchmark.gold[system, item, 0, 0], np.nan),
        )
        # Mean lengths span 0.5. Where the judge departs from people, it also fails to follow merit.
        usual = np.linspace(0.25, 0.75, len(design.scores))
        merit = np.cov(design.scores, usual, ddof=0)[0, 1] / (usual.var() + 0.5**2 / 12)
        slope = share - (share + 2 * slips * (1 - share)) * merit
        return Sample(benchmark.data(results=results), truth=abs(slope) * 0.5)

    return draw


def more_labels(sample, more, rng):
    """On further items drawn from those labelled."""
    results = sample.data["results"].dropna(subset="human")
    items = -(-more["labels"] // results["system"].nunique())
    return more_items(replace(sample, data={"results": results}), {"items": items}, rng)


CASES = [
    *error_rates("30% of answers are marked by length", swayed(0.3)),
    *error_rates("5% are, and the judge makes no other slip", swayed(0.05, slips=0)),
    *error_rates(
        "10% are, and a fifth of the items have labels", swayed(0.1, labelled=0.2), ["usual"]
    ),
    *VOTED_LENGTHS,
    detection("a quarter of the answers are marked by length alone", swayed(0.25)),
    clean("the judge reverses 1% of results, whatever their length", swayed(0, slips=0.01)),
    advice("2% of results reversed", swayed(0, slips=0.02), USUAL.but(items=30)),
    advice("the same, with few labels", swayed(0, 0.02, labelled=0.06), USUAL, more_labels),
]
