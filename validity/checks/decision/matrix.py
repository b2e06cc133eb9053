"""Was every system measured on every metric in every scenario?"""

import math
from functools import partial

import numpy as np

from validity.checks.core import needs
from validity.checks.core.check import Check
from validity.checks.core.exhibits import (
    heatmap_chart,
    many_tests_table,
)
from validity.checks.core.measurement import Bar, Measurement, Table, Units
from validity.checks.core.options import Column, NumberColumn, Options
from validity.checks.core.unknowns import Exposure
from validity.checks.decision import matrix_text as text
from validity.checks.decision.matrix_text import Facts
from validity.data.cells import among, names_of
from validity.data.rows import Rows
from validity.data.scope import Scope
from validity.data.spec import Some
from validity.scoring import scores_of
from validity.stats.arrays import Floats, Mask, combine, group_means, per_group
from validity.stats.effects import Interval

_MOST_SCENARIOS = 1000


class MatrixOptions(Options):
    by: Column = "scenario"
    """The column that names each scenario."""
    show: Some[NumberColumn] = []
    """The metrics. By default, all that the data set declares."""


def measure(scope: Scope, options: MatrixOptions) -> Measurement[Facts]:
    by, declared = options.by, scope.dataset.declared
    needs.column(scope, by, text.name_the_scenarios(by))
    names = list(dict.fromkeys(options.show or declared))
    scopes = [scope.with_metric(name) for name in names]
    scenarios = _scenarios(scope, by)
    if not scenarios:
        raise text.no_scenarios(by)
    needs.few_values(by, len(scenarios), _MOST_SCENARIOS)
    if len(scenarios) * len(names) < 2:
        raise text.one_cell()
    values = np.stack([_means(own, by, scenarios) for own in scopes], axis=-1)
    full = np.isnan(values).sum(axis=0) == 0
    facts = Facts(scenarios, names, full, partial(_cells_to_fill, full))
    reservations = []
    if hidden := [name for name in declared if name not in names]:
        reservations.append(text.hidden_metrics(hidden))
    if blank := int(among(_rows(scope, by).labels(by), [""]).sum()):
        reservations.append(text.blank_rows(blank, by))
    return Measurement(
        Interval(float(facts.full.mean())),
        facts,
        _tables(scope, facts, values, scopes),
        [heatmap_chart(text.CELLS_CHART, "cells", "metric", "scenario", "systems measured")],
        reservations=reservations,
    )


def _cells_to_fill(full: Mask, threshold: float) -> int:
    return max(math.ceil(min(threshold, 1) * full.size - 1e-9) - int(full.sum()), 1)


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
    scores = scores_of(scope)
    if scope.has("item") and not scores.is_mean:
        for at, name in enumerate(scenarios):
            if len(own := rows.select(among(rows.labels(by), [name])).scored()):
                means[:, at] = scores.within(own, scope.clustering, by).estimate
    elif len(rows):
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
            text.MEANS,
            {
                "scenario": scenarios.repeat(len(systems)),
                "system": np.tile(systems, len(scenarios)),
                **{name: values[:, :, at].T.ravel() for at, name in enumerate(units)},
            },
            units,
            most=2000,
        ),
        "cells": Table(
            text.CELLS,
            {
                "scenario": scenarios.repeat(len(metrics)),
                "metric": np.tile(metrics, len(scenarios)),
                "systems measured": measured.mean(axis=0).ravel(),
            },
            {"systems measured": "share"},
            most=2000,
        ),
        "metrics": Table(
            text.METRICS,
            {
                "metric": metrics,
                "definition": [own.metric.definition or text.UNDEFINED for own in scopes],
                "scale": [text.scale_of(own.metric) for own in scopes],
                "better": [text.BETTER[own.metric.higher_is_better] for own in scopes],
                "scenarios": facts.full.sum(axis=0),
            },
        ),
        "tests": many_tests_table(text.TESTS, int(facts.full.sum())),
    }
    if not facts.full.all():
        rows, columns = np.nonzero(~facts.full)
        lacking = (~measured[:, rows, columns]).T
        tables["holes"] = Table(
            text.HOLES,
            {
                "scenario": scenarios[rows],
                "metric": metrics[columns],
                "lacking": [text.lacking(list(systems[who]), len(systems)) for who in lacking],
            },
        )
    return tables


CHECK = Check(
    name="matrix",
    stage="decision",
    options=MatrixOptions,
    needs=[needs.sound_rows],
    measure=measure,
    unit="share",
    bar=Bar("at_least", (0.7, 0.8, 0.9)),
    outlasts_failures=True,
    exposure=Exposure(probes=lambda options: options.by == "variant"),
    **text.WORDS,
)
