"""The five kinds of chart. Each returns its SVG elements and its height."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from validity.record import Cell, Chart, Unit
from validity.report.document import Figure
from validity.report.text import cell_text
from validity.report.writers.drawing.svg import (
    Axis,
    drawing,
    fit,
    fit_all,
    label,
    line,
    tag,
    text_width,
    tip,
)

Row = Mapping[str, Cell]
Drawn = tuple[list[str], float]

# A series differs from the next in its marker too, never in colour alone.
_SERIES = (
    ("accent", "m-3.5 0a3.5 3.5 0 1 0 7 0a3.5 3.5 0 1 0-7 0"),
    ("orange", "m-3-3h6v6h-6z"),
    ("teal", "m0-4.5l4 7.5h-8z"),
    ("pink", "m0-4.5l4.5 4.5-4.5 4.5-4.5-4.5z"),
    ("olive", "m0 4.5l4-7.5h-8z"),
    ("violet", "m-4-1.3h2.7v-2.7h2.6v2.7h2.7v2.6h-2.7v2.7h-2.6v-2.7h-2.7z"),
)
_TOP, _BOTTOM = 28, 248  # of a chart with two axes
_ROWS = 40  # a chart of more is a table, and the finding has that table


def chart_svg(figure: Figure, id: str, width: int) -> str:
    """Its title is read out, and left for a caption to show."""
    table = figure.table
    names = [column.name for column in table.columns]
    rows = [
        {name: cell for name, cell in zip(names, row, strict=True) if not isinstance(cell, tuple)}
        for row in table.rows
    ]
    units = {column.name: column.unit for column in table.columns}
    most = _ROWS if table.role == "exhibit" else len(rows)
    plot = Plot(figure.chart, rows, units, width, most, table.omitted, figure.measure, figure.notes)
    parts, height = KINDS[figure.chart.kind](plot)
    return drawing(parts, width, height, id, figure.chart.title)


@dataclass(frozen=True)
class Plot:
    chart: Chart
    rows: Sequence[Row]
    units: Mapping[str, Unit | None]
    width: int
    most: int  # labelled rows
    omitted: int
    measure: str
    notes: Sequence[str]

    def text(self, row: Row, column: str | None) -> str:
        return cell_text(row.get(column or ""), self.units.get(column or ""))

    def title(self, column: str) -> str:
        name = self.measure or column
        return f"{name} (points)" if self.units.get(column) == "points" else name

    def values(self, rows: Sequence[Row], *columns: str | None) -> list[float]:
        return [v for row in rows for c in columns if (v := _number(row, c)) is not None]

    @property
    def reference(self) -> list[float]:
        return [] if self.chart.reference is None else [self.chart.reference]


def intervals(plot: Plot) -> Drawn:
    chart = plot.chart

    def draw(row: Row, at: Axis, y: float) -> str:
        low, high, value = (_number(row, c) for c in (chart.low, chart.high, chart.x))
        drawn = ""
        if low is not None or high is not None:
            start, end = at.start if low is None else at(low), at.end if high is None else at(high)
            drawn = line(start, y, end, y, "accent", stroke_width=3, opacity=0.45)
        if value is not None:
            drawn += tag("circle", cx=at(value), cy=y, r=4, fill="accent")
        return drawn

    return _by_row(plot, draw, [])


def bars(plot: Plot) -> Drawn:
    def draw(row: Row, at: Axis, y: float) -> str:
        value = _number(row, plot.chart.x)
        return "" if value is None else line(at(0), y, at(value), y, "accent", stroke_width=11)

    return _by_row(plot, draw, [0])


def _by_row(plot: Plot, draw: Callable[[Row, Axis, float], str], spanned: list[float]) -> Drawn:
    """Names on the left and figures on the right. Names too long for that go above their marks."""
    chart, rows, width, notes = plot.chart, plot.rows[: plot.most], plot.width, plot.notes
    names = [plot.text(row, chart.y) for row in rows]
    figures = [plot.text(row, chart.x) for row in rows]
    widest = max(map(text_width, names), default=0)
    stacked = widest > 0.42 * width
    noted = max(map(text_width, notes), default=0)
    figures_end = width - (noted + 14 if noted else 1)
    at = Axis.over(
        plot.values(rows, chart.x, chart.low, chart.high) + plot.reference + spanned,
        16 if stacked else widest + 16,
        figures_end - max(map(text_width, figures), default=0) - 18,
        plot.units.get(chart.x),
    )
    pitch, short = 38 if stacked else 22, fit_all(names, width - 18)
    bottom = pitch * len(rows) + 6
    parts = [line(at(t), bottom - 4 if stacked else 0, at(t), bottom, "rule") for t in at.ticks]
    parts += [line(at(v), 0, at(v), bottom, "ink", stroke_dasharray="4 3") for v in plot.reference]
    for place, row in enumerate(rows):
        y, name = pitch * (place + 1) - 8, names[place]
        limits = " to ".join(filter(None, (plot.text(row, chart.low), plot.text(row, chart.high))))
        drawn = [
            tip(f"{name}: {figures[place]}" + (limits and f" ({limits})")),
            label(short[name], 16, y - 10) if stacked else label(name, widest, y + 4, "end"),
            line(at.start, y, at.end, y, "rule") if stacked else "",
            draw(row, at, y),
            label(figures[place], figures_end, y + 4, "end"),
            label(notes[place], width - 1, y + 4, "end", fill="muted") if noted else "",
        ]
        parts.append(tag("g", "".join(drawn)))
    parts += _x_axis(plot, at, [(tick, at.name(tick)) for tick in at.ticks], bottom)
    return _admit(parts, bottom + 40, len(rows), len(plot.rows) + plot.omitted, "rows")


def lines(plot: Plot) -> Drawn:
    chart = plot.chart
    rows = [row for row in plot.rows if _number(row, chart.y) is not None]
    up, parts = _y_axis(plot, plot.values(rows, chart.y, chart.low, chart.high) + plot.reference)
    across, ticks, place = _line_axis(plot, rows, _left(up) + 14)
    parts += _x_axis(plot, across, ticks, _BOTTOM)
    series: dict[str, list[Row]] = {}
    for row in sorted(rows, key=place):
        series.setdefault(plot.text(row, chart.series), []).append(row)
    names = list(dict.fromkeys(plot.text(row, chart.series) for row in rows))

    def points(rows: Sequence[Row], column: str | None) -> list[str]:
        known = ((place(row), _number(row, column)) for row in rows)
        return [f"{across(x):.1f} {up(y):.1f}" for x, y in known if y is not None]

    for order, name in reversed(list(enumerate(names))):
        path = points(series[name], chart.y)
        colour, marker = _SERIES[order] if order < len(_SERIES) else ("faint", "")
        drawn = tip(name) + tag(
            "path",
            d=f"M{'L'.join(path)}h0",
            fill="none",
            stroke=colour,
            stroke_width=1.8 if marker else 1,
            stroke_linecap="round",
        )
        if marker and (lows := points(series[name], chart.low)):
            band = lows + points(series[name], chart.high)[::-1]
            drawn += tag("path", d=f"M{'L'.join(band)}z", fill=colour, opacity=0.13)
        if marker and len(path) <= 25:
            drawn += tag("path", d="".join(f"M{point}{marker}" for point in path), fill=colour)
        parts.append(tag("g", drawn))
    legend, height = _legend(names if chart.series else [], plot.width, _BOTTOM + 40)
    return parts + legend, height


def _line_axis(
    plot: Plot, rows: Sequence[Row], start: float
) -> tuple[Axis, list[tuple[float, str]], Callable[[Row], float]]:
    """The axis, its named ticks, and where a row falls on it."""
    x, end = plot.chart.x, plot.width - 24
    values = sorted(set(plot.values(rows, x)))
    if len(values) < 2 or any(_number(row, x) is None for row in rows):
        names = list(dict.fromkeys(plot.text(row, x) for row in rows))
        order = {name: place for place, name in enumerate(names)}
        room = max(48, (end - start) / max(len(names), 1) - 6)
        ticks = [(float(order[name]), short) for name, short in fit_all(names, room).items()]
        at = Axis([-0.5, max(len(names), 1) - 0.5], start, end)
        return at, ticks, lambda row: order[plot.text(row, x)]
    # Sizes that double, as in a D-study, are read on a scale of ratios.
    doubling = (
        3 < len(values) <= 12
        and values[0] > 0
        and values[-1] >= 4 * values[len(values) // 2 - 1] >= 8 * values[0]
    )
    unit = plot.units.get(x)
    at = (
        Axis(values, start, end, unit, log=True)
        if doubling
        else Axis.over(values, start, end, unit)
    )
    return at, [(tick, at.name(tick)) for tick in at.ticks], lambda row: _number(row, x) or 0


def _legend(names: list[str], width: int, top: float) -> Drawn:
    short = fit_all(names, width - 30)
    entries = [(short[name], *style) for name, style in zip(names, _SERIES, strict=False)]
    if len(names) > len(_SERIES):
        entries.append((f"{len(names) - len(_SERIES)} more", "faint", ""))
    parts, x, y = [], 0.0, top + 12
    for name, colour, marker in entries:
        if x and x + 24 + text_width(name) > width:
            x, y = 0, y + 18
        parts += [
            line(x, y - 4, x + 18, y - 4, colour, stroke_width=1.5),
            tag("path", d=f"M{x + 9:.1f} {y - 4}{marker}", fill=colour),
            label(name, x + 24, y),
        ]
        x += 40 + text_width(name)
    return parts, y + 6 if entries else top


def scatter(plot: Plot) -> Drawn:
    chart = plot.chart
    rows = [row for row in plot.rows if len(plot.values([row], chart.x, chart.y)) == 2]
    up, parts = _y_axis(plot, plot.values(rows, chart.y) + plot.reference)
    across = Axis.over(
        plot.values(rows, chart.x), _left(up), plot.width - 24, plot.units.get(chart.x)
    )
    parts += _x_axis(plot, across, [(tick, across.name(tick)) for tick in across.ticks], _BOTTOM)
    points = [(across(x), up(y)) for x, y in (plot.values([r], chart.x, chart.y) for r in rows)]
    taken, few = [(x - 4, x + 4, y) for x, y in points], len(rows) <= 30
    shortened = fit_all((plot.text(row, chart.series) for row in rows if few), plot.width / 3, 11)
    for row, (x, y) in zip(rows, points, strict=True):
        name = plot.text(row, chart.series)
        about = tip(f"{name and f'{name}: '}{plot.text(row, chart.x)}, {plot.text(row, chart.y)}")
        parts.append(
            tag("circle", about, cx=x, cy=y, r=4 if few else 2.5, fill="accent", opacity=0.75)
        )
        short = shortened.get(name, "")
        size = text_width(short, 11)
        # A name that would cover a point or another name is left to the tooltip and the table.
        for left in (x + 7, x - 7 - size) if name and few else ():
            clear = not any(a < left + size and left < b and abs(y - c) < 11 for a, b, c in taken)
            if clear and across.start <= left <= plot.width - size:
                taken.append((left, left + size, y))
                start, anchor = (left, None) if left > x else (x - 7, "end")
                parts.append(label(short, start, y + 4, anchor, font_size=11, fill="muted"))
                break
    return _admit(parts, _BOTTOM + 40, len(plot.rows), len(plot.rows) + plot.omitted, "points")


def heatmap(plot: Plot) -> Drawn:
    chart, width = plot.chart, plot.width
    cells = {(plot.text(row, chart.y), plot.text(row, chart.x)): row for row in plot.rows}
    every_row, every_column = (list(dict.fromkeys(key[side] for key in cells)) for side in (0, 1))
    names = every_row[: plot.most]
    left = min(max(map(text_width, names), default=0), 0.38 * width) + 8
    columns = every_column[: int((width - left) // 15)]
    size = min((width - left) / max(len(columns), 1), 110)
    widest = max((text_width(column, 11) for column in columns), default=0)
    upright = widest > size - 4
    top = min(widest, 130) + 10 if upright else 20
    values = plot.values(plot.rows, chart.value) or [0]
    low, high = min(values), max(values)
    unit = plot.units.get(chart.value or "")
    low = min(low, 0) if unit == "share" else low  # or a table of 100% would look empty
    centre = chart.reference if chart.reference is not None else 0 if low < 0 else low
    reach = max(high - centre, centre - low) or 1

    def shade(value: float, x: float, y: float, wide: float, tall: float, about: str = "") -> str:
        # Never so deep that the figure on it is hard to read.
        depth = 0.05 + 0.45 * abs(value - centre) / reach
        colour = "accent" if value >= centre else "orange"
        return tag("rect", about, x=x, y=y, width=wide, height=tall, fill=colour, opacity=depth)

    parts, heads, sides = [], fit_all(columns, 130, 11), fit_all(names, left - 7)
    for place, column in enumerate(columns):
        x = left + size * (place + 0.5)
        turn = f"translate({x + 4:.1f} {top - 6:.1f}) rotate(-90)"
        parts.append(
            label(heads[column], 0, 0, transform=turn, font_size=11)
            if upright
            else label(column, x, 13, "middle", font_size=11)
        )
    for down, name in enumerate(names):
        y = top + 22 * down
        parts.append(label(sides[name], left - 8, y + 15, "end"))
        for place, column in enumerate(columns):
            row, x = cells.get((name, column), {}), left + size * place
            if (value := _number(row, chart.value)) is not None:
                text = plot.text(row, chart.value)
                roomy = text_width(text, 11) < size - 3
                parts.append(shade(value, x, y, size - 1, 21, "" if roomy else tip(text)))
                parts.append(label(text, x + size / 2, y + 15, "middle", font_size=11) * roomy)
    bottom = top + 22 * len(names) + 10
    parts += [shade(low + (high - low) * n / 5, 12 * n, bottom, 12, 10) for n in range(6)]
    key = f"{plot.title(chart.value or '')}: {cell_text(low, unit)} to {cell_text(high, unit)}"
    parts.append(label(fit(key, width - 80), 80, bottom + 9, fill="muted"))
    parts, height = _admit(parts, bottom + 16, len(names), len(every_row), "rows")
    parts, height = _admit(parts, height, len(columns), len(every_column), "columns")
    return _admit(parts, height, len(plot.rows), len(plot.rows) + plot.omitted, "cells")


def _number(row: Row, column: str | None) -> float | None:
    cell = row.get(column or "")
    return float(cell) if isinstance(cell, int | float) and math.isfinite(cell) else None


def _x_axis(plot: Plot, at: Axis, ticks: list[tuple[float, str]], y: float) -> list[str]:
    parts, free = [], -math.inf
    for tick, name in ticks:
        if at(tick) - (half := text_width(name, 11) / 2) > free:
            parts.append(label(name, at(tick), y + 15, "middle", font_size=11))
            free = at(tick) + half + 6
    middle = (at.start + at.end) / 2
    title = plot.title(plot.chart.x) + (" (log scale)" if at.log else "")
    parts.append(label(fit(title, 2 * min(middle, plot.width - middle)), middle, y + 33, "middle"))
    return [tag("g", "".join(parts), fill="muted")]


def _y_axis(plot: Plot, values: list[float]) -> tuple[Axis, list[str]]:
    up = Axis.over(values, _BOTTOM, _TOP, plot.units.get(plot.chart.y), 5)
    left, right = _left(up), plot.width - 10
    parts = [label(fit(plot.title(plot.chart.y), plot.width), 0, 12, fill="muted")]
    for tick in up.ticks:
        parts.append(line(left, up(tick), right, up(tick), "rule"))
        parts.append(
            label(up.name(tick), left - 7, up(tick) + 4, "end", font_size=11, fill="muted")
        )
    parts += [
        line(left, up(v), right, up(v), "ink", stroke_dasharray="4 3") for v in plot.reference
    ]
    return up, parts


def _left(up: Axis) -> float:
    return max(text_width(up.name(tick), 11) for tick in up.ticks) + 9


def _admit(parts: list[str], height: float, shown: int, total: int, what: str) -> Drawn:
    """A chart says what it leaves out."""
    if shown == total:
        return parts, height
    note = label(f"The first {shown:,} of {total:,} {what}.", 0, height + 12, fill="muted")
    return [*parts, note], height + 18


KINDS: dict[str, Callable[[Plot], Drawn]] = {
    "intervals": intervals,
    "bars": bars,
    "lines": lines,
    "scatter": scatter,
    "heatmap": heatmap,
}
