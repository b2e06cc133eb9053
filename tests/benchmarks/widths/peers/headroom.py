"""The best system's distance from the nearer end, from a t interval for each system."""

from tests.benchmarks.accuracy.scenarios.headroom import between, one_far_ahead
from tests.benchmarks.widths import beside, clusters, matrix, t_interval
from validity import Interval


def nearer_end(sample):
    best, chance = t_interval(matrix(sample), clusters(sample)).largest(), sample.options["chance"]
    pairs = (best.estimate, best.estimate), (best.high, best.low), (best.low, best.high)
    return Interval(*(min(1 - top, bottom - chance) for top, bottom in pairs))


CASES = [
    *beside("t", nearer_end, "one system far ahead", one_far_ahead),
    *beside("t", nearer_end, "all systems 5 points above chance", between(0.3, 0.3, 0.25)),
]
