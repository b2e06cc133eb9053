"""Do the scores stay put when something that should not matter changes?"""

from dataclasses import dataclass
from itertools import combinations
from typing import Any, Self

import numpy as np
from pydantic import ValidationInfo, model_validator

from validity.argument import plans
from validity.checks.common.chance import BLIND_VARIANT
from validity.checks.core import needs
from validity.checks.core.check import Check
from validity.checks.core.exhibits import intervals_chart, ordered_table, with_limits
from validity.checks.core.measurement import WITHIN_MARGIN, Condition, Measurement, Table, Untested
from validity.checks.core.options import Column, Options, setting_of
from validity.checks.core.wording import Result, Wording, between, counted_as_wrong, items_to_settle
from validity.data.cells import names_of
from validity.data.presence import Presence
from validity.data.rows import Rows
from validity.data.scope import Scope
from validity.data.spec import Label
from validity.problems import listed, suggest
from validity.record import Chart, Verdict, amount
from validity.scoring import scores_of
from validity.stats.arrays import Floats, group_means, ratio, row_means
from validity.stats.means import Means, differences
from validity.stats.order import descending, highest_at, ranks_of
from validity.stats.pairs import paired

_MOST_CONTRASTS = 500
_NEARLY_ALL = 0.9
_REMEDY = "Run the same items again in another form, such as a reworded prompt (column `{}`)."


class InvarianceOptions(Options):
    over: Column = "variant"
    """The column whose levels should not matter."""
    reference: Label | None = None
    """The level that the others are held to. By default the reference variant, if any."""
    relative: bool = False
    """Look at changes in the leads between systems, not in their scores."""

    @model_validator(mode="after")
    def _known_level(self, info: ValidationInfo) -> Self:
        setting = setting_of(info)
        if self.reference is not None and setting.dataset and setting.dataset.has(self.over):
            known = names_of(setting.dataset.labels(self.over))
            if self.reference not in known:
                raise ValueError(
                    f"No row has `{self.reference}` as its {self.over}. "
                    f"{suggest(self.reference, known)}"
                )
            if self.over == "variant":
                setting.variants.add(self.reference)
        return self


@dataclass(frozen=True)
class Facts:
    changes: Means
    subjects: list[str]  # for each change: the system, or the pair
    contrasts: list[tuple[str, str]]  # and the levels, from and to
    lacking: list[str]
    reference: str | None


def measure(scope: Scope, options: InvarianceOptions) -> Measurement[Facts]:
    over = options.over
    needs.column(scope, over, _REMEDY.format(over), plans.second(over))
    if options.relative:
        needs.rivals(scope)
    rows = scope.all_rows if over == "variant" else scope.rows
    # The options alone are meant to change the score: they are for `baseline`.
    levels = [name for name in names_of(rows.labels(over)) if name not in ("", BLIND_VARIANT)]
    reference = options.reference or (scope.reference if over == "variant" else None)
    if len(levels) < 2 or reference not in (None, *levels):
        raise Untested(
            f"There is no second `{over}` to compare with.",
            _REMEDY.format(over),
            plan=plans.second(over),
        )
    count = len(levels) - 1 if reference else len(levels) * (len(levels) - 1) // 2
    if count > _MOST_CONTRASTS or len(levels) * scope.matrix.size > max(20 * len(rows), 5_000_000):
        raise Untested(
            f"`{over}` has {len(levels):,} levels, too many to compare one by one.",
            "Add a column that names the kind of each change, and set `over` to it.",
        )
    contrasts = (
        [(reference, level) for level in levels if level != reference]
        if reference
        else list(combinations(levels, 2))
    )
    by_level = _by_level(scope, rows, over, rows.score)
    changes, subjects = _changes(scope, by_level, contrasts, options.relative)
    known = changes.count > 0
    if not known.any():
        raise Untested(
            f"No item was scored under two values of `{over}`.",
            f"{_REMEDY.format(over)} For groups of different items, use `parity` or `item-bias`.",
        )
    each = [(subject, contrast) for contrast in contrasts for subject in subjects]
    kept = [pair for pair, has in zip(each, known, strict=True) if has]
    lacking = sorted({subject for (subject, _), has in zip(each, known, strict=True) if not has})
    facts = Facts(
        changes.take(known), [s for s, _ in kept], [c for _, c in kept], lacking, reference
    )
    changed = "a lead" if options.relative else "a score"
    also = {}
    if np.isnan(rows.score).any():  # a form that makes answers unscorable has changed them
        filled = _by_level(scope, rows, over, np.nan_to_num(rows.score, nan=scope.ends[0]))
        at_worst = _changes(scope, filled, contrasts, options.relative)[0].take(known)
        also["unscored"] = Condition(at_worst.largest_absolute(), refutes=False)
    if over in ("variant", *scope.dataset.design) and (
        completed := _with_dropped(scope, rows, over, by_level)
    ):
        both = [
            _changes(scope, one, contrasts, options.relative)[0].take(known) for one in completed
        ]
        also["dropped"] = Condition(Means.joined(both).largest_absolute(), refutes=False)
    return Measurement(
        facts.changes.largest_absolute(),
        facts,
        _tables(scope, facts, {level: by_level[level] for level in levels}, over),
        [
            intervals_chart("The largest changes", "changes", "change", "case", reference=0),
            Chart(
                kind="heatmap",
                title=f"Scores by {over}",
                table="levels",
                x="level",
                y="system",
                value="score",
            ),
        ],
        also,
        at_best=Verdict.UNTESTED if lacking else Verdict.SUPPORTED,
        reservations=_reservations(scope, over, facts),
        label=f"largest size of a change in {changed}, whose lower limit allows for their number",
    )


