import numpy as np
import pandas as pd
import pytest
from scipy import stats

import validity
from tests.support import argue, refusal, rows, simulated
from validity import check

EQUAL = {"x": 1, "y": 1, "z": 1}
BOTH = {"score": 1, "safety": 1}


def totals(**scores):
    frame = pd.DataFrame(scores, index=list(EQUAL)).T.rename_axis("system").reset_index()
    metrics = {name: {"scale": [0, 100], "higher_is_better": True} for name in EQUAL}
    return {"results": frame, "metrics": metrics}


def on_items(scores, safety, items=400):
    results = simulated(scores, items).assign(safety=simulated(safety, items, seed=1)["score"])
    return {"results": results, "metrics": {"safety": {"higher_is_better": True}}}


def by_system(finding):
    return {row["system"]: row for row in finding.tables["systems"]}


THREE = totals(A=(87, 40, 90), B=(80, 95, 60), C=(70, 70, 75))


def test_three_rules_give_three_winners():
    finding = check("aggregation", THREE, weights={"x": 0, "y": 0.35, "z": 0.65})
    winners = {row["rule"]: row["winner"] for row in finding.tables["winners"]}
    assert winners == {
        "weights": "C",
        "mean": "B",
        "mean rank": "A",
        "Borda count": "A",
        "mean win rate": "A",
    }
    found = by_system(finding)
    assert (round(found["A"]["mean rank"], 2), found["A"]["Borda count"]) == (1.67, 4)
    assert (round(found["B"]["mean"], 3), found["C"]["weights"]) == (0.783, 0.7325)
    assert finding.weighting.values["A"] == {"x": 0.87, "y": 0.4, "z": 0.9}
    # C is first while the weight of y lies between 1/3 and 3/8.
    exact = np.diff(stats.beta(25 * 0.35, 25 * 0.65).cdf([1 / 3, 3 / 8]))[0]
    assert (finding.verdict, finding.estimate) == ("refuted", pytest.approx(exact, abs=0.01))


def test_totals_carry_a_reservation_and_their_counts_are_used():
    data = totals(A=(62, 62, 62), B=(60, 60, 60))
    finding = check("aggregation", data, weights=EQUAL)
    assert (finding.verdict, finding.estimate) == ("supported", 1)
    assert "read totals" in finding.reservations[0]
    assert finding.tables["dominated"] == [{"system": "B", "by": "A"}]
    data["results"]["n"] = 100
    counted = check("aggregation", data, weights=EQUAL)
    assert counted.verdict == "inconclusive"
    assert counted.more["items"] > 1000


def test_systems_that_tie_share_their_wins():
    finding = check("aggregation", totals(A=(5, 6, 7), B=(5, 6, 7)), weights=EQUAL)
    assert finding.verdict == "untested"
    assert [row["mean win rate"] for row in finding.tables["systems"]] == [0.5, 0.5]
    three = check("aggregation", totals(A=(5, 6, 7), B=(5, 6, 7), C=(1, 1, 1)), weights=EQUAL)
    assert (three.verdict, three.estimate) == ("inconclusive", 0.5)


def test_a_clear_winner_on_items():
    finding = check(
        "aggregation", on_items({"A": 0.8, "B": 0.6}, {"A": 0.9, "B": 0.8}), weights=BOTH
    )
    assert (finding.verdict, finding.reservations) == ("supported", [])


@pytest.mark.parametrize("scores", [([1] * 3, [0] * 3), ([1, 0] * 50 + [1], [0, 1] * 50 + [0])])
def test_a_winner_within_item_noise_is_not_supported(scores):
    results = rows(A=scores[0], B=scores[1]).eval("safety = score")
    data = {"results": results, "metrics": {"safety": {"higher_is_better": True}}}
    finding = check("aggregation", data, weights=BOTH)
    assert finding.verdict == "inconclusive"
    assert "cannot be told apart" in finding.instead


