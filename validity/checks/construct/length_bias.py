"""Does the judge reward length more, or less, than people do?"""

import math

import numpy as np
from scipy import special

from validity.checks.construct import length_bias_text as text
from validity.checks.construct.length_bias_text import Facts
from validity.checks.core import needs
from validity.checks.core.check import Check, where_given
from validity.checks.core.exhibits import systems_scatter
from validity.checks.core.measurement import WITHIN_MARGIN, Measurement, Table, Untested
from validity.checks.core.options import NumberColumn, Options
from validity.data.cells import names_of
from validity.data.rows import Rows
from validity.data.scope import Scope
from validity.record import Chart, Verdict
from validity.scoring import scores_of
from validity.stats.arrays import Floats, compact, group_means, ratio, row_means
from validity.stats.effects import Estimates, Limits
from validity.stats.order import descending, ranks_of
from validity.stats.planning import growth_to_settle
from validity.stats.slopes import slope

_BANDS = 10
_SCATTER = systems_scatter(text.SCATTER, "systems", "mean length", "score")


class LengthBiasOptions(Options):
    length: NumberColumn = "length"
    """The column with the length of each answer, in any unit."""
    against: NumberColumn = "human"
    """The column with people's scores for the same answers, on the same scale. A sample will do."""


def measure(
    scope: Scope, options: LengthBiasOptions, edge: Floats | None = None
) -> Measurement[Facts]:
    """`edge` stands for each row's length in the slope, where it is scored against another."""
    needs.column(scope, options.length, text.record_lengths(options.length))
    rows = scope.rows.scored()
    unmeasured = int(np.isnan(rows.numbers(options.length)).sum())
    rows = rows.select(~np.isnan(rows.numbers(options.length) if edge is None else rows.of(edge)))
    lengths = rows.matrix(rows.numbers(options.length))
    means = row_means(lengths)
    if (~np.isnan(means)).sum() < 2:
        raise text.too_few_systems(options.length)
    if math.isclose(np.nanmax(means), np.nanmin(means)):
        raise text.equally_long()
    labelled = _labelled(scope, rows, options, means)
    x = labelled.numbers(options.length) if edge is None else labelled.of(edge)
    gap = labelled.score - labelled.numbers(options.against)
    answers = ~np.isnan(labelled.matrix())
    needs.several_usable(scope, answers.sum(axis=0) > 0, text.a_label_in(options.against))
    needs.several_usable(scope, (~np.isnan(lengths)).sum(axis=0) > 1, text.SHARED)
    fit = slope(x, gap, scope.draws[labelled.item])
    if not math.isfinite(fit.error):
        raise text.labelled_alike(options.against)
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
    gain = Estimates(estimate, limits)
    facts = Facts(
        gain,
        scope.systems[longest],
        scope.systems[briefest],
        [scope.systems[at] for at in np.flatnonzero(~answers.any(axis=1))],
        sorted(judges),
        labels,
        all_labelled=len(labelled) == len(rows),
        growth=lambda threshold: growth_to_settle(gain, -threshold, threshold),
    )
    tables = {
        "systems": _systems(scope, means, fit.estimate, text.SYSTEMS),
        "lengths": _bands(x, gap),
    }
    if labelled.varies("judge"):
        tables["judges"] = _judges(labelled, x, gap, span)
    bands = Chart(
        kind="lines",
        title=text.BANDS_CHART,
        table="lengths",
        x="length",
        y="judge minus people",
        reference=0,
    )
    return Measurement(
        gain.largest_absolute(),
        facts,
        tables,
        [bands, _SCATTER],
        at_best=Verdict.UNTESTED if facts.unlabelled_systems or judges else Verdict.SUPPORTED,
        reservations=[text.leaves_out(unmeasured, options.length)] if unmeasured else [],
    )


def _labelled(scope: Scope, rows: Rows, options: LengthBiasOptions, means: Floats) -> Rows:
    against = options.against
    human = rows.numbers(against) if scope.has(against) else np.full(len(rows), np.nan)
    if np.isnan(human).all():
        raise _association(scope, rows, options, means)
    low, high = sorted(scope.ends)
    needs.other_labels(scope, against)
    if (outside := (human < low) | (human > high)).any():
        raise text.off_the_scale(against, human[outside].max(), low, high)
    return rows.select(~np.isnan(human))


def _association(scope: Scope, rows: Rows, options: LengthBiasOptions, means: Floats) -> Untested:
    """Longer answers may simply be better, so without labels there is no verdict."""
    trend = float(np.polyfit(rows.numbers(options.length), rows.score, 1)[0])
    gain = trend * (np.nanmax(means) - np.nanmin(means))
    tables = {"systems": _systems(scope, means, trend, text.SYSTEMS_UNLABELLED)}
    return text.no_labels(gain, scope.unit, options.against, tables, [_SCATTER])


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
        text.BANDS,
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
        text.JUDGES,
        {"judge": judge.categories[order], "gain from length": gains[order]},
        {"gain from length": "score"},
    )


CHECK = Check(
    name="length-bias",
    stage="construct",
    answers=["irrelevant-variance"],
    options=LengthBiasOptions,
    needs=[needs.drawn, needs.item_means, needs.rivals, needs.scale, needs.varied_scores],
    measure=measure,
    unit="score",
    bar=WITHIN_MARGIN,
    draft=where_given("length"),
    outlasts_failures=True,
    **text.WORDS,
)
