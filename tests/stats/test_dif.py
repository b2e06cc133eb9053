import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from validity.stats.dif import mantel_haenszel, matched_gaps, matched_on_totals


def field(rng, sizes, items=20, family_taste=0.0):
    """Simulated results with no DIF, of families that alternate between the groups."""
    families = np.repeat(np.arange(len(sizes)), sizes)
    ease = rng.normal(size=(len(families), 1)) + np.linspace(-2, 2, items)
    ease += family_taste * rng.normal(size=(len(sizes), items))[families]
    return (rng.logistic(size=ease.shape) < ease) * 1.0, families % 2 == 1, families


def test_a_gap_is_the_group_s_coefficient_beside_the_strata():
    rng = np.random.default_rng(0)
    results, focal, families = field(rng, [1] * 150)
    strata, _ = matched_on_totals(results)
    results[rng.random(results.shape) < 0.1] = np.nan
    design, expected = np.c_[focal, np.eye(strata.max() + 1)[strata]], []
    for item, seen in zip(results.T, ~np.isnan(results.T), strict=True):
        expected.append(np.linalg.lstsq(design[seen], item[seen])[0][0])
    assert matched_gaps(results, focal, strata, families).estimate == pytest.approx(expected)


@pytest.mark.parametrize(("sizes", "taste"), [([1] * 100, 0), ([20, 9, 5, 3, 2, 1, 1] * 6, 2)])
def test_the_interval_covers(sizes, taste):
    rng, misses = np.random.default_rng(0), []
    for _ in range(100):
        results, focal, families = field(rng, sizes, family_taste=taste)
        low, high = matched_gaps(results, focal, matched_on_totals(results)[0], families).limits(
            0.05
        )
        misses.append([(low > 0).mean(), (high < 0).mean()])
    assert 0.005 < np.mean(misses, axis=0).min() <= np.mean(misses, axis=0).max() < 0.035


def test_a_few_copied_models_that_all_pass_prove_little():
    families = np.repeat(np.arange(20), 8)
    passed = np.random.default_rng(0).random((20, 1000)) < np.tile([0.99, 0.8], 10)[:, None]
    low, _ = matched_gaps(passed[families] * 1.0, families % 2 == 1, families * 0, families).limits(
        0.05
    )
    assert (low > -0.19).mean() < 0.03


def test_totals_that_seldom_tie_are_matched_in_bands():
    results = field(np.random.default_rng(0), [1] * 50, items=500)[0]
    strata, exact = matched_on_totals(results)
    assert (exact, strata.max()) == (False, 9)
    assert (np.diff(strata[results.sum(axis=1).argsort()]) >= 0).all()


def test_an_item_that_a_group_never_passes_is_in_class_c():
    results, focal, families = field(np.random.default_rng(0), [1] * 200)
    results[focal, 10] = 0
    strata = matched_on_totals(results)[0]
    found = mantel_haenszel(results, focal, strata, matched_gaps(results, focal, strata, families))
    assert (found.odds_ratio[10], found.classes[10]) == (np.inf, "C")


@settings(max_examples=10)
@given(st.integers(0, 10**6), st.integers(2, 80))
def test_swapping_the_groups_mirrors_everything(seed, takers):
    results, focal, families = field(np.random.default_rng(seed), [1] * takers, items=6)
    strata = matched_on_totals(results)[0]
    one, other = (matched_gaps(results, side, strata, families) for side in (focal, ~focal))
    assert one.limits(0.05)[0] == pytest.approx(-other.limits(0.05)[1])
    first, second = (
        mantel_haenszel(results, focal, strata, one),
        mantel_haenszel(results, ~focal, strata, other),
    )
    assert first.delta == pytest.approx(-second.delta, nan_ok=True)
    assert list(first.classes) == list(second.classes)
