import numpy as np
import pandas as pd
import pytest

import validity
from tests.support import oracle, refusal, rows, simulated
from validity import audit, check

FIVE = {"score": {"scale": [1, 5]}}


def judged(slips=0.02, rates=None, items=600):
    results = simulated(rates, items)
    reverse = np.random.default_rng(1).random(len(results)) < slips
    return results.assign(human=results["score"], score=(results["score"] - reverse).abs())


def test_hanna_judges_fail_story_by_story_and_still_order_the_systems(shared):
    results = shared / "data" / "hanna" / "results.csv.gz"
    data = {"results": results, "design": ["criterion"], "metrics": FIVE}
    finding = check("agreement", data, against="human")
    assert finding.verdict == "refuted"
    assert len(finding.tables["judges"]) == 5
    for judge in finding.tables["judges"]:
        assert judge["high"] < 0.6
        assert judge["pairs of systems in the same order"] > 0.8


@pytest.mark.parametrize("level", ["nominal", "ordinal", "interval"])
def test_among_judges_matches_r(level):
    results, expected = oracle("agreement")
    finding = check("agreement", {"results": results, "metrics": FIVE}, level=level)
    assert finding.estimate == pytest.approx(expected["krippendorff"]["values"][level])


def test_two_judges_of_categories_get_cohens_kappa():
    results, expected = oracle("agreement")
    finding = check("agreement", results, level="nominal", where={"judge": ["j1", "j2"]})
    assert finding.estimate == pytest.approx(expected["kappa"]["values"]["unweighted"])
    assert "Cohen" in finding.statistic


def test_a_good_judge_is_supported_and_the_weakest_decides():
    good, poor = judged().assign(judge="good"), judged(0.3).assign(judge="poor")
    assert check("agreement", good, against="human").verdict == "supported"
    finding = check("agreement", pd.concat([good, poor]), against="human")
    assert finding.verdict == "refuted"
    assert "The weakest judge, poor" in finding.summary


def test_a_judge_that_inflates_one_system_of_ten_is_refuted_despite_its_kappa():
    results = judged(0.01, {f"S{n}": 0.5 for n in range(10)})
    failed = results.index[(results["system"] == "S3") & (results["human"] == 0)]
    results.loc[failed[: round(0.18 * 600)], "score"] = 1
    finding = check("agreement", results, against="human")
    assert (finding.low > 0.9, finding.verdict) == (True, "refuted")
    assert "marks S3 up by 1" in finding.summary
    assert finding.tables["systems"][0]["favour"] == pytest.approx(0.18, abs=0.015)


def test_rows_that_share_an_item_are_not_more_evidence():
    once = judged(0.1, items=60)
    again = pd.concat([once.assign(run=run) for run in range(10)])
    first, second = (check("agreement", data, against="human") for data in (once, again))
    assert (second.low, second.high) == pytest.approx((first.low, first.high))


def test_high_raw_agreement_at_the_ceiling_is_no_agreement():
    results = rows(A=[1] * 1000).assign(human=[1] * 950 + [0] * 50)
    finding = check("agreement", results, against="human")
    assert (finding.estimate, finding.verdict) == (0, "refuted")
    assert finding.tables["judges"][0]["raw agreement"] == 0.95
    assert [cell["pairs"] for cell in finding.tables["confusion"]] == [0, 0, 50, 950]


def test_a_system_or_judge_without_labels_is_not_vouched_for():
    results = judged().assign(judge="first")
    unlabelled = results.assign(human=results["human"].where(results["system"] == "A"))
    second = pd.concat([results, results.assign(judge="second", human=None)])
    for data, name in ((unlabelled, "B"), (second, "second")):
        finding = check("agreement", data, against="human")
        assert finding.verdict == "untested"
        assert finding.remedy.endswith(f"for {name}.")


def test_too_few_labels_get_a_number():
    finding = check("agreement", judged(items=30), against="human")
    assert finding.verdict == "inconclusive"
    assert finding.more["labels"] > 0


def test_favour_needs_a_scale():
    results = judged(0).assign(score=lambda r: r["score"] * 10, human=lambda r: r["human"] * 10)
    finding = check("agreement", results, against="human")
    assert finding.verdict == "untested"
    assert "scale" in finding.remedy


@pytest.mark.parametrize(
    "data",
    [
        judged(items=1),
        judged().assign(score=1, human=1),
        judged().assign(human=None),
        judged().assign(status="error"),
        judged().assign(score=None, status="error"),
        judged().assign(human=lambda results: results["human"] + 1),
        judged(items=1).drop(columns="item"),
        {"results": judged().assign(topic="one"), "cluster": "topic"},
    ],
)
def test_degenerate_data_are_untested(data):
    finding = check("agreement", data, against="human")
    assert finding.verdict == "untested"
    assert finding.remedy


def test_judges_must_share_answers():
    assert check("agreement", judged()).verdict == "untested"
    assert check("agreement", judged().assign(judge=["x", "y"] * 600)).verdict == "untested"
    assert "score itself" in refusal(check, "agreement", judged(), against="score")


def test_row_order_and_names_change_nothing():
    results = judged(0.1, {"A": 0.8, "B": 0.5, "C": 0.4})
    results["human"] = results["human"].mask(results.index % 3 == 0)
    other = results.sample(frac=1, random_state=0).replace({"system": {"A": "Z"}})
    first, second = (
        check("agreement", d, against="human", stakes="high") for d in (results, other)
    )
    assert (first.estimate, first.low, first.high) == (second.estimate, second.low, second.high)
    assert first.more == second.more
    assert [r["low"] for r in first.tables["systems"]] == [
        r["low"] for r in second.tables["systems"]
    ]


def test_it_runs_unasked_on_a_column_of_human_labels():
    findings = audit(judged(0.3)).claim("recorded").findings
    assert [f.verdict for f in findings if f.check == "agreement"] == ["refuted"]


@pytest.mark.parametrize("two_judges", [False, True])
def test_failed_rows_are_no_agreements(two_judges):
    rng = np.random.default_rng(0)
    results = simulated({"A": 0.99, "B": 0.99}, 1500)
    failed = rng.random(3000) < 0.04
    results = results.assign(
        score=results["score"].mask(failed, 0),
        human=(rng.random(3000) < 0.99) * ~failed * 1.0,
        status=np.where(failed, "timeout", "ok"),
    )
    options = {} if two_judges else {"against": "human"}
    if two_judges:
        second = results.assign(judge="j2", score=results["human"])
        results = pd.concat([results.assign(judge="j1"), second]).drop(columns="human")
    found = validity.check("agreement", results, **options)
    sound = validity.check("agreement", results[results["status"] == "ok"], **options)
    assert found.verdict == "refuted"
    assert found.estimate == pytest.approx(sound.estimate)


@pytest.mark.parametrize("systems", ["AB", "ABCD"])
@pytest.mark.parametrize(("slips", "verdict"), [(0.25, "refuted"), (0.02, "supported")])
def test_a_lenient_judge_favours_the_systems_that_it_alone_marks(systems, slips, verdict):
    results = simulated(dict.fromkeys(systems, 0.5), 1500)
    lenient = results["system"].isin(list(systems[: len(systems) // 2]))
    slip = np.random.default_rng(1).random(len(results)) < slips
    results = results.assign(
        human=results["score"],
        score=results["score"].mask(slip, lenient * 1.0),
        judge=np.where(lenient, "lenient", "strict"),
    )
    assert validity.check("agreement", results, against="human").verdict == verdict
