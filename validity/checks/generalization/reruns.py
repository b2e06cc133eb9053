"""Would running the benchmark again give the same scores?"""

import numpy as np

from validity.checks.core import needs
from validity.checks.core.check import Check, as_it_is
from validity.checks.core.measurement import WITHIN_MARGIN, Measurement, Outlook, Table
from validity.checks.core.options import Options
from validity.checks.generalization import reruns_text as text
from validity.checks.generalization.reruns_text import Facts
from validity.data.scope import Scope
from validity.record import Chart, Verdict
from validity.scoring import scores_of
from validity.stats.arrays import (
    Codes,
    Floats,
    combine,
    group_means,
    per_group,
    ratio,
    row_means,
)
from validity.stats.effects import Interval
from validity.stats.repeats import mean_over_items, pass_all, pass_any
from validity.stats.run_noise import RunNoise, largest_variance

_MOST_K = 10


def measure(scope: Scope, options: Options) -> Measurement[Facts]:
    if scope.has("item") and not (scope.rows.varies("run") or scope.has("cached")):
        # Before any work on systems × items.
        raise text.one_run(cached=False, deterministic=scope.dataset.spec.deterministic)
    names, variance = np.array(scope.systems, dtype=object), scope.repeats.variance
    repeated, varied = (~np.isnan(variance)).any(axis=1), (variance > 0).any(axis=1)
    single = list(names[~repeated])
    identical = [] if scope.dataset.spec.deterministic else list(names[repeated & ~varied])
    if not repeated.any():
        cached = scope.rows.varies("run") and scope.has("cached")
        raise text.one_run(cached=cached, deterministic=scope.dataset.spec.deterministic)
    if identical and not varied.any():
        raise text.identical_runs()
    at_best = Verdict.UNTESTED if single or identical else Verdict.SUPPORTED
    if not varied.any():
        return Measurement(Interval(0.0), Facts(None, [], single, identical), at_best=at_best)
    scope = scope.among(list(names[varied]))
    scores = scores_of(scope)
    needs.one_benchmark(scope)
    means = scores.as_means
    if means is None or np.isnan(means.repeats.variance).all(axis=1).any():
        raise text.unknown_under(scores.name, scores.options.k)
    if scope.has("item"):
        # A row's influence on a score that is no mean can be wider than the scale.
        spread = np.sqrt(ratio(means.repeats.variance, largest_variance(means.repeats.runs, 1)))
        width = scope.width if scores.is_mean else np.fmax.reduce(spread, None, initial=scope.width)
        noise = RunNoise.of_items(means.repeats, means.whole_runs, width, scope.clustering)
    else:
        noise = RunNoise.of_totals(scope.repeats, scope.width)
    effects = noise.effects()

    def project(growth: float, count: int | None) -> Interval:
        as_run = growth == 1 and count in (None, round(noise.runs.mean()))
        return (effects if as_run else noise.forecast(growth, count).effects()).largest()

    tables = _tables(scope, noise, *means.rows.scored().uncached().by_run())
    chart = Chart(kind="lines", title=text.RUNS, table="runs", x="run", y="score", series="system")
    return Measurement(
        effects.largest(),
        Facts(noise, scope.systems, single, identical),
        tables,
        [chart] if "runs" in tables else [],
        at_best=at_best,
        rough_below=noise.surely_seen(),
        outlook=Outlook(project, round(noise.runs.mean())),
        method=None if scope.has("item") else text.FROM_TOTALS,
    )


def _tables(
    scope: Scope, noise: RunNoise, cell: Codes, run: Codes, values: Floats
) -> dict[str, Table]:
    names, order = np.array(scope.systems, dtype=object), scores_of(scope).order
    repeats, is_mean = scope.repeats, scores_of(scope).is_mean
    system = cell // len(scope.items)
    whole, size = combine([system, run])
    owner, totals = per_group(whole, system, size), group_means(whole, values, size)
    effects = noise.effects()
    columns = {
        "system": names,
        "runs": noise.runs.astype(int),
        "mean": row_means(repeats.mean) if is_mean else scores_of(scope).estimate,
        "sd": np.sqrt(noise.by_totals * noise.runs),
        "could move by": effects.estimate,
    }
    if scope.has("item"):
        tried = ~np.isnan(repeats.variance)
        failing = tried & (repeats.mean == scope.ends[0])
        columns["items that vary"] = (repeats.variance > 0).sum(axis=1) / tried.sum(axis=1)
        if scope.dataset.spec.scoring.reads_scores:
            columns["items that always fail"] = failing.sum(axis=1) / tried.sum(axis=1)
        columns["shock to whole runs"] = noise.shocked
    tables = {
        "systems": Table(
            text.SYSTEMS,
            {name: column[order] for name, column in columns.items()},
            {
                "mean": "score",
                "sd": "score",
                "could move by": "score",
                "items that vary": "share",
                "items that always fail": "share",
            },
        )
    }
    if is_mean and size == noise.runs.sum():  # the labels name whole runs
        labels = (
            scope.rows.scored().uncached().labels("run").categories[per_group(whole, run, size)]
        )
        # Shorter labels first, so that run 10 follows run 9.
        shown = np.lexsort((labels.str.len(), np.argsort(order)[owner]))
        so_far = np.concatenate(
            [
                np.cumsum(own) / np.arange(1, len(own) + 1)
                for at in order
                for own in [totals[shown][owner[shown] == at]]
            ]
        )
        columns = {
            "system": names[owner[shown]],
            "run": np.asarray(labels)[shown],
            "score": totals[shown],
            "mean so far": so_far,
        }
        tables["runs"] = Table(text.RUNS, columns, {"score": "score", "mean so far": "score"})
    values = values if is_mean else scope.rows.scored().score
    of_passes = scope.has("item") and (is_mean or scores_of(scope).options.k)
    if of_passes and ((values == scope.ends[0]) | (values == scope.ends[1])).all():
        tables["passes"] = _passes(scope)
    return tables


def _passes(scope: Scope) -> Table:
    runs, (worst, best) = scope.repeats.runs, scope.ends
    passes = np.nan_to_num((scope.repeats.mean - worst) / (best - worst) * runs).round()
    ks = range(1, min(int(runs.max()), _MOST_K) + 1)
    order = scores_of(scope).order
    return Table(
        text.PASSES,
        {
            "system": [scope.systems[at] for at in order for _ in ks],
            "k": [*ks] * len(order),
            "pass@k": mean_over_items(pass_any, passes, runs, ks)[order].ravel(),
            "pass^k": mean_over_items(pass_all, passes, runs, ks)[order].ravel(),
        },
        {"pass@k": "share", "pass^k": "share"},
    )


CHECK = Check(
    name="reruns",
    stage="generalization",
    answers=["run-noise"],
    options=Options,
    needs=[needs.scale, needs.scores],
    measure=measure,
    unit="score",
    bar=WITHIN_MARGIN,
    draft=as_it_is,
    outlasts_failures=True,
    **text.WORDS,
)
