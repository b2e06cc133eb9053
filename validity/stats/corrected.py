"""The mean that labels would have on every row, from a few of them and a proxy on all."""

import numpy as np

from validity.stats.arrays import Codes, Floats, Mask, group_means
from validity.stats.linearised import Linear
from validity.stats.means import Bounds

_UNLIKE = 4  # standard errors, which a random sample passes about once in 15,000
_FEWEST_PER_VERDICT = 5


def corrected(proxy: Floats, labels: Floats, weights: Floats, scale: Bounds | None) -> Linear:
    """The regression estimator, with its slope held within 0 to 1 as in PPI++."""
    has = ~np.isnan(labels) & (weights > 0)
    shares, own = weights / weights.sum(), weights[has] / weights[has].sum()
    centred, level = proxy - own @ proxy[has], own @ labels[has]
    spread = own @ centred[has] ** 2
    varies = spread > 1e-12 * max(float(np.abs(proxy).max()) ** 2, 1e-300)
    free = own @ (centred[has] * labels[has]) / spread if varies else 0.0
    apart = _by_verdict(proxy, has)  # then only the free slope stratifies
    predicted = level + (free if apart else np.clip(free, 0, 1)) * centred
    estimate = float(shares @ predicted)

    # How many rows each label stands for, and how far the fit has drawn its error in.
    tilt = centred[has] / spread if apart or 0 < free <= 1 + 1e-9 else np.zeros(len(own))
    stands_for = own * (1 + (shares @ centred) * tilt) / shares[has]
    leverage = np.minimum(own * (1 + centred[has] * tilt), 0.75)
    errors, values = labels[has] - predicted[has], predicted.copy()
    values[has] += errors * (1 + (stands_for - 1) / np.sqrt(1 - leverage))
    values += estimate - shares @ values

    # One further label could differ from the judge by the whole scale.
    low, high = scale or (labels[has].min(), labels[has].max())
    stratum = (apart & (proxy > proxy.min())).astype(int)
    each = (np.bincount(stratum, shares) / np.bincount(stratum, shares * has))[stratum]
    least = (predicted + each * (low - predicted)).min()
    most = (predicted + each * (high - predicted)).max()
    return Linear(estimate, values, estimate - least, most - estimate)


def looks_chosen(proxy: Floats, labelled: Mask, item: Codes) -> bool:
    """Whether the proxy differs on the labelled rows by more than chance allows."""
    if _by_verdict(proxy, labelled):
        return False
    means = group_means(item[labelled], proxy[labelled], int(item.max()) + 1)
    error = proxy.std() / np.sqrt((~np.isnan(means)).sum())
    return bool(abs(proxy[labelled].mean() - proxy.mean()) > _UNLIKE * error + 1e-12)


def _by_verdict(proxy: Floats, labelled: Mask) -> bool:
    """It has two values and both are labelled, so each may be sampled at a rate of its own."""
    verdicts, counts = np.unique(proxy[labelled], return_counts=True)
    return bool(len(verdicts) == 2 == len(np.unique(proxy)) and counts.min() >= _FEWEST_PER_VERDICT)
