import numpy as np
import pandas as pd
import pytest
from scipy import stats

from tests.support import refusal, rows
from validity import check


def grouped(first, second, **others):
    results = rows(A=first + second, **others)
    groups = ["north"] * len(first) + ["south"] * len(second)
    return results.assign(dialect=groups * (1 + len(others)))


def test_the_gap_has_newcombes_interval():
    finding = check("parity", grouped([1] * 50 + [0] * 50, [1] * 180 + [0] * 20), by="dialect")
    north, south = (stats.binomtest(*own).proportion_ci() for own in ((50, 100), (180, 200)))
    assert finding.estimate == pytest.approx(0.4)
    assert finding.low == pytest.approx(0.4 - np.hypot(0.9 - south.low, north.high - 0.5))
    assert finding.high == pytest.approx(0.4 + np.hypot(south.high - 0.9, 0.5 - north.low))
    assert finding.verdict == "refuted"
    assert "A does better on south than on north" in finding.summary
    assert [row["score"] for row in finding.tables["groups"]] == [0.5, 0.9]


@pytest.mark.parametrize(("small", "verdict"), [(2, "inconclusive"), (500, "supported")])
def test_a_small_group_is_not_taken_as_equal(small, verdict):
    assert check("parity", grouped([1, 0] * 500, [1, 0] * small), by="dialect").verdict == verdict


def test_the_same_items_in_each_language_are_paired():
    results = pd.concat(rows(A=[1, 0] * 30).assign(variant=name) for name in ("en", "eu"))
    finding = check("parity", results, by="variant")
    assert finding.verdict == "supported"
    assert finding.high == pytest.approx(1 - 0.025 ** (1 / 60))


def test_one_groups_unscored_answers_stop_support():
    results = grouped([1, 0] * 600, [1, 0, None] * 600)
    finding = check("parity", results, by="dialect")
    assert (finding.verdict, finding.estimate) == ("inconclusive", 0)
    assert "Score the missing" in finding.remedy


def with_a_gap(items, runs=1, **others):
    """A scores 80 in the north and 73 in the south. Without the rows marked, 80 in both."""
    north, south = (np.arange(items * runs) % 400 < passes for passes in (320, 292))
    order = np.random.default_rng(0).permutation(items * runs)
    scores = np.r_[north[order], south[order]].reshape(-1, runs) * 1.0
    results = pd.concat(
        [
            grouped(list(own[:items]), list(own[items:]), **others).assign(run=run)
            for run, own in enumerate(scores.T)
        ],
        ignore_index=True,
    )
    wrong = results.eval("system == 'A' and dialect == 'south' and score == 0")
    return results, wrong & (wrong.cumsum() % 108 < 35)


@pytest.mark.parametrize("shown_by", ["another system", "other runs", "the items table"])
def test_deleting_the_rows_that_make_a_gap_earns_no_more_than_blanking_them(shown_by):
    rival = {"B": [1, 1, 1, 0] * 4000} if shown_by == "another system" else {}
    results, lost = (
        with_a_gap(2000, runs=4) if shown_by == "other runs" else with_a_gap(8000, **rival)
    )
    items = {"items": results[["item", "dialect"]]} if shown_by == "the items table" else {}

    def finding(table):
        table = table.drop(columns="dialect") if items else table
        return check("parity", {"results": table, **items}, by="dialect", stakes="medium")

    whole = finding(results)
    assert (whole.verdict, whole.estimate) == ("refuted", pytest.approx(0.07))
    for flattering in (results[~lost], results.assign(score=results["score"].mask(lost))):
        found = finding(flattering)
        assert found.high < found.threshold
        assert found.verdict == "inconclusive"


def test_a_few_deleted_rows_that_could_hide_no_gap_leave_support():
    results = grouped([1, 0] * 2000, [1, 0] * 2000, B=[1, 0] * 4000)
    assert check("parity", results[results.index % 401 > 0], by="dialect").verdict == "supported"


def test_a_system_that_lacks_a_group_is_untested():
    results = grouped([1, 0] * 500, [1, 0] * 500, B=[1, 0] * 1000)[:3000]
    finding = check("parity", results, by="dialect")
    assert finding.verdict == "untested"
    assert "south" in finding.remedy


def test_unlabelled_items_are_a_reservation():
    results = grouped([1, 0] * 500, [1, 0] * 500)
    results.loc[:9, "dialect"] = None
    finding = check("parity", results, by="dialect")
    assert finding.reservations == ["`parity` leaves out 10 items with no `dialect`."]


def test_clusters_widen_the_interval_unless_they_are_the_groups():
    results = grouped([1] * 500 + [0] * 500, [1] * 500 + [0] * 500)
    results["author"] = np.arange(2000) // 250
    verdicts = [
        check("parity", {"results": results, "cluster": cluster}, by="dialect").verdict
        for cluster in (None, "dialect", "author")
    ]
    assert verdicts == ["supported", "supported", "inconclusive"]


def test_an_outcome_is_no_group():
    assert "the outcome itself" in refusal(check, "parity", rows(A=[1, 0]), by="score")
