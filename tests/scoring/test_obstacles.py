"""Scores that can have no interval are named, and support nothing."""

import numpy as np
import pandas as pd
import pytest

import validity
from tests.support import refusal, rows, simulated

PER_SUCCESS = {"method": "ratio", "of": "cost", "to": "score"}
CORRECTED = {"method": "corrected", "against": "human"}


def meets(results, scoring, **limit):
    return validity.check("requirement", {"results": results, "scoring": scoring}, **limit)


def classes(expected, response=None):
    response = expected if response is None else response
    return pd.DataFrame({"item": range(len(expected)), "expected": expected, "response": response})


def test_a_zero_denominator():
    results = rows(A=[1, 0] * 50, B=[0] * 100).assign(cost=2.0)
    data = {"results": results, "scoring": PER_SUCCESS}
    for finding in (
        meets(results, PER_SUCCESS, at_most=9),
        validity.check("comparison", data, better="A"),
    ):
        assert finding.verdict == "untested" and "B" in finding.summary
        assert "`score` sums to zero" in finding.summary
    audit = validity.audit(results, data={"main": {"scoring": PER_SUCCESS}})
    assert [(s.system, s.estimate) for s in audit.scores] == [("A", 4), ("B", None)]


def test_a_denominator_from_few_rows():
    finding = meets(rows(A=[1] * 3 + [0] * 97).assign(cost=1.0), PER_SUCCESS, at_most=1e6)
    assert finding.verdict == "inconclusive" and "under 10 rows" in finding.summary


def test_a_rare_class_is_named_until_it_is_left_out():
    results = classes(["cat", "dog"] * 100 + ["axolotl"] * 2)
    finding = meets(results, "macro-f1", at_least=0.1)
    assert finding.verdict == "inconclusive" and "`axolotl`" in finding.summary
    listed = {"method": "macro-f1", "classes": ["Cat", "dog"]}
    assert meets(results, listed, at_least=0.9).verdict == "supported"


def test_mcc_of_a_system_with_one_answer():
    finding = meets(classes(["a", "b"] * 50, ["a"] * 100), "mcc", at_least=-0.5)
    assert (finding.verdict, finding.estimate) == ("inconclusive", 0)


def labelled(count, items=400, seed=0):
    results = simulated({"A": 0.8}, items=items, seed=seed)
    wrong = np.random.default_rng(seed + 1).random(items) < 0.1
    return results.assign(
        human=(results["score"] != wrong).astype(float).where(results.index < count)
    )


def test_too_few_labels():
    finding = meets(labelled(6), CORRECTED, at_least=0.01)
    assert finding.verdict == "inconclusive" and "under 10 items" in finding.summary
    assert meets(labelled(0), CORRECTED, at_least=0.01).verdict == "untested"


def test_labels_of_the_passes_alone_are_no_random_sample():
    results = labelled(400)
    results["human"] = results["human"].where(results["score"] == 1)
    finding = meets(results, CORRECTED, at_least=0.1)
    assert finding.verdict == "inconclusive" and "no random sample" in finding.summary


def test_advice_counts_the_labels_that_would_settle_it():
    settled = []
    for seed in range(0, 80, 2):
        pilot = meets(labelled(60, 3000, seed), CORRECTED, at_least=0.68)
        if 0.72 < pilot.estimate < 0.76 and (more := pilot.more.get("labels")):
            assert "label" in pilot.remedy
            settled.append(meets(labelled(60 + more, 3000, seed), CORRECTED, at_least=0.68).verdict)
    assert len(settled) >= 8 and np.mean(np.array(settled) == "supported") >= 0.7


def test_no_item_has_k_samples():
    finding = meets(simulated({"A": 0.5}, runs=3), "pass@5", at_least=0.1)
    assert finding.verdict == "untested" and "no item has 5 samples" in finding.summary


@pytest.mark.parametrize(
    ("results", "scoring", "said"),
    [
        (rows(A=[1, 0.5]), "pass@1", "pass or fail, and this one has 0.5"),
        (rows(A=[1, 0]), PER_SUCCESS, "no column `cost`"),
        (rows(A=[1, -1]).assign(cost=1), PER_SUCCESS, "negative count"),
        (rows(A=[1, 0]), "bleu", "needs a column `response`"),
        (classes(["a", "b"], ["0", "1"]), "mcc", "No response is one of the classes"),
        (classes(["a", "b"]), {"method": "macro-f1", "classes": ["c"]}, "the class `c`"),
        (rows(A=[1, 0]).assign(human=[5, 1]), CORRECTED, "The label 5"),
        (rows(A=[1, 0]), {"method": "ratio", "of": "score"}, "of: COLUMN, to: COLUMN"),
        (rows(A=[1, 0]), {"method": "bleu", "k": 3}, "takes no `k`"),
    ],
)
def test_bad_input(results, scoring, said):
    assert said in refusal(meets, results, scoring, at_least=0.1)