def _by_level(scope: Scope, rows: Rows, over: str, values: Floats) -> dict[str, Floats]:
    labels, size = rows.labels(over), scope.matrix.size
    means = group_means(
        labels.codes.astype(np.int64) * size + rows.cell, values, len(labels.categories) * size
    )
    return dict(zip(names_of(labels), means.reshape(-1, *scope.matrix.shape), strict=True))


def _with_dropped(
    scope: Scope, rows: Rows, over: str, by_level: dict[str, Floats]
) -> list[dict[str, Floats]]:
    """At each end of the scale: the runs of a level that have no row, and the items on which
    only other systems met it."""
    ran, codes = (~np.isnan(list(by_level.values()))).any(axis=0), rows.labels(over).codes
    lacking = {
        level: np.where(ran, 1 - np.nan_to_num(present.share, nan=1), 0)
        for code, level in enumerate(by_level)
        for present in [Presence.of(scope, rows.select(codes == code))]
    }
    if not any(share.any() for share in lacking.values()):
        return []
    return [
        {
            level: np.where(share == 1, end, by_level[level] * (1 - share) + end * share)
            for level, share in lacking.items()
        }
        for end in scope.ends
    ]


def _reservations(scope: Scope, over: str, facts: Facts) -> list[str]:
    if over == "run":
        return ["`invariance` over `run` shows run noise, and nothing of wording or format."]
    least = int(facts.changes.count.min())
    if least >= _NEARLY_ALL * scope.item_count:
        return []
    return [
        f"`invariance` compares some values of `{over}` on only {least:,} of the "
        f"{scope.item_count:,} items, which it takes to be a random sample."
    ]


def _changes(
    scope: Scope, by_level: dict[str, Floats], contrasts: list[tuple[str, str]], relative: bool
) -> tuple[Means, list[str]]:
    shifts = (by_level[after] - by_level[before] for before, after in contrasts)
    if not relative:
        return Means.joined([scope.mean_differences(shift) for shift in shifts]), scope.systems
    first, second = np.triu_indices(len(scope.systems), k=1)
    leads = [
        paired(shift, first, second, differences(scope.scale), scope.clustering) for shift in shifts
    ]
    return Means.joined(leads), [
        f"{scope.systems[a]} over {scope.systems[b]}" for a, b in zip(first, second, strict=True)
    ]


