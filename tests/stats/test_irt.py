import json

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import special

from validity.stats.irt import STEEPEST, two_pl


@pytest.mark.parametrize(
    ("case", "file", "key"),
    [("lsat7", "results.csv", "irt_2pl"), ("openllm_ifeval", "results.csv.gz", "irt40_2pl")],
)
def test_the_fit_is_that_of_mirt(shared, case, file, key):
    oracle = json.loads((shared / "oracles/public" / case / "expected.json").read_text())
    expected = oracle["results"][key]["values"]
    table = pd.read_csv(shared / "data" / case / file).pivot(index="system", columns="item")[
        "score"
    ]
    model = two_pl(table[list(expected["slope"])].to_numpy(float))
    assert model.converged
    assert model.log_likelihood == pytest.approx(expected["log_likelihood"], abs=0.0005)
    assert model.slope == pytest.approx(list(expected["slope"].values()), abs=0.005)
    assert model.intercept == pytest.approx(list(expected["intercept"].values()), abs=0.005)
    abilities = pd.Series(model.ability, table.index)[list(expected["eap_first_20"])]
    assert list(abilities) == pytest.approx(list(expected["eap_first_20"].values()), abs=0.005)


def test_slopes_and_information_are_recovered_from_a_table_with_holes():
    rng = np.random.default_rng(0)
    slope, intercept = np.linspace(-0.5, 2, 20), rng.normal(size=20)
    passed = (rng.logistic(size=(4000, 20)) < rng.normal(size=(4000, 1)) * slope + intercept) * 1.0
    model = two_pl(np.where(rng.random(passed.shape) < 0.2, np.nan, passed))
    assert model.slope == pytest.approx(slope, abs=0.25)
    chance = special.expit(intercept)
    true = slope**2 @ (chance * (1 - chance))
    assert model.information(np.zeros(1)) == pytest.approx([true], rel=0.08)


@settings(max_examples=6)
@given(st.integers(0, 10**6), st.sampled_from([0.01, 1, 1000]))
def test_any_table_gives_finite_slopes_but_for_its_constant_items(seed, spread):
    rng = np.random.default_rng(seed)
    ease = spread * (rng.normal(size=(30, 1)) + rng.normal(size=40))
    passed = (rng.logistic(size=ease.shape) < ease) * 1.0
    passed[:, 0] = 1
    model = two_pl(passed)
    assert list(np.isnan(model.slope)) == list(np.ptp(passed, axis=0) == 0)
    assert np.nanmax(np.abs(model.slope)) <= STEEPEST
    assert -np.inf < model.log_likelihood < 0
