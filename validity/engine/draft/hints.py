"""Keys of a data set that its rows suggest, and that are for the user to set."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from validity.checks.core.human_labels import human_labels
from validity.data.cells import among, as_numbers, names_of, used
from validity.data.columns import KEYS
from validity.data.dataset import ERRORED, Dataset
from validity.data.families import undeclared_families
from validity.data.pasting import commas, flag, flow
from validity.data.rows import Rows
from validity.data.scope import Scope
from validity.data.statuses import is_outage
from validity.data.tables.scoring_hints import mean_of_rates, rate_of, scoring_flag
from validity.problems import counted, quoted
from validity.record import figure
from validity.stats.arrays import Floats, Mask
from validity.stats.correlations import MIN_SYSTEMS

_LOOKED_AT = 500  # rows
_MANY_SAMPLES = 8  # fewer are mostly reruns, to see the noise


@dataclass(frozen=True)
class Hint:
    """A key that the data suggest, which is for the user to set."""

    found: str
    key: str
    value: Any
    flags: str

    @property
    def advice(self) -> str:
        return f"To use it, add `{self.key}: {flow(self.value)}` to the data set (`{self.flags}`)."


def hints_for(dataset: Dataset) -> list[Hint]:
    scope = Scope.of(dataset)
    of_scoring = [] if dataset.spec.scoring.method != "mean" else [_ratio, _corrected, _pass_at_k]
    return [hint for look in (_own_failures, _families, *of_scoring) for hint in look(scope)]


def _families(scope: Scope) -> list[Hint]:
    column = undeclared_families(scope) if len(scope.systems) >= MIN_SYSTEMS else None
    found = f"The column `{column}` seems to group versions of one model."
    return [Hint(found, "families", column, flag("families", column))] if column else []


def _scoring(found: str, scoring: Any) -> list[Hint]:
    return [Hint(found, "scoring", scoring, scoring_flag(scoring))]


def _ratio(scope: Scope) -> list[Hint]:
    dataset = scope.dataset
    others = [
        n for n in dataset.frame if n in dataset.given and n not in (*KEYS, *dataset.outcomes)
    ]
    if len(others) < 2 or not dataset.has("item"):
        return []
    first = dataset.frame.iloc[:_LOOKED_AT]
    numbers = {str(name): as_numbers(first[name]).values for name in others}
    if not (parts := rate_of(scope.metric.values[:_LOOKED_AT], numbers)):
        return []
    rate = dataset.origins.get(dataset.headline, [dataset.headline])[0]
    rate, of, to = (dataset.contents.columns.get(name) or name for name in (rate, *parts))
    found = f"{mean_of_rates(rate, of, to)} `ratio` gives that of the totals."
    return _scoring(found, {"method": "ratio", "of": of, "to": to})


def _corrected(scope: Scope) -> list[Hint]:
    labels = human_labels(scope)
    if not labels or labels.complete or not labels.on_scale:
        return []
    share = figure(float(np.mean(~np.isnan(scope.rows.of(labels.source.values)))), "share")
    found = (
        f"People labelled {share} of the rows (`{labels.column}`), and the score is the judge's. "
        "If those rows were drawn at random, `corrected` estimates what people would give on all."
    )
    return _scoring(found, {"method": "corrected", "against": labels.column})


def _pass_at_k(scope: Scope) -> list[Hint]:
    if not (scope.has("item") and scope.scale and scope.rows.varies("run")):
        return []
    runs = scope.repeats.runs
    usual = int(np.median(runs[runs > 0])) if runs.any() else 0
    if usual < _MANY_SAMPLES or not np.isin(scope.rows.scored().score, scope.scale).all():
        return []
    found = (
        f"Most items have {usual} samples or more, and the mean is pass@1. Where one pass in k "
        "tries is enough, the score is pass@k."
    )
    return _scoring(found, f"pass@{10 if usual >= 10 else 5}")


def _own_failures(scope: Scope) -> list[Hint]:
    """A status with which a system can still earn a score is no fault of the harness."""
    if scope.scale is None:
        return []
    dataset, rows = scope.dataset, scope.rows
    status, merit = rows.labels("status"), scope.sign * (rows.score - scope.ends[0])
    earned = rows.failed & (merit > 0)
    # What a column of errors or finish reasons says is no judgement of the system.
    stated = ERRORED not in dataset.frame
    statuses = [
        name
        for name in names_of(used(status[earned]))
        if stated and not is_outage(name) and not _flatters(rows, among(status, [name]), merit)
    ]
    if not statuses:
        return []
    passing = rows.select(earned & among(status, statuses))
    found = (
        f"{counted(len(passing), 'row')} with the status {quoted(statuses)} still earned a "
        "score, so that may be the system's own failure and not an outage."
    )
    flags = " ".join(flag("own-failure", commas([name])) for name in statuses)
    return [Hint(found, "own_failures", [*dataset.spec.own_failures, *statuses], flags)]


def _flatters(rows: Rows, marked: Mask, merit: Floats) -> bool:
    """Whether a system does clearly better on these rows than on those that went well."""
    scored = ~np.isnan(merit)
    for system in np.unique(rows.system[marked & scored]):
        own = scored & (rows.system == system)
        failed, sound = merit[own & marked], merit[own & ~rows.failed]
        if not len(sound):
            return True
        error = merit[own].std() * np.sqrt(1 / len(failed) + 1 / len(sound))
        if failed.mean() - sound.mean() > 2.5 * error:
            return True
    return False
