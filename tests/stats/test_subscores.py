import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from validity.stats.subscores import Parcels, Subscores
from validity.teach.simulate import FieldDesign, simulate_field


def naive(matrix, facet, cluster):
    """Both PRMSEs of each facet, from the items' covariances across clusters."""
    covariance, apart = np.cov(matrix.T), cluster[:, None] != cluster
    groups = [facet == one for one in np.unique(facet)]
    true = np.array([[covariance[apart & np.outer(f, g)].mean() for g in groups] for f in groups])
    observed = np.array([matrix[:, f].mean(axis=1).var(ddof=1) for f in groups])
    with_total = true @ [f.mean() for f in groups]
    total = with_total**2 / true.diagonal() / matrix.mean(axis=1).var(ddof=1)
    return (true.diagonal() / observed).clip(0, 1), total.clip(0, 1)


@given(st.integers(0, 999), st.sampled_from([1, 2, 5]), st.booleans())
def test_it_matches_the_covariances_also_with_each_family_left_out(seed, passage, crossing):
    field = simulate_field(FieldDesign(60, 48, families=(20, 9, 1), facet_share=0.6), seed)
    cluster = np.arange(48) % (48 // passage) if crossing else np.arange(48) // passage
    found = Subscores(field.matrix, Parcels(field.facet, cluster), field.family)
    own, total = naive(field.matrix, field.facet, cluster)
    assert (found.own.estimate, found.from_total.estimate) == (
        pytest.approx(own),
        pytest.approx(total),
    )
    own, total = naive(field.matrix[field.family != 1], field.facet, cluster)
    assert (found._own[2], found._total[2]) == (pytest.approx(own), pytest.approx(total))


def test_missing_results_lower_the_reliability_as_a_shorter_test_would():
    design = FieldDesign(4000, 80)
    parcels, families = Parcels(np.arange(80) // 20, np.arange(80)), np.arange(4000) % 10
    whole, holed = (
        Subscores(simulate_field(design.but(missing=share), 0).matrix, parcels, families).own
        for share in (0, 0.3)
    )
    shorter = 0.7 * whole.estimate / (1 - 0.3 * whole.estimate)
    assert holed.estimate == pytest.approx(shorter, abs=0.015)


def test_with_families_each_limit_is_seldom_wrong():
    design = FieldDesign(48, 80, facets=("a", "b"), families=(4,))
    facet, both = np.arange(80) // 40, np.array([True, True])
    own, total = naive(
        simulate_field(FieldDesign(20_000, 80, ("a", "b")), 999).matrix, facet, np.arange(80)
    )
    fields, parcels = (
        (simulate_field(design, seed) for seed in range(200)),
        Parcels(facet, np.arange(80)),
    )
    limits = np.array([Subscores(f.matrix, parcels, f.family).gains(both).plain for f in fields])
    assert (limits[:, 0] > own - total).mean() <= 0.05
    assert (limits[:, 1] < own - total).mean() <= 0.06
