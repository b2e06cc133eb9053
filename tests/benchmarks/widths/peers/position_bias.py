"""Each judge's share of first picks, with the two orders of a pair taken together."""

import numpy as np

from tests.benchmarks.accuracy.scenarios.position_bias import leaning
from tests.benchmarks.widths import beside, matrix, t_interval


def over_pairs(sample):
    picks = [matrix(sample, "chose_first", judge=f"judge {at}")[0] for at in range(3)]
    return t_interval(np.array(picks) - 0.5).largest_absolute()


PLAIN = ["small", "usual"]
CASES = [
    *beside("t", over_pairs, "one judge of three at 70%", leaning(0.2, 0, 0), PLAIN),
    *beside("t", over_pairs, "all three at 55%", leaning(0.05, 0.05, 0.05), PLAIN),
]
