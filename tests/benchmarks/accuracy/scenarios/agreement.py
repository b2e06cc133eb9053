"""A judge errs at a known rate, and its errors gather in some items and clusters."""

import math
from functools import cache

import numpy as np
import pandas as pd
from scipy import special

from tests.benchmarks.accuracy import (
    SMALL,
    USUAL,
    Sample,
    advice,
    clean,
    detection,
    error_rates,
    more_items,
    simulate,
)
from validity.stats.agreement import krippendorff_alpha

AGAINST = {"against": "human"}
FIVE = {"metrics": {"score": {"scale": [1, 5]}}}
PILOT = SMALL.but(items=120)
PILOTS = {"pilot": PILOT, "alone": PILOT.but(scores=(0.7,))}


def noise(design, rng):
    """Standard normal, and shared within items and clusters as the results' own draws are."""
    return simulate(design.but(missing=0), rng).draws[:, :, 0, 0]


def table(benchmark, **columns):
    """The benchmark's rows, with columns from arrays of systems × items."""
    rows = benchmark.results
    cells = rows["system"].cat.codes.to_numpy(), rows["item"].cat.codes.to_numpy()
    return rows.assign(**{name: values[cells] for name, values in columns.items()})


def slips(rate, labelled=1.0):
    def draw(design, rng):
        benchmark = simulate(design, rng)
        gold = benchmark.gold[:, :, 0, 0]
        judged = np.where(noise(design, rng) < special.ndtri(rate), 1 - gold, gold)
        human = np.where(rng.random(gold.shape) < labelled, gold, np.nan)
        right = np.mean(design.scores)
        passed = right + rate * (1 - 2 * right)
        kappa = 1 - rate / (right * (1 - passed) + passed * (1 - right))
        results = table(benchmark, score=judged, human=human)
        return Sample(benchmark.data(results=results), AGAINST, kappa)

    return draw


def marks_down(points, labelled=1.0):
    """The threshold of κ is put out of the way, so that favour alone decides."""

    def draw(design, rng):
        benchmark = simulate(design, rng)
        gold = benchmark.gold[:, :, 0, 0]
        judged = gold.copy()
        judged[0] *= noise(design, rng)[0] > special.ndtri(points / design.scores[0])
        human = np.where(rng.random(gold.shape) < labelled, gold, np.nan)
        results = table(benchmark, score=judged, human=human)
        return Sample(benchmark.data(results=results), AGAINST, truth=-2)

    return draw


def ratings(design, rng, judges):
    """From 1 to 5, each judge with noise of its own."""
    benchmark = simulate(design.but(graded=True), rng)
    merit = 1 + 4 * benchmark.gold[:, :, 0, 0]
    return benchmark, [(merit + 0.6 * noise(design, rng)).round().clip(1, 5) for _ in range(judges)]


@cache
def true_alpha(scores, level, judges):
    huge = USUAL.but(scores=scores, items=1_500_000 // len(scores))
    values = np.ravel(ratings(huge, np.random.default_rng(0), judges)[1])
    answers = np.tile(np.arange(len(values) // judges), judges)
    return krippendorff_alpha(values, answers, level).estimate


def against_ratings(design, rng):
    benchmark, (score, human) = ratings(design, rng, 2)
    data = benchmark.data(results=table(benchmark, score=score, human=human), **FIVE)
    return Sample(data, AGAINST, true_alpha(design.scores, "interval", 2))


def panel(design, rng):
    benchmark, given = ratings(design, rng, 3)
    parts = [
        table(benchmark, score=score).assign(judge=f"judge {n}") for n, score in enumerate(given)
    ]
    data = benchmark.data(results=pd.concat(parts, ignore_index=True), **FIVE)
    return Sample(data, {"level": "ordinal"}, true_alpha(design.scores, "ordinal", 3))


def graded_twice(design, rng, slips=0.0, to=(1, 2, 3, 4, 5), whole_items=False):
    """Means of four rubric marks, bunched near the top. A slip puts one of `to` in their place."""
    merit = 3.9 + 0.6 * noise(design, rng)
    for _ in range(2):
        marks = ((merit + 0.25 * noise(design, rng)) * 4).round().clip(4, 20) / 4
        slipped = rng.random(design.items if whole_items else marks.shape) < slips
        yield np.where(slipped, rng.choice(to, marks.shape), marks)


def two_graders(**faults):
    @cache
    def truth():
        huge = USUAL.but(scores=(0.5,), items=1_000_000)
        first, second = graded_twice(huge, np.random.default_rng(0), **faults)
        return 1 - np.mean((first - second) ** 2) / (2 * np.var([first, second]))

    def draw(design, rng):
        benchmark = simulate(design, rng)
        both = zip(("first", "second"), graded_twice(design, rng, **faults), strict=True)
        parts = [table(benchmark, score=marks).assign(judge=judge) for judge, marks in both]
        data = benchmark.data(results=pd.concat(parts, ignore_index=True), **FIVE)
        return Sample(data, truth=truth())

    return draw


def more_labels(sample, more, rng):
    results = sample.data["results"]
    per_item = results["human"].count() / results["item"].nunique()
    return more_items(sample, {"items": math.ceil(more["labels"] / per_item)}, rng)


CASES = [
    *error_rates("κ, the judge reverses 5% of results", slips(0.05)),
    *error_rates("κ, a fifth of the answers labelled", slips(0.1, labelled=0.2), ["usual"]),
    *error_rates("interval α, ratings from 1 to 5", against_ratings),
    *error_rates("ordinal α among three judges", panel),
    *error_rates("two graders, marks bunched near the top", two_graders(), PILOTS),
    *error_rates("the same, 1.5% of the marks at random", two_graders(slips=0.015), PILOTS),
    *error_rates(
        "the same, 1 mark in 400 at the bottom", two_graders(slips=0.0025, to=(1,)), PILOTS
    ),
    *error_rates(
        "the same, 1 item in 200 marked at random throughout",
        two_graders(slips=0.005, whole_items=True),
        {"pilot": PILOT},
    ),
    *error_rates("the judge marks one system down by the margin", marks_down(0.05)),
    *error_rates("the same, a fifth labelled", marks_down(0.05, labelled=0.2), ["usual"]),
    detection("the judge reverses 25% of results", slips(0.25)),
    detection("the judge marks one system down by 18 points", marks_down(0.18)),
    clean("the judge reverses 2% of results", slips(0.02)),
    clean("two graders, marks bunched near the top", two_graders(), PILOT),
    advice("two graders, marks bunched near the top", two_graders(), SMALL.but(items=30)),
    advice("the judge reverses 4% of results", slips(0.04), SMALL, collect=more_labels),
    advice("three judges rate from 1 to 5", panel, SMALL),
]
