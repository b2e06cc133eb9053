"""The makings of the tables and charts that many checks show."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from validity.checks.core.measurement import Table, Units
from validity.record import Chart
from validity.stats.arrays import Codes, Floats
from validity.stats.effects import ALPHA, Effects


def with_limits(name: str, effects: Effects) -> dict[str, Floats]:
    return {name: effects.estimate, "low": effects.plain[0], "high": effects.plain[1]}


def ordered_table(
    title: str,
    order: Codes | Sequence[int],
    names: Mapping[str, Any],
    figures: Mapping[str, Any],
    rest: Mapping[str, Any] | None = None,
    *,
    unit: Units = "score",
    most: int = Table.most,
) -> Table:
    """Three groups of columns, with their rows put in `order`. `figures` are in `unit`."""
    columns = {
        heading: (cells if isinstance(cells, np.ndarray) else np.array(cells, dtype=object))[order]
        for heading, cells in {**names, **figures, **(rest or {})}.items()
    }
    return Table(title, columns, dict.fromkeys(figures, unit), most=most)


def intervals_chart(
    title: str, table: str, x: str, y: str, reference: float | None = None
) -> Chart:
    """Of a table that has the columns `low` and `high`."""
    return Chart(
        kind="intervals",
        title=title,
        table=table,
        x=x,
        y=y,
        low="low",
        high="high",
        reference=reference,
    )


def chance_of_false_finding(tests: int) -> float:
    """Of at least one, among independent tests that are read without correction."""
    return 1 - (1 - ALPHA) ** tests


def many_tests_table(title: str, tests: int) -> Table:
    chance = "chance of a false finding"
    return Table(
        title, {"tests": [tests], chance: [chance_of_false_finding(tests)]}, {chance: "share"}
    )


def heatmap_chart(title: str, table: str, x: str, y: str, value: str) -> Chart:
    return Chart(kind="heatmap", title=title, table=table, x=x, y=y, value=value)


def systems_scatter(title: str, table: str, x: str, y: str) -> Chart:
    """A point for each system, of a table that has the column `system`."""
    return Chart(kind="scatter", title=title, table=table, x=x, y=y, series="system")
