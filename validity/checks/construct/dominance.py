"""Do the scores say more about the systems than about who judged or probed them?"""

from dataclasses import dataclass
from typing import Any

import numpy as np
from pydantic import field_validator

from validity.argument import plans
from validity.checks.core import needs
from validity.checks.core.check import Check
from validity.checks.core.exhibits import ordered_table, with_limits
from validity.checks.core.measurement import Bar, Measurement, Table, Untested
from validity.checks.core.options import Column, Options
from validity.checks.core.wording import Result, Wording, items_to_settle
from validity.data.rows import Rows
from validity.data.scope import Scope
from validity.data.spec import Some
from validity.problems import listed, quoted
from validity.record import Chart, Verdict, figure
from validity.stats.arrays import Codes, Floats, combine, group_means, per_group, row_means
from validity.stats.contrasts import pooled
from validity.stats.eta_squared import Anova, Excesses, Term, TooManyLevels, type_2
from validity.stats.order import ascending, descending, lowest_at

_USUAL = ("judge", "auditor", "variant")


class DominanceOptions(Options):
    over: Some[Column] = []
    """The columns that should matter less than the system. By default, those of `judge`, `auditor`
    and `variant` that vary within the score."""

    @field_validator("over")
    @classmethod
    def _part_of_the_setup(cls, over: list[str]) -> list[str]:
        if barred := {"system", "item", "score"}.intersection(over):
            raise ValueError(f"`over` takes columns such as `judge`, not `{min(barred)}`.")
        return list(dict.fromkeys(over))


@dataclass(frozen=True)
class Facts:
    terms: list[Term]  # the system first
    eta_squared: Floats
    excesses: Excesses
    absent: list[str]  # columns of `over` that do not vary
    lacking: list[str]  # systems seen under only one level of some column


def measure(scope: Scope, options: DominanceOptions) -> Measurement[Facts]:
    rows = (scope.all_rows if "variant" in options.over else scope.rows).scored()
    shared = (~np.isnan(rows.matrix())).sum(axis=0) > 1
    needs.several_usable(scope, shared, "scores for two systems")
    rows = rows.select(shared[rows.item])
    named = options.over or [name for name in _USUAL if scope.has(name)]
    over = [name for name in named if rows.varies(name)]
    if not over:
        column = named[0] if options.over else "judge"
        raise Untested(
            f"There is no second `{column}` to compare with.",
            f"Score every system under at least two values of `{column}`.",
            plan=plans.second(column),
        )
    factors, values, item = _observations(scope, rows, over)
    terms: list[Term] = [("system",), *((n,) for n in over), *(("system", n) for n in over)]
    anova = _fit(factors, terms, values, scope.draws[item])
    once = np.zeros(len(scope.systems), dtype=bool)
    for name in over:
        pair, size = combine([factors["system"], factors[name]])
        once |= np.bincount(per_group(pair, factors["system"], size), minlength=len(once)) < 2
    facts = Facts(
        terms,
        anova.eta_squared,
        Excesses(anova),
        [name for name in options.over if name not in over],
        [scope.systems[at] for at in np.flatnonzero(once)],
    )
    chart = Chart(
        kind="bars",
        title="How much each source moves the scores",
        table="sources",
        x="partial η²",
        y="source",
    )
    return Measurement(
        facts.excesses.smallest(),
        facts,
        _tables(facts, anova),
        [chart],
        at_best=Verdict.UNTESTED if facts.absent or facts.lacking else Verdict.SUPPORTED,
        read=over,
    )


def _observations(
    scope: Scope, rows: Rows, over: list[str]
) -> tuple[dict[str, Codes], Floats, Codes]:
    """One mean for each system, item and combination of `over`: its factors, value and item."""
    factors = {"system": rows.system, **{name: rows.labels(name).codes for name in over}}
    key, size = combine([rows.cell, *(factors[name] for name in over)])
    factors = {name: per_group(key, codes, size) for name, codes in factors.items()}
    # A system that missed the hard items must not pass for a better one.
    matrix = rows.matrix()
    luck = row_means(np.where(np.isnan(matrix), np.nan, pooled(matrix)))
    values = group_means(key, rows.score, size) - luck[factors["system"]]
    return factors, values, per_group(key, rows.item, size)


