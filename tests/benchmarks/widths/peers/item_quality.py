"""The share of the reviewed items that are flawed."""

from statsmodels.stats.proportion import proportion_confint

from tests.benchmarks.accuracy.scenarios.item_quality import flawed
from tests.benchmarks.widths import beside, clusters, t_interval
from validity import Interval


def wilson(sample):
    marks = sample.data["items"]["flawed"]
    return Interval(marks.mean(), *proportion_confint(marks.sum(), len(marks), method="wilson"))


def clustered_t(sample):
    return t_interval(sample.data["items"]["flawed"].to_numpy(), clusters(sample))[0]


CASES = [
    *beside("Wilson", wilson, "10% of the keys are wrong", flawed(0.1), ["small", "usual"]),
    *beside("clustered t", clustered_t, "10% of the keys are wrong", flawed(0.1), ["awkward"]),
]
