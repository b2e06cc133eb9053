import re
from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.report import pages
from validity.record import Chart, Finding
from validity.report import render
from validity.report.compose.findings import strip_of
from validity.report.document import Column, Figure, TableBlock
from validity.report.writers import drawing
from validity.report.writers.drawing import svg
from validity.report.writers.drawing.charts import KINDS


def parts(drawn, name):
    return ElementTree.fromstring(drawn).findall(f".//{{*}}{name}")


def words(drawn):
    return [text.text for text in parts(drawn, "text")]


def draw(kind, rows, omitted=0, width=640, **columns):
    chart = Chart(kind=kind, title="A chart", table="t", **{"x": "x", "y": "y", **columns})
    header = tuple(Column(name, {"x": "points"}.get(name)) for name in (rows[0] if rows else ()))
    table = TableBlock(
        header, tuple(tuple(row[c.name] for c in header) for row in rows), omitted=omitted
    )
    return drawing.draw(Figure(chart, table), width=width)


def strip(**figures):
    finding = Finding(
        id="f",
        kind="check",
        assumes="",
        summary="",
        verdict="inconclusive",
        unit="points",
        **figures,
    )
    block = strip_of(finding)
    return block and drawing.draw(block)


def test_a_point_lies_where_the_axis_says():
    drawn = draw("intervals", [{"y": "A", "x": 0.3, "lo": 0.2, "hi": 0.6}], low="lo", high="hi")
    ticks = {text.text: float(text.get("x")) for text in parts(drawn, "text")}
    [point] = parts(drawn, "circle")
    assert float(point.get("cx")) == pytest.approx(ticks["30"], abs=0.1)
    [span] = [path for path in parts(drawn, "path") if path.get("stroke-width") == "3"]
    low, _, high, _ = map(float, re.findall(r"[\d.]+", span.get("d")))
    assert (low, high) == pytest.approx((ticks["20"], ticks["60"]), abs=0.1)


def test_bars_start_from_zero():
    assert "0" in words(draw("bars", [{"y": "A", "x": 0.91}, {"y": "B", "x": 0.93}]))


def test_sizes_that_double_get_a_log_scale_that_says_so():
    def title(sizes):
        return words(draw("lines", [{"n": n, "y": 0.5} for n in sizes], x="n"))[-1]

    assert title([20, 40, 80, 160, 320]) == "n (log scale)"
    assert title([1, 2, 3, 4, 5]) == title(range(1, 11)) == "n"


def test_a_chart_says_what_it_leaves_out():
    rows = [{"y": f"s{n}", "x": n / 100} for n in range(50)]
    assert "The first 40 of 57 rows." in words(draw("bars", rows, omitted=7))


NUMBERS = st.none() | st.integers(-5, 10**6) | st.floats(-1e12, 1e12)
CELLS = NUMBERS | st.booleans() | st.text(max_size=60)


@pytest.mark.parametrize("kind", KINDS)
@given(
    rows=st.lists(
        st.fixed_dictionaries({"x": CELLS, "y": CELLS, "a": NUMBERS, "b": NUMBERS, "s": CELLS}),
        max_size=8,
    ),
    width=st.sampled_from([320, 640]),
)
def test_any_table_gives_a_well_formed_chart_with_its_points_in_view(kind, rows, width):
    drawn = draw(kind, rows, width=width, low="a", high="b", value="a", series="s")
    assert all(0 <= float(point.get("cx")) <= width for point in parts(drawn, "circle"))
    assert not any(re.search("nan|inf", path.get("d")) for path in parts(drawn, "path"))


@pytest.mark.parametrize(
    ("direction", "inside"), [("at_least", True), ("above", True), ("at_most", False)]
)
def test_the_shaded_zone_is_the_good_side_of_the_threshold(direction, inside):
    drawn = strip(estimate=0.3, low=0.25, high=0.4, threshold=0.2, direction=direction)
    zone, [point] = parts(drawn, "rect")[1], parts(drawn, "circle")
    assert (0 < float(point.get("cx")) - float(zone.get("x")) < float(zone.get("width"))) is inside
    assert "30.0 points (25.0 to 40.0)" in words(drawn)


def test_a_finding_with_no_figure_has_no_strip():
    assert strip(threshold=0.2, direction="above") is None


def test_the_scores_chart_names_every_system_with_its_ranks():
    audit = pages.korean()
    shown = words(render(audit, ["svg"])["figures/scores.main.svg"])
    assert {score.system for score in audit.scores} | {"rank 1 to 2", "rank 3"} <= set(shown)


def test_a_scores_tooltip_gives_its_limits_in_points_too():
    audit = pages.korean()
    best, drawn = audit.scores[0], render(audit, ["svg"])["figures/scores.main.svg"]
    assert f"({100 * best.low:.1f} to {100 * best.high:.1f})" in parts(drawn, "title")[1].text


def test_a_shortened_name_keeps_both_ends():
    short = svg.fit("laboratory/a-very-long-name-for-a-model-v017", 150)
    assert short.startswith("lab") and short.endswith("v017") and svg.text_width(short) <= 150


def test_each_light_colour_has_one_dark_twin():
    assert len(set(svg.COLOUR.values())) == len(svg.PALETTE)


@given(st.sets(st.text("ab-1", max_size=6), min_size=2, max_size=12), st.integers(60, 300))
def test_names_that_differ_still_do_once_shortened(middles, width):
    names = [f"a-long-laboratory/model-{middle}-instruct-with-a-long-tail" for middle in middles]
    short = svg.fit_all(names, width)
    assert len(set(short.values())) == len(names)
    assert all(svg.text_width(text) <= width + 1e-6 for text in short.values())


def test_a_shortened_name_keeps_the_part_that_tells_it_apart():
    names = [f"meta-llama/Meta-Llama-3.1-{size}-Instruct-Turbo-quantised" for size in ("8B", "70B")]
    assert ["8B" in short or "70B" in short for short in svg.fit_all(names, 130).values()] == [1, 1]
