import numpy as np
import pandas as pd
import pytest

import validity
from tests.support import oracle, rows
from validity import check
from validity.record import findings_of
from validity.stats.wrong_keys import reversed_items


def answers(takers, items=20, seed=0):
    """Simulated passes under Rasch's model."""
    rng = np.random.default_rng(seed)
    ease = rng.normal(size=(takers, 1)) + np.linspace(-1, 1, items)
    return (rng.logistic(size=ease.shape) < ease) * 1.0


def table_of(passed):
    return rows(**{f"S{at:04}": own for at, own in enumerate(passed)})


def miskeyed(takers):
    passed = answers(takers)
    passed[:, 7] = 1 - passed[:, 7]
    return passed


def test_difficulty_and_correlation_are_the_classical_ones():
    results, _ = oracle("alpha_item_total")
    wide = results.pivot(index="system", columns="item", values="score")
    for row in check("item-quality", results).tables["items"]:
        own = wide[row["item"]]
        assert row["difficulty"] == pytest.approx(own.mean())
        if own.nunique() > 1:
            assert row["item-rest correlation"] == pytest.approx(own.corr(wide.sum(axis=1) - own))


def test_a_drafted_audit_flags_the_class_s_tenth_question_and_blocks_nothing(shared):
    sheet = pd.read_csv(shared / "cases/scores/class.csv").rename(columns={"student": "system"})
    audit = validity.audit(sheet.melt("system", var_name="item", value_name="score"))
    [finding] = [f for f in findings_of(audit) if f.check == "item-quality"]
    first, *rest = finding.tables["items"]
    assert (first["item"], first["flag"]) == ("Q10", "reversed")
    assert first["item-rest correlation"] == pytest.approx(-0.39, abs=0.005)
    assert not any(row["flag"] for row in rest)
    assert "Q10" in finding.summary
    assert finding.verdict == "untested"
    assert audit.claim("recorded").verdict == "supported"


def test_slopes_start_at_100_systems_that_pass_or_fail():
    passed = miskeyed(100)
    finding = check("item-quality", table_of(passed))
    assert finding.tables["items"][0]["slope"] < 0 < finding.tables["items"][-1]["slope"]
    assert finding.charts[0].table == "information"
    for other in (passed[:99], np.where(np.eye(100, 20), 0.5, passed)):
        tables = check("item-quality", table_of(other)).tables
        assert "slope" not in tables["items"][0]
        assert "information" not in tables


def test_the_fit_is_shown(shared):
    [fit] = check("item-quality", shared / "data/lsat7/results.csv").tables["fit"]
    assert fit["log-likelihood"] == pytest.approx(-2658.805, abs=0.0005)


def test_copies_of_a_few_models_count_once():
    passed = np.repeat(answers(6, 60), 15, axis=0)
    results = table_of(passed)
    systems = pd.DataFrame({"system": results["system"].unique(), "family": np.arange(90) // 15})
    data = {"results": results, "systems": systems}
    for keys, flagged in (({}, True), ({"families": "family"}, False)):
        flags = {row["flag"] for row in check("item-quality", data | keys).tables["items"]}
        assert ("reversed" in flags) == flagged


def test_chance_seldom_reverses_an_item():
    rng = np.random.default_rng(0)
    tables = (rng.random((600, 30, 25)) < np.linspace(0.1, 0.9, 25)) * 1.0
    assert np.mean([reversed_items(one, np.arange(30)).any() for one in tables]) <= 0.05


def test_how_often_each_choice_was_picked():
    results = rows(**{name: [0, 1] for name in "VWXYZ"}).assign(
        choices=["red|green|blue", "A-B"] * 5,
        expected=["blue", "A"] * 5,
        response=["Green.", "A", "(B)", "a", "The answer is C", "A", "pink", "A", "b", "B"],
    )
    table = check("item-quality", results, choices="choices").tables["items"]
    columns = ["key", "picked A", "picked B", "picked C", "picked none"]
    assert {row["item"]: [row[name] for name in columns] for row in table} == {
        "i00000": ["C", 0, 0.6, 0.2, 0.2],
        "i00001": ["A", 0.8, 0.2, None, 0],
    }


def test_items_that_tell_nobody_apart_are_counted_and_what_is_lacking_is_said():
    passed = answers(12)
    passed[:, :3] = [0, 0, 1]
    finding = check("item-quality", table_of(passed))
    assert "2 items that no system passes, or the 1 item that every system" in finding.summary
    assert "Slopes (2PL) need 100 systems." in finding.captions["items"].title
