"""Was every system measured on every metric in every scenario?"""

import math
from dataclasses import dataclass

import numpy as np

from validity.checks.core import needs
from validity.checks.core.check import Check
from validity.checks.core.exhibits import chance_of_false_finding, many_tests_table
from validity.checks.core.measurement import Bar, Measurement, Table, Units, Untested
from validity.checks.core.options import Column, NumberColumn, Options
from validity.checks.core.wording import Remedy, Result, Wording
from validity.data.cells import among, names_of
from validity.data.dataset import Metric
from validity.data.rows import Rows
from validity.data.scope import Scope
from validity.data.spec import Some
from validity.problems import counted, listed
from validity.record import Chart, figure
from validity.stats.arrays import Floats, Mask, combine, group_means, per_group
from validity.stats.effects import Interval

_MOST_SCENARIOS = 1000
_DIRECTIONS = {True: "higher", False: "lower", None: None}


class MatrixOptions(Options):
    by: Column = "scenario"
    """The column that names each scenario."""
    show: Some[NumberColumn] = []
    """The metrics. By default, all that the data set declares."""


@dataclass(frozen=True)
class Facts:
    scenarios: list[str]
    metrics: list[str]
    full: Mask  # scenarios × metrics: every system has the cell


def measure(scope: Scope, options: MatrixOptions) -> Measurement[Facts]:
    by, declared = options.by, scope.dataset.declared
    remedy = f"Name the scenario of each row (column `{by}`)."
    needs.column(scope, by, remedy)
    names = list(dict.fromkeys(options.show or declared))
    scopes = [scope.with_metric(name) for name in names]
    scenarios = _scenarios(scope, by)
    if not scenarios:
        raise Untested(f"No row has a `{by}`.", remedy)
    needs.few_values(by, len(scenarios), _MOST_SCENARIOS)
    if len(scenarios) * len(names) < 2:
        raise Untested(
            "One scenario and one metric make no matrix.",
            "Add scenarios, or declare more `metrics`.",
        )
    values = np.stack([_means(own, by, scenarios) for own in scopes], axis=-1)
    facts = Facts(scenarios, names, np.isnan(values).sum(axis=0) == 0)
    reservations = []
    if hidden := [f"`{name}`" for name in declared if name not in names]:
        reservations.append(f"`matrix` leaves out {listed(hidden)}.")
    if blank := int(among(_rows(scope, by).labels(by), [""]).sum()):
        reservations.append(f"`matrix` leaves out {counted(blank, 'row')} with no `{by}`.")
    chart = Chart(
        kind="heatmap",
        title="Share of the systems measured",
        table="cells",
        x="metric",
        y="scenario",
        value="systems measured",
    )
    return Measurement(
        Interval(float(facts.full.mean())),
        facts,
        _tables(scope, facts, values, scopes),
        [chart],
        reservations=reservations,
    )


def _rows(scope: Scope, by: str) -> Rows:
    return scope.all_rows if by == "variant" else scope.rows


def _scenarios(scope: Scope, by: str) -> list[str]:
    """With those that the `items` table lists and nobody ran."""
    names = set(names_of(_rows(scope, by).labels(by)))
    if scope.listed_items and scope.dataset.level(by) == "item":
        names.update(names_of(scope.dataset.attribute("item", by, scope.listed_items)))
    return sorted(names - {""})


def _means(scope: Scope, by: str, scenarios: list[str]) -> Floats:
    """Systems × scenarios, with each item counting once."""
    rows = _rows(scope, by)
    rows = rows.select(~among(rows.labels(by), [""]))
    means = np.full((len(scope.systems), len(scenarios)), np.nan)
    if len(rows):
        labels = rows.labels(by)
        places = np.array([scenarios.index(name) for name in names_of(labels)])
        cell = rows.system.astype(np.int64) * len(scenarios) + places[labels.codes]
        key, size = combine([cell, rows.item])
        by_item = group_means(key, rows.score, size)
        means = group_means(per_group(key, cell, size), by_item, means.size).reshape(means.shape)
    return means


