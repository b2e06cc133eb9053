"""Two systems, so that the interval is that of one lead."""

import numpy as np

from tests.benchmarks.accuracy import SMALL, USUAL, Sample, simulate
from tests.benchmarks.accuracy.scenarios.comparison import totals
from tests.benchmarks.widths import beside, clusters, matrix, normal, t_interval


def lead(**changes):
    def draw(design, rng):
        best, second, *_ = design.scores
        data = simulate(design.but(scores=(best, second), **changes), rng).data()
        return Sample(data, {"better": "A"}, best - second)

    return draw


def bunched(disasters):
    """Marks near 0.8 with an SD of 0.05. On a share of the items, A scores nothing."""

    def draw(design, rng):
        benchmark = simulate(design.but(scores=(0.8, 0.8)), rng)
        marks = (0.8 + 0.05 * rng.normal(size=(2, design.items))).clip(0, 1)
        marks[0] *= rng.random(design.items) >= disasters
        data = benchmark.data(results=benchmark.results.assign(score=marks.ravel()))
        return Sample(data, {"better": "A"}, -0.8 * disasters)

    return draw


def paired_t(sample):
    first, second = matrix(sample)
    return t_interval(first - second, clusters(sample))[0]


def wald(sample):
    rates, counts = sample.data["results"][["score", "n"]].to_numpy().T
    return normal(rates[0] - rates[1], np.sqrt((rates * (1 - rates) / counts).sum()))[0]


TOPICS = {"topics": USUAL.but(clusters=(1,) * 25)}
SIZES = {"small": SMALL, "usual": USUAL, "large": USUAL.but(items=2000)}
CASES = [
    *beside("paired t", paired_t, "pass or fail", lead()),
    *beside("paired t", paired_t, "pass or fail, in 25 equal clusters", lead(), TOPICS),
    *beside("paired t", paired_t, "three runs", lead(runs=3), ["small", "usual"]),
    *beside("paired t", paired_t, "marks from 0 to 1", lead(graded=True), ["small", "usual"]),
    *beside("paired t", paired_t, "bunched marks", bunched(0), SIZES),
    *beside("paired t", paired_t, "the same, 1% of them zero", bunched(0.01), ["small", "usual"]),
    *beside("Wald", wald, "from totals", totals, ["small", "usual"]),
]
