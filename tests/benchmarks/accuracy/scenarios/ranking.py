"""The statistic counts tests, so its error is to tell apart a pair of systems that are tied."""

from tests.benchmarks.accuracy import (
    USUAL,
    Sample,
    advice,
    clean,
    detection,
    error_rates,
    simulate,
)
from tests.benchmarks.accuracy.scenarios._battles import VOTED_RANKS
from tests.benchmarks.accuracy.scenarios._gaps import losing_failures, with_outages
from tests.benchmarks.accuracy.scenarios._suite import RANKINGS


def plain(design, rng):
    return Sample(simulate(design, rng).data())


def all_tied(design, rng):
    tied = design.spread(design.scores[0], design.scores[0])
    return Sample(simulate(tied, rng).data(), truth=0.001)  # which a single pair would pass


def deleted(design, rng):
    data = simulate(design.but(scores=(0.6, 0.6)), rng).data()
    return Sample(losing_failures(data, rng, 0.4), truth=0.001)


def outages(design, rng):
    return Sample(with_outages(design.but(scores=(0.6, 0.6)), rng, 0.08), truth=0.001)


CASES = [
    *error_rates("all systems tied, and any pair told apart", all_tied),
    *error_rates("a tie, 40% of A's wrong items deleted", deleted, ["usual"]),
    *error_rates("a tie, 8% of B's runs broke and scored zero", outages, ["usual"]),
    *RANKINGS,
    *VOTED_RANKS,
    detection("all systems lie within 5 points", plain, USUAL.spread(0.65, 0.6)),
    clean("systems 5 points apart", plain, USUAL.but(items=1000)),
    advice("systems 5 points apart", plain, USUAL.but(items=200)),
]
