"""One facet's gain. Haberman gives no interval, so the usual one is a bootstrap over systems."""

import numpy as np

from tests.benchmarks.accuracy.scenarios.subscores import DESIGNS, FLOOR, first_facet
from tests.benchmarks.widths import beside, bootstrap, matrix
from validity.teach.simulate import FieldDesign


def resampled(sample):
    scores = matrix(sample)
    own = scores[:, sample.data["items"]["facet"] == sample.options["report"]]
    part, total, count = own.sum(axis=1), scores.sum(axis=1), own.shape[1]

    def gain(times):
        shares = times / times.sum(axis=1, keepdims=True)

        def covariance(first, second):
            return shares @ (first * second) - (shares @ first) * (shares @ second)

        observed = covariance(part, part)
        true = (observed - covariance(own, own).sum(axis=1)) * count / (count - 1)
        with_total = covariance(part, total) - (observed - true)
        return (true / observed).clip(0, 1) - (
            with_total**2 / true / covariance(total, total)
        ).clip(0, 1)

    families = np.unique(sample.data["systems"]["family"], return_inverse=True)[1]
    return bootstrap(gain, len(scores), families)[0]


USUAL = "bootstrap over families", resampled
CASES = [
    *beside(*USUAL, "near the limit", first_facet, {n: DESIGNS[n] for n in ("small", "usual")}),
    *beside(*USUAL, "most scores near zero", first_facet, FLOOR),
    *beside(*USUAL, "a clear gain", first_facet, {"large": FieldDesign(150, 120)}),
    *beside(
        *USUAL,
        "forty families of three",
        first_facet,
        {"large": FieldDesign(120, 120, families=(3,))},
    ),
]
