"""A few replications of every case, and the usual methods against their references."""

import numpy as np
import pytest
from scipy import stats
from statsmodels.regression.linear_model import OLS

from tests.benchmarks.widths.cases import checks_with_peers, pairings, width
from tests.benchmarks.widths.table import PAGE, page
from tests.benchmarks.widths.usual import bootstrap, t_interval, welch

VALUES = np.random.default_rng(0).normal(size=(2, 200))


@pytest.mark.parametrize("check", checks_with_peers())
def test_both_methods_give_intervals_and_ours_is_not_far_wider(check):
    assert 0.03 < width(check, pairings(check)[0], 2).ratio < 4


def test_the_page_shows_what_was_measured():
    assert PAGE.read_text(encoding="utf-8") == page()


def test_the_usual_intervals_are_those_of_scipy_and_statsmodels():
    first, second = VALUES
    groups = np.arange(200) % 9
    fit = OLS(first, np.ones(200)).fit(cov_type="cluster", cov_kwds={"groups": groups}, use_t=True)
    unpaired = stats.ttest_ind(first, second[:50], equal_var=False)
    for found, expected in (
        (t_interval(first), stats.ttest_1samp(first, 0).confidence_interval()),
        (t_interval(first, groups), fit.conf_int()[0]),
        (welch(first, second[:50]), unpaired.confidence_interval()),
    ):
        assert np.ravel(found.plain) == pytest.approx(tuple(expected))
    resampled = bootstrap(lambda times: times @ first / 200, 200)
    assert np.ravel(resampled.plain) == pytest.approx(np.ravel(t_interval(first).plain), abs=0.02)
