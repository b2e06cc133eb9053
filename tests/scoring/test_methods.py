"""A further method needs one class, and the checks then speak of its scores."""

import numpy as np
import pytest

import validity
from tests.support import refusal, rows
from validity.scoring import METHODS
from validity.scoring.scores import Scores
from validity.stats.corrected import corrected
from validity.stats.effects import Estimates
from validity.stats.linearised import Linearised
from validity.stats.means import Sampling


class Median(Scores):
    """For these tests only: its intervals are of a fixed width."""

    def _around(self, values):
        def limits(alpha):
            reach = -0.002 * np.log(alpha)
            return values - reach, values + reach

        return Estimates(values, limits)

    @property
    def each(self):
        return self._around(np.nanmedian(self.matrix, axis=1))

    def leads(self, ahead, behind):
        return self._around(self.estimate[np.asarray(ahead)] - self.estimate[np.asarray(behind)])


# A has the higher median, 0.8 to 0.7, and the lower mean, 0.48 to 0.7.
SKEWED = rows(A=[0.8] * 60 + [0.0] * 40, B=[0.69, 0.7, 0.7, 0.71] * 25)
DATA = {"results": SKEWED, "scoring": "median"}


@pytest.fixture(autouse=True)
def median(monkeypatch):
    monkeypatch.setitem(METHODS, "median", Median)


def test_scores_ranks_and_leads_follow_the_method():
    audit = validity.audit(SKEWED, data={"main": {"scoring": "median"}})
    assert [(s.system, s.estimate, s.worst_rank) for s in audit.scores] == [
        ("A", 0.8, 1),
        ("B", 0.7, 2),
    ]
    assert validity.check("comparison", DATA, better="A").verdict == "supported"
    assert validity.check("comparison", SKEWED, better="A").verdict == "refuted"


def test_a_requirement_names_it():
    finding = validity.check("requirement", DATA, system="A", at_least=0.75)
    assert finding.verdict == "supported"
    assert "the median of A" in finding.assumes and "mean score" not in finding.summary


def test_labels_are_scored_by_it_too():
    labelled = DATA | {"results": SKEWED.assign(human=SKEWED["score"])}
    assert validity.check("comparison", labelled, better="A").verdict == "supported"


def test_a_check_of_item_means_is_untested():
    assert validity.check("dependability", DATA).verdict == "untested"


def test_an_unknown_method_gets_one_error():
    said = refusal(validity.check, "precision", DATA | {"scoring": "blue"})
    assert "no scoring method `blue`" in said and "\n" not in said


def by_verdict(judged, people, passes, fails):
    """Labels on the first rows of each verdict."""
    high = judged == judged.max()
    labelled = np.r_[np.flatnonzero(high)[:passes], np.flatnonzero(~high)[:fails]]
    return np.where(np.isin(np.arange(len(judged)), labelled), people, np.nan)


@pytest.mark.parametrize(("passes", "right"), [(10, 0.88), (50, 0.96)])
def test_a_verdict_with_few_labels_widens_the_corrected_interval(passes, right):
    rng, above = np.random.default_rng(1), 0
    for _ in range(200):
        judged = (rng.random(2000) < 0.8) * 1.0
        people = rng.random(2000) < np.where(judged, right, 0.03)
        fit = corrected(judged, by_verdict(judged, people, passes, 300), np.ones(2000), (0, 1))
        low, _ = Linearised.of([fit], (0, 1), (0, 1), Sampling()).plain
        above += low[0] > 0.8 * right + 0.2 * 0.03
    assert above <= 10


@pytest.mark.parametrize(("low", "high"), [(1.5, 5.0), (4.0, 2.0)])
def test_two_verdicts_are_strata_whatever_the_slope(low, high):
    judged = np.repeat([4.0, 5.0], 1000)
    labels = by_verdict(judged, np.where(judged == 5, high, low), 270, 30)
    fit = corrected(judged, labels, np.ones(2000), (1, 5))
    assert fit.estimate == pytest.approx((low + high) / 2)
