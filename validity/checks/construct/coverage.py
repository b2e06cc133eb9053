"""Do the items sample every part of the ability?"""

import re
from functools import partial
from typing import Any, Self

import numpy as np
from pydantic import Field, ValidationInfo, model_validator

from validity.argument.model import Facets
from validity.checks.construct import coverage_text as text
from validity.checks.construct.coverage_text import Facts
from validity.checks.core import needs
from validity.checks.core.check import Check, as_it_is
from validity.checks.core.exhibits import ordered_table
from validity.checks.core.measurement import Bar, Measurement, Table
from validity.checks.core.options import Column, Options, setting_of
from validity.data.cells import names_of
from validity.data.scope import Scope
from validity.record import Chart, Weighting
from validity.scoring import scores_of
from validity.stats.arrays import Codes, Floats, Mask, row_means
from validity.stats.effects import Interval

_MIN_ITEMS = 10
_BAR = Bar("at_least", (0.33, 0.50, 0.67))


class CoverageOptions(Options):
    by: Column = "facet"
    """The column that gives each item's facet. Separate several with `;`, `,` or `|`."""
    min_items: int = Field(_MIN_ITEMS, ge=1)
    """A facet with fewer items counts as not covered."""
    facets: Facets | None = None
    """The ability's parts, where there is no `construct.facets` to give them."""

    @model_validator(mode="before")
    @classmethod
    def _from_construct(cls, written: Any, info: ValidationInfo) -> Any:
        facets = setting_of(info).facets
        if facets and written.get("facets", facets) != facets:
            raise ValueError("The facets are those of `construct`. Remove `facets` here.")
        return {**written, "facets": facets} if facets else written

    @model_validator(mode="after")
    def _some_target(self) -> Self:
        if isinstance(self.facets, dict) and not any(self.facets.values()):
            raise ValueError("Give at least one facet a share above zero.")
        return self


def measure(scope: Scope, options: CoverageOptions) -> Measurement[Facts]:
    if not options.facets:
        raise text.no_facets()
    needs.column(scope, options.by, text.label_the_items(options.by))
    wanted = (
        options.facets if isinstance(options.facets, dict) else dict.fromkeys(options.facets, 1.0)
    )
    wanted = {facet: share for facet, share in wanted.items() if share > 0}
    targets = np.array(list(wanted.values())) / sum(wanted.values())
    members, outside = _members(scope, options.by, list(wanted))
    counts = members.sum(axis=1)
    shares = counts / scope.item_count
    ratios = np.where(counts >= options.min_items, shares / targets, 0.0)
    order = np.lexsort((counts, ratios))
    facets = np.array(list(wanted), dtype=object)
    scores = np.array([row_means(scope.matrix[:, items]) for items in members])  # facets × systems
    present = [at for at in range(len(facets)) if not np.isnan(scores[at]).any()]
    tables = {
        "facets": ordered_table(
            text.FACETS,
            order,
            {"facet": facets, "items": counts},
            {"share": shares, "target": targets, "coverage": ratios},
            unit="share",
        )
    }
    if outside:
        tables["outside"] = Table(
            text.OUTSIDE, {"label": list(outside), "items": list(outside.values())}, most=50
        )
    weighting = None
    if present:
        reweighted = targets[present] @ scores[present] / targets[present].sum()
        columns = {"score": row_means(scope.matrix), "reweighted": reweighted}
        columns |= {f"facet {facets[at]}": scores[at] for at in present}
        tables["scores"] = ordered_table(
            text.SCORES, scores_of(scope).order, {"system": scope.systems}, columns
        )
        weighting = Weighting(
            title=text.WEIGHTS,
            unit=scope.unit,
            weights={facets[at]: float(targets[at]) for at in present},
            values={
                system: {facets[at]: round(float(scores[at, s]), 10) for at in present}
                for s, system in enumerate(scope.systems)
            },
        )
    facts = Facts(
        list(facets[order]),
        counts[order],
        targets[order],
        scope.item_count,
        lambda threshold: np.array([_BAR.passes(ratio, threshold) for ratio in ratios[order]]),
        partial(_items_to_add, counts[order], targets[order], scope.item_count, options.min_items),
    )
    lenient = (
        [text.lenient(options.min_items, _MIN_ITEMS)] if options.min_items < _MIN_ITEMS else []
    )
    return Measurement(
        Interval(float(ratios.min())),
        facts,
        tables,
        [
            Chart(
                kind="bars", title=text.SHARES, table="facets", x="coverage", y="facet", reference=1
            )
        ],
        reservations=[*lenient, *_unweighted(scope, members)],
        weighting=weighting,
    )


def _unweighted(scope: Scope, members: Mask) -> list[str]:
    strata = scope.sampling.strata
    used = set[int]() if strata is None else set(strata[members.any(axis=0)])
    groups = [group for at, group in enumerate(scope.mix) if at in used and not scope.mix[group]]
    return [text.unweighted(groups)] if groups else []


def _members(scope: Scope, column: str, facets: list[str]) -> tuple[Mask, dict[str, int]]:
    """Facets × items, for the items that have a score, and the count of every other label."""
    labels = scope.item_labels(column)
    scored = (~np.isnan(scope.matrix)).any(axis=0)
    sizes = np.bincount(labels.codes[scored], minlength=len(labels.categories))
    places = {_plain(facet): place for place, facet in enumerate(facets)}
    has = np.zeros((len(facets), len(sizes)), dtype=bool)
    outside: dict[str, int] = {}
    for code, label in enumerate(names_of(labels)):
        for part in [label] if _plain(label) in places else re.split("[;,|]", label):
            if _plain(part) in places:
                has[places[_plain(part)], code] = True
            elif sizes[code]:
                name = part.strip(" []\"'") or "(blank)"
                outside[name] = outside.get(name, 0) + int(sizes[code])
    return has[:, labels.codes] & scored, outside


def _plain(label: str) -> str:
    return re.sub(r"[\s_-]+", " ", label.strip(" []\"'")).casefold()


def _items_to_add(
    present: Codes, targets: Floats, items: int, least: int, threshold: float
) -> Codes:
    """Items added to one facet thin out the others, so repeat until none falls short."""
    counts = present
    for _ in range(1000):
        total = items + (counts - present).sum()
        needed = np.maximum(np.ceil(min(threshold, 0.99) * targets * total - 1e-9), least)
        if (counts >= needed).all():
            break
        counts = np.maximum(counts, needed).astype(int)
    return counts - present


CHECK = Check(
    name="coverage",
    stage="construct",
    answers=["underrepresentation"],
    options=CoverageOptions,
    needs=[needs.items, needs.item_means, needs.scores],
    measure=measure,
    unit="share",
    bar=_BAR,
    draft=as_it_is,
    outlasts_failures=True,
    **text.WORDS,
)
