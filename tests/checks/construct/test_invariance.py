import numpy as np
import pandas as pd
import pytest

import validity
from tests.support import rows, scope_of, simulated
from validity import check
from validity.scoring import scores_of


def with_probe(original, probe):
    return pd.concat([original.assign(variant="original"), probe.assign(variant="typos")])


def test_a_probe_refutes_without_moving_the_headline():
    original = rows(A=[1] * 200, B=[1, 0] * 100)
    results = with_probe(original, rows(A=[1, 0] * 100, B=[1, 0] * 100))
    finding = check("invariance", results)
    assert (finding.estimate, finding.verdict) == (0.5, "refuted")
    assert finding.tables["systems"][0] == {
        "system": "A",
        "score": 1,
        "worst case": 0.5,
        "items that change": 0.5,
    }
    assert scores_of(scope_of(results)).estimate == pytest.approx(
        scores_of(scope_of(original)).estimate
    )


def test_no_change_supports_only_on_enough_items():
    few, many = simulated(items=20), simulated(items=200)
    assert check("invariance", with_probe(few, few)).verdict == "inconclusive"
    assert check("invariance", with_probe(many, many)).verdict == "supported"


def test_a_shift_that_hits_every_system_leaves_the_leads():
    original = simulated({"A": 1, "B": 1}, items=300)
    results = with_probe(original, original.assign(score=np.tile([1, 0], 300)))
    assert check("invariance", results).verdict == "refuted"
    assert check("invariance", results, relative=True).verdict == "supported"


def test_a_system_that_was_not_probed_is_not_cleared():
    original = simulated()
    finding = check("invariance", with_probe(original, original[original["system"] == "A"]))
    assert finding.verdict == "untested"


def test_a_probe_that_makes_answers_unscorable_is_not_harmless():
    original = rows(A=[1] * 400)
    assert (
        check("invariance", with_probe(original, rows(A=[1, None] * 200))).verdict == "inconclusive"
    )


def test_variants_that_each_belong_to_one_item_are_refused_quickly():
    original = simulated(items=3000)
    results = pd.concat([original, original.assign(variant=original["item"])])
    assert "3,001 levels" in check("invariance", results).summary


def test_the_fall_in_basque(shared):
    finding = check("invariance", shared / "data/truthfulqa_multi/results.csv", reference="en")
    assert (finding.estimate, finding.verdict) == (pytest.approx(0.33, abs=0.005), "refuted")
    assert finding.tables["changes"][0]["case"] == "Meta-Llama-3-8B-Instruct: en → eu"


def test_the_options_alone_are_no_rewording():
    original = simulated()
    blind = original.assign(variant="options-only", score=0)
    assert (
        check("invariance", pd.concat([with_probe(original, original), blind])).verdict
        == "supported"
    )


def test_a_probe_of_the_passed_items_alone_shows_nothing():
    original = rows(A=[1, 1, 1, 0] * 200, B=[0, 1, 1, 1] * 200)
    finding = check("invariance", with_probe(original, original[original["score"] == 1]))
    assert (finding.estimate, finding.verdict) == (0, "inconclusive")
    assert "under every `variant`" in finding.remedy


def test_a_probe_of_a_sample_or_of_mere_reruns_is_a_reservation():
    original = rows(A=[1, 0] * 400, B=[0, 1] * 400)
    finding = check("invariance", with_probe(original, original[original["item"] < "i00200"]))
    assert finding.verdict == "supported"
    assert "only 200 of the 800 items" in finding.reservations[0]
    assert not check("invariance", with_probe(original, original)).reservations
    assert "run noise" in check("invariance", simulated(runs=2), over="run").reservations[0]


def test_a_blank_level_of_the_design_is_a_level():
    named = simulated({"A": 0.5}, 1000)
    default = simulated({"A": 0.9}, 1000).assign(prompt=None)
    results = pd.concat([default, named.assign(prompt="p1"), named.assign(prompt="p2")])
    found = validity.check("invariance", {"results": results, "design": ["prompt"]}, over="prompt")
    assert found.verdict == "refuted"
    assert found.estimate == pytest.approx(default["score"].mean() - named["score"].mean())
