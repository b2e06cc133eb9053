"""A measurement's figures and tables, as the record keeps them."""

import math
from collections.abc import Mapping
from itertools import islice
from typing import Any

import numpy as np

from validity.checks.core.measurement import Table, Units
from validity.data.scope import Scope
from validity.record import Caption, Cell, FindingScope, Unit
from validity.scoring import scores_of
from validity.stats.effects import Interval

_LONGEST_CELL = 2000


def number(value: float | None) -> float | None:
    """Finite or null, and without the digits that are rounding error."""
    if value is None or not math.isfinite(value):
        return None
    return float(f"{value:.10g}") if abs(value) > 1e-13 else 0.0


def limits_of(statistic: Interval) -> dict[str, Any]:
    return {name: number(getattr(statistic, name)) for name in ("estimate", "low", "high")}


def unit_of(units: Units, scope: Scope) -> Unit:
    return scope.unit if units == "score" else units


def scoring_of(scope: Scope) -> str | None:
    scores = scores_of(scope)
    return None if scores.is_mean else scores.name


def rows_read(scope: Scope) -> FindingScope:
    return FindingScope(
        data=scope.dataset.name,
        metric=scope.metric.name,
        scoring=scoring_of(scope),
        systems=scope.systems,
        where=sorted(str(found) for found in scope.filters if found.column != "system"),
        items=len(scope.items) if scope.has("item") else None,
        rows=len(scope.all_rows),
    )


def tables_of(tables: Mapping[str, Table], scope: Scope) -> dict[str, Any]:
    rows, captions = {}, {}
    for name, table in tables.items():
        kept = islice(zip(*table.columns.values(), strict=True), table.most)
        rows[name] = [dict(zip(table.columns, map(_cell, row), strict=True)) for row in kept]
        captions[name] = Caption(
            title=table.title,
            units={column: unit_of(units, scope) for column, units in table.units.items()},
            omitted=max(map(len, table.columns.values())) - len(rows[name]),
            verbatim=list(table.verbatim),
        )
    return {"tables": rows, "captions": captions}


def _cell(value: Any) -> Cell:
    if isinstance(value, np.generic):
        value = value.item()
    if isinstance(value, float):
        return number(value)
    if isinstance(value, str):
        return value if len(value) <= _LONGEST_CELL else f"{value[:_LONGEST_CELL]} […]"
    return value if value is None or isinstance(value, int) else str(value)
