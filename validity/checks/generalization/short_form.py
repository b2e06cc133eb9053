"""How few items keep the scores and the order?"""

from functools import cache
from itertools import takewhile
from typing import Any

import numpy as np
from pydantic import Field

from validity.argument.model import MARGINS
from validity.checks.common.facets import facet_column
from validity.checks.common.system_correlations import on_families
from validity.checks.core import needs
from validity.checks.core.check import Check
from validity.checks.core.exhibits import systems_scatter
from validity.checks.core.measurement import WITHIN_MARGIN, Condition, Measurement, Table
from validity.checks.core.options import Column, Options
from validity.checks.generalization import short_form_text as text
from validity.checks.generalization.short_form_text import ORDER, Facts, Trial
from validity.data.families import families_of
from validity.data.scope import Scope
from validity.record import Chart
from validity.stats.arrays import compact
from validity.stats.effects import Interval
from validity.stats.order import descending
from validity.stats.short_forms import (
    FEWEST_FAMILIES,
    FEWEST_ITEMS,
    FEWEST_SYSTEMS,
    Form,
    ShortForms,
    round_sizes,
)

# A shorter benchmark gains too little for a draft to bring it up.
_DRAFTED_FROM = 100
# Where half the items will not do, the search for a form that will goes up to this share.
_LONGEST = 0.8


class ShortFormOptions(Options):
    size: int | None = Field(None, ge=1)
    """The number of items in the form. By default the fewest, up to half, that pass at medium
    stakes."""
    by: Column | None = None
    """A column of facets, each of which keeps its share of the items."""


def measure(scope: Scope, options: ShortFormOptions) -> Measurement[Facts]:
    seen = ~np.isnan(scope.matrix)
    items = np.flatnonzero(seen.any(axis=0))
    if options.size and options.size >= len(items):
        raise text.no_shorter(options.size, len(items))
    if not options.size and len(items) < 2 * FEWEST_ITEMS:
        raise text.short_already(len(items))
    kept = seen[:, items].mean(axis=1) > 0.5
    families, count = compact(families_of(scope)[kept])
    field = int(kept.sum()), count, int((~kept).sum())
    if kept.sum() < FEWEST_SYSTEMS or count < FEWEST_FAMILIES:
        return Measurement(Interval(np.nan, 0, scope.width), Facts(*field, None))
    facets = scope.item_labels(options.by).codes if options.by else np.zeros_like(seen[0], int)
    forms = ShortForms(scope.matrix[np.ix_(kept, items)], families, facets[items])
    form_of, half = cache(forms.form), len(items) // 2
    sizes = sorted({half, *round_sizes(int(_LONGEST * len(items)))} - {0}, reverse=True)

    def fewest(margin: float, order: float) -> int | None:
        """The search stops at the first form that fails, so it needs no correction."""
        held = takewhile(lambda size: _holds(form_of(size), margin, order), sizes)
        return min(held, default=None)

    usual = MARGINS["medium"] * scope.width, ORDER.threshold("medium", 0, 1)
    size = options.size or min(fewest(*usual) or half, half)
    form, longest = form_of(size), form_of(options.size or half)
    # That the shortest form misses at higher stakes does not refute that some form would do.
    also = {
        "order": Condition(form.order[0], ORDER, refutes=False),
        "longest": Condition(longest.error[0], corroborates=True),
        "longest order": Condition(longest.order[0], ORDER),
    }
    trial = Trial(len(items), form, forms.at_random(size), fewest)
    systems = np.array(scope.systems, dtype=object)[kept][forms.held_out]
    order = descending(scope.sign * forms.full)
    tables = {
        "forms": _forms(forms, [form_of(one) for one in sorted({size, *sizes[::2]})]),
        "items": _items(scope, options, items[form.items], forms.difficulty[form.items]),
        "systems": Table(
            text.SYSTEMS,
            {"system": systems[order], "all items": forms.full[order], "form": form.scores[order]},
            dict.fromkeys(["all items", "form"], "score"),
        ),
    }
    charts = [
        systems_scatter(text.SYSTEMS, "systems", "all items", "form"),
        Chart(
            kind="lines", title=text.CURVE, table="forms", x="items", y=text.ERROR, series="form"
        ),
    ]
    facts = Facts(*field, trial)
    return Measurement(form.error[0], facts, tables, charts, also, reservations=on_families(scope))


def _holds(form: Form, margin: float, order: float) -> bool:
    return bool(0 < form.error.plain[1][0] <= margin and form.order.plain[0][0] >= order)


def _forms(forms: ShortForms, chosen: list[Form]) -> Table:
    rows = []
    for form in chosen:
        size = len(form.items)
        rows.append((size, text.CHOSEN, form.error.estimate[0], form.order.estimate[0]))
        rows.append((size, text.RANDOM, *forms.at_random(size)))
    names = "items", "form", text.ERROR, "rank correlation"
    columns = dict(zip(names, zip(*rows, strict=True), strict=True))
    return Table(text.FORMS, columns, {text.ERROR: "score"})


def _items(scope: Scope, options: ShortFormOptions, items: Any, means: Any) -> Table:
    columns = {"item": np.array(scope.items, dtype=object)[items]}
    if options.by:
        columns["facet"] = np.asarray(scope.item_labels(options.by))[items]
    columns["mean score"] = means
    return Table(text.ITEMS, columns, {"mean score": "score"}, most=len(items))


def _pinned(
    scope: Scope, options: ShortFormOptions, measured: Measurement[Facts]
) -> ShortFormOptions:
    trial = measured.facts.trial
    return options.model_copy(update={"size": len(trial.form.items)}) if trial else options


def _draft(scope: Scope) -> list[dict[str, Any]]:
    if len(scope.items) < _DRAFTED_FROM or len(scope.systems) < FEWEST_SYSTEMS:
        return []
    by = facet_column(scope)
    return [{"by": by} if by else {}] * int(families_of(scope).max() + 1 >= FEWEST_FAMILIES)


CHECK = Check(
    name="short-form",
    stage="generalization",
    answers=["lossy-short-form"],
    options=ShortFormOptions,
    needs=[
        needs.items,
        needs.sound_rows,
        needs.item_means,
        needs.scale,
        needs.varied_scores,
        needs.same_questions,
    ],
    measure=measure,
    unit="score",
    bar=WITHIN_MARGIN,
    whole_field=True,
    pinned=_pinned,
    outlasts_failures=True,
    draft=_draft,
    **text.WORDS,
)