def _fit(factors: dict[str, Codes], terms: list[Term], values: Floats, groups: Codes) -> Anova:
    over = listed(f"`{name}`" for name in factors if name != "system")
    try:
        anova = type_2(factors, terms, values, groups)
    except TooManyLevels:
        raise Untested(
            f"The systems and {over} have too many combinations to analyse.",
            "Name fewer columns under `over`, or narrow the claim with `about`.",
        ) from None
    if not anova.df.all():
        raise Untested(
            f"The effects of the system and of {over} cannot be separated.",
            f"Score every system under every combination of {over}.",
        )
    if not anova.residual:
        raise Untested(
            "The scores do not vary from item to item, so no share of variation is defined.",
            "Get each system's own result on each item, on items that differ in difficulty.",
        )
    return anova


def _tables(facts: Facts, anova: Anova) -> dict[str, Table]:
    names, excesses = [" × ".join(term) for term in facts.terms], facts.excesses
    return {
        "sources": ordered_table(
            "What moves the scores, the most first",
            descending(facts.eta_squared),
            {"source": names},
            {"partial η²": facts.eta_squared},
            unit="share",
        ),
        "excesses": ordered_table(
            "The system's partial η² minus that of each other source",
            ascending(excesses.estimate),
            {"source": names[1:]},
            with_limits("excess", excesses),
            unit="share",
        ),
        "anova": Table(
            "Type II analysis of variance",
            {
                "source": [*names, "residual"],
                "sum of squares": [*anova.squares, anova.residual],
                "df": [*anova.df, anova.residual_df],
                "partial η²": [*facts.eta_squared, None],
            },
            {"partial η²": "share"},
        ),
    }


def describe(result: Result[DominanceOptions, Facts]) -> Wording:
    facts = result.facts
    at = 1 + lowest_at(facts.excesses.estimate)
    term, eta = facts.terms[at], facts.eta_squared
    column = term[-1]
    rival = (
        f"the choice of {column}"
        if len(term) == 1
        else f"the way each {column} favours different systems"
    )
    summary = (
        f"The choice of system accounts for {figure(eta[0], 'share')} of the variation in scores, "
        f"with the other influences set aside. The strongest of those, {rival}, accounts for "
        f"{figure(eta[at], 'share')}. The difference is {result.found}, and must be above "
        f"{result.limit}."
    )
    if result.main is Verdict.REFUTED:
        instead = f"The scores say more about {rival} than about the systems."
        if eta[0] >= eta[at]:  # short of a threshold that the author raised
            instead = "The system matters most, but by less than was asked."
        return Wording(
            summary,
            instead,
            f"Compare systems only under one {column}, named in the claim with `where`, or bring "
            f"the values of `{column}` into line, such as with a tighter rubric.",
        )
    if facts.absent:
        absent = quoted(facts.absent)
        return Wording(
            f"{summary} There is only one value of {absent}.",
            remedy=f"Score every system under a second value of {absent}.",
        )
    if facts.lacking:
        lacking, over = (
            listed(facts.lacking, 3),
            listed(dict.fromkeys(f"`{t[-1]}`" for t in facts.terms[1:])),
        )
        return Wording(
            f"{summary} Some comparisons are missing for {lacking}.",
            remedy=f"Score {lacking} under every value of {over}, or narrow the claim with "
            "`about`.",
        )
    if result.supported:
        return Wording(summary)
    return Wording(
        summary,
        f"On {result.these_items}, {rival} may matter as much as the system.",
        items_to_settle(
            result.scope, facts.excesses, "settle which matters more", result.threshold
        ),
    )


def _draft(scope: Scope) -> list[dict[str, Any]]:
    over = [name for name in ("judge", "auditor") if scope.has(name) and scope.rows.varies(name)]
    return [{"over": over}] if over else []


CHECK = Check(
    name="dominance",
    stage="construct",
    question="Do the scores say more about the systems than about who judged or probed them?",
    assumes=lambda options: (
        "The scores depend more on the system than on "
        f"{listed(f'the {name}' for name in options.over) or 'how it was judged or prompted'}."
    ),
    answers=["wrong-construct"],
    options=DominanceOptions,
    needs=[needs.drawn, needs.rivals, needs.varied_scores],
    measure=measure,
    describe=describe,
    statistic="partial η² of the system, minus the largest of the other sources",
    unit="share",
    bar=Bar.fixed("above", 0),
    method="Type II analysis of variance on the system, each `over` column and its interaction "
    "with the system, after averaging reruns. It speaks of these systems and these judges. "
    "Intervals are t intervals over items, or over `cluster`, corrected for the noise that "
    "inflates each sum of squares. Support needs the system ahead of every source. Refutation "
    "needs it behind one after Bonferroni's correction.",
    draft=_draft,
    outlasts_failures=True,
)
