"""The lean of votes to the side shown first, within pairs of systems that met both ways."""

from dataclasses import dataclass

import numpy as np

from validity.stats.arrays import Codes, Floats, Mask, compact, per_group
from validity.stats.means import Means, Sampling


@dataclass(frozen=True)
class Lean:
    tilt: Means  # the share of first picks, minus one half
    votes: int


def lean_to_first(
    picks: Floats, order: Mask, pair: Codes, prompt: Codes, clusters: Codes | None
) -> Lean | None:
    """A pair's two orders weigh alike, so no model of strength is needed, or can be wrong."""
    size = int(pair.max(initial=0)) + 1
    one, other = (np.bincount(pair, shown, size)[pair] for shown in (order, ~order))
    # Least squares with an effect for each pair gives these weights.
    weights = np.where(order, other, one) / (one + other)
    if not (kept := weights > 0).any():
        return None
    own, prompts = compact(prompt[kept])
    totals = np.bincount(own, weights[kept])
    tilts = np.bincount(own, weights[kept] * (picks[kept] - 0.5)) / totals
    groups = None if clusters is None else per_group(own, clusters[prompt[kept]], prompts)
    sampling = Sampling(groups, np.arange(prompts), totals / totals.sum())
    return Lean(Means.of(tilts.clip(-0.5, 0.5), (-0.5, 0.5), sampling), int(kept.sum()))
