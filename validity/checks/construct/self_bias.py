"""Does a system do better where it is the judge, or wrote the items?"""

from dataclasses import dataclass
from typing import Any, get_args

import numpy as np

from validity.argument import plans
from validity.checks.construct._roles import Role, Roles
from validity.checks.core import needs
from validity.checks.core.check import Check
from validity.checks.core.exhibits import intervals_chart, ordered_table, with_limits
from validity.checks.core.measurement import (
    WITHIN_MARGIN,
    Bar,
    Condition,
    Measurement,
    Table,
    Untested,
)
from validity.checks.core.options import Column, Options
from validity.checks.core.wording import Remedy, Result, Wording, add_items, between
from validity.data.cells import names_of
from validity.data.dataset import scale_hint
from validity.data.scope import Scope
from validity.problems import listed
from validity.record import Chart, Verdict, amount, figure
from validity.scoring import scores_of
from validity.stats.arrays import Floats, group_means, row_means
from validity.stats.effects import Interval
from validity.stats.order import ascending, descending, highest_at, ranks_of
from validity.stats.planning import growth_to_settle
from validity.stats.self_preference import SelfBias, item_places, self_bias

_PLACES = Bar("at_most", (0.3, 0.2, 0.1))
_HOLDING = {"judge": "the judge", "author": "the items' author", "both": "both author and judge"}
_REPLACED = {"judge": "judges", "author": "items", "both": "judges and items"}
_REMEDIES = {
    "judge": (
        "Have the systems judge each other's answers and their own, and name each in column "
        "`judge` as it is named in `system`."
    ),
    "author": (
        "Have each system write items for all to answer, and name each item's writer in column "
        "`author` as it is named in `system`."
    ),
    "both": (
        "Have each system write items, answer everyone's and judge everyone's, with the same "
        "names in the columns `system`, `author` and `judge`."
    ),
}


class SelfBiasOptions(Options):
    role: Role = "judge"
    """The hand that a system had: as `judge`, as the items' `author`, or `both`."""
    family: Column | None = None
    """A column of `systems`. A system's family are no peers, and their favour is tested too."""


@dataclass(frozen=True)
class Facts:
    bias: SelfBias
    cases: list[tuple[str, bool]]  # the system, and whether its kin hold the role
    lacking: list[str]


def measure(scope: Scope, options: SelfBiasOptions) -> Measurement[Facts]:
    role, roles = options.role, Roles(scope, options.family)
    if role != "judge" and roles.mixed_authors:
        raise Untested(
            "Some items have more than one `author`.",
            "Give each author's items ids of their own, as with `columns: {item: [author, item]}`.",
        )
    if not roles.cases(role):
        raise Untested(
            f"None of the systems is named as {_HOLDING[role]}.",
            _REMEDIES[role],
            plan=plans.SYSTEMS_AS_JUDGES if role == "judge" else plans.PEERS,
        )
    merit = roles.merit()
    found = {each: f for each in get_args(Role) if (f := _facts(scope, roles, merit, each))}
    if role not in found:
        raise Untested(
            f"No system can be compared with rivals both where it is {_HOLDING[role]} and where "
            "an outsider is.",
            _REMEDIES[role],
        )
    facts = found[role]
    needs.several_usable(scope, facts.bias.items, "judgments to compare")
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
        intervals_chart(
            "Self-bias in places: below zero favours itself",
            "systems",
            "self-bias",
            "system",
            reference=0,
        ),
        Chart(
            kind="heatmap",
            title=f"Mean place by {holder}: 1 is best",
            table="places",
            x=holder,
            y="system",
            value="mean place",
        ),
    ]
    at_best = Verdict.UNTESTED if facts.lacking else Verdict.SUPPORTED
    return Measurement(places, facts, tables, charts, also, at_best, read=["author"])


def _facts(scope: Scope, roles: Roles, merit: Floats, role: Role) -> Facts | None:
    if not (cases := roles.cases(role)):
        return None
    bias = self_bias(merit, list(cases.values()), scope.scale, scope.clustering)
    kept = [case for case, known in zip(cases, bias.known, strict=True) if known]
    lacking = sorted({system for system, _ in set(cases) - set(kept)})
    return Facts(bias, kept, lacking) if kept else None


def _named(case: tuple[str, bool]) -> str:
    return f"{case[0]}, by its family" if case[1] else case[0]


def _systems(facts: Facts) -> Table:
    places, bonus = facts.bias.places, facts.bias.bonus
    return ordered_table(
        "Self-bias in places (below zero favours itself), and the bonus in score (above zero does)",
        descending(np.abs(places.estimate)),
        {"system": [_named(case) for case in facts.cases], **with_limits("self-bias", places)},
        {"bonus": bonus.estimate, "bonus low": bonus.plain[0], "bonus high": bonus.plain[1]},
    )


def _side_by_side(found: dict[Role, Facts]) -> Table:
    cases = sorted({case for facts in found.values() for case in facts.cases})
    columns: dict[str, Any] = {"system": [_named(case) for case in cases]}
    for role, facts in found.items():
        estimates = dict(zip(facts.cases, facts.bias.places.estimate, strict=True))
        columns[f"as {role}"] = [estimates.get(case) for case in cases]
    return Table("Self-bias in each role, in places", columns)


