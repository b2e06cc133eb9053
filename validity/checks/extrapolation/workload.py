"""Would the scores hold under the user's own mix of work?"""

from dataclasses import replace
from typing import Literal, Self

import numpy as np
from pydantic import model_validator

from validity.checks.core import needs
from validity.checks.core.check import Check
from validity.checks.core.exhibits import intervals_chart, ordered_table, with_limits
from validity.checks.core.measurement import WITHIN_MARGIN, Measurement, Table
from validity.checks.core.options import Column, Options
from validity.checks.core.unknowns import Exposure, either_end
from validity.checks.core.wording import BLANK
from validity.checks.extrapolation import workload_text as text
from validity.checks.extrapolation.workload_mix import Work
from validity.checks.extrapolation.workload_text import Facts
from validity.data.cells import names_of
from validity.data.scope import Scope
from validity.data.spec import Shares
from validity.record import Weighting
from validity.scoring import scores_of
from validity.stats.arrays import combine, group_means, row_means
from validity.stats.effects import Interval
from validity.stats.gaps import Gaps
from validity.stats.means import Means, Sampling
from validity.stats.order import ranks_of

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


def measure(scope: Scope, options: WorkloadOptions) -> Measurement[Facts]:
    work = _work(scope, options)
    if work.untested > 1 - 1e-9:
        raise text.nothing_tested(work)
    sampling = Sampling(scope.clusters_within(options.by), work.of_item, work.tested)
    gaps = _gaps(scope, sampling)
    used = np.flatnonzero(work.tested)
    mix = {work.kinds[at]: float(f"{work.tested[at]:.12g}") for at in used}
    reweighted = Means.of(scope.matrix, scope.scale, sampling)
    facts = Facts(work, gaps, reweighted, ranks_of(scope.sign * reweighted.estimate), options.by)
    by_kind = [group_means(work.of_item, row, len(work.kinds)) for row in scope.matrix]
    return Measurement(
        _statistic(scope, gaps, work),
        facts,
        _tables(scope, facts),
        [intervals_chart(text.SCORES_CHART, "scores", "your mix", "system")],
        weighting=Weighting(
            title=text.weighting_title(options.by),
            unit=scope.unit,
            lower_is_better=scope.sign < 0,
            weights=mix,
            values={
                system: {work.kinds[at]: round(float(own[at]), 10) for at in used}
                for system, own in zip(scope.systems, by_kind, strict=True)
            },
        ),
    )


def _work(scope: Scope, options: WorkloadOptions) -> Work:
    needs.no_outcome(scope, options.by, "by", text.FIXED_BEFORE)
    labels = scope.item_labels(options.by)
    present = names_of(labels)
    needs.few_values(options.by, len(present), _MOST_KINDS)
    if not any(present):
        raise text.no_kinds(options.by)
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


def _gaps(scope: Scope, wanted: Sampling) -> Gaps:
    assert scope.scale is not None and wanted.strata is not None
    seen, argued = ~np.isnan(scope.matrix), scope.sampling
    strata = combine([wanted.strata, *([] if argued.strata is None else [argued.strata])])[0]
    shifts = wanted.weights(seen) - argued.weights(seen)
    return Gaps.of_weights(scope.matrix, shifts, strata, scope.scale, wanted.clusters)


def _statistic(scope: Scope, gaps: Gaps, work: Work) -> Interval:
    gap, unknown = gaps.largest_absolute(), scope.width * work.untested
    if not np.any(gaps.factor):  # the scores are already weighted so, whatever the items
        return Interval(unknown)
    assert gap.low is not None and gap.high is not None
    return replace(
        gap, estimate=gap.estimate + unknown, low=gap.low + unknown, high=gap.high + unknown
    )


def _tables(scope: Scope, facts: Facts) -> dict[str, Table]:
    work, reweighted, ranks = facts.work, facts.reweighted, facts.ranks
    kinds = np.argsort(-work.shares, kind="stable")
    argued = scope.sampling.weights(~np.isnan(row_means(scope.matrix.T))[None])[0]
    return {
        "scores": ordered_table(
            text.SCORES,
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
            text.MIX,
            {
                "kind": [work.kinds[at] or BLANK for at in kinds],
                "your work": work.shares[kinds],
                "benchmark": np.bincount(work.of_item, argued, len(kinds))[kinds],
                "items": work.counts[kinds],
            },
            {"your work": "share", "benchmark": "share"},
        ),
        "weights": Table(text.WEIGHTS, {"line": [text.weights_line(facts.by, work)]}),
    }


CHECK = Check(
    name="workload",
    stage="extrapolation",
    answers=["transfer"],
    options=WorkloadOptions,
    needs=[
        needs.items,
        needs.item_means,
        needs.scale,
        needs.scores,
        needs.sound_rows,
        needs.several_items,
        needs.varied_scores,
    ],
    measure=measure,
    unit="score",
    bar=WITHIN_MARGIN,
    weighted=True,
    outlasts_failures=True,
    exposure=Exposure(either_end),
    **text.WORDS,
)
