"""Would the scores hold under the user's own mix of work?"""

import json
from dataclasses import dataclass, replace
from typing import Literal, Self

import numpy as np
from pydantic import model_validator

from validity.checks.core import needs
from validity.checks.core.check import Check
from validity.checks.core.exhibits import intervals_chart, ordered_table, with_limits
from validity.checks.core.measurement import WITHIN_MARGIN, Condition, Measurement, Table, Untested
from validity.checks.core.options import Column, Options
from validity.checks.core.wording import Remedy, Result, Wording, counted_as_wrong, items_to_settle
from validity.data.cells import names_of
from validity.data.scope import Scope
from validity.data.spec import Shares
from validity.problems import counted, listed, nearest, suggest
from validity.record import Verdict, Weighting, amount, figure
from validity.scoring import scores_of
from validity.stats.arrays import Codes, Floats, combine, group_means, row_means
from validity.stats.effects import Interval
from validity.stats.gaps import Gaps
from validity.stats.means import Means, Sampling
from validity.stats.order import highest_at, ranks_of

_MIN_ITEMS = 10
_MOST_KINDS = 1000


class WorkloadOptions(Options):
    by: Column
    """The column that gives each item's kind of work."""
    mix: Shares | Literal["equal"]
    """The share of each kind in your own work, kinds that have no items included, or `equal`."""

    @model_validator(mode="after")
    def _not_all_zero(self) -> Self:
        if self.mix != "equal" and not any(self.mix.values()):
            raise ValueError("Give at least one kind of work in `mix` a share above zero.")
        return self


@dataclass(frozen=True)
class Work:
    """The kinds of work: those that have items, then those that only the mix names."""

    kinds: list[str]
    shares: Floats
    counts: Codes  # scored items, for the system that has fewest
    of_item: Codes

    @property
    def thin(self) -> list[int]:
        return [int(at) for at in np.flatnonzero((self.shares > 0) & (self.counts < _MIN_ITEMS))]

    @property
    def untested(self) -> float:
        return float(self.shares[self.thin].sum())

    @property
    def tested(self) -> Floats:
        """The shares within the work that has enough items."""
        kept = np.where(self.counts >= _MIN_ITEMS, self.shares, 0.0)
        return kept / float(kept.sum())


@dataclass(frozen=True)
class Facts:
    work: Work
    gaps: Gaps
    reweighted: Means
    weights_line: str


def measure(scope: Scope, options: WorkloadOptions) -> Measurement[Facts]:
    work = _work(scope, options)
    if work.untested > 1 - 1e-9:
        known = [kind for kind, count in zip(work.kinds, work.counts, strict=True) if count]
        absent = [work.kinds[at] for at in work.thin if not work.counts[at]]
        hint = f" {suggest(absent[0], known)}" if absent and known else ""
        raise Untested(
            f"No kind of work in `mix` has {_MIN_ITEMS} items that every system was scored on.",
            f"{_fill(work).text}{hint}",
        )
    sampling = Sampling(scope.clusters_within(options.by), work.of_item, work.tested)
    gaps = _gaps(scope, scope.matrix, sampling)
    also = {}
    if scope.has_unknowns:
        at_worst = _gaps(scope, scope.filled(scope.ends[0]), sampling)
        also["unscored"] = Condition(_statistic(scope, at_worst, work), refutes=False)
    used = np.flatnonzero(work.tested)
    mix = {work.kinds[at]: float(f"{work.tested[at]:.12g}") for at in used}
    written = ", ".join(f"{_quoted(work.kinds[at])}: {work.shares[at]:.4g}" for at in used)
    facts = Facts(
        work,
        gaps,
        Means.of(scope.matrix, scope.scale, sampling),
        f"weights: {{by: {_quoted(options.by)}, mix: {{{written}}}}}",
    )
    by_kind = [group_means(work.of_item, row, len(work.kinds)) for row in scope.matrix]
    return Measurement(
        _statistic(scope, gaps, work),
        facts,
        _tables(scope, facts),
        [intervals_chart("Scores under your mix of work", "scores", "your mix", "system")],
        also,
        weighting=Weighting(
            title=f"Share of each {options.by} in your work",
            unit=scope.unit,
            weights=mix,
            values={
                system: {work.kinds[at]: round(float(own[at]), 10) for at in used}
                for system, own in zip(scope.systems, by_kind, strict=True)
            },
        ),
    )


