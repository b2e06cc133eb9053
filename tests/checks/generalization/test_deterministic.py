import pandas as pd
import pytest

import validity
from tests.support import argue, simulated

DECLARED = {"deterministic": True}


@pytest.mark.parametrize("evidence", [[], [{"check": "reruns"}]])
@pytest.mark.parametrize("totals", [False, True])
def test_nothing_asks_deterministic_systems_for_three_runs(evidence, totals):
    results = simulated()
    if totals:
        results = results.groupby("system", as_index=False)["score"].mean()
    claim = {"stage": "generalization", "says": "The scores would hold.", "evidence": evidence}
    plain, declared = (
        argue({"holds": claim}, results, stakes="medium", keys=keys).model_dump_json().lower()
        for keys in ({}, DECLARED)
    )
    assert "at least three" in plain
    assert "at least three" not in declared
    assert "runs: 3" not in declared


def test_the_one_further_run_that_is_asked_for_settles_it():
    first = simulated().assign(run=1)
    second = first.assign(run=2)
    partly = pd.concat([first, second[second["system"] == "A"]])
    for results in (first, partly):
        assert "once more" in validity.check("reruns", {"results": results, **DECLARED}).remedy
    both = {"results": pd.concat([first, second]), **DECLARED}
    assert validity.check("reruns", both).verdict == "supported"


def test_runs_that_differ_belie_it():
    finding = validity.check("reruns", {"results": simulated(runs=2), **DECLARED})
    assert "though the systems are declared `deterministic`" in finding.summary
