"""Does each facet's score say more than the total does?"""

from itertools import product
from typing import Any, Self

import numpy as np
from pydantic import ValidationInfo, model_validator

from validity.checks.common.facets import MOST_FACETS, facet_column
from validity.checks.common.system_correlations import on_families
from validity.checks.construct import subscores_text as text
from validity.checks.construct.subscores_text import Facts, Gains
from validity.checks.core import needs
from validity.checks.core.check import Check
from validity.checks.core.exhibits import heatmap_chart, intervals_chart, with_limits
from validity.checks.core.measurement import Bar, Measurement, Table
from validity.checks.core.options import Column, Options, setting_of
from validity.data.cells import names_of
from validity.data.families import families_of
from validity.data.scope import Scope
from validity.data.spec import Choice, Label, Some
from validity.stats.arrays import Codes, Mask, compact
from validity.stats.effects import Interval
from validity.stats.subscores import FEWEST_FAMILIES, FEWEST_SYSTEMS, Parcels, Subscores

_MOST_IN_HEATMAP = 12


class SubscoresOptions(Options):
    by: Column = "facet"
    """The column that sorts the items into facets. An item left blank counts in the total only."""
    report: Some[Label] = []
    """The facets whose scores are to be reported, if not all. The total still has every item."""

    @model_validator(mode="after")
    def _known_facets(self, info: ValidationInfo) -> Self:
        if self.report and (dataset := setting_of(info).dataset) and dataset.has(self.by):
            dataset.filter(self.by, Choice.model_validate(self.report))
        return self


def measure(scope: Scope, options: SubscoresOptions) -> Measurement[Facts]:
    needs.column(scope, options.by, text.label_items(options.by))
    labels = scope.item_labels(options.by)
    names = np.array(names_of(labels), dtype=object)
    needs.few_values(options.by, len(names), MOST_FACETS)
    claimed: Mask = names != ""
    if options.report:
        wanted = scope.dataset.filter(options.by, Choice.model_validate(options.report)).values
        if absent := sorted(wanted.difference(names)):
            raise text.no_items_of(absent)
        claimed = np.isin(names, list(wanted))
    if len(names) < 2:
        raise text.one_facet(options.by)
    clusters = scope.clusters_within(options.by)
    parcels = Parcels(labels.codes, np.arange(len(labels)) if clusters is None else clusters)
    measured = parcels.measured(scope.matrix)
    testable = measured.any(axis=0)
    if not (testable & claimed).any():
        raise text.nothing_to_compare(None if clusters is None else scope.dataset.spec.cluster)
    kept = np.asarray(measured[:, testable].all(axis=1))
    families, count = compact(families_of(scope)[kept])
    field = int(kept.sum()), count, int((~kept).sum())
    if kept.sum() < 3:
        return Measurement(Interval(np.nan, -1, 1), Facts(*field, None))
    found = Subscores(scope.matrix[kept], parcels, families)
    gains = Gains(
        names[claimed],
        found.gains(claimed),
        found.own.estimate[claimed],
        found.from_total.estimate[claimed],
        found.reliable[claimed],
        found.correlations[np.ix_(names != "", names != "")],
        [_carrier(scope, kept, families, found.carried_by(int(at))) for at in claimed.nonzero()[0]],
    )
    sizes = np.bincount(labels.codes)
    charts = [intervals_chart(text.GAINS_CHART, "subscores", "gain", "facet", reference=0)]
    if len(names) <= _MOST_IN_HEATMAP:
        charts += [heatmap_chart(text.CORRELATIONS, "correlations", "with", "facet", "correlation")]
    tables = _tables(found, gains, names, claimed, sizes)
    facts = Facts(*field, gains)
    return Measurement(
        gains.each.smallest(), facts, tables, charts, reservations=on_families(scope)
    )


def _carrier(
    scope: Scope, kept: Mask, families: Codes, found: tuple[int, float] | None
) -> tuple[str, float] | None:
    """With the family's name, or the system's where it stands alone."""
    if found is None:
        return None
    members, column = np.flatnonzero(kept)[families == found[0]], scope.dataset.spec.families
    names = scope.system_labels(column) if column and len(members) > 1 else scope.systems
    return str(names[members[0]]), found[1]


def _tables(
    found: Subscores, gains: Gains, names: Any, claimed: Mask, sizes: Codes
) -> dict[str, Table]:
    named = names != ""
    pairs = list(product(names[named], repeat=2))
    merits = {"facet": names[named], "items": sizes[named]}
    for name, prmse in (("own", found.own), ("total", found.from_total)):
        columns = (f"PRMSE from {name}", f"{name}, low", f"{name}, high")
        figures = (prmse.estimate, *prmse.plain)
        merits |= {column: own[named] for column, own in zip(columns, figures, strict=True)}
    return {
        "subscores": Table(
            text.GAINS,
            {
                "facet": gains.names,
                "items": sizes[claimed],
                "PRMSE from own": gains.own,
                "PRMSE from total": gains.from_total,
                **with_limits("gain", gains.each),
                "advice": gains.advice(0),
            },
        ),
        "prmse": Table(text.PRMSE, merits),
        "correlations": Table(
            text.CORRELATIONS,
            {
                "facet": [first for first, _ in pairs],
                "with": [second for _, second in pairs],
                "correlation": gains.correlations.ravel(),
            },
        ),
    }


def _draft(scope: Scope) -> list[dict[str, Any]]:
    if not scope.has("item") or len(scope.systems) < FEWEST_SYSTEMS:
        return []
    by = facet_column(scope)
    return [{"by": by}] if by and families_of(scope).max() + 1 >= FEWEST_FAMILIES else []


CHECK = Check(
    name="subscores",
    stage="construct",
    answers=["redundant-subscores"],
    options=SubscoresOptions,
    needs=[needs.drawn, needs.item_means, needs.varied_scores, needs.same_questions],
    measure=measure,
    unit="number",
    bar=Bar.fixed("above", 0),
    whole_field=True,
    outlasts_failures=True,
    draft=_draft,
    **text.WORDS,
)
