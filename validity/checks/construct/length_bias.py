"""Does the judge reward length more, or less, than people do?"""

import math
from dataclasses import dataclass

import numpy as np
from scipy import special

from validity.argument import plans
from validity.checks.core import needs
from validity.checks.core.check import Check, where_given
from validity.checks.core.measurement import WITHIN_MARGIN, Measurement, Table, Untested
from validity.checks.core.options import NumberColumn, Options
from validity.checks.core.wording import Remedy, Result, Wording, add_items, between
from validity.data.cells import names_of
from validity.data.rows import Rows
from validity.data.scope import Scope
from validity.problems import InputError, Problem, counted, listed
from validity.record import Chart, Verdict, amount
from validity.scoring import scores_of
from validity.stats.arrays import Floats, compact, group_means, ratio, row_means
from validity.stats.effects import Estimates, Limits
from validity.stats.order import descending, ranks_of
from validity.stats.planning import growth_to_settle, more_needed
from validity.stats.slopes import slope

_BANDS = 10
_PADDING = "add a variant that pads each answer without improving it, and run `invariance`"
_SCATTER = Chart(
    kind="scatter",
    title="Score against mean length",
    table="systems",
    x="mean length",
    y="score",
    series="system",
)


class LengthBiasOptions(Options):
    length: NumberColumn = "length"
    """The column with the length of each answer, in any unit."""
    against: NumberColumn = "human"
    """The column with people's scores for the same answers, on the same scale. A sample will do."""


@dataclass(frozen=True)
class Facts:
    gain: Estimates  # of the longest-winded system over the briefest, beyond what people give
    longest: str
    briefest: str
    lacking: list[str]  # systems and judges without a labelled answer
    labels: int
    all_labelled: bool


def measure(scope: Scope, options: LengthBiasOptions) -> Measurement[Facts]:
    remedy = f"Record the length of each answer (column `{options.length}`)."
    needs.column(scope, options.length, remedy)
    rows = scope.rows.scored()
    rows = rows.select(~np.isnan(rows.numbers(options.length)))
    lengths = rows.matrix(rows.numbers(options.length))
    means = row_means(lengths)
    if (~np.isnan(means)).sum() < 2:
        raise Untested("Fewer than two systems have answers with a length and a score.", remedy)
    if math.isclose(np.nanmax(means), np.nanmin(means)):
        raise Untested(
            "The systems' answers are equally long on average.",
            f"To see whether length would pay, {_PADDING}.",
            plan=plans.PADDED,
        )
    labelled = _labelled(scope, rows, options, means)
    x = labelled.numbers(options.length)
    gap = labelled.score - labelled.numbers(options.against)
    answers = ~np.isnan(labelled.matrix())
    needs.several_usable(scope, answers.sum(axis=0) > 0, f"a label in `{options.against}`")
    needs.several_usable(scope, (~np.isnan(lengths)).sum(axis=0) > 1, "answers from two systems")
    fit = slope(x, gap, scope.draws[labelled.item])
    if not math.isfinite(fit.error):
        raise Untested(
            "The answers that people labelled hardly differ in length.",
            f"Have people score both long and short answers (column `{options.against}`).",
        )
    longest, briefest = int(np.nanargmax(means)), int(np.nanargmin(means))
    span, labels = means[longest] - means[briefest], int(answers.sum())
    # Judge and people may disagree too rarely for a sample to show it: allow for two such answers.
    unseen = 2 * scope.width**2 / (labels**2 * x.var())
    error = math.sqrt(
        span**2 * (fit.error**2 + unseen) + fit.estimate**2 * _span_variance(scope, lengths, means)
    )
    estimate = np.array([fit.estimate * span])

    def limits(alpha: float) -> Limits:
        reach = special.stdtrit(fit.df, 1 - alpha / 2) * error
        return estimate - reach, estimate + reach

    judges = {*names_of(scope.rows.labels("judge"))} - {*names_of(labelled.labels("judge"))}
    facts = Facts(
        Estimates(estimate, limits),
        scope.systems[longest],
        scope.systems[briefest],
        [scope.systems[at] for at in np.flatnonzero(~answers.any(axis=1))]
        + [f"judge {name or '(blank)'}" for name in sorted(judges)],
        labels,
        all_labelled=len(labelled) == len(rows),
    )
    title = "Scores and ranks at equal length, taking out what the judge adds to people's view"
    tables = {"systems": _systems(scope, means, fit.estimate, title), "lengths": _bands(x, gap)}
    if labelled.varies("judge"):
        tables["judges"] = _judges(labelled, x, gap, span)
    bands = Chart(
        kind="lines",
        title="Judge minus people, by the length of the answer",
        table="lengths",
        x="length",
        y="judge minus people",
        reference=0,
    )
    return Measurement(
        facts.gain.largest_absolute(),
        facts,
        tables,
        [bands, _SCATTER],
        at_best=Verdict.UNTESTED if facts.lacking else Verdict.SUPPORTED,
    )


