import numpy as np
import pytest

import validity
from tests.support import refusal, simulated


def grouped(rates=None, items=1000):
    frame = simulated(rates or {"A": 0.8, "B": 0.6, "C": 0.4}, items)
    inside = frame["item"].str[-1].astype(int) < 4
    return frame.assign(origin=np.where(inside, "translated", "native"))


def failing(frame, systems, score=0.0):
    hit = frame["system"].isin(systems) & (frame["origin"] == "translated")
    return frame.assign(score=frame["score"].mask(hit, score))


def check(data, **options):
    return validity.check("item-bias", data, **{"by": "origin", "group": "translated", **options})


def test_is_the_change_in_a_lead_when_the_group_is_left_out():
    frame = failing(grouped(), ["A"])

    def lead(rows):
        means = rows.groupby("system")["score"].mean()
        return means["A"] - means[["B", "C"]].mean()

    found = check(frame)
    assert found.estimate == pytest.approx(lead(frame.query("origin == 'native'")) - lead(frame))
    assert found.verdict == "refuted"
    assert "A is" in found.instead


def test_a_group_that_is_harder_for_all_is_no_bias():
    frame = grouped()
    frame["score"] = frame["score"] / 2 + 0.5 * (frame["origin"] == "native")
    assert check(frame).verdict == "supported"


def test_two_systems_show_the_whole_shift():
    frame = grouped({"A": 1, "B": 1})
    assert check(failing(frame, ["A"])).estimate == pytest.approx(0.4)


def test_a_weak_system_that_skipped_most_of_the_group_moves_no_lead():
    frame = grouped({"A": 1, "B": 1, "C": 0})
    skipped = (
        (frame["system"] == "C") & (frame["origin"] == "translated") & (frame["item"] > "i001")
    )
    assert check(frame[~skipped]).estimate == pytest.approx(0, abs=1e-6)


def test_a_system_without_the_group_leaves_it_untested():
    frame = grouped()
    found = check(frame[(frame["system"] != "C") | (frame["origin"] == "native")])
    assert found.verdict == "untested"
    assert "Run C" in found.remedy


def test_unscored_rows_in_the_group_withhold_support():
    frame = grouped()
    hit = (frame["system"] == "A") & frame["item"].str[-1].isin(["0", "1", "2"])
    found = check(frame.assign(score=frame["score"].mask(hit)))
    assert found.verdict == "inconclusive"
    assert "Score the missing" in found.remedy


def test_says_how_many_items_would_settle_it():
    found = check(grouped(items=60))
    assert found.verdict == "inconclusive"
    assert found.more["items"] > 0


def test_a_group_of_all_the_items_is_untested_and_an_unknown_one_refused():
    assert check(grouped(), group=["native", "translated"]).verdict == "untested"
    assert "Did you mean `translated`" in refusal(check, grouped(), group="translatd")
