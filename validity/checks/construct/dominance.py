"""Do the scores say more about the systems than about who judged or probed them?"""

from typing import Any

import numpy as np
from pydantic import field_validator

from validity.checks.common.chance import rows_across
from validity.checks.construct import dominance_text as text
from validity.checks.construct.dominance_text import Facts
from validity.checks.core import needs
from validity.checks.core.check import Check
from validity.checks.core.exhibits import ordered_table, with_limits
from validity.checks.core.measurement import Bar, Measurement, Table
from validity.checks.core.options import Column, Options
from validity.checks.core.unknowns import Exposure
from validity.data.rows import Rows
from validity.data.scope import Scope
from validity.data.spec import Some
from validity.record import Chart, Verdict
from validity.stats.arrays import Codes, Floats, combine, group_means, per_group, row_means
from validity.stats.contrasts import pooled
from validity.stats.eta_squared import Anova, Excesses, Term, TooManyLevels, type_2
from validity.stats.order import ascending, descending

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


def measure(scope: Scope, options: DominanceOptions) -> Measurement[Facts]:
    rows = rows_across(scope, *options.over).scored()
    shared = (~np.isnan(rows.matrix())).sum(axis=0) > 1
    needs.several_usable(scope, shared, text.SHARED)
    rows = rows.select(shared[rows.item])
    named = options.over or [name for name in _USUAL if scope.has(name)]
    over = [name for name in named if rows.varies(name)]
    if not over:
        raise text.no_second_level(named[0] if options.over else "judge")
    factors, values, item = _observations(scope, rows, over)
    terms: list[Term] = [("system",), *((n,) for n in over), *(("system", n) for n in over)]
    anova = _fit(factors, terms, values, scope.draws[item])
    once = np.zeros(len(scope.systems), dtype=bool)
    for name in over:
        pair, size = combine([factors["system"], factors[name]])
        once |= np.bincount(per_group(pair, factors["system"], size), minlength=len(once)) < 2
    facts = Facts(
        terms,
        anova.thin,
        Excesses(anova, net=anova.thin),
        [name for name in options.over if name not in over],
        [scope.systems[at] for at in np.flatnonzero(once)],
    )
    chart = Chart(
        kind="bars", title=text.SOURCES_CHART, table="sources", x="partial η²", y="source"
    )
    return Measurement(
        facts.excesses.smallest(),
        facts,
        _tables(facts, anova),
        [chart],
        at_best=Verdict.UNTESTED if facts.absent or facts.lacking else Verdict.SUPPORTED,
        read=over,
        label=text.STATISTIC + text.NET * facts.net,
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
    over = [name for name in factors if name != "system"]
    try:
        anova = type_2(factors, terms, values, groups)
    except TooManyLevels:
        raise text.too_many_levels(over) from None
    if not anova.df.all():
        raise text.confounded(over)
    if not anova.noise_df:
        raise text.no_repeats(over)
    if not anova.residual:
        raise text.no_residual()
    if np.isnan(anova.inflation).any():
        raise text.no_repeats(over)
    return anova


def _tables(facts: Facts, anova: Anova) -> dict[str, Table]:
    names, excesses = [" × ".join(term) for term in facts.terms], facts.excesses
    return {
        "sources": ordered_table(
            text.SOURCES + text.NET * facts.net,
            descending(excesses.eta),
            {"source": names},
            {"partial η²": excesses.eta},
            unit="share",
        ),
        "excesses": ordered_table(
            text.EXCESSES,
            ascending(excesses.estimate),
            {"source": names[1:]},
            with_limits("excess", excesses),
            unit="share",
        ),
        "anova": Table(
            text.ANOVA,
            {
                "source": [*names, "residual"],
                "sum of squares": [*anova.squares, anova.residual],
                "df": [*anova.df, anova.residual_df],
                "partial η²": [*anova.eta_squared, None],
            },
            {"partial η²": "share"},
        ),
    }


def _draft(scope: Scope) -> list[dict[str, Any]]:
    over = [name for name in ("judge", "auditor") if scope.has(name) and scope.rows.varies(name)]
    return [{"over": over}] if over else []


CHECK = Check(
    name="dominance",
    stage="construct",
    answers=["wrong-construct"],
    options=DominanceOptions,
    needs=[needs.drawn, needs.item_means, needs.rivals, needs.varied_scores],
    measure=measure,
    unit="share",
    bar=Bar.fixed("above", 0),
    draft=_draft,
    outlasts_failures=True,
    exposure=Exposure(probes=lambda options: "variant" in options.over),
    **text.WORDS,
)
