"""Simulated files on which some doubt is right, but not much."""

import numpy as np
import pandas as pd
import pytest

import validity
from tests.support import ROOT, rows

CASES = ROOT / "tests" / "cases" / "wording"
SCALES = [{}, {"metrics": {"score": {"scale": [1, 5]}}}, {"metrics": {"score": {"scale": [0, 10]}}}]


@pytest.mark.parametrize("keys", SCALES)
def test_graders_who_always_agree_pass_at_high_stakes(keys):
    data = {"results": CASES / "two-graders-agree.csv", **keys}
    assert validity.check("agreement", data, stakes="high").verdict == "supported"


@pytest.mark.parametrize("keys", SCALES)
def test_graders_who_mostly_agree_get_nearly_the_bootstrap_interval(keys):
    data = {"results": CASES / "two-graders.csv", **keys}
    found = validity.check("agreement", data, stakes="medium")
    assert (found.low, found.high) == pytest.approx((0.82, 0.88), abs=0.012)
    assert found.verdict == "supported"


def test_interchangeable_raters_do_not_outweigh_the_systems():
    found = validity.check("dominance", CASES / "crowd.csv")
    assert found.verdict != "refuted"
    assert found.tables["sources"][0]["source"] == "system"


@pytest.mark.parametrize("raters", [8, 30, 200])
def test_nor_do_fewer_or_more_of_them_where_the_systems_barely_differ(raters):
    rng = np.random.default_rng(raters)
    system, item, _ = np.indices((4, 80, 3)).reshape(3, -1)
    for _ in range(5):
        judge = rng.random((4 * 80, raters)).argsort(axis=1)[:, :3].ravel()
        score = (rng.random(len(item)) < 0.5 + 0.01 * system) * 1.0
        frame = pd.DataFrame({"system": system, "item": item, "judge": judge, "score": score})
        assert validity.check("dominance", frame).verdict == "inconclusive"


def update(**options):
    data = {"results": CASES / "update.csv", "metrics": {"score": {"scale": [1, 5]}}}
    return validity.check("comparison", data, better="v2", **options)


def test_a_refuted_no_worse_says_worse_and_by_how_much():
    found = update(no_worse_by=0.02)
    assert found.verdict == "refuted"
    assert found.summary.startswith("v2 is worse than v1 by 0.21")
    assert found.instead.startswith("v2 is worse than v1 on items like these, by at least 0.")
    assert float(found.instead.split()[-1][:-1]) == pytest.approx(-found.high, abs=0.005)


def test_so_does_one_that_is_worse_by_about_what_is_allowed():
    found = update(no_worse_by=0.2)
    assert found.verdict == "inconclusive"
    assert found.instead.startswith("v2 is worse than v1, though by no more than")


def test_the_rival_named_as_better_is_one_that_is_shown_to_be():
    own = np.arange(200) % 2
    steady = np.where(np.arange(200) < 40, 1, own)
    frame = rows(A=own, steady=steady, erratic=[1, 0, 1, 1, 1, 0] * 2)
    found = validity.check("comparison", frame, better="A")
    assert (found.verdict, found.tables["leads"][0]["over"]) == ("refuted", "erratic")
    assert "steady" in found.instead
