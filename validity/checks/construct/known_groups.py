"""Does the benchmark tell apart systems that are known to differ?"""

from dataclasses import dataclass
from functools import partial
from itertools import compress
from typing import Annotated, Self

import numpy as np
from pydantic import Field, ValidationInfo, model_validator

from validity.checks.construct import known_groups_text as text
from validity.checks.construct.known_groups_text import Facts
from validity.checks.core import needs
from validity.checks.core.check import Check, measured_again
from validity.checks.core.measurement import Bar, Condition, Measurement, Table
from validity.checks.core.options import Column, Options, setting_of
from validity.checks.core.unknowns import Exposure, against
from validity.data.cells import among
from validity.data.families import families_of
from validity.data.scope import Scope
from validity.data.spec import Choice, Label, Some
from validity.record import STAKES, Chart, Verdict
from validity.stats.arrays import Codes, Floats, Mask, combine, group_means, per_group
from validity.stats.auroc import auroc, draws_to_settle
from validity.stats.contrasts import pooled
from validity.stats.families import effective_count
from validity.stats.means import differences

_LEVELS = (0.7, 0.8, 0.9)
_AHEAD = Bar.fixed("above", 0)


class KnownGroupsOptions(Options):
    by: Column
    """The column that says what is known of each system. Those left blank take no part."""
    higher: Annotated[Some[Label], Field(min_length=1)]
    """The value, or values, of the systems that should get the higher scores."""

    @model_validator(mode="after")
    def _known_group(self, info: ValidationInfo) -> Self:
        setting = setting_of(info)
        if setting.dataset:
            group = setting.dataset.filter(self.by, Choice.model_validate(self.higher))
            if self.by == "system":
                setting.systems.update(group.values)
        return self


@dataclass(frozen=True)
class Runs:
    system: Codes
    name: list[str]
    score: Floats


def measure(scope: Scope, options: KnownGroupsOptions) -> Measurement[Facts]:
    higher, lower = _groups(scope, options)
    if not (higher.any() and lower.any()):
        raise text.one_side_only(options.by)
    top, bottom = pooled(scope.matrix[higher]), pooled(scope.matrix[lower])
    needs.several_usable(scope, ~np.isnan(top - bottom), text.USABLE)
    runs = _runs(scope, (top + bottom) / 2, higher | lower)
    ahead = higher[runs.system]
    ran = np.bincount(runs.system, minlength=len(higher)) > 0
    names = np.array(scope.systems, dtype=object)
    families, sides = families_of(scope), (runs.system[ahead], runs.system[~ahead])
    worth = _worth(sides[0], families), _worth(sides[1], families)
    statistic = auroc(runs.score[ahead], runs.score[~ahead], worth)
    gaps = np.clip(top - bottom, *(differences(scope.scale) or (-np.inf, np.inf)))
    facts = Facts(
        options.by,
        options.higher,
        scope.mean_differences(gaps),
        (int(ahead.sum()), int((~ahead).sum())),
        (int((ran & higher).sum()), int((ran & lower).sum())),
        list(names[(higher | lower) & ~ran]),
        partial(draws_to_settle, statistic.estimate),
        (len(set(families[sides[0]])), len(set(families[sides[1]]))),
        worth,
    )
    copies = len(runs.score) > ran.sum() == len(np.unique(np.c_[runs.system, runs.score], axis=0))
    return Measurement(
        statistic,
        facts,
        _tables(scope, facts, runs, ahead),
        [
            Chart(kind="bars", title=text.RUNS_CHART, table="runs", x="score", y="run"),
            Chart(
                kind="intervals",
                title=text.GROUPS_CHART,
                table="groups",
                x="mean",
                y="group",
                low="lowest",
                high="highest",
            ),
        ],
        {"lead": Condition(facts.lead[0], _AHEAD)},
        at_best=Verdict.UNTESTED if facts.lacking else Verdict.SUPPORTED,
        reservations=[text.COPIES] if copies and not scope.dataset.spec.deterministic else [],
    )


def _worth(systems: Codes, families: Codes) -> float:
    """Of each of these systems' runs, where the versions of one model count as one system."""
    return effective_count(np.bincount(families[systems])) / effective_count(np.bincount(systems))


def _groups(scope: Scope, options: KnownGroupsOptions) -> tuple[Mask, Mask]:
    """The systems that should score higher, and those that should score lower."""
    labels = scope.system_labels(options.by)
    higher = scope.dataset.filter(options.by, Choice.model_validate(options.higher)).passes(labels)
    return higher, ~higher & ~among(labels, [""])


def _better(scope: Scope, options: KnownGroupsOptions, _: Measurement[Facts]) -> list[str]:
    """Where less is better, the group that should score higher is the worse one."""
    higher, lower = _groups(scope, options)
    return list(compress(scope.systems, higher if scope.sign > 0 else lower))


def _runs(scope: Scope, ease: Floats, grouped: Mask) -> Runs:
    """Run scores on the items that both groups have. Missing the hard ones is no gain."""
    rows = scope.rows.scored().uncached()
    cell, run, values = rows.by_run()
    system, item = np.divmod(cell, len(scope.items))
    kept = grouped[system] & ~np.isnan(ease[item])
    system, run = system[kept], run[kept]
    key, size = combine([system, run])
    scores = group_means(key, (values - ease[item])[kept], size) + np.nanmean(ease)
    names = rows.labels("run").categories[per_group(key, run, size)]
    return Runs(per_group(key, system, size), list(names), scores.round(10))


def _tables(scope: Scope, facts: Facts, runs: Runs, ahead: Mask) -> dict[str, Table]:
    order = np.argsort(-runs.score, kind="stable")
    sides = [runs.score[ahead], runs.score[~ahead]]
    return {
        "groups": Table(
            text.GROUPS,
            {
                "group": [text.HIGHER, text.LOWER],
                "systems": facts.systems,
                "runs": facts.runs,
                "mean": [side.mean() for side in sides],
                "lowest": [side.min() for side in sides],
                "highest": [side.max() for side in sides],
            },
            dict.fromkeys(["mean", "lowest", "highest"], "score"),
        ),
        "runs": Table(
            text.RUNS,
            {
                "run": [text.run_of(scope.systems[runs.system[at]], runs.name[at]) for at in order],
                "group": [text.HIGHER if ahead[at] else text.LOWER for at in order],
                "score": runs.score[order],
            },
            {"score": "score"},
        ),
        "needed": Table(
            text.NEEDED,
            {
                "stakes": STAKES,
                "threshold": _LEVELS,
                "if the groups never overlap": [draws_to_settle(1.0, level) for level in _LEVELS],
                "at the present overlap": [facts.runs_needed(level) for level in _LEVELS],
            },
            {"threshold": "share"},
        ),
    }


CHECK = Check(
    name="known-groups",
    stage="construct",
    answers=["wrong-construct"],
    options=KnownGroupsOptions,
    needs=[needs.drawn, needs.item_means, needs.rivals, needs.varied_scores, needs.same_questions],
    measure=measure,
    unit="share",
    bar=Bar("at_least", _LEVELS),
    exposure=Exposure(against(_better), together=True, only="lead"),
    outlasts_failures=True,
    on_labels=measured_again(measure, "lead"),
    **text.WORDS,
)