def _labelled(scope: Scope, rows: Rows, options: LengthBiasOptions, means: Floats) -> Rows:
    against = options.against
    human = rows.numbers(against) if scope.has(against) else np.full(len(rows), np.nan)
    if np.isnan(human).all():
        raise _association(scope, rows, options, means)
    low, high = sorted(scope.ends)
    needs.other_labels(scope, against)
    if (outside := (human < low) | (human > high)).any():
        cause = (
            f"`{against}` holds {human[outside].max():g}, outside the scale of {low:g} to {high:g}."
        )
        raise InputError(Problem(cause, "Put people's scores on the same scale as the judge's."))
    return rows.select(~np.isnan(human))


def _association(scope: Scope, rows: Rows, options: LengthBiasOptions, means: Floats) -> Untested:
    """Longer answers may simply be better, so without labels there is no verdict."""
    trend = slope(rows.numbers(options.length), rows.score, rows.item).estimate
    gain = trend * (np.nanmax(means) - np.nanmin(means))
    title = "Scores and ranks at equal length. This also takes out any real merit in longer answers"
    return Untested(
        "There are no human labels to hold the judge to. Answers as long as the wordiest "
        f"system's tend to score {amount(abs(gain), scope.unit)} "
        f"{'lower' if gain < 0 else 'higher'} than answers as short as the briefest's, but that "
        "may be their quality and not their length.",
        f"Have people score a sample of the answers (column `{options.against}`), or {_PADDING}.",
        tables={"systems": _systems(scope, means, trend, title)},
        charts=[_SCATTER],
        plan=plans.PADDED,
    )


def _span_variance(scope: Scope, lengths: Floats, means: Floats) -> float:
    """How far the range of the mean lengths could differ on other items."""
    counts = (~np.isnan(lengths)).sum(axis=1, keepdims=True)
    pulls = np.nan_to_num(ratio(lengths - means[:, None], counts))
    most, least = (np.isclose(means, end(means), rtol=1e-12) for end in (np.nanmax, np.nanmin))
    by_draw = np.bincount(scope.draws, pulls[most].mean(axis=0) - pulls[least].mean(axis=0))
    return float(by_draw @ by_draw) * len(by_draw) / (len(by_draw) - 1)


def _systems(scope: Scope, means: Floats, trend: float, title: str) -> Table:
    order = np.array([at for at in scores_of(scope).order if not np.isnan(means[at])])
    scores = row_means(scope.matrix)[order]
    level = scores - trend * (means[order] - means[order].mean())

    return Table(
        title,
        {
            "system": [scope.systems[at] for at in order],
            "mean length": means[order],
            "score": scores,
            "rank": ranks_of(scope.sign * scores),
            "score at equal length": level,
            "rank at equal length": ranks_of(scope.sign * level),
        },
        {"score": "score", "score at equal length": "score"},
    )