def _tables(scope: Scope, facts: Facts, values: Floats, scopes: list[Scope]) -> dict[str, Table]:
    scenarios, metrics = (
        np.array(names, dtype=object) for names in (facts.scenarios, facts.metrics)
    )
    systems, measured = np.array(scope.systems, dtype=object), ~np.isnan(values)
    # A metric may be called `scenario`.
    units: dict[str, Units] = {
        f"{own.metric.name} (mean)" if own.metric.name == "scenario" else own.metric.name: own.unit
        for own in scopes
    }
    tables = {
        "matrix": Table(
            "Each system's mean in each scenario. A blank is a hole",
            {
                "scenario": scenarios.repeat(len(systems)),
                "system": np.tile(systems, len(scenarios)),
                **{name: values[:, :, at].T.ravel() for at, name in enumerate(units)},
            },
            units,
            most=2000,
        ),
        "cells": Table(
            "Share of the systems measured in each cell",
            {
                "scenario": scenarios.repeat(len(metrics)),
                "metric": np.tile(metrics, len(scenarios)),
                "systems measured": measured.mean(axis=0).ravel(),
            },
            {"systems measured": "share"},
            most=2000,
        ),
        "metrics": Table(
            "What each metric means",
            {
                "metric": metrics,
                "definition": [own.metric.definition or "not stated" for own in scopes],
                "scale": [_scale(own.metric) for own in scopes],
                "better": [_DIRECTIONS[own.metric.higher_is_better] for own in scopes],
                "scenarios": facts.full.sum(axis=0),
            },
        ),
        "tests": many_tests_table(
            "If each full cell were an independent test, read without correction",
            int(facts.full.sum()),
        ),
    }
    if not facts.full.all():
        rows, columns = np.nonzero(~facts.full)
        lacking = (~measured[:, rows, columns]).T
        tables["holes"] = Table(
            "Holes",
            {
                "scenario": scenarios[rows],
                "metric": metrics[columns],
                "lacking": ["all" if who.all() else listed(systems[who], 3) for who in lacking],
            },
        )
    return tables


def _scale(metric: Metric) -> str | None:
    return None if metric.scale is None else f"{metric.scale[0]:g} to {metric.scale[1]:g}"


def describe(result: Result[MatrixOptions, Facts]) -> Wording:
    facts, full = result.facts, result.facts.full
    count = int(full.sum())
    summary = (
        f"Every system was measured in {count:,} of {full.size:,} cells "
        f"({counted(len(facts.scenarios), 'scenario')} × {counted(len(facts.metrics), 'metric')}), "
        f"or {result.found}; at least {result.limit} is needed."
    )
    if count > 1:
        chance = chance_of_false_finding(count)
        said = figure(chance, "share") if chance < 0.9995 else "nearly 100%"
        summary += f" With a test in each, the chance of at least one false finding is {said}."
    if result.supported:
        return Wording(summary)
    whole = [name for name, cells in zip(facts.metrics, full.T, strict=True) if cells.all()]
    holes = (~full).sum(axis=0)
    thinnest = [facts.metrics[at] for at in np.argsort(-holes, kind="stable")[:3] if holes[at]]
    more = max(math.ceil(min(result.threshold, 1) * full.size - 1e-9) - count, 1)
    return Wording(
        summary,
        f"The systems can be compared in every scenario on {listed(whole, 8)} only."
        if whole
        else f"The systems can be compared in {counted(count, 'cell')} only, and on no metric "
        "throughout.",
        Remedy(
            f"Fill at least {counted(more, 'more cell')} for every system. Most holes are in "
            f"{listed(thinnest)}.",
            {"cells": more},
        ),
    )


CHECK = Check(
    name="matrix",
    stage="decision",
    question="Was every system measured on every metric in every scenario?",
    assumes=lambda options: (
        f"For each {options.by}, every system was measured on {{metric}} and the other metrics, "
        "with few holes."
    ),
    options=MatrixOptions,
    needs=[needs.sound_rows],
    measure=measure,
    describe=describe,
    statistic="share of the scenario × metric cells that every system has",
    unit="share",
    bar=Bar("at_least", (0.7, 0.8, 0.9)),
    method="A count. A cell is full where every system has at least one value of the metric in the "
    "scenario, which says nothing of how precise or how good those values are. Scenarios that the "
    "`items` table lists count even if nobody ran them.",
    outlasts_failures=True,
)