def _tables(scope: Scope, facts: Facts, by_level: dict[str, Floats], over: str) -> dict[str, Table]:
    changes = facts.changes
    cases = zip(facts.subjects, facts.contrasts, strict=True)
    stack = scope.sign * np.array(list(by_level.values()))  # levels × systems × items
    merit = row_means(stack)
    ranks = ranks_of(merit)
    worst, best = np.fmin.reduce(stack), np.fmax.reduce(stack)
    compared = ((~np.isnan(stack)).sum(axis=0) > 1).sum(axis=1)
    cells = [
        (at, level)
        for at in scores_of(scope).order
        for level in range(len(by_level))
        if not np.isnan(merit[level, at])
    ]
    levels = list(by_level)
    return {
        "changes": ordered_table(
            "Changes, the largest first",
            descending(np.abs(changes.estimate)),
            {"case": [f"{subject}: {' → '.join(contrast)}" for subject, contrast in cases]},
            with_limits("change", changes),
            {"items": changes.count.astype(int)},
            most=40,
        ),
        "levels": Table(
            f"Score and rank by {over}",
            {
                "system": [scope.systems[at] for at, _ in cells],
                "level": [levels[level] for _, level in cells],
                "score": [scope.sign * merit[level, at] for at, level in cells],
                "rank": [ranks[level, at] for at, level in cells],
            },
            {"score": "score"},
        ),
        "systems": Table(
            f"Scores with each item at its worst {over}",
            {
                "system": [scope.systems[at] for at in scores_of(scope).order],
                "score": row_means(scope.matrix)[scores_of(scope).order],
                "worst case": scope.sign * row_means(worst)[scores_of(scope).order],
                "items that change": ratio((best > worst).sum(axis=1), compared)[
                    scores_of(scope).order
                ],
            },
            {"score": "score", "worst case": "score", "items that change": "share"},
        ),
    }


def describe(result: Result[InvarianceOptions, Facts]) -> Wording:
    facts, over, unit = result.facts, result.options.over, result.unit
    at = highest_at(np.abs(facts.changes.estimate))
    change, (before, after) = facts.changes[at], facts.contrasts[at]
    what = "lead" if result.options.relative else "score"
    summary = (
        f"The largest change is in the {what} of {facts.subjects[at]}: "
        f"{amount(change.estimate, unit)} from {over} {before} to {after} (95% interval "
        f"{between(change, unit)}). The margin is {result.limit}."
    )
    if result.main is Verdict.REFUTED:
        named = f"{over} {facts.reference}" if facts.reference else f"the {over} used"
        return Wording(
            summary,
            f"The {what}s hold for {named} only, and move by as much as "
            f"{amount(abs(change.estimate), unit)} with another.",
            f"Find out why {over} {after} differs from {before}, or narrow the claim to one "
            f"{over} with `where`.",
        )
    if facts.lacking:
        summary += f" Some comparisons are missing for {listed(facts.lacking, 3)}."
        return Wording(
            summary,
            remedy=f"Run every system under every `{over}`, or narrow the claim with `about`.",
        )
    if result.main is Verdict.SUPPORTED and result.also.get("dropped") is Verdict.INCONCLUSIVE:
        return Wording(
            f"{summary} Results that have no row could carry a change beyond it.",
            f"On the results at hand, no {what} moves by more than {result.limit}.",
            f"Under each `{over}`, run every system on the same items, in all its runs.",
        )
    if result.main is Verdict.SUPPORTED and not result.supported:
        return counted_as_wrong(
            summary,
            "carry a change beyond it",
            f"Among the answers that have a score, no {what} moves by more than {result.limit}.",
        )
    assert result.statistic.high is not None
    return Wording(
        summary,
        f"Another {over} may move a {what} by up to {amount(result.statistic.high, unit)}.",
        None
        if result.supported
        else items_to_settle(
            result.scope,
            facts.changes,
            f"settle whether the {over} matters",
            -result.threshold,
            result.threshold,
        ),
    )


def _draft(scope: Scope) -> list[dict[str, Any]]:
    return [{}, *([{"over": "judge"}] if scope.has("judge") else [])]


CHECK = Check(
    name="invariance",
    stage="construct",
    question="Do the scores stay put when something that should not matter changes?",
    assumes=lambda options: (
        f"No {'lead between systems' if options.relative else 'score'} moves by more than the "
        f"margin when the {options.over} changes."
    ),
    answers=["irrelevant-variance"],
    options=InvarianceOptions,
    needs=[needs.items, needs.scale],
    measure=measure,
    describe=describe,
    statistic="largest change in a system's score",
    unit="score",
    bar=WITHIN_MARGIN,
    method="Changes are paired on items, with bounded-mean intervals. Support needs every interval "
    "within the margin, also with unscored rows counted as wrong. Refutation needs one beyond it "
    "after Bonferroni's correction.",
    draft=_draft,
    outlasts_failures=True,
)
