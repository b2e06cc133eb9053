import numpy as np
import pandas as pd
import pytest

from tests.support import oracle
from validity.stats.eta_squared import Excesses, TooManyLevels, type_2

TERMS = [("system",), ("judge",), ("system", "judge")]


@pytest.mark.parametrize("model", ["main_effects", "full_factorial"])
def test_matches_car_on_an_unbalanced_design(model):
    data, expected = oracle("anova_type2")
    *terms, residual = expected[model]["values"].items()
    factors = {name: pd.factorize(data[name])[0] for name in ("target", "auditor", "judge")}
    names = [tuple(name.split(":")) for name, _ in terms]
    found = type_2(factors, names, data["score"].to_numpy(), np.arange(len(data)))
    assert found.squares == pytest.approx([values["ss"] for _, values in terms], abs=1e-8)
    assert found.eta_squared == pytest.approx([v["partial_eta2"] for _, v in terms], abs=1e-8)
    assert list(found.df) == [values["df"] for _, values in terms]
    assert (found.residual, found.residual_df) == pytest.approx(tuple(residual[1].values()))


def analysed(means, rng, items=40):
    system, judge, item = np.indices((*means.shape, items)).reshape(3, -1)
    values = means[system, judge] + rng.normal(size=(len(means), items))[system, item]
    values += 0.3 * rng.normal(size=len(values))
    return type_2({"system": system, "judge": judge}, TERMS, values, item)


def test_noise_that_judges_share_does_not_make_equal_systems_dominate():
    rng = np.random.default_rng(0)
    found = [Excesses(analysed(np.zeros((12, 2)), rng)).smallest() for _ in range(150)]
    assert np.mean([each.estimate > 0 for each in found]) > 0.99
    assert np.mean([each.low > 0 for each in found]) < 0.025


def test_covers():
    rng, means = np.random.default_rng(0), np.add.outer([-0.6, 0, 0.6], [-0.3, 0.3])
    truth = 0.24 / (0.24 + 1.09) - 0.09 / (0.09 + 1.09)
    found = [Excesses(analysed(means, rng))[0] for _ in range(300)]
    assert np.mean([each.low <= truth <= each.high for each in found]) > 0.92


def test_refuses_a_model_too_large_to_hold():
    system, judge, auditor = np.indices((100, 30, 30)).reshape(3, -1)
    factors, each = {"system": system, "judge": judge, "auditor": auditor}, np.arange(len(system))
    with pytest.raises(TooManyLevels):
        type_2(factors, [*TERMS, ("auditor",), ("system", "auditor")], each % 2.0, each)


def test_a_large_crowd_gives_the_sums_of_squares_of_the_balanced_formulas():
    values = np.random.default_rng(0).normal(size=(60, 200, 2))
    system, judge, item = np.indices(values.shape).reshape(3, -1)
    found = type_2({"system": system, "judge": judge}, TERMS, values.ravel(), item)
    cells = values.mean(axis=2)
    main = np.array([cells.mean(axis=1).var(), cells.mean(axis=0).var()])
    assert found.squares == pytest.approx(values.size * np.append(main, cells.var() - main.sum()))
    assert list(found.df) == [59, 199, 59 * 199]
