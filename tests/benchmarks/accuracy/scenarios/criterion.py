"""Systems are drawn from a population whose rank correlation is known."""

from tests.benchmarks.accuracy import Sample, advice, clean, detection, error_rates
from tests.benchmarks.accuracy.scenarios._field import (
    DESIGNS,
    UNEVEN,
    gamed,
    more_systems,
    of_size,
    related,
    related_in_families,
    totals,
)


def outcome(rho, measure=related):
    def draw(design, rng):
        ability = rng.normal(size=len(design.scores))
        return Sample(totals(ability, use=measure(ability, rho, rng)), {"outcome": "use"}, rho)

    return draw


def versions(sizes):
    def draw(design, rng):
        return Sample(related_in_families(sizes, 0.7, design, rng), {"outcome": "use"}, 0.7)

    return draw


CASES = [
    *error_rates("a correlation of 0.7", outcome(0.7), DESIGNS),
    *error_rates(
        "30% of the systems game the benchmark",
        outcome(0.7, gamed),
        {"awkward": of_size(15), "large": of_size(30)},
    ),
    *error_rates("ten families of four", versions((4,)), {"large": of_size(40)}),
    *error_rates(
        "16 families, of 15 systems down to one", versions(UNEVEN), {"awkward": of_size(60)}
    ),
    detection("the scores are unrelated to real use", outcome(0)),
    detection("the same, 30 systems", outcome(0), of_size(30)),
    clean("a correlation of 0.95", outcome(0.95), of_size(30)),
    advice("a correlation of 0.85", outcome(0.85), of_size(12), collect=more_systems),
]
