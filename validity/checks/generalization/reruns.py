"""Would running the benchmark again give the same scores?"""

from dataclasses import dataclass

import numpy as np

from validity.argument import plans
from validity.checks.core import needs
from validity.checks.core.check import Check, as_it_is
from validity.checks.core.measurement import WITHIN_MARGIN, Measurement, Outlook, Table, Untested
from validity.checks.core.options import Options
from validity.checks.core.wording import Remedy, Result, Wording
from validity.data.scope import Scope
from validity.problems import counted, listed
from validity.record import Chart, Verdict, amount
from validity.scoring import scores_of
from validity.stats.arrays import (
    Codes,
    Floats,
    combine,
    group_means,
    group_sums,
    per_group,
    ratio,
    row_means,
)
from validity.stats.effects import Estimates, Interval
from validity.stats.order import highest_at
from validity.stats.repeats import pass_all, pass_any
from validity.stats.run_noise import RunNoise

_REMEDY = "Run every item at least three times, without a cache (column `run`)."
_MOST_K = 10


@dataclass(frozen=True)
class Facts:
    noise: RunNoise | None  # None where the systems are deterministic
    systems: list[str]  # those with real repeats
    single: list[str]  # those with one real run
    identical: list[str]  # those whose runs may be copies


def measure(scope: Scope, options: Options) -> Measurement[Facts]:
    names, variance = np.array(scope.systems, dtype=object), scope.repeats.variance
    repeated, varied = (~np.isnan(variance)).any(axis=1), (variance > 0).any(axis=1)
    single = list(names[~repeated])
    identical = [] if scope.dataset.spec.deterministic else list(names[repeated & ~varied])
    if not repeated.any():
        cached = (
            " The other rows are marked `cached`."
            if scope.rows.varies("run") and scope.has("cached")
            else ""
        )
        raise Untested(f"Each item has only one real run.{cached}", _REMEDY, plan=plans.runs())
    if identical and not varied.any():
        raise Untested(
            "The runs are identical, as they would be if they came from a cache.",
            f"{_REMEDY} If the systems really answer alike every time, set `deterministic: true`.",
            plan=plans.runs(),
        )
    at_best = Verdict.UNTESTED if single or identical else Verdict.SUPPORTED
    if not varied.any():
        return Measurement(Interval(0.0), Facts(None, [], single, identical), at_best=at_best)
    scope = scope.among(list(names[varied]))
    runs = scope.rows.scored().uncached().by_run()
    if scope.has("item"):
        noise = RunNoise.of_items(scope.repeats, scope.whole_runs, scope.width, scope.clustering)
    else:
        noise = RunNoise.of_totals(scope.repeats, scope.width)
    effects = noise.effects()

    def project(growth: float, count: int | None) -> Interval:
        # More items do not dilute a shock to a whole run.
        shrink = np.sqrt(noise.runs / (count or noise.runs) / np.where(noise.shocked, 1, growth))
        return Estimates(
            effects.estimate * shrink,
            lambda alpha: (effects.limits(alpha)[0] * shrink, effects.limits(alpha)[1] * shrink),
        ).largest()

    tables = _tables(scope, noise, *runs)
    charts = (
        [
            Chart(
                kind="lines",
                title="Scores by run",
                table="runs",
                x="run",
                y="score",
                series="system",
            )
        ]
        if "runs" in tables
        else []
    )
    return Measurement(
        effects.largest(),
        Facts(noise, scope.systems, single, identical),
        tables,
        charts,
        at_best=at_best,
        rough_below=noise.surely_seen(),
        outlook=Outlook(project, round(noise.runs.mean())),
        method=None
        if scope.has("item")
        else "From run totals: their SD over the root of their number, with a χ² interval that "
        "assumes normal totals.",
    )


