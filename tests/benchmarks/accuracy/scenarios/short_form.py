"""The truth is the margin of error, in the whole population, of the form that a sample chose."""

from dataclasses import replace

import numpy as np

from tests.benchmarks.accuracy import Sample, advice, clean, detection, error_rates
from tests.benchmarks.accuracy.replicate import judged
from tests.benchmarks.accuracy.scenarios._field import UNEVEN, more_takers, population
from validity.stats.arrays import row_means
from validity.stats.short_forms import ShortForms
from validity.teach.simulate import FieldDesign, simulate_field

DESIGNS = {
    "small": FieldDesign(30, 100),
    "usual": FieldDesign(100, 200),
    "awkward": FieldDesign(120, 120, families=UNEVEN, missing=0.1),
}
FLOOR = {"awkward": FieldDesign(100, 200, difficulty=2.5)}


def true_error(design, items):
    matrix = population(design, 4000).matrix
    return 2 * np.sqrt(np.mean((row_means(matrix[:, items]) - row_means(matrix)) ** 2))


def half(design, rng):
    field, size = simulate_field(design, rng), design.items // 2
    items = ShortForms(field.matrix, field.family, np.zeros(design.items)).items(size)
    return Sample(field.data(), {"size": size}, true_error(design, items), hidden=field)


def shortest(design, rng):
    sample = Sample(simulate_field(design, rng).data())
    items = judged("short-form", sample).outcome.facts.trial.form.items
    return replace(sample, truth=true_error(design, items))


def planted(share, **options):
    def draw(design, rng):
        field = simulate_field(design, rng, {"guesswork": share})
        return Sample(field.data(), options, hidden=field)

    return draw


def longer_or_more_takers(sample, more, rng):
    if "size" in more:
        return replace(sample, options=more)
    return more_takers(sample, more, rng)


CASES = [
    *error_rates("half the items", half, DESIGNS),
    *error_rates("the same, with most scores near zero", half, FLOOR),
    *error_rates("the shortest form that passes", shortest, {"usual": FieldDesign(60, 600)}),
    detection("nine results in ten are coin tosses", planted(0.9), FieldDesign(100, 100)),
    clean("a hundred systems", planted(0), FieldDesign(100, 1000)),
    clean("the fewest systems allowed", planted(0), FieldDesign(30, 1000)),
    advice("half of 300 items", planted(0, size=150), FieldDesign(40, 300), longer_or_more_takers),
    advice("half of 100 items", planted(0), FieldDesign(30, 100), longer_or_more_takers),
]
