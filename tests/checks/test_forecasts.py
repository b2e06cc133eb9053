"""Forecasts against simulated larger benchmarks, and what the report says will grow."""

import numpy as np
import pytest

import validity
from tests.benchmarks.accuracy import simulate
from tests.benchmarks.widths.forecasts import GROWTHS, PILOT, TOPICS, UNEQUAL, forecast
from tests.support import argue
from validity.report.compose import what_if
from validity.report.text import plain

# The others take more rows or replications than a test can spare: `docs/accuracy.md` has them all.
CHEAP = [g for g in GROWTHS if g.larger.runs * g.larger.judges <= 3 and g.pilot != UNEQUAL]


@pytest.mark.parametrize("growth", CHEAP, ids=lambda growth: f"{growth.check}, {growth.note}")
def test_a_larger_benchmark_gives_about_what_was_forecast(growth):
    assert 0.65 < forecast(growth, 8).ratio < 1.9


def lumpy():
    return simulate(TOPICS.but(system_cluster_share=0.25), np.random.default_rng(0)).data()


def test_more_items_in_the_same_clusters_promise_less():
    found = validity.check("comparison", lumpy(), better="A", than="B")
    assert (found.clusters.column, found.clusters.count) == ("topic", 12)
    now, new, same = (
        one.high - one.low for one in (found, found.projections[-1], found.clusters.projections[-1])
    )
    assert new < now / 4 < now * 0.6 < same < now
    [as_run] = [p for p in found.clusters.projections if p.as_run]
    assert (as_run.low, as_run.high) == pytest.approx((found.low, found.high))


def test_independent_items_have_one_forecast():
    found = validity.check("precision", simulate(PILOT, np.random.default_rng(0)).data())
    assert found.projections and found.clusters is None


def test_the_report_says_which_grows():
    data = lumpy()
    claim = {"stage": "generalization", "evidence": [{"check": "precision"}]}
    audit = argue({"known": claim}, data.pop("results"), keys=data)
    [outlook] = [b for b in what_if.section(audit).blocks if getattr(b, "role", "") == "outlook"]
    new, same = (plain(group.blocks[0].text) for group in outlook.blocks)
    assert new.startswith("If further items bring new values of topic, 20 items to each")
    assert same.startswith("If all items stay within the 12 values of topic")