def _tables(
    scope: Scope, noise: RunNoise, cell: Codes, run: Codes, values: Floats
) -> dict[str, Table]:
    names, order, repeats = (
        np.array(scope.systems, dtype=object),
        scores_of(scope).order,
        scope.repeats,
    )
    system = cell // len(scope.items)
    whole, size = combine([system, run])
    owner, totals = per_group(whole, system, size), group_means(whole, values, size)
    labels = scope.rows.scored().uncached().labels("run").categories[per_group(whole, run, size)]
    effects = noise.effects()
    columns = {
        "system": names,
        "runs": noise.runs.astype(int),
        "mean": row_means(repeats.mean),
        "sd": np.sqrt(noise.by_totals * noise.runs),
        "could move by": effects.estimate,
    }
    if scope.has("item"):
        tried = ~np.isnan(repeats.variance)
        columns["items that vary"] = (repeats.variance > 0).sum(axis=1) / tried.sum(axis=1)
        columns["items that always fail"] = (tried & (repeats.mean == scope.ends[0])).sum(
            axis=1
        ) / tried.sum(axis=1)
        columns["shock to whole runs"] = noise.shocked
    tables = {
        "systems": Table(
            "Each system over its runs",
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
    if size == noise.runs.sum():  # the labels name whole runs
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
        tables["runs"] = Table("Scores by run", columns, {"score": "score", "mean so far": "score"})
    if scope.has("item") and ((values == scope.ends[0]) | (values == scope.ends[1])).all():
        tables["passes"] = _passes(scope)
    return tables


def _passes(scope: Scope) -> Table:
    runs, (worst, best) = scope.repeats.runs, scope.ends
    passes = np.nan_to_num((scope.repeats.mean - worst) / (best - worst) * runs).round()
    ks = range(1, min(int(runs.max()), _MOST_K) + 1)
    # Cells with the same runs and passes have the same chances, so count each kind once.
    kind, kinds = combine([runs.ravel().astype(np.int32), passes.ravel().astype(np.int32)])
    counts = np.array([group_sums(own, None, kinds) for own in kind.reshape(runs.shape)])
    passes, runs = (per_group(kind, each.ravel(), kinds) for each in (passes, runs))
    rates = []
    for rate in (pass_any, pass_all):
        chances = np.array([rate(passes, runs, k) for k in ks]).T
        means = ratio(counts @ np.nan_to_num(chances), counts @ ~np.isnan(chances))
        rates.append(means[scores_of(scope).order].ravel())
    return Table(
        "The chance that any of k runs passes (pass@k), and that all do (pass^k)",
        {
            "system": [scope.systems[at] for at in scores_of(scope).order for _ in ks],
            "k": [*ks] * len(scores_of(scope).order),
            "pass@k": rates[0],
            "pass^k": rates[1],
        },
        {"pass@k": "share", "pass^k": "share"},
    )


def describe(result: Result[Options, Facts]) -> Wording:
    facts, noise = result.facts, result.facts.noise
    summary = "Every run gave the same results, as it should for deterministic systems."
    if noise is not None:
        at = highest_at(noise.effects().estimate)
        summary = (
            f"Repeating the runs could move the score of {facts.systems[at]} by {result.found}; "
            f"the margin is {result.limit}."
        )
        if noise.within is not None and noise.shocked.any():
            shocked = listed(
                (name for name, hit in zip(facts.systems, noise.shocked, strict=True) if hit), 3
            )
            summary += f" Whole runs of {shocked} differ by more than chance."
        if result.supported and (missed := noise.chance_to_miss(result.threshold)) > 0.05:
            summary += (
                f" With {counted(int(noise.runs.min()), 'run')}, a shock to whole runs as large as "
                f"the margin would go unseen up to {missed:.0%} of the time."
            )
    if facts.single:
        summary += f" There is only one real run of {listed(facts.single, 3)}."
    if facts.identical:
        summary += (
            f" The runs of {listed(facts.identical, 3)} are identical, and may come from a cache."
        )
    if noise is None or result.main is Verdict.SUPPORTED:
        lacking = listed([*facts.single, *facts.identical], 3)
        again = f"Run {lacking} at least three times, without a cache."
        return Wording(summary, remedy=Remedy(again, plan=plans.runs()))
    high, needed = result.statistic.high, noise.runs_needed(result.threshold)
    assert high is not None
    instead = (
        "Each score is an average of these runs, and could move by up to "
        f"{amount(high, result.unit)} with new ones."
    )
    if needed is None:
        return Wording(
            summary, instead, "Widen the margin: no practical number of runs would reach it."
        )
    more = needed - int(noise.runs.min())
    return Wording(
        summary,
        instead,
        Remedy(
            f"Add about {counted(more, 'run')} of every item to hold each score to {result.limit}.",
            {"runs": more},
            plans.runs(needed),
        ),
    )


CHECK = Check(
    name="reruns",
    stage="generalization",
    question="Would running the benchmark again give the same scores?",
    assumes="Running the same items again would move no score by more than the margin.",
    answers=["run-noise"],
    options=Options,
    needs=[needs.scale, needs.scores],
    measure=measure,
    describe=describe,
    statistic="largest 1.96 standard errors of a score over repeats",
    unit="score",
    bar=WITHIN_MARGIN,
    method="The mean variance within items gets a bounded-mean interval. Where an F test shows a "
    "shock to whole runs, the χ² interval of the run totals takes over. The interval is "
    "approximate where a shock as large as the margin would go unseen more than "
    "once in 20. Cached rows are not runs.",
    draft=as_it_is,
    outlasts_failures=True,
)
