"""Totals on several benchmarks. The truth is the mean of the true scores on those benchmarks."""

from functools import partial

import numpy as np
import pandas as pd

from tests.benchmarks.accuracy import AWKWARD, SMALL, USUAL, Sample, error_rates

# The items of each benchmark, and the best system's true score on it.
SUITES = {
    SMALL: ((30, 50), (0.7, 0.5)),
    USUAL: ((198, 500, 1319, 5000, 14042), (0.5, 0.6, 0.9, 0.7, 0.8)),
    AWKWARD: ((10, 15, 30, 2000), (0.99, 0.97, 0.12, 0.95)),
}


def pass_rates(rng, truth, items):
    scores = rng.binomial(items, truth) / items
    return scores, np.sqrt(scores * (1 - scores) / (items - 1))


def graded(rng, truth, items):
    """Means of skewed grades. Past 200 items, 200 stand for the rest."""
    items = np.minimum(items, 200)
    grades = rng.beta(*(4 * share[..., None] for share in (truth, 1 - truth)), (*truth.shape, 200))
    grades = np.where(np.arange(200) < items[:, None], grades, np.nan)
    return np.nanmean(grades, axis=-1), np.nanstd(grades, axis=-1, ddof=1) / np.sqrt(items)


def lapsing(rng, truth, items):
    """Steady grades, and a zero once in twenty, which a small sample may not show at all."""
    shape = (*truth.shape, int(items[0]))
    grades = rng.normal(truth[..., None] / 0.95, 0.03, shape) * (rng.random(shape) > 0.05)
    return grades.mean(axis=-1), grades.std(axis=-1, ddof=1) / np.sqrt(items)


def totals(design, rng, gaps, given="n", draw=pass_rates, benchmarks=slice(None)):
    """A data set in percent, with a system for each of the `gaps` to the best, and the truths."""
    items, best = (np.array(part)[benchmarks] for part in SUITES[design])
    truth = best - np.array(gaps)[:, None]
    scores, errors = (100 * part.ravel() for part in draw(rng, truth, items))
    results = pd.DataFrame(
        {
            "system": np.repeat(list("ABCDEF")[: len(gaps)], len(items)),
            "benchmark": np.tile([f"b{at}" for at in range(len(items))], len(gaps)),
            "score": scores.round(1) if given == "rounded" else scores,
        }
    )
    columns = {
        "n": {"n": np.tile(items, len(gaps))},
        "se": {"se": errors},
        "rounded": {"se": errors.round(1)},
    }
    columns["both"] = columns["n"] | columns["se"]
    keys = {"suite": "benchmark", "metrics": {"score": {"scale": [0, 100]}}}
    return {"results": results.assign(**columns[given]), **keys}, 100 * truth.mean(axis=1)


def lead(design, rng, **how):
    data, truth = totals(design, rng, (0, 0.05), **how)
    return Sample(data, {"better": "A"}, truth[0] - truth[1])


def level(design, rng, **how):
    data, truth = totals(design, rng, (0,), **how)
    return Sample(data, {"at_least": truth[0]}, truth[0])


def tied(design, rng):
    return Sample(totals(design, rng, (0,) * 6)[0], truth=0.001)  # which one pair would pass


def _cases(draw):
    one = slice(1)
    kinds = {
        "the average of pass rates, with `n`": ({}, ["small", "usual", "awkward"]),
        "the average of pass rates, with `se` alone": ({"given": "se"}, ["small", "usual"]),
        "the average, with scores and `se` to one decimal": ({"given": "rounded"}, ["usual"]),
        "one benchmark's pass rates, with `n`": ({"benchmarks": one}, ["small", "awkward"]),
        "one benchmark's skewed grades, with `se` alone": (
            {"given": "se", "draw": graded, "benchmarks": one},
            ["small", "awkward"],
        ),
        "steady grades with rare zeros, with `n` and `se`": (
            {"given": "both", "draw": lapsing, "benchmarks": one},
            ["small"],
        ),
        "steady grades with rare zeros, with `se` alone": (
            {"given": "se", "draw": lapsing, "benchmarks": one},
            ["small"],
        ),
    }
    return [
        case
        for note, (how, designs) in kinds.items()
        for case in error_rates(f"`suite`: {note}", partial(draw, **how), designs)
    ]


COMPARISONS, REQUIREMENTS = _cases(lead), _cases(level)
RANKINGS = error_rates("`suite`: all systems tied, and any pair told apart", tied)
