import numpy as np
import pandas as pd
import pytest

import validity
from tests.support import refusal, rows, simulated
from validity import check


def test_a_clear_lead_supports_one_way_and_refutes_the_other():
    assert check("comparison", simulated(), better="A").verdict == "supported"
    finding = check("comparison", simulated(), better="B")
    assert (finding.verdict, finding.instead) == (
        "refuted",
        "A is better than B on items like these, by at least 15.2 points.",
    )


def test_agreeing_on_thirty_items_is_not_equivalence():
    finding = check(
        "comparison", rows(A=[1, 0] * 15, B=[1, 0] * 15), equivalent=["A", "B"], margin=0.05
    )
    assert (finding.estimate, finding.high) == pytest.approx((0, 0.116), abs=0.0005)
    assert finding.verdict == "inconclusive"


@pytest.mark.parametrize("hide", ["blank", "drop"])
def test_hiding_failures_does_not_make_a_lead(hide):
    # Level on all items. Where B alone passed, A's rows then go missing.
    results = rows(A=[0] * 100 + [1] * 100 + [1, 0] * 900, B=[1] * 100 + [0] * 100 + [1, 0] * 900)
    results.loc[:99, "score"] = np.nan
    finding = check("comparison", results.dropna() if hide == "drop" else results, better="A")
    assert finding.low > 0.04
    assert finding.verdict == "inconclusive"
    assert "could overturn" in finding.summary


def test_a_lead_must_hold_in_every_category():
    results = rows(A=[1] * 100 + [0] * 30, B=[0] * 100 + [1] * 30).assign(
        kind=(["x"] * 100 + ["y"] * 30) * 2
    )
    assert check("comparison", results, better="A").verdict == "supported"
    finding = check("comparison", results, better="A", by="kind")
    assert (finding.verdict, finding.tables["leads"][0]["over"]) == ("refuted", "B, in y")


def test_many_tests_show_their_chance_of_a_false_finding():
    results = simulated(dict.fromkeys("ABCDEFGH", 0.5), items=140)
    results["kind"] = results.groupby("system").cumcount() % 14
    [tests] = check("comparison", results, better="A", by="kind").tables["tests"]
    assert list(tests.values()) == pytest.approx([98, 0.993], abs=0.0005)


def test_no_worse_by_moves_the_threshold_and_a_large_one_is_a_reservation():
    results = rows(A=[1, 0] * 100, B=[1, 0] * 100)
    assert check("comparison", results, better="A").verdict == "inconclusive"
    finding = check("comparison", results, better="A", no_worse_by=0.05)
    assert (finding.verdict, finding.threshold, finding.reservations) == ("supported", -0.05, [])
    assert check("comparison", results, better="A", no_worse_by=0.3).reservations
    assert "0.02" in refusal(check, "comparison", results, better="A", no_worse_by=2)


def test_another_metric_needs_its_direction():
    results = simulated()
    results["cost"] = np.where(results["system"] == "A", 5, 2) + np.random.default_rng(0).random(
        400
    )
    assert "direction" in refusal(check, "comparison", results, better="B", metric="cost")
    data = {"results": results, "metrics": {"cost": {"higher_is_better": False}}}
    finding = check("comparison", data, better="B", metric="cost")
    assert (finding.verdict, finding.approximate) == ("supported", True)
    assert finding.estimate == pytest.approx(3, abs=0.1)


def test_totals_are_compared_unpaired():
    totals = pd.DataFrame({"system": ["A", "B"], "score": [0.85, 0.8], "n": 100})
    finding = check("comparison", totals, better="A")
    assert finding.verdict == "inconclusive"
    assert (
        check("comparison", totals.assign(n=100 + finding.more["items"]), better="A").verdict
        == "supported"
    )


def test_systems_that_share_no_item_are_not_compared():
    results = rows(A=[1] * 50, B=[0] * 50).assign(item=range(100))
    assert check("comparison", results, better="A").verdict == "untested"


def test_what_may_be_said_of_one_category_names_only_its_own_rivals():
    results = rows(A=[1] * 80, B=[1] * 40 + [0] * 40, C=[0] * 40 + [1] * 40)
    finding = check(
        "comparison", results.assign(kind=(["x"] * 40 + ["y"] * 40) * 3), better="A", by="kind"
    )
    assert finding.instead == "A and B cannot be told apart in x on the items compared."


def test_blanks_and_the_word_for_them_are_one_category():
    results = rows(A=[0] * 300 + [1] * 400, B=[0, 1] * 350)
    results["kind"] = ([None] * 300 + ["(blank)"] * 100 + ["x"] * 300) * 2
    found = validity.check("comparison", results, better="A", by="kind")
    assert (found.verdict, found.estimate) == ("refuted", pytest.approx(-0.25))
