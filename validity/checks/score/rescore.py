"""Do the recorded scores follow from the responses?"""

import re
from dataclasses import dataclass
from functools import partial
from inspect import signature
from typing import Any, Literal, Self

import numpy as np
from pydantic import Field, model_validator

from validity.checks.common.answer_rules import SCORERS, scored_by
from validity.checks.core import needs
from validity.checks.core.check import Check
from validity.checks.core.measurement import Bar, Condition, Measurement, Table, Untested
from validity.checks.core.options import Column, Options
from validity.checks.core.wording import Remedy, Result, Wording
from validity.data.cells import among, names_of
from validity.data.rows import Rows
from validity.data.scope import Scope
from validity.problems import counted, listed
from validity.record import Chart, Verdict, amount, figure
from validity.stats.arrays import Codes, Floats, Mask, ratio, row_means
from validity.stats.effects import Interval

_BAR = Bar("at_most", (0.05, 0.02, 0.01))
_ROUNDING = 0.005 + 1e-9  # of the scale: a score may have been kept to two decimals
_SHOWN = 200
_SETTINGS = ("tolerance", "cosine_weight", "sequence_weight", "gate")
_BARE = {"choice": "[A-J]", "numeric": r"-?\d+(\.\d+)?"}


class RescoreOptions(Options):
    scorer: (
        Literal[
            "exact", "contains", "choice", "numeric", "token-similarity", "token-recall",
            "token-gate",
        ]
        | None
    ) = None  # fmt: skip
    """The rule that scores a response."""
    response: Column = "response"
    """The column of what the system answered."""
    expected: Column = "expected"
    """The column of the right answer, or of a JSON list of several."""
    tolerance: float | None = Field(None, ge=0)
    """For `numeric`: the relative error allowed. By default one in a million."""
    cosine_weight: float | None = Field(None, ge=0)
    """For `token-similarity` and `token-gate`: the weight of shared words. By default 0.6."""
    sequence_weight: float | None = Field(None, ge=0)
    """For `token-similarity` and `token-gate`: the weight of their order. By default 0.4."""
    gate: float | None = Field(None, gt=0, le=1)
    """For `token-gate`: the similarity that passes. By default 0.75."""

    @property
    def settings(self) -> dict[str, float]:
        """What the scorer takes, with its defaults filled in."""
        taken = signature(SCORERS[self.scorer]).parameters if self.scorer else {}
        return {
            name: taken[name].default if getattr(self, name) is None else getattr(self, name)
            for name in _SETTINGS
            if name in taken
        }

    @model_validator(mode="after")
    def _fitting(self) -> Self:
        for name in _SETTINGS:
            if self.scorer and getattr(self, name) is not None and name not in self.settings:
                raise ValueError(f"The scorer `{self.scorer}` takes no `{name}`. Remove it.")
        if self.cosine_weight == self.sequence_weight == 0:
            raise ValueError("Give `cosine_weight` or `sequence_weight` a value above zero.")
        return self


@dataclass(frozen=True)
class Facts:
    checked: int
    differing: int
    unkept: int
    lacking: list[str]  # systems with nothing to score again
    moved: str  # the system whose score changes most
    recorded: float
    rescored: float


def measure(scope: Scope, options: RescoreOptions) -> Measurement[Facts]:
    keep = f"Keep each response and its right answer (columns `{options.response}` and "
    keep += f"`{options.expected}`)."
    needs.column(scope, options.response, keep)
    needs.column(scope, options.expected, keep)
    if options.scorer is None:
        rules = ", ".join(f"`{name}`" for name in SCORERS)
        raise Untested("No rule for scoring is named.", f"Set `scorer` to one of {rules}.")
    rows, (worst, best) = scope.rows.scored(), scope.ends
    kept = ~(
        among(rows.labels(options.response), [""]) | among(rows.labels(options.expected), [""])
    )
    # A run that broke has no response to keep, and `failures` looks into it.
    unkept = ~kept & ~((rows.failed | rows.own_failure) & (rows.score == worst))
    if not (kept & ~rows.failed).any():
        raise Untested("No row that ran and was scored has a response and a right answer.", keep)
    rescored = rows.score.copy()
    rescored[kept] = worst + (best - worst) * _rescored(rows.select(kept), options)
    differs = np.abs(rescored - rows.score) > _ROUNDING * scope.width
    if not differs.any() and (rescored[kept] == worst).all():
        raise Untested(
            "No answer is right, as recorded or as scored again, so both rules could be at fault.",
            f"Check that `{options.expected}` and `scorer` fit the responses.",
        )

    def by_system(mask: Mask) -> Codes:
        return np.bincount(rows.system[mask], minlength=len(scope.systems))

    before, after = row_means(scope.matrix), row_means(rows.matrix(rescored))
    names, checked = np.array(scope.systems, dtype=object), by_system(kept)
    shares = ratio(by_system(differs), checked)
    order = np.lexsort((-np.nan_to_num(shares), -np.nan_to_num(np.abs(after - before)).round(12)))
    columns = {
        "system": names,
        "recorded": before,
        "rescored": after,
        "rows checked": checked,
        "differ": shares,
        "not kept": by_system(unkept),
    }
    tables = {
        "systems": Table(
            "Scores as recorded, and as scored again",
            {name: column[order] for name, column in columns.items()},
            {"recorded": "score", "rescored": "score", "differ": "share"},
        )
    }
    charts = []
    if differs.any():
        title = "Rows whose score differs"
        tables["rows"] = _quoted(title, scope, rows.select(differs), options, rescored[differs])
        title = "Share of each system's rows whose score differs"
        charts.append(Chart(kind="bars", title=title, table="systems", x="differ", y="system"))
    if unkept.any():
        title = "Rows with no response or no right answer kept"
        tables["unkept"] = _quoted(title, scope, rows.select(unkept), options)
    facts = Facts(
        int(kept.sum()),
        int(differs.sum()),
        int(unkept.sum()),
        list(names[checked == 0]),
        names[order[0]],
        before[order[0]],
        after[order[0]],
    )
    share, at = facts.differing / facts.checked, int(np.nanargmax(shares))
    at_worst = Interval((facts.differing + facts.unkept) / (facts.checked + facts.unkept))
    lopsided = f"`rescore` differs on {figure(shares[at], 'share')} of the rows of {names[at]}."
    return Measurement(
        Interval(share),
        facts,
        tables,
        charts,
        {"unkept": Condition(at_worst, refutes=False)},
        at_best=Verdict.UNTESTED if facts.lacking else Verdict.SUPPORTED,
        # Many systems that are scored well can hide one that is not.
        reservations=[lopsided] if share <= 0.05 and shares[at] > 0.1 else [],
        method=f"{CHECK.method} The scorer is {_rule(options)}.",
    )


