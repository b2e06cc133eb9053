"""A finding's sentence and its drawing give the same interval, and any other is named."""

import re

import numpy as np
import pytest

import validity
from tests.benchmarks.accuracy.cases import checks_with_scenarios, scenario
from tests.benchmarks.accuracy.replicate import judged
from tests.support import simulated
from validity.checks.core.wording import between
from validity.report.compose.findings import finding_card
from validity.report.document import Paragraph
from validity.report.text import plain
from validity.stats.effects import Interval

LIMITS = re.compile(r"95% interval (undefined|\S+ to \S*[\d%])")


def samples(check):
    """With a defect, and with too few items to tell. Other cases have truths that are slow."""
    kinds = ("detection", "advice", *["errors"] * (check == "convergence"))
    for case in scenario(check).CASES:
        if case.kind in kinds:
            yield case.draw(case.design, np.random.default_rng(0))


def notes(finding):
    blocks = finding_card(finding, {}).blocks
    return [plain(b.text) for b in blocks if isinstance(b, Paragraph) and b.role == "note"]


def holds_for(finding):
    strip = finding_card(finding, {}).strip
    if strip is None or strip.low is None or strip.high is None:
        return
    drawn = between(Interval(strip.estimate, strip.low, strip.high), finding.unit)
    assert LIMITS.findall(finding.summary)[:1] in ([drawn], []), finding.summary
    for chart in (chart for chart in finding.charts if chart.low == "low"):  # others are ranges
        rows = [row for rows in finding.tables.values() for row in rows]
        limits = {(row.get(chart.low), row.get(chart.high)) for row in rows}
        assert (strip.low, strip.high) in limits or finding.statistic in " ".join(notes(finding))


@pytest.mark.parametrize("check", checks_with_scenarios())
def test_every_check(check):
    for sample in samples(check):
        holds_for(judged(check, sample).finding("medium"))


THREE = simulated({"A": 0.8, "B": 0.6, "C": 0.5})


@pytest.mark.parametrize(
    ("check", "options"),
    [
        ("requirement", {"at_least": 0.7}),
        ("requirement", {"at_most": 0.7}),
        ("comparison", {"better": "C"}),
        ("comparison", {"better": "C", "than": "B", "no_worse_by": 0.01}),
        ("comparison", {"equivalent": ["C", "A"]}),
    ],
)
def test_the_worst_of_several_and_a_lead_below_zero(check, options):
    finding = validity.check(check, THREE, **options)
    assert LIMITS.search(finding.summary)
    holds_for(finding)


def test_rows_are_set_apart_only_where_their_limits_differ():
    assert not notes(validity.check("comparison", THREE, better="A", than="B"))
    [note] = notes(validity.check("comparison", THREE, better="A"))
    assert "smallest lead, whose upper limit allows for 2 comparisons" in note
