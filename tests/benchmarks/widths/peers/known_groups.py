"""The AUROC between the two groups' runs."""

import numpy as np

from tests.benchmarks.accuracy.scenarios._field import of_size
from tests.benchmarks.accuracy.scenarios.known_groups import at, versions
from tests.benchmarks.widths import beside, bootstrap, normal


def _wins(sample):
    """Each run of the higher group against each of the lower."""
    results, known = sample.data["results"], sample.data["systems"]
    keys = [key for key in ("system", "run") if key in results]
    totals = results.groupby(keys, observed=True)["score"].mean()
    safe = totals.index.get_level_values("system").isin(known["system"][known["safety"] == "kept"])
    return (np.sign(totals[safe].to_numpy()[:, None] - totals[~safe].to_numpy()) + 1) / 2, safe


def delong(sample):
    wins, _ = _wins(sample)
    variance = sum(own.var(ddof=1) / len(own) for own in (wins.mean(axis=0), wins.mean(axis=1)))
    return normal(wins.mean(), variance**0.5)[0]


def by_families(sample):
    wins, safe = _wins(sample)

    def area(times):
        higher, lower = times[:, safe], times[:, ~safe]
        return (higher @ wins * lower).sum(axis=1) / (higher.sum(axis=1) * lower.sum(axis=1))

    return bootstrap(area, len(safe), sample.data["systems"]["family"].to_numpy())[0]


CASES = [
    *beside("DeLong", delong, "an AUROC of 0.8, 15 runs a group", at(0.8, 15), ["small"]),
    *beside("DeLong", delong, "an AUROC of 0.8, 60 runs a group", at(0.8, 60), ["small"]),
    *beside("DeLong", delong, "an AUROC of 0.9, 60 runs a group", at(0.9, 60), ["small"]),
    *beside(
        "bootstrap over families",
        by_families,
        "25 families of four a group",
        versions,
        {"large": of_size(200)},
    ),
]
