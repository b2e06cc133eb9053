import pytest

from tests.support import refusal, simulated
from validity import Bar, Interval, check
from validity.checks.core.wording import with_interval


def test_a_missing_limit_is_no_limit():
    bar = Bar("at_least")
    assert bar.judge(Interval(0.9), 0.5) == "supported"
    assert bar.judge(Interval(0.9, low=0.6), 0.5) == "supported"
    assert bar.judge(Interval(0.9, low=0.4), 0.5) == "inconclusive"
    assert bar.judge(Interval(0.9, high=0.95), 0.5) == "inconclusive"


def test_an_estimate_is_shown_as_finely_as_its_interval():
    narrow = Interval(0.00565, 0.0056, 0.0057)
    assert with_interval(narrow, "points") == "0.56 points (95% interval 0.56 to 0.57)"


@pytest.mark.parametrize("name", ["agreement", "length-bias"])
@pytest.mark.parametrize("against", ["score", "reward"])
def test_the_score_is_no_label_for_itself_under_either_name(name, against):
    results = simulated().rename(columns={"score": "reward"})
    results["length"] = range(len(results))
    assert "the score itself" in refusal(check, name, results, against=against)


def test_an_interval_for_two_wild_runs_stays_within_what_is_possible():
    results = simulated(runs=2, items=1000)
    results.loc[(results["system"] == "B") & (results["run"] == 2), "score"] = 0
    lead, noise = check("comparison", results, better="A"), check("reruns", results)
    assert (lead.low, lead.high) == (-1, 1)
    assert noise.high == pytest.approx(1.96 / 2, abs=0.001)  # totals of 0 and 1