def _rescored(rows: Rows, options: RescoreOptions) -> Floats:
    assert options.scorer is not None
    scorer = partial(SCORERS[options.scorer], **options.settings)
    return scored_by(scorer, rows.labels(options.response), rows.labels(options.expected))


def _quoted(
    title: str, scope: Scope, rows: Rows, options: RescoreOptions, rescored: Floats | None = None
) -> Table:
    keys = ["system", "item", *filter(rows.varies, ["run", "judge", "variant"])]
    columns: dict[str, Any] = {key: rows.labels(key) for key in (*keys, *scope.dataset.design)}
    columns |= {"expected": rows.labels(options.expected), "recorded": rows.score}
    if rescored is None:
        return Table(title, columns, {"recorded": "score"}, most=_SHOWN)
    columns |= {"rescored": rescored, "response": rows.labels(options.response)}
    return Table(title, columns, {"recorded": "score", "rescored": "score"}, ["response"], _SHOWN)


def _rule(options: RescoreOptions) -> str:
    settings = ", ".join(f"{name} {value:g}" for name, value in options.settings.items())
    return f"`{options.scorer}`{f' ({settings})' if settings else ''}"


def _draft(scope: Scope) -> list[dict[str, Any]]:
    """Only bare letters or bare numbers, marked right or wrong, leave no doubt about the rule."""
    if not (scope.has("response") and scope.has("expected") and scope.scale == (0, 1)):
        return []
    rows = scope.rows.scored()
    if scope.metric.name != "score" or scope.sign < 0 or not np.isin(rows.score, (0, 1)).all():
        return []
    texts = [text for side in ("response", "expected") for text in names_of(rows.labels(side))]
    return [
        {"scorer": scorer}
        for scorer, bare in _BARE.items()
        if any(texts) and all(re.fullmatch(bare, text) for text in texts if text)
    ]


def describe(result: Result[RescoreOptions, Facts]) -> Wording:
    facts, unit = result.facts, result.scope.unit
    rows = counted(facts.checked, "response")
    summary = f"Scored again by the rule {_rule(result.options)}, "
    if facts.differing:
        summary += (
            f"{facts.differing:,} of {rows} ({result.found}) "
            f"{'gets' if facts.differing == 1 else 'get'} another score; the limit is "
            f"{result.limit}."
        )
    else:
        summary += f"none of {rows} gets another score."
    if (shift := abs(facts.rescored - facts.recorded)) > 1e-9 and facts.differing:
        summary += f" {facts.moved} moves most, by {amount(shift, unit)}."
    if facts.unkept:
        summary += f" For {counted(facts.unkept, 'more row')}, the texts were not kept."
    if result.main is Verdict.REFUTED:
        return Wording(
            summary,
            f"The scores depend on the rule: {facts.moved} has {figure(facts.recorded, unit)} as "
            f"recorded, and {figure(facts.rescored, unit)} by `{result.options.scorer}`."
            if shift > 1e-9
            else "The totals are the same by either rule, though single answers are not.",
            "Read the rows that differ, and correct the scores or the choice of `scorer`.",
        )
    whose = f", above all those of {listed(facts.lacking, 3)}" if facts.lacking else ""
    return Wording(
        summary,
        f"The scores hold for the {rows} that could be checked.",
        Remedy(
            f"Keep the response and the right answer of the other {counted(facts.unkept, 'row')}"
            f"{whose}. Give a response that was really empty a status listed in `own_failures`.",
            {"responses": facts.unkept},
        )
        if facts.unkept
        else f"Run {listed(facts.lacking, 3)}, and keep the responses.",
    )


CHECK: Check[RescoreOptions, Facts] = Check(
    name="rescore",
    stage="score",
    question="Do the recorded scores follow from the responses?",
    assumes=lambda options: (
        "Scoring the responses again"
        f"{f' by the rule {_rule(options)}' if options.scorer else ''} gives the recorded scores."
    ),
    answers=["scoring-error"],
    options=RescoreOptions,
    needs=[needs.items, needs.second_item, needs.scale],
    measure=measure,
    describe=describe,
    statistic="share of rows whose recorded score differs from the recomputed one",
    unit="share",
    bar=_BAR,
    method="A count, over the scored rows that have a response and a right answer. A gap of up to "
    "0.5% of the scale is rounding. Support must survive counting every other scored row as "
    "wrongly scored, unless its run failed. It does not show that the rule or the answers are "
    "right.",
    draft=_draft,
)
