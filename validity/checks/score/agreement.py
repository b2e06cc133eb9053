"""Do the judges mark answers as people, or other judges, would?"""

from typing import Any

import numpy as np

from validity.argument import plans
from validity.checks.core import needs
from validity.checks.core.check import Check
from validity.checks.core.human_labels import human_labels
from validity.checks.core.measurement import WITHIN_MARGIN, Bar, Condition, Measurement, Untested
from validity.checks.core.options import NumberColumn, Options
from validity.checks.core.wording import Remedy, Result, Wording, add_items, between
from validity.checks.score._ratings import Compared, against_labels, among_judges
from validity.data.dataset import scale_hint
from validity.data.scope import Scope
from validity.problems import counted, listed
from validity.record import Verdict, amount, figure
from validity.stats.agreement import Level
from validity.stats.influence import Linearised
from validity.stats.order import highest_at, lowest_at
from validity.stats.planning import growth_to_settle, more_needed

_USUAL = "human"
_LABEL = f"Have people mark a random sample of each system's answers (column `{_USUAL}`), and set "
_LABEL += f"`against: {_USUAL}`."


class AgreementOptions(Options):
    against: NumberColumn | None = None
    """The column of trusted labels, on the scale of the score and blank where there is none.
    Without it, the judges are held to each other."""
    level: Level | None = None
    """What the scores are: categories, ranks or amounts. By default `nominal` where they take
    two values, and else `interval`."""


def measure(scope: Scope, options: AgreementOptions) -> Measurement[Compared]:
    if options.against:
        needs.other_labels(scope, options.against)
        found = against_labels(scope, options.against, options.level)
    elif scope.rows.varies("judge"):
        found = among_judges(scope, options.level)
    else:
        raise Untested(
            "Each answer was marked only once.",
            f"{_LABEL} Or add a second judge.",
            plan=plans.SECOND_JUDGE,
        )
    also = {}
    if found.favour is not None:
        also["favour"] = Condition(found.favour.largest_absolute(), WITHIN_MARGIN)
    return Measurement(
        found.agreement.smallest(),
        found,
        found.tables,
        found.charts,
        also,
        at_best=Verdict.UNTESTED if found.lacking or found.unscaled else Verdict.SUPPORTED,
        label=f"smallest agreement of a judge with `{options.against}` ({found.coefficient})"
        if options.against
        else f"agreement among the judges ({found.coefficient})",
    )


def _draft(scope: Scope) -> list[dict[str, Any]]:
    labels = human_labels(scope)
    return [{"against": labels.column} if labels else {}]


def describe(result: Result[AgreementOptions, Compared]) -> Wording:
    found, against = result.facts, result.options.against
    at = lowest_at(found.agreement.estimate)
    if not against:
        who = "The judges agree with each other"
    elif len(found.judges) > 1:
        who = f"The weakest judge, {found.judges[at]}, agrees with `{against}`"
    else:
        who = f"The judge{found.judges[0] and f' {found.judges[0]}'} agrees with `{against}`"
    summary = (
        f"{who} at {result.found}, where 0 is chance, 1 is perfect and {result.limit} is "
        f"needed. This rests on {counted(found.answers, 'answer')}."
    )
    favoured = result.also.get("favour", Verdict.SUPPORTED)
    if favoured is Verdict.REFUTED or (
        favoured is not Verdict.SUPPORTED and result.main is not Verdict.REFUTED
    ):
        summary += f" {_favour(result)}"
    if found.lacking:
        summary += f" Agreement cannot be measured for {listed(found.lacking, 3)}."
    if result.verdict is Verdict.REFUTED:
        return Wording(summary, _instead(result), _mend(result))
    least = figure(result.statistic.low or 0, "number")
    instead = f"Agreement is at least {least} on answers like those compared."
    if (result.statistic.low or 0) <= 0:
        instead = "The scores are the judge's opinion, which is not yet shown to beat chance."
    if found.lacking:
        what = f"`{against}` labels" if against else "a second judge"
        remedy = f"Get {what}, on both good and bad answers, for {listed(found.lacking, 3)}."
        return Wording(summary, instead, remedy)
    if found.unscaled:
        summary += " Without a `scale`, it is not known whether a system is favoured."
        return Wording(summary, instead, scale_hint(result.scope.metric.name))
    return Wording(summary, instead, None if result.supported else _to_settle(result))


