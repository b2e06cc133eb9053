"""The words of `agreement`."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from validity.argument import plans
from validity.checks.core.measurement import Untested
from validity.checks.core.wording import Found, Remedy, Wording, Words, add_items, between
from validity.data.dataset import scale_hint
from validity.data.scope import Scope
from validity.problems import counted, listed
from validity.record import Verdict, amount, figure
from validity.stats.agreement import Level
from validity.stats.influence import Influenced
from validity.stats.order import highest_at, lowest_at
from validity.stats.planning import more_needed

AGREEMENT = "Agreement beyond chance"
AMONG_JUDGES = "Each judge against the others"
FAVOUR = "How far a judge marks a system up"
LABEL_CONFUSION = "What the judge gave, against what the label gave"
JUDGE_CONFUSION = "What the judge gave, against what another judge gave"
UNNAMED = "the judge"
_LABEL = (
    "Have people mark a random sample of each system's answers (column `human`), and set "
    "`against: human`."
)


@dataclass(frozen=True)
class Facts:
    against: str | None  # None where the judges are held to each other
    level: Level
    two_sides: bool
    agreement: Influenced  # of each judge, or one for them all
    despite_slips: Influenced  # the same, allowing for gross slips too rare to have shown
    judges: list[str]
    answers: int
    items: int
    order: float  # the smallest share of pairs of systems that a judge orders as the other side
    lacking: list[str]  # judges and systems that could not be compared
    # The multiple of the answers that would settle it, at a threshold and a margin.
    growth: Callable[[float, float], float | None]
    favour: Influenced | None = None
    cases: Sequence[tuple[str, str]] = ()  # the judge and system of each favour
    unscaled: bool = False  # favour could not be measured, for want of a scale


def marked_once() -> Untested:
    return Untested(
        "Each answer was marked only once.",
        f"{_LABEL} Or add a second judge.",
        plan=plans.SECOND_JUDGE,
    )


def too_few_items(items: int, against: str | None) -> Untested:
    having = (
        f"both a score and a `{against}` label" if against else "an answer that two judges scored"
    )
    return Untested(f"{'Only one' if items else 'No'} item has {having}.", _compare_more(against))


def one_cluster(cluster: str | None, against: str | None) -> Untested:
    return Untested(
        f"Every answer that can be compared has the same `{cluster}`.",
        f"{_compare_more(against)} Take them from other values of `{cluster}`.",
    )


def _compare_more(against: str | None) -> str:
    if against:
        return f"Label the scored answers to more items (column `{against}`)."
    return "Have the judges mark the same answers."


def off_scale(against: str, low: float, high: float, metric: str) -> Untested:
    return Untested(
        f"`{against}` runs from {low:g} to {high:g}, which is not on the scale of `{metric}`.",
        "Put the labels on that scale, or set `metric` to the column of the judge's verdicts.",
    )


def too_many_categories(values: int) -> Untested:
    return Untested(
        f"The scores take {values:,} values, too many to be categories.",
        "Set `level` to `ordinal` or `interval`.",
    )


def one_mark() -> Untested:
    return Untested(
        "Every answer that was compared got the same mark, so agreement cannot be told from "
        "chance.",
        "Compare more answers, so that there are both good and bad ones.",
    )


def judges_against(against: str) -> str:
    return f"Each judge against `{against}`"


def gaps_from(against: str) -> str:
    return f"Each system's gap from `{against}`, beyond that of the other systems"


def case(judge: str, system: str) -> str:
    return f"{judge} on {system}" if judge else system


def span(low: float, high: float) -> str:
    return f"{low:.4g} to {high:.4g}"


def label(facts: Facts) -> str:
    kappa = facts.level == "nominal" and facts.two_sides
    coefficient = "Cohen's κ" if kappa else f"Krippendorff's α, {facts.level}"
    if facts.against:
        return f"smallest agreement of a judge with `{facts.against}` ({coefficient})"
    return f"agreement among the judges ({coefficient})"


def describe(result: Found[Facts]) -> Wording:
    facts, against = result.facts, result.facts.against
    at = lowest_at(facts.agreement.estimate)
    if not against:
        who = "The judges agree with each other"
    elif len(facts.judges) > 1:
        who = f"The weakest judge, {facts.judges[at]}, agrees with `{against}`"
    else:
        who = f"{_judge(facts.judges[0])} agrees with `{against}`"
    summary = (
        f"{who} at {result.found}, where 0 is chance, 1 is perfect and {result.limit} is "
        f"needed. This rests on {counted(facts.answers, 'answer')}."
    )
    favoured = result.also.get("favour", Verdict.SUPPORTED)
    if favoured is Verdict.REFUTED or (
        favoured is not Verdict.SUPPORTED and result.main is not Verdict.REFUTED
    ):
        summary += f" {_favour(result)}"
    if facts.lacking:
        summary += f" Agreement cannot be measured for {listed(facts.lacking, 3)}."
    if result.verdict is Verdict.REFUTED:
        return Wording(summary, _instead(result), _mend(result))
    floor = float(facts.despite_slips.plain[0].min())
    least = figure(floor, "number")
    if result.main is Verdict.SUPPORTED and result.also["slips"] is not Verdict.SUPPORTED:
        summary += f" Gross slips, too rare to have shown in so many, could bring it to {least}."
    instead = f"Agreement is at least {least} on answers like those compared."
    if floor <= 0:
        instead = "The scores are the judge's opinion, which is not yet shown to beat chance."
    if facts.lacking:
        what = f"`{against}` labels" if against else "a second judge"
        remedy = f"Get {what}, on both good and bad answers, for {listed(facts.lacking, 3)}."
        return Wording(summary, instead, remedy)
    if facts.unscaled:
        summary += " Without a `scale`, it is not known whether a system is favoured."
        return Wording(summary, instead, scale_hint(result.scope.metric.name))
    return Wording(summary, instead, None if result.supported else _to_settle(result))


def _favour(result: Found[Facts]) -> str:
    facts, unit = result.facts, result.scope.unit
    assert facts.favour is not None
    low, high = facts.favour.adjusted
    sure = result.also["favour"] is Verdict.REFUTED
    at = highest_at(np.maximum(low, -high) if sure else np.maximum(high, -low))
    (judge, system), gap = facts.cases[at], facts.favour[at]
    who = _judge(judge) if judge or len(facts.judges) == 1 else "The panel of judges"
    margin = amount(result.margin, unit)
    if not sure:
        return (
            f"{who} may be marking {system} up or down by more than the margin of {margin} "
            f"(95% interval {between(gap, unit)})."
        )
    return (
        f"{who} marks {system} {'up' if gap.estimate > 0 else 'down'} by "
        f"{amount(abs(gap.estimate), unit)}, compared with how it treats the other systems; the "
        f"margin is {margin}."
    )


def _instead(result: Found[Facts]) -> str:
    facts, against = result.facts, result.facts.against
    if result.main is not Verdict.REFUTED:
        return "The judging is mostly right, but it does not treat the systems alike."
    instead = "The score of a single answer is the judge's opinion, and no more."
    if not np.isnan(facts.order):
        other = f"`{against}` does" if against else "the others do"
        instead += (
            f" On whole systems, {'each' if len(facts.judges) > 1 or not against else 'the'} judge "
            f"orders at least {figure(facts.order, 'share')} of the pairs as {other}."
        )
    return instead


def _mend(result: Found[Facts]) -> str:
    if not result.facts.against:
        return f"Tighten the judges' instructions, or find out which judge is right. {_LABEL}"
    return (
        f"Read the answers on which the judge and `{result.facts.against}` differ, mend or "
        "replace the judge, and check it on fresh labels."
    )


def _to_settle(result: Found[Facts]) -> Remedy:
    facts = result.facts
    growth = facts.growth(result.threshold, result.margin)
    if not result.facts.against:
        more = more_needed(facts.items, growth)
        if more is None:
            return add_items(result.scope, None, "settle whether the judges agree")
        text = f"Have the judges mark the answers to about {counted(more, 'more item')}"
        return Remedy(f"{text}{_sources(result.scope)}.", {"items": more})
    more = more_needed(facts.answers, growth)
    if more is None:
        return Remedy("Improve the judge: it is too near a limit for more labels to settle it.")
    items = counted(more_needed(facts.items, growth) or 1, "other item")
    return Remedy(
        f"Have about {counted(more, 'more answer')} labelled (column `{result.facts.against}`), "
        f"on {items}{_sources(result.scope)}.",
        {"labels": more},
    )


def _sources(scope: Scope) -> str:
    cluster = scope.dataset.spec.cluster
    return f" from new values of `{cluster}`" if cluster else ""


def _judge(name: str) -> str:
    return f"The judge {name}" if name else "The judge"


WORDS = Words(
    question="Do the judges mark answers as people, or other judges, would?",
    assumes=lambda options: (
        f"Each judge marks answers as `{options.against}` does, and favours no system."
        if options.against
        else "The judges mark answers alike."
    ),
    statistic="smallest agreement beyond chance",
    method="Agreement is Cohen's κ for two sets of categories, and otherwise Krippendorff's α. "
    "The interval is the bounded-mean interval of each item's influence, so answers to one item "
    "count together. For ranks and amounts, support must also outlast rare slips of four standard "
    "deviations on single answers. With `against`, each judge's gap from the labels on one "
    "system, minus its mean gap on the others, must also lie within the margin. So must that of "
    "all judges together, where they mark different systems. The labelled answers are taken to be "
    "a random sample, and failed rows are left out.",
    describe=describe,
)