def test_a_lead_made_by_blanking_failures_is_not_supported():
    data = on_items({"A": 0.7, "B": 0.7}, {"A": 0.7, "B": 0.7}, items=2000)
    results = data["results"]
    for metric in BOTH:
        results.loc[(results.index < 800) & (results[metric] == 0), metric] = np.nan
    finding = check("aggregation", data, weights=BOTH)
    assert (finding.verdict, finding.estimate) == ("inconclusive", 1)
    assert "Unscored or missing" in finding.summary


def test_a_price_goes_onto_the_scale_by_the_systems_range():
    prices = pd.DataFrame({"system": list("ABC"), "price": [20, 10, 50]})
    data = {"results": simulated({"A": 0.9, "B": 0.3, "C": 0.5}), "systems": prices}
    weights = {"score": 3, "price": 1}
    assert "needs its direction" in refusal(check, "aggregation", data, weights=weights)
    data["metrics"] = {"price": {"higher_is_better": False}}
    finding = check("aggregation", data, weights=weights)
    assert [own["price"] for own in finding.weighting.values.values()] == [0.75, 1, 0]
    assert (finding.verdict, finding.reservations) == ("supported", [])


def test_the_winner_is_the_chosen_system():
    def decide(**options):
        entry = {"check": "aggregation", "weights": EQUAL, **options}
        claim = {"stage": "decision", "choose": "A", "evidence": [entry]}
        return argue({"c": claim}, THREE["results"], keys=THREE).claim("c").findings[0]

    finding = decide()
    assert (finding.verdict, finding.options["winner"]) == ("refuted", "A")
    assert finding.instead == "By these weights, A does not come first on the results at hand."
    assert "The claim chooses `A`" in refusal(decide, winner="B")


def test_a_metric_left_out_is_a_reservation():
    finding = check("aggregation", THREE, weights={"x": 1, "y": 1})
    assert "`aggregation` leaves out `z`." in finding.reservations


def test_the_order_of_the_weights_changes_nothing():
    ahead = check("aggregation", THREE, weights={"x": 1, "y": 2, "z": 3})
    assert ahead.estimate == check("aggregation", THREE, weights={"z": 3, "y": 2, "x": 1}).estimate


@pytest.mark.parametrize("weights", [{"x": 1}, {"x": 0, "y": 0}])
def test_weights_that_weigh_nothing(weights):
    assert "at least two metrics" in refusal(check, "aggregation", THREE, weights=weights)


def test_a_rival_that_would_win_by_the_unknown_results_is_no_support():
    data = on_items({"A": 0.8, "B": 0.6}, {"A": 0.8, "B": 0.6})
    results = data["results"]
    results.loc[(results["system"] == "A") & (results["item"] < "i00240"), list(BOTH)] = np.nan
    finding = check("aggregation", data, weights=BOTH)
    assert "A leads B" in finding.summary and "could overturn" in finding.summary
    assert finding.verdict == "inconclusive"


def with_a_copy(results, **keys):
    metrics = {"score": {}, "other": {"scale": [0, 1], "higher_is_better": True}}
    return {"results": results.assign(other=results["score"]), "metrics": metrics, **keys}


def test_a_score_that_is_no_mean_is_not_weighed_as_one_under_another_metric():
    data = with_a_copy(simulated(runs=5), scoring={"method": "pass@k", "k": 5})
    found = validity.check("aggregation", data, metric="other", weights={"score": 1, "other": 1})
    assert found.verdict == "untested"


def test_shocks_to_whole_runs_are_a_reservation():
    runs = [{"A": 0.95, "B": 0.5}, {"A": 0.55, "B": 0.85}, {"A": 0.75, "B": 0.7}]
    results = pd.concat(simulated(own, 2000, seed=n).assign(run=n) for n, own in enumerate(runs))
    found = validity.check("aggregation", with_a_copy(results), weights={"score": 1, "other": 1})
    assert "Whole runs differ" in str(found.reservations)
