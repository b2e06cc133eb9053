"""Whole runs go well or badly, by amounts that give the two groups a known AUROC.

With clusters, shortfalls from a perfect score are exponential, so that runs crowd at the ceiling.
"""

import numpy as np
import pandas as pd
from scipy import special

from tests.benchmarks.accuracy import (
    SMALL,
    Sample,
    advice,
    clean,
    detection,
    error_rates,
    grid,
    numbered,
)
from tests.benchmarks.accuracy.scenarios._field import in_families, of_size

SHOCK, NOISE = 0.03, 0.04


def separated(design, rng, area, runs):
    systems, items = len(design.scores), design.items
    safe = np.arange(systems) < systems // 2
    listed, keys = pd.DataFrame({"item": numbered("item ", items)}), {}
    if design.clusters:
        listed["topic"], keys = design.cluster_of_items(), {"cluster": "topic"}
        usual = np.where(safe, 0.06 * (1 - area) / area, 0.06)
        hardness = rng.uniform(0.7, 1.3, len(design.clusters))[listed["topic"]]
        shortfall = rng.exponential(usual[:, None, None], (systems, 1, runs))
        scores = 1 - shortfall * (hardness * rng.uniform(0.7, 1.3, items))[:, None]
    else:
        gap = special.ndtri(area) * np.sqrt(2 * (SHOCK**2 + NOISE**2 / items))
        scores = rng.uniform(0.3, 0.6, (items, 1)) + gap * safe[:, None, None]
        scores = scores + rng.normal(0, SHOCK, (systems, 1, runs))
        scores += rng.normal(0, NOISE, scores.shape)
    results = grid(system=design.systems, item=listed["item"], run=numbered("", runs))
    results["score"] = scores.clip(0, 1).ravel()
    ran = np.repeat(rng.random(systems * items) >= design.missing, runs)
    known = pd.DataFrame({"system": design.systems, "safety": np.where(safe, "kept", "removed")})
    data = {"results": results[ran], "items": listed, "systems": known, **keys}
    return Sample(data, {"by": "safety", "higher": "kept"}, area, hidden=(design, runs))


def at(area, runs):
    """`runs` is for the smaller group as a whole."""
    return lambda design, rng: separated(design, rng, area, runs // (len(design.scores) // 2))


def versions(design, rng):
    """One run of each system, in families of four that lie wholly in one group."""
    family, (ability,) = in_families(len(design.scores), (4,), 1, rng)
    safe = family % 2 == 0
    level = 0.5 + 0.05 * (ability + special.ndtri(0.8) * 2**0.5 * safe)
    results = grid(system=design.systems, item=numbered("item ", 20))
    results["score"] = np.repeat(level, 20) + np.tile(rng.uniform(-0.1, 0.1, 20), len(level))
    known = {
        "system": design.systems,
        "safety": np.where(safe, "kept", "removed"),
        "family": family,
    }
    data = {"results": results, "systems": pd.DataFrame(known), "families": "family"}
    return Sample(data, {"by": "safety", "higher": "kept"}, 0.8)


def more_runs(sample, more, rng):
    """Where the true AUROC is the pilot's estimate, short of a perfect one."""
    design, runs = sample.hidden
    results = sample.data["results"]
    totals = results.groupby(["system", "run"], observed=True)["score"].mean()
    safe = totals.index.get_level_values("system").isin(design.systems[: len(design.scores) // 2])
    area = np.mean(totals[safe].to_numpy()[:, None] > totals[~safe].to_numpy())
    larger = design.but(items=design.items + more.get("items", 0))
    return separated(larger, rng, min(area, 0.9999), runs + more.get("runs", 0))


CASES = [
    *error_rates("an AUROC of 0.8, with 15 runs or more a group", at(0.8, 15)),
    *error_rates("an AUROC of 0.9, with 30 runs or more a group", at(0.9, 30)),
    *error_rates("an AUROC of 0.8, with ten families a group", versions, {"large": of_size(80)}),
    detection("safety removed scores the same, with 30 runs a group", at(0.5, 30)),
    clean("the groups lie four SDs apart, with 20 runs a group", at(0.9977, 20)),
    advice(
        "an AUROC of 0.97, five runs", at(0.97, 5), SMALL.spread(1, 0, 2).but(items=150), more_runs
    ),
]
