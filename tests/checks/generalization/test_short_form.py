import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from validity import check
from validity.stats.short_forms import Errors, ShortForms, held_out
from validity.teach.simulate import FieldDesign, simulate_field

DESIGN = FieldDesign(80, 120, families=(2,))


def test_the_figures_are_those_of_the_listed_items_on_the_listed_systems():
    field = simulate_field(DESIGN, 0)
    finding = check("short-form", field.data(), size=40, by="facet")
    items = pd.DataFrame(finding.tables["items"])
    assert items["facet"].value_counts().tolist() == [10] * 4
    table = field.results.pivot(index="system", columns="item", values="score")
    table = table.loc[[row["system"] for row in finding.tables["systems"]]]
    form, full = table[items["item"]].mean(axis=1), table.mean(axis=1)
    assert finding.estimate == pytest.approx(2 * np.sqrt(((form - full) ** 2).mean()))
    chosen, at_random = (row for row in finding.tables["forms"] if row["items"] == 40)
    assert chosen["rank correlation"] == pytest.approx(stats.spearmanr(form, full).statistic)
    # The standard error of a sample drawn without replacement.
    error = 2 * np.sqrt(table.var(axis=1).mean() * (1 / 40 - 1 / 120))
    assert at_random["margin of error"] == pytest.approx(error, rel=0.15)


@given(st.integers(0, 999), st.integers(1, 39))
def test_those_held_out_are_whole_families_and_have_no_say_in_the_items(seed, size):
    field = simulate_field(FieldDesign(30, 40, families=(3, 1, 2)), seed)
    out = held_out(field.matrix, field.family)
    assert not set(field.family[out]) & set(field.family[~out])
    # Other answers with the same totals. Fractions keep two families from tying.
    matrix = field.matrix.copy()
    matrix[:, 0] = np.random.default_rng(seed).random(30)
    before = ShortForms(matrix, field.family, field.facet)
    matrix[before.held_out] = matrix[before.held_out, ::-1]
    after = ShortForms(matrix, field.family, field.facet)
    assert list(after.items(size)) == list(before.items(size))
    assert len(set(after.items(size))) == size


@pytest.mark.parametrize("count", [15, 60])
def test_the_margin_of_error_covers_also_where_the_errors_differ_in_size(count):
    rng = np.random.default_rng(0)
    errors = rng.normal(size=(400, count)) * np.sqrt(rng.gamma(3, 1 / 3, (400, count)))
    low, high = np.array([Errors(own, np.arange(count)).plain for own in errors])[:, :, 0].T
    assert max((low > 2).mean(), (high < 2).mean()) <= 0.05


def test_without_a_size_it_finds_the_fewest_and_names_those_for_other_stakes():
    data = simulate_field(FieldDesign(60, 1000), 0).data()
    finding = check("short-form", data, by="facet", stakes="high")
    size = len(finding.tables["items"])
    assert size < 500 < finding.more["size"]
    assert finding.verdicts["medium"] == "supported" != finding.verdict
    again = check("short-form", data, by="facet", stakes="high", **finding.more)
    assert again.verdict == "supported"


def test_scores_that_agree_are_not_enough_where_the_order_is_lost():
    data = simulate_field(FieldDesign(100, 400), 0, {"guesswork": 1}).data()
    finding = check("short-form", data, size=160)
    assert finding.high < finding.threshold
    assert finding.verdict == "refuted"


@pytest.mark.parametrize(
    ("changes", "more"),
    [({"systems": 1}, {"systems": 29}), ({"families": (8,)}, {"systems": 10, "families": 10})],
)
def test_too_few_systems_or_families_settle_nothing(changes, more):
    finding = check("short-form", simulate_field(DESIGN.but(**changes), 0).data())
    assert (finding.verdict, finding.more) == ("inconclusive", more)


def test_a_system_with_few_results_is_left_out_and_counted():
    field = simulate_field(DESIGN, 0)
    finding = check("short-form", field.data(results=field.results[100:]))
    assert "leaves out 1 system" in finding.summary


def test_a_form_must_be_shorter():
    data = simulate_field(DESIGN.but(items=8), 0).data()
    assert "no shorter than the 8" in check("short-form", data, size=8).summary
    assert check("short-form", data).verdict == "untested"
    assert len(check("short-form", data, size=1).tables["items"]) == 1
