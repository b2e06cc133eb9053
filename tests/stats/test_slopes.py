import math

import numpy as np
import pytest
from scipy import special
from statsmodels.regression.linear_model import OLS

from validity.stats.slopes import slope


def test_is_hc3_where_each_row_stands_alone():
    x, noise = np.random.default_rng(0).lognormal(size=(2, 40))
    fit = OLS(x * noise, np.c_[np.ones(40), x]).fit(cov_type="HC3")
    found = slope(x, x * noise, np.arange(40))
    assert (found.estimate, found.error) == pytest.approx((fit.params[1], fit.bse[1]))


def test_is_the_jackknife_over_groups_of_unequal_size():
    rng = np.random.default_rng(0)
    groups, x = rng.geometric(0.2, 80), rng.lognormal(size=80)
    y = 3 + x * rng.normal(size=80)
    whole = np.polyfit(x, y, 1)[0]
    without = [np.polyfit(x[groups != g], y[groups != g], 1)[0] for g in np.unique(groups)]
    found = slope(x, y, groups)
    assert (found.estimate, found.error) == pytest.approx((whole, np.linalg.norm(without - whole)))


def test_copies_within_a_group_add_nothing():
    x, y = np.random.default_rng(0).normal(size=(2, 30))
    once, often = slope(x, y, np.arange(30)), slope(*np.tile([x, y], 5), np.tile(np.arange(30), 5))
    assert (often.error, often.df) == pytest.approx((once.error, once.df))


def test_is_undefined_without_variation_beyond_one_group():
    assert math.isnan(slope(np.ones(3), np.arange(3.0), np.arange(3)).estimate)
    assert math.isnan(slope(np.array([1.0, 1, 9]), np.arange(3.0), np.arange(3)).error)


def test_covers_with_skewed_lengths_shared_within_groups():
    rng, groups, covered = np.random.default_rng(0), np.repeat(np.arange(30), 4), []
    for _ in range(500):
        x = rng.lognormal(0, 0.8, 30)[groups] + rng.random(120)
        found = slope(x, 2 * x + rng.normal(size=30)[groups] + rng.normal(size=120), groups)
        covered.append(abs(found.estimate - 2) <= special.stdtrit(found.df, 0.975) * found.error)
    assert np.mean(covered) > 0.94
