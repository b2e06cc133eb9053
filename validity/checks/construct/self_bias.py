"""Does a system do better where it is the judge, or wrote the items?"""

from functools import partial
from typing import Any, get_args

import numpy as np

from validity.checks.construct import self_bias_text as text
from validity.checks.construct.self_bias_roles import Role, Roles
from validity.checks.construct.self_bias_text import Facts
from validity.checks.core import needs
from validity.checks.core.check import Check
from validity.checks.core.exhibits import (
    heatmap_chart,
    intervals_chart,
    ordered_table,
    with_limits,
)
from validity.checks.core.measurement import (
    WITHIN_MARGIN,
    Bar,
    Condition,
    Measurement,
    Table,
)
from validity.checks.core.options import Column, Options
from validity.data.cells import names_of
from validity.data.scope import Scope
from validity.record import Verdict
from validity.scoring import scores_of
from validity.stats.arrays import Floats, group_means, row_means
from validity.stats.order import ascending, descending, ranks_of
from validity.stats.planning import growth_to_settle
from validity.stats.self_preference import SelfBias, item_places, self_bias

_PLACES = Bar("at_most", (0.3, 0.2, 0.1))


class SelfBiasOptions(Options):
    role: Role = "judge"
    """The hand that a system had: as `judge`, as the items' `author`, or `both`."""
    family: Column | None = None
    """A column of `systems`. A system's family are no peers, and their favour is tested too."""


def measure(scope: Scope, options: SelfBiasOptions) -> Measurement[Facts]:
    role, roles = options.role, Roles(scope, options.family)
    if role != "judge" and roles.mixed_authors:
        raise text.mixed_authors()
    if not roles.cases(role):
        raise text.nobody_holds(role)
    if roles.too_sparse:
        raise text.too_many_judges(len(roles.judges.names))
    merit = roles.merit()
    found = {each: f for each in get_args(Role) if (f := _facts(scope, roles, merit, each))}
    if role not in found:
        raise text.nothing_to_compare(role)
    facts = found[role]
    needs.several_usable(scope, facts.bias.items, text.COMPARED)
    places, bonus = facts.bias.places.largest_absolute(), facts.bias.bonus.largest_absolute()
    also = {"bonus": Condition(bonus, WITHIN_MARGIN, corroborates=True)}
    ranked = item_places(merit)
    holder = "author" if role == "author" else "judge"
    tables = {
        "systems": _systems(facts),
        "places": _who_ranks_whom(scope, roles, ranked, holder),
        "order": _order(
            scope, ranked, item_places(np.where(roles.independent(role), merit, np.nan))
        ),
    }
    if len(found) > 1:
        tables["roles"] = _side_by_side(found)
    charts = [
        intervals_chart(text.SYSTEMS_CHART, "systems", "self-bias", "system", reference=0),
        heatmap_chart(text.places_chart_title(holder), "places", holder, "system", "mean place"),
    ]
    at_best = Verdict.UNTESTED if facts.lacking else Verdict.SUPPORTED
    return Measurement(places, facts, tables, charts, also, at_best, read=["author"])


def _facts(scope: Scope, roles: Roles, merit: Floats, role: Role) -> Facts | None:
    if not (cases := roles.cases(role)):
        return None
    bias = self_bias(merit, list(cases.values()), scope.scale, scope.clustering)
    kept = [case for case, known in zip(cases, bias.known, strict=True) if known]
    lacking = sorted({system for system, _ in set(cases) - set(kept)})
    return Facts(bias, kept, lacking, role, partial(_growth, bias)) if kept else None


def _growth(bias: SelfBias, threshold: float, margin: float) -> float | None:
    places = growth_to_settle(bias.places, -threshold, threshold)
    bonus = growth_to_settle(bias.bonus, -margin, margin)
    if places is None or bonus is None:
        return None
    # Both must be settled at once, so each needs a little more than it would alone.
    return max(places, bonus) * (1 + 0.3 * min(places, bonus) / max(places, bonus))


def _systems(facts: Facts) -> Table:
    places, bonus = facts.bias.places, facts.bias.bonus
    return ordered_table(
        text.SYSTEMS,
        descending(np.abs(places.estimate)),
        {"system": [text.named(case) for case in facts.cases], **with_limits("self-bias", places)},
        {"bonus": bonus.estimate, "bonus low": bonus.plain[0], "bonus high": bonus.plain[1]},
    )


def _side_by_side(found: dict[Role, Facts]) -> Table:
    cases = sorted({case for facts in found.values() for case in facts.cases})
    columns: dict[str, Any] = {"system": [text.named(case) for case in cases]}
    for role, facts in found.items():
        estimates = dict(zip(facts.cases, facts.bias.places.estimate, strict=True))
        columns[f"as {role}"] = [estimates.get(case) for case in cases]
    return Table(text.ROLES, columns)


def _who_ranks_whom(scope: Scope, roles: Roles, places: Floats, holder: str) -> Table:
    if holder == "judge":
        names, means = roles.judges.names, row_means(places).T
    else:
        names, by_item = roles.authors.names, row_means(np.moveaxis(places, 0, -1))
        means = np.array([group_means(roles.author_of, row, len(names)) for row in by_item])
    system, held = np.nonzero(~np.isnan(means[scores_of(scope).order]))
    system = np.array(scores_of(scope).order)[system]
    return Table(
        text.places_title(holder),
        {
            "system": np.array(scope.systems, dtype=object)[system],
            holder: np.array(names, dtype=object)[held],
            "mean place": means[system, held],
        },
        most=1000,
    )


def _order(scope: Scope, places: Floats, independent: Floats) -> Table:
    """By places, as scores would reward a system for dropping a harsh judge."""
    usual, fair = (row_means(row_means(np.moveaxis(p, 0, -1))) for p in (places, independent))
    order = ascending(fair)

    def ranks(means: Floats) -> Floats:
        return np.where(np.isnan(means), np.nan, ranks_of(-means))[order]

    return Table(
        text.ORDER,
        {
            "system": [scope.systems[at] for at in order],
            "mean place": usual[order],
            "rank": ranks(usual),
            "mean place without": fair[order],
            "rank without": ranks(fair),
        },
    )


def _draft(scope: Scope) -> list[dict[str, Any]]:
    systems = {name.casefold() for name in scope.systems}
    return [
        {"role": role}
        for role in ("judge", "author")
        if scope.has(role) and systems & {n.casefold() for n in names_of(scope.rows.labels(role))}
    ]


CHECK = Check(
    name="self-bias",
    stage="construct",
    answers=["irrelevant-variance"],
    options=SelfBiasOptions,
    needs=[needs.drawn, needs.item_means, needs.rivals, needs.varied_scores],
    measure=measure,
    unit="number",
    bar=_PLACES,
    draft=_draft,
    outlasts_failures=True,
    **text.WORDS,
)
