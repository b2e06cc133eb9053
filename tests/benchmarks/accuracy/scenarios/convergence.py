"""Systems are drawn from a population whose rank correlations are known."""

import numpy as np

from tests.benchmarks.accuracy import Sample, advice, clean, detection, error_rates
from tests.benchmarks.accuracy.scenarios._field import (
    DESIGNS,
    UNEVEN,
    gamed,
    in_families,
    more_systems,
    of_size,
    related,
    totals,
)
from validity.teach.simulate import FieldDesign, simulate_field

BEYOND = {"same": "other maths test", "beyond": "general ability"}


def measures(same, different=(), measure=related, truth=None):
    def draw(design, rng):
        ability = rng.normal(size=len(design.scores))
        columns = {f"same {at}": measure(ability, rho, rng) for at, rho in enumerate(same)}
        others = {f"other {at}": measure(ability, rho, rng) for at, rho in enumerate(different)}
        options = {"same": list(columns), "different": list(others)}
        return Sample(totals(ability, **columns, **others), options, truth or min(same))

    return draw


def remaining(partial, sizes=(1,)):
    """Both measures have half their variance from general ability."""
    # The rank correlations of normal variables, and what remains of one with the third held fixed.
    plain, general = 6 / np.pi * np.arcsin(np.array([(1 + partial) / 2, 0.5**0.5]) / 2)
    truth = (plain - general**2) / (1 - general**2)

    def draw(design, rng):
        family, (shared, own, noise) = in_families(len(design.scores), sizes, 3, rng)
        other = shared + partial * own + np.sqrt(1 - partial**2) * noise
        data = totals((shared + own) / 2**0.5, other=other, general=shared, family=family)
        return Sample(data | {"families": "family"}, {"same": "other", "beyond": "general"}, truth)

    return draw


def planted(size):
    return lambda design, rng: Sample(
        simulate_field(design, rng, {"general-only": size}).data(), BEYOND
    )


CASES = [
    *error_rates("one measure at the limit of 0.6", measures([0.6]), DESIGNS),
    *error_rates("three measures at the limit", measures([0.6] * 3), DESIGNS),
    # The threshold is far below, so that only the second condition can err.
    *error_rates("a `different` measure as close", measures([0.8], [0.8], truth=-0.9), DESIGNS),
    *error_rates(
        "40% of the systems game the benchmark",
        measures([0.6], measure=gamed),
        {"awkward": of_size(15), "large": of_size(30)},
    ),
    *error_rates("with `beyond`", remaining(0.7), {"usual": of_size(10), "large": of_size(30)}),
    *error_rates("with `beyond`, in 16 families", remaining(0.7, UNEVEN), {"awkward": of_size(60)}),
    detection("the scores are unrelated to another test of the ability", measures([0])),
    detection("the same, 30 systems", measures([0]), of_size(30)),
    detection("with `beyond`: only general ability is measured", planted(1), FieldDesign(100, 100)),
    clean("0.9 with the same ability, 0.2 with another", measures([0.9], [0.2]), of_size(30)),
    clean("0.95 with the same ability, 0.2 with another", measures([0.95], [0.2]), of_size(30)),
    clean("with `beyond`: the skill is measured", planted(0), FieldDesign(30, 400)),
    advice(
        "0.85 with the same ability, 0.3 with another",
        measures([0.85], [0.3]),
        of_size(12),
        collect=more_systems,
    ),
]
