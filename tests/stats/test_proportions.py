import numpy as np
import pytest

from tests.support import oracle
from validity.stats.means import Means, Sampling
from validity.stats.proportions import clopper_pearson


def test_matches_r_also_with_no_success_and_no_failure():
    cases = oracle("proportion")[1]["clopper_pearson"]["values"].values()
    k, n, lower, upper = (np.array([c[key] for c in cases]) for key in ("k", "n", "lower", "upper"))
    assert np.array(clopper_pearson(k, n, 0.05)) == pytest.approx(np.array([lower, upper]))
    for case in cases:
        found = clopper_pearson(case["k"], case["n"], 0.05)
        assert found == pytest.approx((case["lower"], case["upper"]))


def test_is_the_interval_of_a_mean_of_passes_and_failures():
    mean = Means.of((np.arange(50) < 17).astype(float), (0, 1), Sampling())[0]
    assert clopper_pearson(17, 50, 0.05) == pytest.approx((mean.low, mean.high))


def test_counts_need_not_be_whole():
    # With every trial a success, the lower limit is the level to the power of one over n.
    assert clopper_pearson(6.4, 6.4, 0.05) == pytest.approx((0.025 ** (1 / 6.4), 1))
