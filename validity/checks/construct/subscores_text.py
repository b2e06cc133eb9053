"""The words of `subscores`."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from validity.checks.common.system_correlations_text import add_systems, systems_in, too_small
from validity.checks.core.measurement import Untested
from validity.checks.core.wording import Found, Remedy, Wording, Words
from validity.data.pasting import flow
from validity.problems import counted, listed, quoted
from validity.record import Verdict, figure, fixed
from validity.stats.arrays import Floats, Mask
from validity.stats.effects import Effects
from validity.stats.order import highest_at, lowest_at
from validity.stats.planning import growth_to_settle
from validity.stats.subscores import FEWEST_FAMILIES, FEWEST_SYSTEMS

GAINS = (
    "Each facet's own score against the total. PRMSE is the share of the true differences on the "
    "facet that a score captures. The advice is against a gain of zero, and allows for the number "
    "of facets; the intervals do not."
)
GAINS_CHART = "What each facet's own score captures beyond the total: above zero, it adds value"
PRMSE = (
    "The two PRMSEs of every facet, with 95% intervals. That of its own score is its reliability."
)
CORRELATIONS = "Correlations between the facets, corrected for unreliability"
REPORT, FOLD, OPEN = "report", "fold in", "not settled"
_ROUGH = 0.7


@dataclass(frozen=True)
class Gains:
    """For each facet that the claim speaks of."""

    names: Any
    each: Effects
    own: Floats
    from_total: Floats
    reliable: Mask
    correlations: Floats  # between all the facets
    carriers: list[tuple[str, float] | None]  # who accounts for most of a gain, and what is left

    def advice(self, threshold: float) -> Any:
        """To pick out some facets is to run many tests; to pass them all is one."""
        low, high = self.each.plain if self.each.plain[0].min() > threshold else self.each.adjusted
        return np.select([low > threshold, high <= threshold], [REPORT, FOLD], OPEN)


@dataclass(frozen=True)
class Facts:
    systems: int
    families: int
    left_out: int  # systems with too few results on some facet
    gains: Gains | None  # None with too few systems for any figure


def label_items(by: str) -> str:
    return f"Label each item with its part (column `{by}`), or name such a column in `by`."


def no_items_of(facets: list[str]) -> Untested:
    return Untested(
        f"No item in scope is of {quoted(facets)}.", "Loosen `where`, or mend `report`."
    )


def one_facet(by: str) -> Untested:
    return Untested(
        f"Every item has the same `{by}`, so its score is the total.",
        "Name a column that sorts the items into two or more parts.",
    )


def nothing_to_compare(cluster: str | None) -> Untested:
    what = f"from two values of `{cluster}`" if cluster else "on two items"
    return Untested(
        f"No facet has results {what}, which it takes to tell how reliable its score is.",
        "Add items to each facet, or sort them into fewer facets.",
    )


def _gain(gains: Gains, at: int, limits: str = "", *, enough: bool) -> str:
    interval = f" ({limits})" * bool(limits and enough)
    said = f"a gain of {figure(gains.each[at].estimate, 'number')}{interval}"
    if enough and (carrier := gains.carriers[at]):
        said += f", which falls to {figure(carrier[1], 'number')} without {carrier[0]}"
    return said


def _details(gains: Gains, limits: str, *, enough: bool) -> list[str]:
    """`limits` are those of the smallest gain, which decides."""
    said, known = [], np.flatnonzero(gains.reliable)
    if len(known):
        worst, best = (known[pick(gains.each.estimate[known])] for pick in (lowest_at, highest_at))
        said.append(
            f"On {gains.names[worst]}{', the weakest' * bool(worst != best)}, the share of the "
            f"true differences between systems that its own score captures (PRMSE) is "
            f"{fixed(gains.own[worst], 3)}, against {fixed(gains.from_total[worst], 3)} for the "
            f"total: {_gain(gains, worst, limits * bool(gains.reliable.all()), enough=enough)}."
        )
        if worst != best:
            said.append(
                f"On {gains.names[best]}, the strongest, it is {fixed(gains.own[best], 3)} against "
                f"{fixed(gains.from_total[best], 3)}: {_gain(gains, best, enough=enough)}."
            )
    if len(known) < len(gains.names):
        said.append(
            f"The items of {listed(gains.names[~gains.reliable], 3)} are too few, or agree too "
            "little, to show that systems differ there."
        )
    pairs = gains.correlations[np.triu_indices(len(gains.correlations), 1)]
    if len(pairs := pairs[~np.isnan(pairs)]):
        span = " to ".join(dict.fromkeys(fixed(end, 2) for end in (pairs.min(), pairs.max())))
        said.append(f"Corrected for unreliability, the facets correlate at {span}.")
    return said


def _count(advice: Any, names: Any, field: str) -> str:
    report, fold = names[advice == REPORT], names[advice == FOLD]
    if len(report) == len(names):
        every = f"each of the {len(names):,} sub-scores"
        which = every if len(names) > 1 else f"the score on {names[0]}"
        return f"Over {field}, {which} says more than the total does."
    some = f"{len(report):,} of {len(names):,} sub-scores" if len(report) else "no sub-score"
    verb = "are" if len(report) > 1 else "is"
    said = f"Over {field}, {some} {verb} shown to say more than the total"
    said += f" ({listed(report, 3)})" * bool(len(report))
    return said + f", and {len(fold):,} to say less ({listed(fold, 3)})" * bool(len(fold)) + "."


def _instead(advice: Any, gains: Gains) -> str:
    report, fold = (listed(gains.names[advice == kind], 8) for kind in (REPORT, FOLD))
    said = f"Report the total and {report}." if report else "Report the total only."
    said += f" Fold {fold} into the total." * bool(fold)
    leaning = [
        f"{verb} {listed(gains.names[some], 8)}"
        for verb, side in (("reporting", True), ("folding in", False))
        if (some := (advice == OPEN) & ((gains.each.estimate > 0) == side)).any()
    ]
    if leaning:
        said += f" The figures lean towards {', and towards '.join(leaning)}, but do not settle it."
    return said


def describe(result: Found[Facts]) -> Wording:
    facts, gains = result.facts, result.facts.gains
    field, purpose = systems_in(facts.systems, facts.families), "settle which sub-scores add value"
    small = too_small(facts.systems, facts.families, FEWEST_SYSTEMS, FEWEST_FAMILIES, purpose)
    said = _details(gains, result.interval, enough=not small) if gains else []
    if facts.left_out:
        said.append(
            f"This leaves out {counted(facts.left_out, 'system')} with too few results on some "
            "facet."
        )
    if small:
        return Wording(" ".join([small[0], *said]), "Report the total only.", small[1])
    assert gains
    advice = gains.advice(result.threshold)
    if len(rough := gains.names[(advice == REPORT) & (gains.own < _ROUGH)]):
        said.append(f"The reliability of {listed(rough, 3)} is still below {_ROUGH}.")
    summary, instead = (
        " ".join([_count(advice, gains.names, field), *said]),
        _instead(advice, gains),
    )
    if result.supported:
        return Wording(summary)
    report = gains.names[advice == REPORT].tolist()
    narrow = f" To claim only what is shown, set `report: {flow(report)}`." * bool(report)
    if result.verdict is Verdict.REFUTED or not gains.reliable.all():
        weak = gains.names[(advice == FOLD) | ~gains.reliable]
        remedy = f"Give {listed(weak, 3)} more items, on what the other facets do not test."
        return Wording(summary, instead, remedy + narrow)
    growth = growth_to_settle(gains.each, result.threshold)
    more = add_systems(facts.families, growth, purpose, 0, grouped=facts.families < facts.systems)
    return Wording(summary, instead, Remedy(more.text + narrow, more.more))


def _assumes(options: Any) -> str:
    which = listed(options.report) if options.report else f"each {options.by}"
    return f"Over systems like these, the {{metric}} on {which} says more than the total does."


WORDS = Words(
    question="Does each facet's score say more than the total does?",
    assumes=_assumes,
    statistic="smallest gain in PRMSE of a facet's own score over the total",
    method="By Haberman's test, a sub-score adds value where it predicts its own true score "
    "better than the total does, by the proportional reduction in mean squared error (PRMSE). "
    "Reliability is Cronbach's alpha, from pairs of items in different clusters where `cluster` "
    "is set. Systems are the sample: each PRMSE has a jackknife interval on the logarithm of its "
    "error, leaving out one of the `families` at a time, and their difference has Zou's. Below "
    f"{FEWEST_SYSTEMS} systems or {FEWEST_FAMILIES} families nothing is concluded. A facet on "
    "which only a rare kind of system stands out may be folded in for want of one.",
    describe=describe,
)
