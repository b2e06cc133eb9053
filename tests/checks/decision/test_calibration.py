import numpy as np
import pandas as pd
import pytest

from tests.support import refusal, rows
from validity import audit, check


def confident(items, excess=0.0, systems="A"):
    rng = np.random.default_rng(0)
    stated = rng.uniform(0.3, 0.9, (len(systems), items))
    right = (rng.random(stated.shape) < stated - excess) * 1
    return rows(**dict(zip(systems, right, strict=True))).assign(confidence=stated.ravel())


def test_calibrated_systems_are_not_refuted_though_their_plain_ece_is_large():
    finding = check("calibration", confident(100, systems="ABCDEFGHIJ"), stakes="medium")
    assert max(row["plain ECE"] for row in finding.tables["systems"]) > 0.14
    assert finding.verdict == "inconclusive"
    assert finding.more["items"] > 0


@pytest.mark.parametrize(("excess", "verdict"), [(0, "supported"), (0.25, "refuted")])
def test_overconfidence_is_measured(excess, verdict):
    finding = check("calibration", confident(3000, excess))
    assert finding.verdict == verdict
    assert finding.estimate == pytest.approx(excess, abs=0.05)
    assert len(finding.tables["reliability"]) == 10


def test_ties_share_a_bin_whatever_their_order():
    finding = check("calibration", rows(A=[1] * 700 + [0] * 300).assign(confidence=0.7))
    assert (finding.verdict, finding.estimate) == ("supported", 0)
    assert finding.tables["systems"][0]["accuracy on the most confident tenth"] == 0.7


def test_reruns_are_not_more_items():
    once = confident(200)
    again = pd.concat(once.assign(run=run) for run in range(5))
    assert check("calibration", again).high == pytest.approx(check("calibration", once).high)


def test_clusters_widen_the_interval():
    results = rows(A=([1] * 100 + [0] * 100) * 3).assign(
        confidence=0.5, topic=np.arange(600) // 100
    )
    assert check("calibration", results).verdict == "supported"
    assert check("calibration", {"results": results, "cluster": "topic"}).verdict == "inconclusive"


def test_percentages_need_a_scale():
    results = confident(500)
    percent = results.assign(confidence=100 * results["confidence"])
    assert "scale: [0, 100]" in refusal(check, "calibration", percent)
    data = {"results": percent, "metrics": {"confidence": {"scale": [0, 100]}}}
    assert check("calibration", data).high == pytest.approx(check("calibration", results).high)


def test_what_is_missing_shows():
    results = confident(1000, systems="AB")
    silent = results.assign(confidence=results["confidence"].where(results["system"] == "A"))
    assert check("calibration", silent).verdict == "untested"
    unscored = results.assign(score=results["score"].where(results.index % 3 > 0))
    assert check("calibration", unscored).verdict == "inconclusive"
    assert "`confidence`" in check("calibration", rows(A=[0, 1] * 20)).remedy


def test_a_draft_runs_it_where_there_is_a_confidence():
    assert "calibration" in [f.check for c in audit(confident(100)).claims for f in c.findings]


DECLARED = {"confidence": {"scale": [0, 1]}}


@pytest.mark.parametrize(
    ("deleted", "declared"),
    [(False, {}), (True, {}), (False, DECLARED), (True, DECLARED)],
)
def test_overconfidence_cannot_be_hidden_by_losing_wrong_answers(deleted, declared):
    # Both say 80%. A is right on 50%, and on 83% once most of its wrong answers are lost.
    results = rows(A=([1] * 5 + [0] * 5) * 200, B=([1] * 8 + [0] * 2) * 200).assign(confidence=0.8)
    lost = (results["system"] == "A") & (results.index % 10 >= 6)
    kept = results[~lost] if deleted else results.assign(score=results["score"].mask(lost))
    finding = check("calibration", {"results": kept, "metrics": {"score": {}, **declared}})
    assert finding.high < finding.threshold
    assert finding.verdict == "inconclusive"
