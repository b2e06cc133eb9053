"""The words of `matrix`."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from validity.checks.core.exhibits import chance_of_false_finding
from validity.checks.core.measurement import Untested
from validity.checks.core.wording import Found, Remedy, Wording, Words
from validity.data.dataset import Metric
from validity.problems import counted, listed, quoted
from validity.record import figure
from validity.stats.arrays import Mask

MEANS = "Each system's score in each scenario. A blank is a hole"
CELLS = "Share of the systems measured in each cell"
CELLS_CHART = "Share of the systems measured"
METRICS = "What each metric means"
TESTS = "If each full cell were an independent test, read without correction"
HOLES = "Holes"
UNDEFINED = "not stated"
BETTER = {True: "higher", False: "lower", None: None}


@dataclass(frozen=True)
class Facts:
    scenarios: list[str]
    metrics: list[str]
    full: Mask  # scenarios × metrics: every system has the cell
    to_fill: Callable[[float], int]  # the further cells that meet a threshold


def name_the_scenarios(by: str) -> str:
    return f"Name the scenario of each row (column `{by}`)."


def no_scenarios(by: str) -> Untested:
    return Untested(f"No row has a `{by}`.", name_the_scenarios(by))


def one_cell() -> Untested:
    return Untested(
        "One scenario and one metric make no matrix.",
        "Add scenarios, or declare more `metrics`.",
    )


def hidden_metrics(names: list[str]) -> str:
    return f"`matrix` leaves out {quoted(names)}."


def blank_rows(count: int, by: str) -> str:
    return f"`matrix` leaves out {counted(count, 'row')} with no `{by}`."


def lacking(systems: list[str], of: int) -> str:
    return "all" if len(systems) == of else listed(systems, 3)


def scale_of(metric: Metric) -> str | None:
    return None if metric.scale is None else f"{metric.scale[0]:g} to {metric.scale[1]:g}"


def describe(result: Found[Facts]) -> Wording:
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
    more = facts.to_fill(result.threshold)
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


WORDS = Words(
    question="Was every system measured on every metric in every scenario?",
    assumes=lambda options: (
        f"For each {options.by}, every system was measured on {{metric}} and the other metrics, "
        "with few holes."
    ),
    statistic="share of the scenario × metric cells that every system has",
    method="A cell is full where every system has at least one value of the metric in the "
    "scenario, which says nothing of how precise or how good those values are. Scenarios that the "
    "`items` table lists count even if nobody ran them.",
    describe=describe,
)