def _quoted(name: str) -> str:
    plain = name.isidentifier() and name.lower() not in ("null", "true", "false")
    return name if plain else json.dumps(name, ensure_ascii=False)


def _work(scope: Scope, options: WorkloadOptions) -> Work:
    needs.no_outcome(scope, options.by, "by", "Name what was fixed before the run.")
    labels = scope.item_labels(options.by)
    present = names_of(labels)
    needs.few_values(options.by, len(present), _MOST_KINDS)
    if not any(present):
        raise Untested(
            f"No item has a `{options.by}`.",
            f"Label each item with its kind of work (column `{options.by}`).",
        )
    mix = dict.fromkeys(filter(None, present), 1.0) if options.mix == "equal" else options.mix
    shares, in_any_case = dict.fromkeys(present, 0.0), {kind.casefold(): kind for kind in present}
    for written, share in sorted(mix.items()):
        kind = written if written in shares else in_any_case.get(written.casefold(), written)
        shares[kind] = shares.get(kind, 0.0) + share
    counts = [np.bincount(labels.codes[~np.isnan(row)], None, len(shares)) for row in scope.matrix]
    return Work(
        list(shares),
        np.array(list(shares.values())) / sum(shares.values()),
        np.min(counts, axis=0),
        labels.codes,
    )


def _gaps(scope: Scope, matrix: Floats, wanted: Sampling) -> Gaps:
    assert scope.scale is not None and wanted.strata is not None
    seen, argued = ~np.isnan(matrix), scope.sampling
    strata = combine([wanted.strata, *([] if argued.strata is None else [argued.strata])])[0]
    shifts = wanted.weights(seen) - argued.weights(seen)
    return Gaps.of_weights(matrix, shifts, strata, scope.scale, wanted.clusters)


def _statistic(scope: Scope, gaps: Gaps, work: Work) -> Interval:
    gap, unknown = gaps.largest_absolute(), scope.width * work.untested
    if not np.any(gaps.factor):  # the scores are already weighted so, whatever the items
        return Interval(unknown)
    assert gap.low is not None and gap.high is not None
    return replace(
        gap, estimate=gap.estimate + unknown, low=gap.low + unknown, high=gap.high + unknown
    )


def _tables(scope: Scope, facts: Facts) -> dict[str, Table]:
    work, reweighted = facts.work, facts.reweighted
    ranks = ranks_of(scope.sign * reweighted.estimate)
    kinds = np.argsort(-work.shares, kind="stable")
    argued = scope.sampling.weights(~np.isnan(row_means(scope.matrix.T))[None])[0]
    return {
        "scores": ordered_table(
            "Scores and order under your mix of work",
            np.argsort(ranks, kind="stable"),
            {"system": scope.systems},
            {
                "as argued": scores_of(scope).estimate,
                **with_limits("your mix", reweighted),
                "change": facts.gaps.estimate,
            },
            {"rank as argued": ranks_of(scope.sign * scores_of(scope).estimate), "rank": ranks},
        ),
        "mix": Table(
            "Your work against the benchmark",
            {
                "kind": [work.kinds[at] or "(blank)" for at in kinds],
                "your work": work.shares[kinds],
                "benchmark": np.bincount(work.of_item, argued, len(kinds))[kinds],
                "items": work.counts[kinds],
            },
            {"your work": "share", "benchmark": "share"},
        ),
        "weights": Table(
            "To adopt your mix, give the data set this", {"line": [facts.weights_line]}
        ),
    }