def _bands(x: Floats, gap: Floats) -> Table:
    edges = np.quantile(x, np.arange(1, _BANDS) / _BANDS)
    band, size = compact(np.searchsorted(edges, x))
    return Table(
        "Judge minus people, from the shortest answers to the longest",
        {
            "length": group_means(band, x, size),
            "judge minus people": group_means(band, gap, size),
            "rows": np.bincount(band),
        },
        {"judge minus people": "score"},
    )


def _judges(rows: Rows, x: Floats, gap: Floats, span: float) -> Table:
    judge = rows.labels("judge")
    codes, size = judge.codes, len(judge.categories)
    x = x - group_means(codes, x, size)[codes]
    variation = np.bincount(codes, x * x)
    gains = span * ratio(np.bincount(codes, x * gap), variation.round(12))
    order = descending(np.abs(gains))
    return Table(
        "What each judge adds for the longest answers over the shortest. The score averages them",
        {"judge": judge.categories[order], "gain from length": gains[order]},
        {"gain from length": "score"},
    )


def describe(result: Result[LengthBiasOptions, Facts]) -> Wording:
    facts, unit = result.facts, result.unit
    gain = facts.gain[0]
    leaning = "longer" if result.scope.sign * gain.estimate > 0 else "shorter"
    summary = (
        "Compared with people, the judge's taste for length moves the score of the wordiest "
        f"system ({facts.longest}) against the briefest ({facts.briefest}) by "
        f"{amount(gain.estimate, unit)} (95% interval {between(gain, unit)}). The margin is "
        f"{result.limit}."
    )
    if result.main is Verdict.REFUTED:
        if leaning == "shorter":
            summary += (
                " A judge that is only worse than people at seeing merit can also look like this."
            )
        return Wording(
            summary,
            f"The scores are those of a judge that likes {leaning} answers more than people do. "
            f"Gaps of under {amount(abs(gain.estimate), unit)} between systems may come from "
            "length alone.",
            Remedy(
                "Change the judge or its rubric, or hold all answers to one length. To confirm the "
                f"cause, {_PADDING}.",
                plan=plans.PADDED,
            ),
        )
    if facts.lacking:
        lacking = listed(facts.lacking, 3)
        return Wording(
            f"{summary} No answer has both a length and a label for {lacking}.",
            remedy=f"Record lengths, and have people score some answers, for {lacking}.",
        )
    if result.supported:
        return Wording(f"{summary} A liking for length that people share would not show here.")
    assert result.statistic.high is not None
    return Wording(
        summary,
        "Compared with people, length moves no gap between systems by more than "
        f"{amount(result.statistic.high, unit)}.",
        _remedy(result),
    )


def _remedy(result: Result[LengthBiasOptions, Facts]) -> Remedy:
    facts = result.facts
    growth = growth_to_settle(facts.gain, -result.threshold, result.threshold)
    more = more_needed(facts.labels, growth)
    if facts.all_labelled or more is None or result.scope.dataset.spec.cluster:
        return add_items(
            result.scope,
            growth,
            "settle whether length matters, with people labelling the same share of answers",
        )
    return Remedy(
        f"Have people score about {counted(more, 'more answer')}, on items not yet labelled, to "
        "settle whether length matters.",
        {"labels": more},
    )


CHECK = Check(
    name="length-bias",
    stage="construct",
    question="Does the judge reward length more, or less, than people do?",
    assumes="Compared with people, the judge's taste for length moves no gap between systems by "
    "more than the margin.",
    answers=["irrelevant-variance"],
    options=LengthBiasOptions,
    needs=[needs.drawn, needs.rivals, needs.scale, needs.varied_scores],
    measure=measure,
    describe=describe,
    statistic="change that length makes to the gap between the wordiest system and the briefest",
    unit="score",
    bar=WITHIN_MARGIN,
    method="The slope of the judge's score minus people's on length, times the range of the "
    "systems' mean lengths. Its t interval is a jackknife over items, or over `cluster`, widened "
    "for the error in that range and for disagreements too rare to have been seen. It cannot "
    "show a bias that people share.",
    draft=where_given("length"),
    outlasts_failures=True,
)
