import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from validity.teach.simulate import DEFECTS, Design, FieldDesign, simulate, simulate_field
from validity.teach.simulate.workspace import DESIGN

LARGE = DESIGN.but(items=20_000, runs=1, judge_error=0)
TINY = DESIGN.but(items=20, runs=2)


def tables(benchmark):
    frames = ("results", "items", "pairs", "panel", "constant_answer")
    return [getattr(benchmark, name).to_csv() for name in frames] + [benchmark.corpus]


def by_variant(defects):
    results = simulate(LARGE, 1, defects).results
    return results.pivot_table("score", "system", "variant")


@pytest.mark.parametrize("changes", [{}, {"graded": True}, {"clusters": (1, 3) * 2000}])
def test_the_scores_of_a_design_are_the_true_means(changes):
    design = Design((0.95, 0.6, 0.1), items=40_000, **changes)
    assert simulate(design, 0).gold.mean(axis=(1, 2, 3)) == pytest.approx(design.scores, abs=0.01)


def test_a_seed_fixes_every_table():
    assert tables(simulate(TINY, 3)) == tables(simulate(TINY, 3)) != tables(simulate(TINY, 4))


@pytest.mark.parametrize("name", DEFECTS)
def test_a_defect_of_size_zero_changes_nothing(name):
    def drawn(defects):
        if DEFECTS[name].of_field:
            return simulate_field(FieldDesign(8, 20), 0, defects).results.to_csv()
        return tables(simulate(TINY, 0, defects))

    assert drawn({name: 0}) == drawn({}) != drawn({name: DEFECTS[name].most})


def test_defects_have_the_size_that_was_asked_for():
    clean = by_variant({})
    fall = clean - by_variant({"prompt-fit": 0.1})
    assert fall.loc["A", "reworded"] == pytest.approx(0.1, abs=0.01) == fall.to_numpy().sum()
    kept = by_variant({"mistranslation": 0.3}) / clean
    assert list(kept["translated"]) == pytest.approx([0.7] * 3, abs=0.015)
    assert list(by_variant({"outages": 0.2})["original"] / clean["original"]) == pytest.approx(
        [1, 0.8, 1], abs=0.01
    )
    sizes = {"position-bias": 0.15, "self-bias": 0.05, "length-bias": 0.3, "shortcut": 0.25}
    benchmark = simulate(LARGE, 2, sizes)
    assert benchmark.pairs["chose_first"].mean() == pytest.approx(0.65, abs=0.01)
    marks = benchmark.panel.pivot_table("score", "system", "judge")
    assert marks.loc["C", "C"] - marks.loc["C", "A"] == pytest.approx(0.05, abs=0.007)
    own = benchmark.results.query("system == 'A'")
    slope = np.polyfit(own["length"], own["score"] - own["gold"], 1)[0]
    assert slope * 400 == pytest.approx(0.3, abs=0.04)
    assert benchmark.constant_answer["score"].mean() == 0.25


@given(
    st.lists(st.floats(0.01, 10), min_size=1, max_size=12),
    st.integers(12, 60),
    st.integers(1, 3),
    st.integers(1, 3),
)
def test_every_combination_has_one_row_and_every_cluster_an_item(sizes, items, runs, judges):
    design = Design((0.5, 0.4), items, runs, judges, clusters=tuple(sizes))
    benchmark = simulate(design, 0)
    keys = benchmark.results.drop(columns="score")
    assert len(keys.drop_duplicates()) == len(keys) == 2 * items * runs * judges
    assert len(pd.unique(benchmark.items["topic"])) == len(sizes)
