"""The words of `workload`."""

from dataclasses import dataclass

import numpy as np

from validity.checks.core.measurement import Untested
from validity.checks.core.wording import (
    Found,
    Remedy,
    Wording,
    Words,
    add_to_kinds,
    items_to_settle,
)
from validity.checks.extrapolation.workload_mix import MIN_ITEMS, Work
from validity.data.pasting import flow
from validity.problems import Offer, listed, nearest, offered, suggest
from validity.record import Verdict, amount, figure
from validity.scoring import scores_of
from validity.stats.arrays import Codes
from validity.stats.gaps import Gaps
from validity.stats.means import Means
from validity.stats.order import highest_at

SCORES = "Scores and order under your mix of work"
SCORES_CHART = "Scores under your mix of work"
MIX = "Your work against the benchmark"
WEIGHTS = "To adopt your mix, give the data set this"
FIXED_BEFORE = "Name what was fixed before the run."


@dataclass(frozen=True)
class Facts:
    work: Work
    gaps: Gaps
    reweighted: Means
    ranks: Codes  # under the mix
    by: str


def no_kinds(by: str) -> Untested:
    return Untested(
        f"No item has a `{by}`.",
        f"Label each item with its kind of work (column `{by}`).",
    )


def nothing_tested(work: Work) -> Untested:
    known = [kind for kind, count in zip(work.kinds, work.counts, strict=True) if count]
    absent = [work.kinds[at] for at in work.thin if not work.counts[at]]
    hint = f" {suggest(absent[0], known)}" if absent and known else ""
    return Untested(
        f"No kind of work in `mix` has {MIN_ITEMS} items that every system was scored on.",
        f"{_fill(work).text}{hint}",
    )


def weighting_title(by: str) -> str:
    return f"Share of each {by} in your work"


def weights_line(by: str, work: Work) -> str:
    """YAML to paste into the data set."""
    used = np.flatnonzero(work.tested)
    mix = {work.kinds[at]: float(f"{work.shares[at]:.4g}") for at in used}
    weights = {"by": by, "mix": mix}
    return offered(f"weights: {flow(weights)}", Offer({"weights": weights}))


def _fill(work: Work) -> Remedy:
    kinds = (work.kinds[at] for at in work.thin)
    return add_to_kinds(dict(zip(kinds, work.to_add, strict=True)))


def describe(result: Found[Facts]) -> Wording:
    scope, facts, unit, work = result.scope, result.facts, result.unit, result.facts.work
    at = highest_at(np.abs(facts.gaps.estimate))
    system, then = scope.systems[at], figure(facts.reweighted.estimate[at], unit)
    summary = (
        f"Under the real mix of work, {system} moves most: from "
        f"{figure(scores_of(scope).estimate[at], unit)} to {then}."
        if np.any(facts.gaps.factor)
        else "The scores already weigh the kinds that were tested as the real work does."
    )
    if work.thin:
        thin = listed(work.kinds[kind] for kind in work.thin)
        summary += (
            f" {figure(work.untested, 'share')} of the work ({thin}) has under {MIN_ITEMS} "
            "items, and could score anything."
        )
    summary += f" A score could be off by {result.found}; the margin is {result.limit}."
    if result.supported:
        return Wording(summary)
    part = f"the {figure(1 - work.untested, 'share')} of the work that was tested"
    first = np.flatnonzero(facts.ranks == 1)
    best = facts.reweighted.estimate[first[0]]
    instead = (
        f"On {part if work.thin else 'the real mix'}, the best score is {amount(best, unit)}, "
        f"by {listed((scope.systems[s] for s in first), 3)}."
    )
    return Wording(summary, instead, _remedy(result))


def _remedy(result: Found[Facts]) -> Remedy:
    facts, work = result.facts, result.facts.work
    room = result.threshold - result.scope.width * work.untested
    adopt = f"by your own mix: give the data set `{weights_line(facts.by, work)}`."
    if room <= 1e-12:
        fill, tested = _fill(work), [work.kinds[at] for at in np.flatnonzero(work.counts)]
        guesses = (nearest(work.kinds[at], tested) for at in work.thin if not work.counts[at])
        hint = next((f" Or did you mean `{guess}`?" for guess in guesses if guess), "")
        return Remedy(f"{fill.text} Then weigh the scores by your mix.{hint}", fill.more)
    if result.main is not Verdict.REFUTED:
        purpose = "settle whether the mix matters"
        more = items_to_settle(result.scope, facts.gaps, purpose, -room, room)
        if more.more:
            return Remedy(f"{more.text} Or score {adopt}", more.more)
    return Remedy(f"Score {adopt}")


WORDS = Words(
    question="Would the scores hold under your own mix of work?",
    assumes=lambda options: (
        f"No {{metric}} moves by more than the margin when each {options.by} counts as it does in "
        "the real work."
    ),
    statistic="largest change in a score under the mix, plus what the untested work could add",
    method="Each score is reweighted to the kinds of work that have at least 10 items, and the "
    "share of the others counts in full. A change is the gap between the kinds that gain weight "
    "and those that lose it: bounded-mean intervals, which honour `cluster`, combined by "
    "Newcombe's method. Support must survive unscored and missing results at either end of the "
    "scale. It takes the items of a kind to be like the real work of that kind.",
    describe=describe,
)
