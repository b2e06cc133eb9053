"""Systems are drawn from a population, on items that stay the same."""

from functools import cache

import numpy as np

from tests.benchmarks.accuracy import Sample, advice, clean, detection, error_rates
from tests.benchmarks.accuracy.scenarios._field import UNEVEN, more_takers, population
from validity.stats.subscores import Parcels, Subscores
from validity.teach.simulate import FieldDesign, simulate_field

# The facets differ by about enough for their scores to begin to add value.
DESIGNS = {
    "small": FieldDesign(30, 40),
    "usual": FieldDesign(60, 200, facet_share=0.1),
    "awkward": FieldDesign(60, 200, families=UNEVEN, facet_share=0.15, passage=5, missing=0.1),
}
FLOOR = {"awkward": FieldDesign(50, 200, facet_share=0.1, difficulty=2.5)}


@cache
def true_gains(design):
    field = population(design)
    parcels = Parcels(field.facet, np.arange(design.items) // design.passage)
    found = Subscores(field.matrix, parcels, np.arange(len(field.matrix)) % 2)
    return found.gains(np.ones(len(design.facets), dtype=bool)).estimate


def first_facet(design, rng):
    data = simulate_field(design, rng).data()
    return Sample(data, {"report": design.facets[0]}, true_gains(design)[0])


def every_facet(design, rng):
    return Sample(simulate_field(design, rng).data(), {}, true_gains(design).min())


def planted(size, **options):
    def draw(design, rng):
        field = simulate_field(design, rng, {"one-ability": size})
        return Sample(field.data(), options, hidden=field)

    return draw


CASES = [
    *error_rates("one facet at the limit", first_facet, DESIGNS),
    *error_rates("four facets near the limit", every_facet, DESIGNS),
    *error_rates("one facet, with most scores near zero", first_facet, FLOOR),
    detection("the facets measure one ability", planted(1), FieldDesign(100, 120)),
    detection("the same, 30 systems", planted(1), FieldDesign(30, 200)),
    clean("the facets correlate at 0.7", planted(0), FieldDesign(30, 400)),
    advice("the facets correlate at 0.8", planted(1 / 3), FieldDesign(40, 160), more_takers),
]
