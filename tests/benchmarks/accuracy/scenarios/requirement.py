"""These also measure the interval of a single score, which `precision` rests on."""

import numpy as np
from scipy import special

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
from tests.benchmarks.accuracy.scenarios._battles import VOTED_LEVELS
from tests.benchmarks.accuracy.scenarios._gaps import losing_failures, marked_up, with_outages
from tests.benchmarks.accuracy.scenarios._scorings import LEVELS
from tests.benchmarks.accuracy.scenarios._suite import REQUIREMENTS
from tests.benchmarks.accuracy.scenarios._weighted import weighted
from tests.benchmarks.accuracy.truth import passes_all


def alone(design, rng, truth, **options):
    data = simulate(design.but(scores=design.scores[:1]), rng).data()
    return Sample(data, {"at_least": truth, **options}, truth)


def mean(design, rng):
    return alone(design, rng, design.scores[0])


def all_tied(design, rng):
    score = design.scores[0]
    return Sample(simulate(design.spread(score, score), rng).data(), {"at_least": score}, score)


def shocked(design, rng):
    data = simulate(design.but(scores=(0.6,), runs=3), rng, {"noise": 0.05}).data()
    return Sample(data, {"at_least": 0.6}, 0.6)


def deleted(design, rng):
    data = losing_failures(simulate(design.but(scores=(0.6, 0.6)), rng).data(), rng, 0.2)
    return Sample(data, {"system": "A", "at_least": 0.6}, 0.6)


def shocked_and_unscored(design, rng):
    data = simulate(design.but(scores=(0.6,), runs=3), rng, {"noise": 0.05}).data()
    return Sample(losing_failures(data, rng, 0.2, blank=True), {"at_least": 0.6}, 0.6)


def outages(design, rng):
    data = with_outages(design.but(scores=(0.6, 0.6)), rng, 0.08)
    return Sample(data, {"system": "B", "at_most": 0.6}, 0.6)


def quantile(design, rng):
    truth = special.ndtr(special.ndtri(design.scores[0]) * 2**0.5 + special.ndtri(0.1))
    return alone(design.but(graded=True), rng, truth, statistic="quantile", q=0.1)


def share_below(design, rng):
    truth = special.ndtr(special.ndtri(0.5) - special.ndtri(design.scores[0]) * 2**0.5)
    limits = {"at_least": None, "at_most": truth}
    return alone(design.but(graded=True), rng, truth, statistic="share-below", below=0.5, **limits)


def pass_three(design, rng):
    truth = passes_all(design, design.scores[0], 3)
    return alone(design.but(runs=5), rng, truth, statistic="pass^k", k=3)


def worst_case(design, rng):
    truth = passes_all(design, design.scores[0], 3)
    return alone(design.but(variants=("reworded", "typos")), rng, truth, statistic="worst-case")


def with_weights(shift):
    def draw(design, rng):
        data, (truth,) = weighted(design.but(scores=design.scores[:1], missing=0), rng, shift)
        return Sample(data, {"at_least": truth}, truth)

    return draw


def unbounded(design, rng):
    benchmark = simulate(design.but(scores=design.scores[:1], missing=0), rng)
    benchmark.results["cost"] = 10 * np.exp(benchmark.draws.ravel())
    truth = 10 * np.exp(0.5)
    return Sample(benchmark.data(), {"metric": "cost", "at_most": truth}, truth)


def generous(design, rng):
    return Sample(marked_up(design.but(scores=(0.6,)), rng, 0.2), {"at_least": 0.6}, 0.6)


def at_least(limit):
    return lambda design, rng: Sample(
        simulate(design, rng).data(), {"system": "A", "at_least": limit}
    )


CASES = [
    *error_rates("mean", mean),
    *error_rates("mean, five times the items", mean, {"awkward": AWKWARD.but(items=1500)}),
    *error_rates("mean, all systems at the limit", all_tied, ["usual"]),
    *error_rates("mean, three runs shocked by 5 points", shocked, ["usual"]),
    *error_rates("0.1 quantile", quantile, ["small", "awkward"]),
    *error_rates("`share-below`", share_below, ["small"]),
    *error_rates("pass^3 from five runs", pass_three, ["small", "awkward"]),
    *error_rates("worst of three variants", worst_case, ["awkward"]),
    *error_rates("`weights` of 40% on 2% of the items", with_weights(0), ["usual"]),
    *error_rates(
        "`weights` of 40% on 2% of the items, which score 30 points lower", with_weights(-0.3)
    ),
    *error_rates("mean, a fifth of the wrong items deleted", deleted, ["usual"]),
    *error_rates("mean, those left blank, runs shocked by 5", shocked_and_unscored, ["usual"]),
    *error_rates("`at_most`, 8% of the runs broke and scored zero", outages, ["usual"]),
    *error_rates("mean by a generous judge, a fifth labelled", generous, ["usual"]),
    *error_rates("mean of a lognormal cost, no `scale`", unbounded, ["small", "usual"]),
    *LEVELS,
    *REQUIREMENTS,
    *VOTED_LEVELS,
    detection("80% where 90% is required", at_least(0.9)),
    clean("80% where 70% is required", at_least(0.7)),
    advice("80% where 75% is required", at_least(0.75), USUAL.but(items=200, scores=(0.8,))),
    advice(
        "97% where 92% is required, in unequal clusters", at_least(0.92), AWKWARD.but(missing=0)
    ),
]
