"""Simulated benchmarks of many shapes, with no fault in any."""

import numpy as np
import pandas as pd
from scipy import special

_WORDS = "river stone copper lantern orchard signal harbour meadow engine marble thunder garden"


def size(rng, systems=(2, 100), items=(10, 10_000)):
    """Even on a log scale, so that small and large are tried alike."""
    return tuple(round(np.exp(rng.uniform(*np.log(span)))) for span in (systems, items))


def merit(rng, systems, items):
    """Systems × items in log odds, from a tight field to a wide one, and from hard to easy."""
    ability = rng.normal(rng.uniform(-1.5, 2), rng.uniform(0.1, 1.2), (systems, 1))
    return ability - rng.normal(0, rng.uniform(0.3, 1.5), items)


def table(scores, **columns):
    systems, items = scores.shape
    frame = {
        "system": pd.Categorical.from_codes(
            np.repeat(np.arange(systems), items), [f"m{at:03}" for at in range(systems)]
        ),
        "item": np.tile(np.arange(items), systems),
        "score": scores.ravel(),
    }
    more = {name: np.broadcast_to(cells, scores.shape).ravel() for name, cells in columns.items()}
    return pd.DataFrame(frame | more)


def passes(rng, *shape):
    return (rng.random(shape) < special.expit(merit(rng, *shape))) * 1.0


def binary(rng, *shape):
    return {"results": table(passes(rng, *shape))}


def rated(rng, shape, low, high, digits=0):
    place = 0.5 + 0.15 * (merit(rng, *shape) + rng.normal(0, rng.uniform(0.5, 2), shape))
    return (low + (high - low) * place).clip(low, high).round(digits)


def on_scale(*scales, digits=0):
    """Half of these declare their scale."""

    def draw(rng, *shape):
        scale = scales[rng.integers(len(scales))]
        declared = {"metrics": {"score": {"scale": scale}}} if rng.random() < 0.5 else {}
        return {"results": table(rated(rng, shape, *scale, digits)), **declared}

    return draw


def log_likelihoods(rng, *shape):
    return {"results": table(-rng.gamma(2, np.exp(-0.4 * merit(rng, *shape))).round(3))}


def counts(rng, *shape):
    return {"results": table(rng.poisson(2 * np.exp(0.4 * merit(rng, *shape))) * 1.0)}


def totals(rng, systems, items):
    rates = passes(rng, systems, items).mean(axis=1)
    unit, digits = [(1, 3), (1, 4), (100, 1), (100, 2)][rng.integers(4)]
    results = {"system": range(systems), "score": (unit * rates).round(digits), "n": items}
    return {"results": pd.DataFrame(results).assign(shots=5)}


def questions(rng, items):
    picks = rng.choice(_WORDS.split(), (items, 4))
    return np.array([f"Which {' '.join(row)} is number {at}?" for at, row in enumerate(picks)])


def choices(rng, systems, items, keys=None):
    """With every column that some sign reads."""
    items = min(items, 1000)
    options = rng.integers(2, 6) if keys is None else 4
    key = rng.choice(options, items, p=keys)
    right = passes(rng, systems, items)
    picked = np.where(right, key, (key + rng.integers(1, options, right.shape)) % options)
    letters = np.array(list("ABCDE"), dtype=object)
    texts = {
        "question": questions(rng, items),
        "expected": letters[key],
        "response": letters[picked],
    }
    return {"results": table(right, **texts, temperature=0.0, finish_reason="stop")}


def reruns(rng, systems, items):
    """Three runs, with a twentieth of the rows lost."""
    chance = special.expit(merit(rng, systems, min(items, 3000)))
    runs = [table((rng.random(chance.shape) < chance) * 1.0, run=run) for run in range(3)]
    return {"results": pd.concat(runs).sample(frac=0.95, random_state=rng)}


SHAPES = {
    "pass or fail": binary,
    "ratings: 1 to 5, 1 to 7, 0 to 10, 1 to 10": on_scale((1, 5), (1, 7), (0, 10), (1, 10)),
    "ratings from −1, −2, −3, −5 or −10": on_scale(*((-end, end) for end in (1, 2, 3, 5, 10))),
    "fractions, from 0 or from −1": on_scale((0, 1), (-1, 1), digits=2),
    "percent": on_scale((0, 100), (-100, 100)),
    "log-likelihoods": log_likelihoods,
    "counts": counts,
    "totals with `n`": totals,
    "multiple choice, with texts and settings": choices,
    "reruns with lost rows": reruns,
}
