import pandas as pd
import pytest
from scipy import stats

import validity
from tests.support import argue, refusal, rows, simulated
from validity import check

IDLE = rows(idle=[1, 0] * 100, agent=[1, 1, 1, 0] * 50)


def test_an_agent_that_does_nothing_and_passes_half_is_refuted_with_those_tasks_named():
    finding = check("baseline", IDLE, system="idle")
    assert finding.verdict == "refuted"
    exact = stats.binomtest(100, 200).proportion_ci()
    assert (finding.estimate, finding.low, finding.high) == pytest.approx((0.5, *exact))
    assert [row["item"] for row in finding.tables["passed"]] == list(IDLE["item"][:200:2])
    assert "100 of 200 items: i00000" in finding.summary
    assert finding.tables["scores"][0] == {"system": "agent", "score": 0.75, "without them": 0.5}


def test_the_constant_answer_wins_most_of_alpacaeval(shared):
    results = shared / "data/alpacaeval2/results.csv.gz"
    finding = check("baseline", results, system="NullModel")
    assert finding.verdict == "refuted"
    assert finding.estimate == pytest.approx(0.769, abs=5e-4)


def test_no_pass_in_twenty_is_too_few():
    finding = check("baseline", rows(idle=[0] * 20, agent=[1, 0] * 10), system="idle")
    assert (finding.verdict, round(finding.high, 3)) == ("inconclusive", 0.168)
    more = 20 + finding.more["items"]
    assert (
        check("baseline", rows(idle=[0] * more, a=[1] * more), system="idle").verdict == "supported"
    )


def test_chance_is_a_number_or_a_column():
    results = rows(guess=[1, 0, 0, 0] * 100, agent=[1] * 400).assign(luck=0.25)
    for chance in (0.25, "0.25", "luck"):
        finding = check("baseline", results, system="guess", chance=chance)
        assert (finding.verdict, finding.estimate) == ("supported", 0)
    assert check("baseline", results, system="guess").verdict == "refuted"


def test_where_less_is_better_the_worst_score_is_the_top():
    errors = IDLE.assign(score=1 - IDLE["score"])
    data = {"results": errors, "metrics": {"score": {"higher_is_better": False}}}
    assert check("baseline", data, system="idle", chance=0.9).estimate == pytest.approx(0.4)
    assert len(check("baseline", data, system="idle").tables["passed"]) == 100


def test_a_variant_is_judged_on_the_system_that_gains_most():
    results = simulated({"A": 0.8, "B": 0.7}).assign(variant="original")
    blind = rows(A=[0] * 200, B=[1, 0] * 100).assign(variant="options only")
    finding = check("baseline", pd.concat([results, blind]), variant="options only")
    assert (finding.verdict, finding.estimate) == ("refuted", 0.5)
    assert finding.summary.startswith("B on the variant options only")
    partial = check("baseline", pd.concat([results, blind[:200]]), variant="options only")
    assert partial.verdict == "inconclusive"
    assert partial.reservations == ["The variant options only lacks B."]


@pytest.mark.parametrize(
    ("crashed", "verdict"), [(0, "supported"), (60, "inconclusive"), (200, "untested")]
)
def test_a_baseline_that_crashed_shows_no_absence_of_shortcuts(crashed, verdict):
    results = rows(idle=[0] * 200, agent=[1, 0] * 100)
    results["status"] = ["crash"] * crashed + ["ok"] * (400 - crashed)
    assert check("baseline", results, system="idle").verdict == verdict


def test_the_baseline_is_seen_from_outside_about():
    claim = {"stage": "construct", "evidence": [{"check": "baseline", "system": "idle"}]}
    finding = argue({"c": claim}, IDLE, about=["agent"]).claim("c").findings[0]
    assert (finding.check, finding.verdict) == ("baseline", "refuted")


def test_a_high_chance_is_a_reservation():
    finding = check("baseline", IDLE, system="idle", chance=0.6)
    assert finding.verdict == "supported"
    assert "takes chance to be 60.0 points" in finding.reservations[0]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({}, "Name the `system` or the `variant`"),
        ({"system": "idle", "chance": 25}, "outside the scale"),
        ({"system": "idle", "chance": "score"}, "the outcome itself"),
        ({"system": "idle", "chance": "lukc"}, "chance: There is no column `lukc`. Did you mean"),
    ],
)
def test_bad_options(options, message):
    assert message in refusal(check, "baseline", IDLE.assign(luck=0.5), **options)


def test_deleting_the_baselines_passes_earns_no_more_than_blanking_them():
    results = rows(idle=[1, 1, 0] * 200, agent=[1, 0] * 300)
    passed = (results["system"] == "idle") & (results["score"] == 1)
    for flattering in (results[~passed], results.assign(score=results["score"].mask(passed))):
        finding = check("baseline", flattering, system="idle")
        assert (finding.verdict, finding.estimate) == ("inconclusive", 0)


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("dependability", {}),
        ("parity", {"by": "variant"}),
        ("comparison", {"better": "A", "by": "variant"}),
        ("dominance", {"over": ["variant"]}),
        ("requirement", {"statistic": "worst-case", "system": "A", "at_least": 0.5}),
    ],
)
def test_the_options_alone_are_no_variant_to_any_other_check(name, options):
    rates = {"A": 0.9, "B": 0.7, "C": 0.5}
    results = simulated(rates, 400, variant=["original", "reworded"])
    blind = simulated(dict.fromkeys(rates, 0.25), 400).assign(variant="options-only")
    plain, probed = (
        validity.check(name, frame, **options) for frame in (results, pd.concat([results, blind]))
    )
    assert (probed.verdict, probed.estimate) == (plain.verdict, pytest.approx(plain.estimate))


@pytest.mark.parametrize(
    ("name", "options"),
    [("baseline", {}), ("requirement", {"statistic": "pass^k", "k": 2, "at_least": 0.5})],
)
def test_a_direction_that_is_assumed_is_a_reservation(name, options):
    results = simulated(runs=2).assign(mistake=lambda frame: 1 - frame["score"])
    data = {"results": results, "metrics": {"mistake": {"scale": [0, 1]}}}
    found = validity.check(name, data, metric="mistake", system="A", **options)
    assert "no declared direction" in str(found.reservations)
