"""A design's `scores` are exact, so a true lead is the difference of two of them."""

import pandas as pd

from tests.benchmarks.accuracy import (
    AWKWARD,
    USUAL,
    Sample,
    advice,
    clean,
    detection,
    error_rates,
    simulate,
)
from tests.benchmarks.accuracy.scenarios._battles import VOTED_LEADS
from tests.benchmarks.accuracy.scenarios._gaps import (
    harder_for_b,
    losing_failures,
    marked_up,
    with_outages,
)
from tests.benchmarks.accuracy.scenarios._scorings import LEADS
from tests.benchmarks.accuracy.scenarios._suite import COMPARISONS
from tests.benchmarks.accuracy.scenarios._weighted import weighted


def leads(design, rng, better="A"):
    scores = dict(zip(design.systems, design.scores, strict=True))
    lead = scores.pop(better) - max(scores.values())
    return Sample(simulate(design, rng).data(), {"better": better}, truth=lead)


def one_close_rival(design, rng):
    best, second, *rest = design.scores
    return leads(design.but(scores=(best, second, *(score - 0.3 for score in rest))), rng)


def all_tied(design, rng):
    return leads(design.spread(design.scores[0], design.scores[0]), rng)


def equivalent(design, rng):
    best = design.scores[0]
    data = simulate(design.but(scores=(best, best - 0.05)), rng).data()
    return Sample(data, {"equivalent": ["A", "B"]}, truth=0.05)


def with_weights(design, rng):
    data, truth = weighted(design.but(scores=design.scores[:2], missing=0), rng, -0.2)
    return Sample(data, {"better": "A"}, truth[0] - truth[1])


def totals(design, rng):
    scores = simulate(design.but(scores=design.scores[:2]), rng).gold.mean(axis=(1, 2, 3))
    results = pd.DataFrame({"system": ["A", "B"], "score": scores, "n": design.items})
    return Sample({"results": results}, {"better": "A"}, design.scores[0] - design.scores[1])


def complete(design, rng):
    return one_close_rival(design.but(missing=0), rng)


def shocked(size):
    def draw(design, rng):
        data = simulate(design.but(scores=(0.6, 0.6), runs=3), rng, {"noise": size}).data()
        return Sample(data, {"better": "A"}, truth=0)

    return draw


def tie(make):
    def draw(design, rng):
        return Sample(make(design.but(scores=(0.6, 0.6), runs=3), rng), {"better": "A"}, truth=0)

    return draw


def deleted(design, rng):
    return losing_failures(simulate(design, rng).data(), rng, 0.2)


def shocked_and_unscored(design, rng):
    return losing_failures(simulate(design, rng, {"noise": 0.05}).data(), rng, 0.2, blank=True)


def outages(design, rng):
    return with_outages(design, rng, 0.08)


def favoured(labelled):
    def draw(design, rng):
        data = marked_up(design.but(scores=(0.6, 0.6)), rng, labelled)
        return Sample(data, {"better": "A"}, truth=0)

    return draw


def fourth_best(design, rng):
    return leads(design, rng, better="D")


CASES = [
    *error_rates("one rival at the limit", one_close_rival),
    *error_rates("all systems tied", all_tied),
    *error_rates("`equivalent`, 5 points apart", equivalent, ["usual"]),
    *error_rates("one rival at the limit, no missing cells", complete, ["awkward"]),
    *error_rates("`weights` of 40% on 2% of the items", with_weights, ["usual", "awkward"]),
    *error_rates("a tie, three runs shocked by 2 points", shocked(0.02), ["usual"]),
    *error_rates("a tie, three runs shocked by 5 points", shocked(0.05), ["usual"]),
    *error_rates("a tie, a fifth of A's wrong runs deleted", tie(deleted), ["usual"]),
    *error_rates(
        "a tie, those left blank, runs shocked by 5", tie(shocked_and_unscored), ["usual"]
    ),
    *error_rates("a tie, 8% of B's runs broke and scored zero", tie(outages), ["usual"]),
    *error_rates("a tie, B alone also ran a harder variant", tie(harder_for_b), ["usual"]),
    *error_rates("a tie to people, whose judge favours A", favoured(1), ["usual"]),
    *error_rates("the same, a fifth labelled", favoured(0.2), ["usual"]),
    *error_rates("from totals", totals, ["small"]),
    *LEADS,
    *COMPARISONS,
    *VOTED_LEADS,
    detection("the system said to lead trails by 15 points", fourth_best),
    clean("a lead of 5 points", leads, USUAL.but(items=1500)),
    advice("a lead of 5 points", leads, USUAL.but(items=200).spread(0.7, 0.6, systems=3)),
    advice(
        "a lead of 10 points, in unequal clusters",
        leads,
        AWKWARD.but(scores=(0.95, 0.85), missing=0),
    ),
]
