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
from validity.checks.core.wording import BLANK
from validity.data.cells import names_of
from validity.data.scope import Scope
from validity.record import Chart, Verdict, Weighting
from validity.scoring import scores_of
from validity.stats.arrays import Codes, Floats, Mask, row_means
from validity.stats.effects import Interval

_MIN_ITEMS = 10
_SWAMPED = 10  # times as many items as the thinnest facet has
_BAR = Bar("at_least", (0.33, 0.50, 0.67))


class CoverageOptions(Options):
    by: Column = "facet"
    """The column that gives each item's facet. Separate several with `;`, `,` or `|`."""
    min_items: int = Field(_MIN_ITEMS, ge=1)
    """A facet with fewer items counts as not covered."""
    facets: Facets | None = None
    """The ability's parts, where there is no `construct.facets` to give them. Only a map to
    their shares sets targets."""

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
    given = options.facets if isinstance(options.facets, dict) else {}
    names = [facet for facet in dict.fromkeys(options.facets) if given.get(facet, 1) > 0]
    members, outside = _members(scope, options.by, names)
    facets, counts = np.array(names, dtype=object), members.sum(axis=1)
    shares = counts / scope.item_count
    targets = np.array([given.get(facet, 0) for facet in names]) / (sum(given.values()) or 1)
    ratios = np.where(counts >= options.min_items, shares / targets if given else 1.0, 0.0)
    order = np.lexsort((counts, ratios))
    figures = {"share": shares} | ({"target": targets, "coverage": ratios} if given else {})
    tables = {
        "facets": ordered_table(
            text.FACETS, order, {"facet": facets, "items": counts}, figures, unit="share"
        )
    }
    if outside:
        tables["outside"] = Table(
            text.OUTSIDE, {"label": list(outside), "items": list(outside.values())}, most=50
        )
    by_facet, weighting = _scores(scope, names, members, targets if given else None)
    lopsided = not given and counts.min() >= options.min_items and _lopsided(shares)
    facts = Facts(
        list(facets[order]),
        counts[order],
        targets[order] if given else None,
        scope.item_count,
        lopsided,
        lambda threshold: np.array([_BAR.passes(ratio, threshold) for ratio in ratios[order]]),
        partial(_items_to_add, counts[order], targets[order], scope.item_count, options.min_items),
    )
    lenient = (
        [text.lenient(options.min_items, _MIN_ITEMS)] if options.min_items < _MIN_ITEMS else []
    )
    title, x, line = (text.SHARES, "coverage", 1) if given else (text.FACETS, "items", None)
    return Measurement(
        Interval(float(ratios.min())),
        facts,
        tables | by_facet,
        [Chart(kind="bars", title=title, table="facets", x=x, y="facet", reference=line)],
        at_best=Verdict.INCONCLUSIVE if lopsided else Verdict.SUPPORTED,
        reservations=[*lenient, *_unweighted(scope, members)],
        weighting=weighting,
        bar=None if given else Bar.fixed("at_least", 1),
        label=None if given else text.enough_in_each(options.min_items),
    )


def _lopsided(shares: Floats) -> bool:
    """So uneven that the author must say whether it is meant."""
    swamping = shares.max() if shares.max() > 0.5 else shares.mean()
    return bool(swamping > _SWAMPED * shares.min() + 1e-12)


def _scores(
    scope: Scope, facets: list[str], members: Mask, targets: Floats | None
) -> tuple[dict[str, Table], Weighting | None]:
    scores = np.array([row_means(scope.matrix[:, items]) for items in members])  # facets × systems
    present = [at for at in range(len(facets)) if not np.isnan(scores[at]).any()]
    if not present:
        return {}, None
    columns = {"score": row_means(scope.matrix)}
    if targets is not None:
        columns["reweighted"] = targets[present] @ scores[present] / targets[present].sum()
    columns |= {f"facet {facets[at]}": scores[at] for at in present}
    title = text.SCORES if targets is None else text.REWEIGHTED
    table = ordered_table(title, scores_of(scope).order, {"system": scope.systems}, columns)
    weights = members.sum(axis=1) / members.sum() if targets is None else targets
    return {"scores": table}, Weighting(
        title=text.WEIGHTS,
        unit=scope.unit,
        lower_is_better=scope.sign < 0,
        weights={facets[at]: float(weights[at]) for at in present},
        values={
            system: {facets[at]: round(float(scores[at, s]), 10) for at in present}
            for s, system in enumerate(scope.systems)
        },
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
                name = part.strip(" []\"'") or BLANK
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