def _who_ranks_whom(scope: Scope, roles: Roles, places: Floats, holder: str) -> Table:
    if holder == "judge":
        names, means = roles.judges.names, row_means(places).T
    else:
        names, by_item = roles.authors.names, row_means(np.moveaxis(places, 0, -1))
        means = np.array([group_means(roles.author_of, row, len(names)) for row in by_item])
    system, held = np.nonzero(~np.isnan(means[scores_of(scope).order]))
    system = np.array(scores_of(scope).order)[system]
    return Table(
        f"Each system's mean place, by {holder}",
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
        "The order with and without the results in which a system had a hand",
        {
            "system": [scope.systems[at] for at in order],
            "mean place": usual[order],
            "rank": ranks(usual),
            "mean place without": fair[order],
            "rank without": ranks(fair),
        },
    )


def describe(result: Result[SelfBiasOptions, Facts]) -> Wording:
    facts, role, unit = result.facts, result.options.role, result.scope.unit
    places, bonus = facts.bias.places, facts.bias.bonus
    at, most = (highest_at(np.abs(e.estimate)) for e in (places, bonus))
    (system, by_kin), shift, (low, high) = facts.cases[at], places.estimate[at], places.plain
    better = Interval(-shift, -high[at], -low[at]) if shift < 0 else places[at]
    summary = (
        f"{system} ranks {figure(better.estimate, 'number')} places "
        f"{'better' if shift <= 0 else 'worse'} where {'its family' if by_kin else 'it'} is "
        f"{_HOLDING[role]} than where its peers are (95% interval {between(better, 'number')}); "
        f"the limit is {result.limit}. In score, the largest such effect is "
        f"{amount(bonus.estimate[most], unit)}, for {facts.cases[most][0]} "
        f"(95% interval {between(bonus[most], unit)})"
    )
    if result.scope.scale is None:
        return Wording(
            f"{summary}, which cannot be judged without a scale.",
            remedy=scale_hint(result.scope.metric.name),
        )
    summary += f"; the margin is {amount(result.margin, unit)}."
    if result.verdict is Verdict.REFUTED:
        swayed = listed(dict.fromkeys([system, facts.cases[most][0]]))
        return Wording(
            summary,
            f"The standing of {swayed} depends on who is {_HOLDING[role]}. Use the order that "
            "leaves out each system's own hand.",
            f"Use {_REPLACED[role]} from outside the systems compared, and their families.",
        )
    if facts.lacking:
        return Wording(
            f"{summary} There is nothing to compare for {listed(facts.lacking, 3)}.",
            remedy=_REMEDIES[role],
        )
    if result.supported:
        return Wording(summary)
    moved, earned = result.statistic.high, bonus.largest_absolute().high
    assert moved is not None and earned is not None
    instead = (
        f"Being {_HOLDING[role]} moves no system by more than {figure(moved, 'number')} places, "
        f"or {amount(earned, unit)} in score."
    )
    return Wording(summary + _disagreement(result), instead, _remedy(result))


def _disagreement(result: Result[SelfBiasOptions, Facts]) -> str:
    """Where one measure is clearly past its limit, and the other looks to be within its own."""
    places, bonus = result.statistic, result.facts.bias.bonus.largest_absolute()
    if (places.low or 0) > result.threshold and bonus.estimate <= result.margin:
        cause = "Places can shift with no favour, as when one judge is noisier than the others."
    elif (bonus.low or 0) > result.margin and places.estimate <= result.threshold:
        cause = "A system that is far ahead or behind can favour itself and keep its place."
    else:
        return ""
    return f" The two measures disagree. {cause}"


def _remedy(result: Result[SelfBiasOptions, Facts]) -> Remedy:
    bias = result.facts.bias
    outsiders = f"{_REPLACED[result.options.role]} from outside the systems compared"
    if _disagreement(result):  # more items would only sharpen it
        return Remedy(f"Use {outsiders}, which removes the question.")
    if (result.statistic.estimate > result.threshold) != (
        np.abs(bias.bonus.estimate).max() > result.margin
    ):
        return Remedy(
            f"Add items, or use {outsiders}. Places and scores point different ways, so there is "
            "no saying how many items would do."
        )
    growths = [
        growth_to_settle(effects, -limit, limit)
        for effects, limit in ((bias.places, result.threshold), (bias.bonus, result.margin))
    ]
    known = [growth for growth in growths if growth is not None]
    # Both must be settled at once, so each needs a little more than it would alone.
    growth = max(known) * (1 + 0.3 * min(known) / max(known)) if len(known) == 2 else None
    return add_items(result.scope, growth, "settle whether any system favours itself")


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
    question="Does a system do better where it is the judge, or wrote the items?",
    assumes=lambda options: (
        f"No system's standing changes where it{' or its family' if options.family else ''} is "
        f"{_HOLDING[options.role]}."
    ),
    answers=["irrelevant-variance"],
    options=SelfBiasOptions,
    needs=[needs.drawn, needs.rivals, needs.varied_scores],
    measure=measure,
    describe=describe,
    statistic="largest self-bias, in places",
    unit="number",
    bar=_PLACES,
    method="Each judge ranks the systems on each item, with ties shared. Self-bias is a system's "
    "mean place where it holds the role, minus that where its peers do. The bonus is the same "
    "contrast in its lead over the other systems' scores, and is held to the margin. Both have "
    "bounded-mean intervals that honour `cluster`: paired on items for judges, and combined by "
    "Newcombe's method for authors. A verdict needs both measures to agree.",
    draft=_draft,
    outlasts_failures=True,
)
