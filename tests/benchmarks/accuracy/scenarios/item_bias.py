"""Some systems' true scores are lower on the items of one group. Or some items are harder for
one group of takers, and the truth is the largest matched gap in a very large field."""

from dataclasses import replace
from functools import cache

import numpy as np

from tests.benchmarks.accuracy import (
    USUAL,
    Sample,
    advice,
    clean,
    detection,
    error_rates,
    simulate,
)
from validity.teach.simulate.field import Field, FieldDesign

CLASS = FieldDesign(systems=200, items=30, facet_share=0)
TAKERS = {
    "small": CLASS.but(systems=40, items=15),
    "usual": CLASS,
    "awkward": CLASS.but(families=(20, 12, 5, 3, 2, 2, 1, 1, 1), items=100, missing=0.1),
}


def lowered(design, rng, falls, whole_clusters=False):
    benchmark = simulate(design, rng)
    inside = benchmark.some_items("group", 0.4)
    if whole_clusters:
        inside = design.cluster_of_items() % 2 == 1
    benchmark.level[:, inside] -= np.reshape(falls, (-1, 1, 1, 1))
    items = benchmark.items.assign(origin=np.where(inside, "translated", "native"))
    against_others = falls - (falls.sum() - falls) / (len(falls) - 1)
    truth = inside.mean() * np.abs(against_others).max()
    return Sample(benchmark.data(items=items), {"by": "origin", "group": "translated"}, truth)


def first_falls(fall, **keys):
    return lambda design, rng: lowered(design, rng, fall * np.eye(len(design.scores))[0], **keys)


def half_fall(design, rng):
    return lowered(design, rng, np.arange(len(design.scores)) % 2 * 0.2)


def field_of(design, seed, biased, weaker):
    field = Field(design, seed)
    field.biased[1 : 1 + biased] = True
    if weaker:
        field.focal = (field.trait("general") + field.trait("group"))[:, 0] < -0.5
    return field


@cache
def largest_gap(design, biased, weaker):
    field = field_of(design.but(systems=200_000, families=(1,), missing=0), 0, biased, weaker)
    totals, gaps, weights = field.matrix.sum(axis=1), [], []
    for total in set(totals[field.focal]) & set(totals[~field.focal]):
        own, others = (field.matrix[(totals == total) & s] for s in (field.focal, ~field.focal))
        gaps.append(own.mean(axis=0) - others.mean(axis=0))
        weights.append(1 / (1 / len(own) + 1 / len(others)))
    return float(np.abs(np.average(gaps, axis=0, weights=weights)).max())


def handicapped(biased, *, weaker=False):
    def draw(design, rng):
        data = field_of(design, int(rng.integers(2**32)), biased, weaker).data()
        truth = largest_gap(design.but(systems=0), biased, weaker)
        return Sample(data, {"by": "group"}, truth, hidden=(design, biased))

    return draw


def more_takers(sample, more, rng):
    design, biased = sample.hidden
    larger = handicapped(biased)(design.but(systems=design.systems + more["systems"]), rng)
    return replace(sample, data=larger.data)


CASES = [
    *error_rates("one system falls 50 points on 40% of the items", first_falls(0.5)),
    *error_rates("half of the systems fall 20 points on them", half_fall),
    *error_rates("one falls on whole clusters", first_falls(0.5, whole_clusters=True), ["awkward"]),
    detection("one system loses 30 points on the translated 40% of the items", first_falls(0.3)),
    clean("the group changes nothing", first_falls(0), USUAL.but(items=1500)),
    advice("the group changes nothing", first_falls(0), USUAL.but(items=300).spread(0.8, 0.5, 4)),
    *error_rates("DIF: one item is harder for a group of takers", handicapped(1), TAKERS),
    *error_rates("DIF: five are, for a weaker group", handicapped(5, weaker=True), TAKERS),
    *error_rates("DIF: none is", handicapped(0), TAKERS),
    detection("DIF: three items are harder for a group", handicapped(3), CLASS.but(systems=800)),
    clean("DIF: no item is harder for a group", handicapped(0), CLASS.but(systems=1000)),
    advice("DIF: no item is harder for a group", handicapped(0), CLASS, more_takers),
]
