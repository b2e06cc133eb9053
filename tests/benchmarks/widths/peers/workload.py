"""A change of weights is a sum of the kinds' means, each times the weight that it gains."""

import numpy as np

from tests.benchmarks.accuracy.scenarios.workload import all_fall, first_falls
from tests.benchmarks.widths import beside, matrix, normal
from tests.benchmarks.widths.usual import mean_and_error


def stratified(sample):
    scores, facet = matrix(sample), sample.data["items"]["facet"].to_numpy()
    mix = sample.options["mix"]
    gains = np.array([share - np.mean(facet == kind) for kind, share in mix.items()])
    means, errors, _ = np.stack([mean_and_error(scores[:, facet == kind]) for kind in mix], axis=2)
    return normal(means @ gains, np.sqrt(errors**2 @ gains**2)).largest_absolute()


PLAIN = ["small", "usual"]
CASES = [
    *beside("stratified z", stratified, "one system is 50 points worse", first_falls(0.5), PLAIN),
    *beside("stratified z", stratified, "every system is 10 points worse", all_fall, PLAIN),
]
