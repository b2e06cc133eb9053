import numpy as np
import pandas as pd
import pytest

from tests.support import oracle, rows, simulated
from validity import check


def reliability(data):
    [row] = check("dependability", data).tables["reliability"]
    return row


def test_alpha_is_that_of_psych_and_the_sem_a_share_of_the_scale():
    results, expected = oracle("alpha_item_total")
    alpha = expected["alpha"]["values"]["alpha"]
    marks = results.groupby("system")["score"].sum().std() * (1 - alpha) ** 0.5
    row = reliability(results)
    assert (row["alpha"], row["sem"], row["sem in marks"]) == pytest.approx(
        (alpha, marks / 25, marks)
    )
    rescaled = results.assign(score=1 + 4 * results["score"])
    again = reliability({"results": rescaled, "metrics": {"score": {"scale": [1, 5]}}})
    assert (again["alpha"], again["sem"]) == pytest.approx((alpha, marks / 25))


def test_the_class(shared):
    row = reliability({"results": str(shared / "cases/scores/class.csv"), "layout": "by-system"})
    assert (round(row["alpha"], 3), round(row["sem"] * 30, 2)) == (0.841, 2.19)


def test_items_that_disagree_have_a_negative_alpha_and_equal_totals_none():
    assert reliability(rows(A=[1, 0, 1], B=[0, 1, 0]))["alpha"] == pytest.approx(-3)
    assert reliability(rows(A=[1, 0], B=[0, 1]))["alpha"] is None


def test_with_holes_or_runs_it_is_g():
    for results in (simulated().sample(frac=0.8, random_state=0), simulated(runs=3)):
        finding = check("dependability", results)
        assert finding.tables["reliability"][0]["alpha"] == pytest.approx(
            finding.estimate, abs=0.005
        )


def test_there_is_none_where_more_than_items_is_sampled():
    results = simulated()
    topics = {"results": results.assign(topic=results["item"].str[-1]), "cluster": "topic"}
    for data in (topics, simulated(judge=["x", "y"])):
        assert "reliability" not in check("dependability", data).tables


def test_copies_of_a_model_do_not_narrow_the_interval():
    results = simulated(dict(zip("ABCDEF", np.linspace(0.5, 0.65, 6), strict=True)))
    copies = pd.concat(results.assign(system=results["system"] + c) for c in "123456")
    systems = pd.DataFrame({"system": copies["system"].unique()})
    data = {"results": copies, "systems": systems.assign(family=systems["system"].str[0])}
    once, naive = check("dependability", results), check("dependability", data)
    counted = check("dependability", data | {"families": "family"})
    assert (counted.low, counted.high) == pytest.approx((once.low, once.high))
    assert naive.low > once.low + 0.05
