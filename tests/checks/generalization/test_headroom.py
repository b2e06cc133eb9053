import pytest
from scipy import stats

from tests.support import rows, simulated
from validity import audit, check


def test_the_ceiling_is_judged_by_the_exact_interval():
    finding = check("headroom", rows(A=[1] * 495 + [0] * 5), stakes="medium")
    exact = stats.binomtest(5, 500).proportion_ci()
    assert (finding.estimate, finding.low, finding.high) == pytest.approx((0.01, *exact))
    assert (finding.verdict, finding.remedy) == ("refuted", "Add harder items.")


def test_the_floor_is_chance():
    results = rows(A=[1, 0, 0, 0] * 500, B=[0, 0, 0, 1] * 500)
    assert check("headroom", results).verdict == "supported"
    finding = check("headroom", results, chance=0.25)
    assert (finding.verdict, finding.estimate, finding.remedy) == (
        "refuted",
        0,
        "Add easier items.",
    )


@pytest.mark.parametrize("score", [0, 1])
def test_all_at_one_end_is_refuted(score):
    assert check("headroom", rows(A=[score] * 300, B=[score] * 300)).verdict == "refuted"


def test_items_that_all_pass_or_all_fail():
    tables = check("headroom", rows(A=[1, 1, 0, 1], B=[1, 0, 0, 1])).tables
    assert [row["items"] for row in tables["kinds"]] == [2, 1, 1]
    assert [row["kind"] for row in tables["items"]] == ["all pass", "all fail", "all pass"]


def test_the_threshold_is_a_share_of_the_scale_and_follows_its_direction():
    metrics = {"score": {"scale": [0, 10], "higher_is_better": False}}
    finding = check("headroom", {"results": rows(A=[0, 2] * 99, B=[5, 6] * 99), "metrics": metrics})
    assert (finding.estimate, finding.threshold) == (1, 0.3)
    assert finding.summary.startswith("The best system, A, scores 1.")


def test_the_items_asked_for_settle_it():
    block = [0] + [1] * 9
    finding = check("headroom", rows(A=block * 5), stakes="medium")
    assert finding.verdict == "inconclusive"
    larger = rows(A=block * (5 + finding.more["items"] // 10))
    assert check("headroom", larger, stakes="medium").verdict == "supported"


def test_it_is_approximate_wherever_the_scores_intervals_are():
    results = simulated({"A": 0.95}, 300).assign(topic=[0] * 200 + [1, 2, 3, 4] * 25)
    data = {"results": results, "cluster": "topic"}
    assert check("headroom", data).approximate
    assert not check("headroom", results).approximate


def test_a_draft_runs_it_with_the_chance_column():
    findings = [f for c in audit(simulated().assign(chance=0.25)).claims for f in c.findings]
    assert [f.options for f in findings if f.check == "headroom"] == [{"chance": "chance"}]


@pytest.mark.parametrize(
    ("results", "verdict"),
    [
        (rows(A=[1] * 27 + [0] * 3, B=[1, 0] * 15, C=[1] + [0] * 29), "inconclusive"),
        (rows(A=[1] * 300, B=[1, 0, 0] * 100, C=[1, 0, 0] * 100), "refuted"),
        (rows(A=[1, 1, 0, 0]), "inconclusive"),
        (rows(A=[1, 0, 0, 0, 1]), "inconclusive"),
    ],
)
def test_a_middling_mean_is_neither_too_easy_nor_too_hard(results, verdict):
    finding = check("headroom", results, stakes="high")
    assert finding.verdict == verdict
    said = f"{finding.summary} {finding.instead} {finding.remedy}"
    assert "do not look unduly" in said
    assert "too easy" not in said
    assert "too hard" not in said


def test_a_field_near_the_top_finds_it_too_easy():
    assert "too easy" in check("headroom", rows(A=[1] * 30, B=[1, 1, 1, 1, 0] * 6)).instead
