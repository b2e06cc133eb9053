"""A baseline's mean score, less chance."""

from tests.benchmarks.accuracy.scenarios.baseline import options_only, passes
from tests.benchmarks.widths import beside, clusters, matrix, t_interval


def of_a_system(sample):
    return t_interval(matrix(sample)[1], clusters(sample))[0]


def of_a_variant(sample):
    scores = matrix(sample, variant=sample.options["variant"])
    return t_interval(scores - sample.options["chance"], clusters(sample)).largest()


CASES = [
    *beside("t", of_a_system, "a constant answer passes 15%", passes(0.15)),
    *beside("t", of_a_variant, "5 points above chance on the options alone", options_only),
]
