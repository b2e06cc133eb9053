import pytest

from tests.support import rows, scope_of
from validity import check
from validity.scoring import scores_of


def test_errors_leave_the_score_with_a_note_and_bound_it():
    results = rows(A=[1] * 80 + [0] * 10 + [None] * 10).assign(status=["ok"] * 90 + ["error"] * 10)
    finding = check("failures", results, stakes="medium")
    [bounds] = finding.tables["systems"]
    assert (bounds["score"], bounds["low"], bounds["high"]) == pytest.approx((80 / 90, 0.8, 0.9))
    assert (finding.estimate, finding.verdict) == (0.1, "refuted")
    assert any("No `score` in 10 rows of 100" in note for note in finding.notes)


def test_unparsed_judge_replies_are_unscored_and_counted():
    results = rows(A=[1] * 7 + [None] * 3)
    assert scores_of(scope_of(results)).estimate[0] == pytest.approx(1)
    assert check("failures", results).estimate == 0.3


def test_nothing_recorded_is_not_nothing_wrong():
    assert check("failures", rows(A=[1, 0] * 20)).verdict == "untested"
    partly = rows(A=[1, 0], B=[1, 0]).assign(status=["ok", "ok", "", ""])
    assert check("failures", partly).verdict == "untested"


def test_a_status_given_only_where_something_broke_serves():
    results = rows(A=[1] * 99 + [0]).assign(status=[""] * 99 + ["crash"])
    assert check("failures", results).verdict == "supported"


def test_own_failures_count_as_ok_and_score_worst():
    results = rows(A=[1, 1, None, 1]).assign(status=["OK", "ok", "Timeout", "timeout"])
    finding = check("failures", {"results": results, "own_failures": ["timeout"]})
    assert (finding.estimate, finding.tables["systems"][0]["score"]) == (0, 0.75)


def test_orders_that_could_flip_are_named():
    results = rows(A=[1] * 6 + [0] * 4, B=[1] * 5 + [0] * 5, C=[0] * 10).assign(status="ok")
    results.loc[18:19, "status"] = "outage"
    assert check("failures", results).tables["flips"] == [
        {"ahead": "A", "behind": "B", "lead": 0.1}
    ]
