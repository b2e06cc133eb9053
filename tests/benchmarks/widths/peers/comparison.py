"""Two systems, so that the interval is that of one lead."""

from tests.benchmarks.accuracy import Sample, simulate
from tests.benchmarks.widths import beside, clusters, matrix, t_interval


def lead(**changes):
    def draw(design, rng):
        best, second, *_ = design.scores
        data = simulate(design.but(scores=(best, second), **changes), rng).data()
        return Sample(data, {"better": "A"}, best - second)

    return draw


def paired_t(sample):
    first, second = matrix(sample)
    return t_interval(first - second, clusters(sample))[0]


CASES = [
    *beside("paired t", paired_t, "pass or fail", lead()),
    *beside("paired t", paired_t, "marks from 0 to 1", lead(graded=True), ["small", "usual"]),
]
