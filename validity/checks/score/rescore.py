"""Do the recorded scores follow from the responses?"""

import re
from functools import partial
from inspect import signature
from typing import Any, Literal, Self

import numpy as np
from pydantic import Field, model_validator

from validity.checks.common.answer_rules import SCORERS, scored_by
from validity.checks.core import needs
from validity.checks.core.check import Check
from validity.checks.core.measurement import Bar, Condition, Measurement, Table
from validity.checks.core.options import Column, Options
from validity.checks.score import rescore_text as text
from validity.checks.score.rescore_text import Facts
from validity.data.cells import among, names_of
from validity.data.rows import Rows
from validity.data.scope import Scope
from validity.record import Chart, Verdict
from validity.stats.arrays import Codes, Floats, Mask, ratio, row_means
from validity.stats.effects import Interval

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


def measure(scope: Scope, options: RescoreOptions) -> Measurement[Facts]:
    for column in (options.response, options.expected):
        needs.column(scope, column, text.keep_texts(options.response, options.expected))
    if options.scorer is None:
        raise text.no_scorer(SCORERS)
    rows, (worst, best) = scope.rows.scored(), scope.ends
    kept = ~(
        among(rows.labels(options.response), [""]) | among(rows.labels(options.expected), [""])
    )
    # A run that broke has no response to keep, and `failures` looks into it.
    unkept = ~kept & ~((rows.failed | rows.own_failure) & (rows.score == worst))
    if not (kept & ~rows.failed).any():
        raise text.no_texts(options.response, options.expected)
    rescored = rows.score.copy()
    rescored[kept] = worst + (best - worst) * _rescored(rows.select(kept), options)
    differs = np.abs(rescored - rows.score) > _ROUNDING * scope.width
    if not differs.any() and (rescored[kept] == worst).all():
        raise text.none_right(options.expected)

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
            text.SYSTEMS,
            {name: column[order] for name, column in columns.items()},
            {"recorded": "score", "rescored": "score", "differ": "share"},
        )
    }
    charts = []
    if differs.any():
        differing = rows.select(differs)
        tables["rows"] = _quoted(text.DIFFERING, scope, differing, options, rescored[differs])
        charts.append(
            Chart(kind="bars", title=text.SHARES, table="systems", x="differ", y="system")
        )
    if unkept.any():
        tables["unkept"] = _quoted(text.UNKEPT, scope, rows.select(unkept), options)
    facts = Facts(
        options.scorer,
        options.settings,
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
    # Many systems that are scored well can hide one that is not.
    lopsided = share <= 0.05 and shares[at] > 0.1
    return Measurement(
        Interval(share),
        facts,
        tables,
        charts,
        {"unkept": Condition(at_worst, refutes=False)},
        at_best=Verdict.UNTESTED if facts.lacking else Verdict.SUPPORTED,
        reservations=[text.lopsided(names[at], shares[at])] if lopsided else [],
        method=text.method(facts),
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


def _draft(scope: Scope) -> list[dict[str, Any]]:
    """Only bare letters or bare numbers, marked right or wrong, leave no doubt about the rule."""
    if not (scope.has("response") and scope.has("expected") and scope.scale == (0, 1)):
        return []
    rows = scope.rows.scored()
    if scope.metric.name != "score" or scope.sign < 0 or not np.isin(rows.score, (0, 1)).all():
        return []
    cells = [cell for side in ("response", "expected") for cell in names_of(rows.labels(side))]
    return [
        {"scorer": scorer}
        for scorer, bare in _BARE.items()
        if any(cells) and all(re.fullmatch(bare, cell) for cell in cells if cell)
    ]


CHECK = Check(
    name="rescore",
    stage="score",
    answers=["scoring-error"],
    options=RescoreOptions,
    needs=[needs.items, needs.item_means, needs.second_item, needs.scale],
    measure=measure,
    unit="share",
    bar=Bar("at_most", (0.05, 0.02, 0.01)),
    draft=_draft,
    **text.WORDS,
)
