"""Its statistic has no interval: this is that of the score which it reads."""

from tests.benchmarks.accuracy import Sample, simulate
from tests.benchmarks.widths import beside, clusters, matrix, t_interval


def alone(**changes):
    def draw(design, rng):
        data = simulate(design.but(scores=design.scores[:1], **changes), rng).data()
        return Sample(data, truth=design.scores[0])

    return draw


def plain_t(sample):
    return t_interval(matrix(sample), clusters(sample))[0]


def score(measured):
    return measured.facts.score


CASES = [
    *beside("t", plain_t, "pass or fail", alone(), ours=score),
    *beside("t", plain_t, "marks from 0 to 1", alone(graded=True), ["small", "usual"], score),
]
