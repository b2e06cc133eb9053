"""Each η² follows from the cells' pass rates, which resample as sums."""

import numpy as np

from tests.benchmarks.accuracy.scenarios.dominance import shifted, suited
from tests.benchmarks.widths import beside, bootstrap, matrix


def item_bootstrap(sample):
    variants = sample.data["results"]["variant"].unique()
    scores = np.array([matrix(sample, variant=name) for name in variants])

    def excesses(times):
        rates = scores @ times.T / scores.shape[2]
        system, prompt = rates.mean(axis=0).var(axis=0), rates.mean(axis=1).var(axis=0)
        squares = np.array([system, prompt, rates.var(axis=(0, 1)) - system - prompt])
        eta = squares / (squares + (rates * (1 - rates)).mean(axis=(0, 1)))
        return (eta[0] - eta[1:]).T

    return bootstrap(excesses, scores.shape[2]).smallest()


PLAIN = ["small", "usual"]
CASES = [
    *beside("item bootstrap", item_bootstrap, "the prompt matters as much", shifted(1), PLAIN),
    *beside("item bootstrap", item_bootstrap, "the interaction matters as much", suited, PLAIN),
]
