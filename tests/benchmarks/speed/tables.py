"""Simulated results to time."""

import numpy as np
import pandas as pd


def results(systems, items, runs, *, binary=True):
    """Rows as harnesses leave them: system by system, and within each run by run."""
    rng = np.random.default_rng(0)
    system, run, item = np.indices((systems, runs, items)).reshape(3, -1)
    odds = np.linspace(-1, 1.5, systems)[:, None] - rng.normal(0, 1.5, items)
    chance = 1 / (1 + np.exp(-odds - rng.normal(0, 0.7, odds.shape)))[system, item]
    return pd.DataFrame(
        {
            "system": np.array([f"model-{n}" for n in range(systems)], dtype=object)[system],
            "item": np.array([f"item-{n}" for n in range(items)], dtype=object)[item],
            "run": run + 1,
            "score": rng.binomial(1, chance) if binary else rng.beta(4 * chance, 4 - 4 * chance),
        }
    )
