"""Every system has a known pass rate under each prompt, from which each η² follows."""

import numpy as np
from scipy import special

from tests.benchmarks.accuracy import (
    SMALL,
    Sample,
    advice,
    clean,
    detection,
    error_rates,
    numbered,
    simulate,
)


def with_rates(design, rng, rates):
    """`rates` is systems × prompts."""
    rates = rates - max(rates.max() - 0.98, 0)
    prompts = tuple(f"prompt {number}" for number in range(2, rates.shape[1] + 1))
    benchmark = simulate(design.but(variants=prompts), rng)
    benchmark.level[:] = rates[:, None, None, :]
    return Sample(benchmark.data(), {"over": "variant"}, true_excess(rates))


def true_excess(rates):
    system, prompt = rates.mean(axis=1).var(), rates.mean(axis=0).var()
    squares = np.array([system, prompt, rates.var() - system - prompt])
    eta = squares / (squares + (rates * (1 - rates)).mean())
    return eta[0] - eta[1:].max()


def shifted(ratio, narrowing=1.0):
    """Three prompts move all systems alike, with `ratio` times the SD between systems."""

    def draw(design, rng):
        middle = np.mean(design.scores)
        scores = middle + narrowing * (np.array(design.scores) - middle)
        shifts = ratio * scores.std() * 1.5**0.5 * np.array([-1, 0, 1])
        return with_rates(design, rng, scores[:, None] + shifts)

    return draw


def suited(design, rng):
    """The systems differ under one prompt only, so the interaction is as large as they are."""
    scores = np.array(design.scores)
    return with_rates(design, rng, np.c_[scores, np.full(len(scores), scores.mean())])


def crowd(raters, lenient=0.0, partial=0.0, by_item=False):
    """Three of many raters grade each answer, or all the answers to an item, and often slip.

    Half of the raters add `lenient` to every pass rate, and the others take it off. `partial` does
    the same to half of the systems, and the opposite to the rest.
    """

    def draw(design, rng):
        systems = len(design.scores)
        taste = np.resize([1, 1, -1, -1], raters)
        liked = np.outer(np.resize([1, -1], systems), np.resize([1, -1], raters))
        rates = np.array(design.scores)[:, None] + lenient * taste + partial * liked
        benchmark = simulate(design, rng)
        results = benchmark.results.loc[benchmark.results.index.repeat(3)].reset_index(drop=True)
        system, item = (results[key].cat.codes.to_numpy() for key in ("system", "item"))
        panels = rng.random((1 if by_item else systems, design.items, raters)).argsort(axis=2)
        rater = panels[system * (not by_item), item, np.arange(len(item)) % 3]
        draws = (benchmark.draws[system, item, 0, 0] + rng.normal(size=len(item))) / 2**0.5
        results["judge"] = np.array(numbered("rater ", raters))[rater]
        results["score"] = (draws < special.ndtri(rates[system, rater])).astype(float)
        return Sample(benchmark.data(results=results), truth=true_excess(rates))

    return draw


CROWD = SMALL.but(items=60).spread(0.65, 0.35, systems=6)
CROWDS = {"crowd": CROWD}
AS_MUCH = np.std(CROWD.scores)
CASES = [
    *error_rates("the prompt matters as much as the system", shifted(1)),
    *error_rates("the interaction matters as much", suited),
    *error_rates("the prompt matters half as much", shifted(0.5)),
    *error_rates("neither matters", shifted(1, narrowing=0)),
    *error_rates("60 raters who do not differ", crowd(60), CROWDS),
    *error_rates("60 raters, whose leniency matters as much", crowd(60, AS_MUCH), CROWDS),
    *error_rates("60 raters, whose tastes matter as much", crowd(60, partial=AS_MUCH), CROWDS),
    *error_rates(
        "60 such raters, who each take whole items", crowd(60, 0, AS_MUCH, by_item=True), CROWDS
    ),
    clean("60 raters who do not differ", crowd(60), CROWD.but(items=300)),
    detection("the prompt moves scores twice as far as the system does", shifted(2, narrowing=0.5)),
    clean("the prompt does not matter", shifted(0)),
    advice("the prompt matters half as much", shifted(0.5), SMALL.but(items=100)),
]
