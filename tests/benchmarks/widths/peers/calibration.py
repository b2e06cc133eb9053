"""The root mean square gap of ten bins of equal size, as it is usually given: noise and all."""

import numpy as np

from tests.benchmarks.accuracy.scenarios.calibration import alone
from tests.benchmarks.widths import beside, bootstrap


def item_bootstrap(sample):
    confidence, score = sample.data["results"][["confidence", "score"]].to_numpy().T
    member = np.eye(10)[confidence.argsort().argsort() * 10 // len(score)]

    def error(times):
        gaps = times @ (member * np.c_[score - confidence])
        return np.sqrt(np.nansum(gaps**2 / (times @ member), axis=1) / len(score))

    return bootstrap(error, len(score))[0]


PLAIN = ["small", "usual"]
CASES = [
    *beside("item bootstrap", item_bootstrap, "10 points too sure", alone(0.1), PLAIN),
    *beside("item bootstrap", item_bootstrap, "40 points too sure", alone(0.4), PLAIN),
]
