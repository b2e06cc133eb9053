"""The largest of the systems' paired changes."""

from tests.benchmarks.accuracy.scenarios.invariance import FALL, all_fall, first_falls
from tests.benchmarks.widths import beside, clusters, matrix, t_interval


def paired_t(sample):
    before, after = (matrix(sample, variant=name) for name in ("original", "reworded"))
    return t_interval(after - before, clusters(sample)).largest_absolute()


CASES = [
    *beside("paired t", paired_t, "one system falls 20 points", first_falls(FALL)),
    *beside("paired t", paired_t, "every system falls 5 points", all_fall, ["small", "usual"]),
]