def _fill(work: Work) -> Remedy:
    added = _MIN_ITEMS - work.counts[work.thin]
    wanted = listed(
        f"{more} on {work.kinds[at]}" for at, more in zip(work.thin, added, strict=True)
    )
    total = int(added.sum())
    return Remedy(f"Add at least {counted(total, 'item')}: {wanted}.", {"items": total})


def describe(result: Result[WorkloadOptions, Facts]) -> Wording:
    scope, facts, unit, work = result.scope, result.facts, result.unit, result.facts.work
    at = highest_at(np.abs(facts.gaps.estimate))
    system, then = scope.systems[at], figure(facts.reweighted.estimate[at], unit)
    summary = (
        f"Under your mix of work, {system} moves most: from "
        f"{figure(scores_of(scope).estimate[at], unit)} to {then}."
        if np.any(facts.gaps.factor)
        else "The scores already weigh the work that was tested as you do."
    )
    if work.thin:
        thin = listed(work.kinds[kind] for kind in work.thin)
        summary += (
            f" {figure(work.untested, 'share')} of your work ({thin}) has under {_MIN_ITEMS} "
            "items, and could score anything."
        )
    summary += f" A score could be off by {result.found}; the margin is {result.limit}."
    if result.supported:
        return Wording(summary)
    if result.main is Verdict.SUPPORTED:
        return counted_as_wrong(
            summary,
            "carry a score beyond it",
            "Among the answers that have a score, your mix moves none by more than "
            f"{result.limit}.",
        )
    part = f"the {figure(1 - work.untested, 'share')} of your work that was tested"
    first = np.flatnonzero(ranks_of(scope.sign * facts.reweighted.estimate) == 1)
    best = facts.reweighted.estimate[first[0]]
    instead = (
        f"On {part if work.thin else 'your mix of work'}, the best score is {amount(best, unit)}, "
        f"by {listed((scope.systems[s] for s in first), 3)}."
    )
    return Wording(summary, instead, _remedy(result))


def _remedy(result: Result[WorkloadOptions, Facts]) -> Remedy:
    facts, work = result.facts, result.facts.work
    room = result.threshold - result.scope.width * work.untested
    adopt = f"Score by your own mix: give the data set `{facts.weights_line}`."
    if room <= 1e-12:
        fill, tested = _fill(work), [work.kinds[at] for at in np.flatnonzero(work.counts)]
        guesses = (nearest(work.kinds[at], tested) for at in work.thin if not work.counts[at])
        hint = next((f" Or did you mean `{guess}`?" for guess in guesses if guess), "")
        return Remedy(f"{fill.text} Then weigh the scores by your mix.{hint}", fill.more)
    if result.main is Verdict.REFUTED:
        return Remedy(adopt)
    more = items_to_settle(result.scope, facts.gaps, "settle whether the mix matters", -room, room)
    return Remedy(f"{more.text} Or s{adopt[1:]}", more.more) if more.more else Remedy(adopt)


CHECK = Check(
    name="workload",
    stage="extrapolation",
    question="Would the scores hold under your own mix of work?",
    assumes=lambda options: (
        f"No {{metric}} moves by more than the margin when each {options.by} counts as it does in "
        "the real work."
    ),
    answers=["transfer"],
    options=WorkloadOptions,
    needs=[
        needs.items,
        needs.scale,
        needs.scores,
        needs.sound_rows,
        needs.several_items,
        needs.varied_scores,
    ],
    measure=measure,
    describe=describe,
    statistic="largest change in a score under the mix, plus what the untested work could add",
    unit="score",
    bar=WITHIN_MARGIN,
    method="Each score is reweighted to the kinds of work that have at least 10 items, and the "
    "share of the others counts in full. A change is the gap between the kinds that gain weight "
    "and those that lose it: bounded-mean intervals, which honour `cluster`, combined by "
    "Newcombe's method. Support must survive unscored rows counted as wrong. It takes the items of "
    "a kind to be like the real work of that kind.",
    weighted=True,
    outlasts_failures=True,
)