def _favour(result: Result[AgreementOptions, Compared]) -> str:
    found, unit = result.facts, result.scope.unit
    assert found.favour is not None
    low, high = found.favour.adjusted
    sure = result.also["favour"] is Verdict.REFUTED
    at = highest_at(np.maximum(low, -high) if sure else np.maximum(high, -low))
    (judge, system), gap = found.cases[at], found.favour[at]
    who, margin = f"The judge {judge}".strip(), amount(result.margin, unit)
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


def _instead(result: Result[AgreementOptions, Compared]) -> str:
    found, against = result.facts, result.options.against
    if result.main is not Verdict.REFUTED:
        return "The judging is mostly right, but it does not treat the systems alike."
    instead = "The score of a single answer is the judge's opinion, and no more."
    if not np.isnan(found.order):
        other = f"`{against}` does" if against else "the others do"
        instead += (
            f" On whole systems, {'each' if len(found.judges) > 1 or not against else 'the'} judge "
            f"orders at least {figure(found.order, 'share')} of the pairs as {other}."
        )
    return instead


def _mend(result: Result[AgreementOptions, Compared]) -> str:
    if not result.options.against:
        return f"Tighten the judges' instructions, or find out which judge is right. {_LABEL}"
    return (
        f"Read the answers on which the judge and `{result.options.against}` differ, mend or "
        "replace the judge, and check it on fresh labels."
    )


def _to_settle(result: Result[AgreementOptions, Compared]) -> Remedy:
    found = result.facts
    # Both conditions must be settled together. Agreement has no upper limit to stay under.
    parts = [found.agreement.between(result.threshold, result.threshold + 10)]
    if found.favour is not None:
        parts.append(found.favour.between(-result.margin, result.margin))
    growth = growth_to_settle(Linearised.joined(parts), 0, 1)
    if not result.options.against:
        more = more_needed(found.items, growth)
        if more is None:
            return add_items(result.scope, None, "settle whether the judges agree")
        text = f"Have the judges mark the answers to about {counted(more, 'more item')}"
        return Remedy(f"{text}{_sources(result.scope)}.", {"items": more})
    more = more_needed(found.answers, growth)
    if more is None:
        return Remedy("Improve the judge: it is too near a limit for more labels to settle it.")
    items = counted(more_needed(found.items, growth) or 1, "other item")
    return Remedy(
        f"Have about {counted(more, 'more answer')} labelled (column `{result.options.against}`), "
        f"on {items}{_sources(result.scope)}.",
        {"labels": more},
    )


def _sources(scope: Scope) -> str:
    cluster = scope.dataset.spec.cluster
    return f" from new values of `{cluster}`" if cluster else ""


CHECK = Check(
    name="agreement",
    stage="score",
    question="Do the judges mark answers as people, or other judges, would?",
    assumes=lambda options: (
        f"Each judge marks answers as `{options.against}` does, and favours no system."
        if options.against
        else "The judges mark answers alike."
    ),
    answers=["scoring-error"],
    options=AgreementOptions,
    needs=[needs.items, needs.sound_rows],
    measure=measure,
    describe=describe,
    statistic="smallest agreement beyond chance",
    unit="number",
    bar=Bar("at_least", (0.6, 0.7, 0.8)),
    method="Cohen's κ for two sets of categories, and else Krippendorff's α. The interval is the "
    "bounded-mean interval of each item's influence, so answers to one item count together. With "
    "`against`, each judge's gap from the labels on one system, minus its mean gap on the others, "
    "must also lie within the margin. The labelled answers are taken to be a random sample.",
    draft=_draft,
)
