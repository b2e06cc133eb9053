import numpy as np
import pandas as pd
import pytest
from statsmodels.regression.linear_model import OLS

from tests.support import argue, refusal, simulated
from validity import check


def field(count=40):
    rng = np.random.default_rng(0)
    ability = rng.normal(size=count)
    noises = {"twin": 0.1, "close": 0.2, "loose": 0.8, "unrelated": 50}
    systems = pd.DataFrame({k: ability + sd * rng.normal(size=count) for k, sd in noises.items()})
    systems = systems.assign(system=range(count), copy=systems["close"], mirror=-systems["twin"])
    return {"results": pd.DataFrame({"system": range(count), "score": ability}), "systems": systems}


def test_the_weakest_correlation_counts_and_the_matrix_matches_pandas():
    data = field()
    data["systems"].loc[:2, "close"] = np.nan
    finding = check("convergence", data, same=["twin", "close"], different="unrelated")
    every = data["systems"].assign(score=data["results"]["score"]).corr("spearman")
    assert (finding.verdict, finding.estimate) == (
        "supported",
        pytest.approx(every["score"]["close"]),
    )
    assert len(finding.tables["matrix"]) == 16
    for row in finding.tables["matrix"]:
        assert row["correlation"] == pytest.approx(every[row["measure"]][row["with"]])


def test_no_agreement_is_refuted():
    finding = check("convergence", field(), same=["twin", "unrelated"])
    assert (finding.verdict, finding.instead) == ("refuted", "The scores agree with twin only.")


@pytest.mark.parametrize("different", ["twin", "mirror"])
def test_tracking_something_else_more_closely_is_refuted(different):
    finding = check("convergence", field(100), same="loose", different=different)
    assert finding.low > finding.threshold
    assert finding.verdict == "refuted"
    assert finding.instead == f"The scores track {different} more closely than loose."


def test_tracking_something_else_as_closely_is_not_supported():
    assert check("convergence", field(), same="close", different="copy").verdict == "inconclusive"


def test_seven_systems_settle_nothing():
    finding = check("convergence", field(7), same="twin", different="unrelated")
    assert finding.verdict == "inconclusive"
    assert finding.more["systems"] >= 1


def test_measures_of_different_systems_cannot_be_compared():
    data = field()
    data["systems"].loc[:19, "twin"] = data["systems"].loc[20:, "loose"] = np.nan
    assert check("convergence", data, same="twin", different="loose").verdict == "untested"


def test_a_column_has_one_role():
    assert "named twice" in refusal(check, "convergence", field(), same="twin", different="twin")


def general_and_own(count=120, own=1.0):
    general, skill, first, second = np.random.default_rng(0).normal(size=(4, count))
    scores, other = (2 * general + own * skill + 0.4 * noise for noise in (first, second))
    systems = pd.DataFrame({"system": range(count), "other": other, "general": general})
    return {"results": pd.DataFrame({"system": range(count), "score": scores}), "systems": systems}


def test_what_remains_is_the_correlation_of_the_ranks_residuals():
    data = general_and_own()
    data["systems"]["size"] = np.arange(120) % 7
    finding = check("convergence", data, same="other", beyond=["general", "size"])
    ranks = data["systems"].assign(score=data["results"]["score"]).rank()
    fixed = np.c_[np.ones(120), ranks[["general", "size"]]]
    left = [OLS(ranks[name], fixed).fit().resid for name in ("score", "other")]
    assert (finding.verdict, finding.estimate) == (
        "supported",
        pytest.approx(np.corrcoef(left)[0, 1]),
    )


def test_agreement_that_is_owed_to_general_ability_does_not_remain():
    data = general_and_own(own=0)
    assert check("convergence", data, same="other").verdict == "supported"
    finding = check("convergence", data, same="other", beyond="general", stakes="high")
    assert finding.verdict == "refuted"


def test_holding_the_measure_itself_fixed_tests_nothing():
    assert check("convergence", field(), same="close", beyond="copy").verdict == "untested"


@pytest.mark.parametrize(("name", "key"), [("convergence", "same"), ("criterion", "outcome")])
def test_four_families_settle_nothing_however_many_systems(name, key):
    data = field()
    data["systems"]["family"] = np.arange(40) % 4
    finding = check(name, data | {"families": "family"}, **{key: "twin"})
    assert finding.verdict == "inconclusive"
    assert finding.more["families"] >= 4
    assert "`families: family`" in check(name, data, **{key: "twin"}).reservations[0]


def against(results, other, **keys):
    claims = {"c": {"stage": "score", "evidence": [{"check": "convergence", "same": "other"}]}}
    audit = argue(claims, results, more_data={"other": {"results": other, **keys}})
    return next(found for found in audit.claims[0].findings if found.check == "convergence")


def test_another_data_set_is_matched_by_system_and_read_in_its_own_direction():
    data = field()
    other = data["systems"][["system", "mirror"]].rename(columns={"mirror": "score"})[:4:-1]
    finding = against(data["results"], other, metrics={"score": {"higher_is_better": False}})
    expected = data["results"]["score"][5:].corr(data["systems"]["twin"], "spearman")
    assert finding.estimate == pytest.approx(expected)


def test_a_data_set_that_shares_results_is_no_other_measure():
    results = simulated({name: rate / 10 for rate, name in enumerate("ABCDEFGH")}, 20)
    assert "very results" in refusal(against, results, results[results["item"] < "i00010"])


def test_math_and_ifeval_match_scipy(shared):
    math, ifeval = (
        pd.read_csv(shared / f"data/openllm_{name}/results.csv.gz")
        .groupby("system", as_index=False)["score"]
        .mean()
        for name in ("math", "ifeval")
    )
    assert against(math, ifeval).estimate == pytest.approx(0.477, abs=5e-4)
