"""A further method needs one class, and the checks then speak of its scores."""

import numpy as np
import pytest

import validity
from tests.support import refusal, rows
from validity.scoring import METHODS
from validity.scoring.scores import Scores
from validity.stats.effects import Estimates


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
