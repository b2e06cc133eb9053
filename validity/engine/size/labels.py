"""People's labels in a pilot, and what more of them would do."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from validity.checks.core.human_labels import human_labels
from validity.data.scope import Scope
from validity.engine.size import size_text as text
from validity.engine.size.faults import check_reachable
from validity.engine.size.targets import Prospect
from validity.problems import InputError
from validity.scoring import scores_of
from validity.scoring.corrected import Corrected
from validity.stats.arrays import Codes, Floats, ratio, row_means
from validity.stats.power import Forecast, LabelledForecast, ShrinkingForecast


def labelled_items(scope: Scope) -> int | None:
    """For each system, where the score rests on them."""
    scores = scores_of(scope)
    return round(float(scores.labelled.mean())) if isinstance(scores, Corrected) else None


def corrected_forecast(
    like: Forecast, scope: Scope, sides: Sequence[Codes]
) -> LabelledForecast | None:
    """None unless the pilot tells the judge's errors from the variance of the items."""
    scores, spec, design = scores_of(scope), scope.dataset.spec, like.design
    if not isinstance(scores, Corrected) or not scope.scale or spec.cluster or spec.weights:
        return None
    assert design.labels
    people = scores.scored.matrix(scores.labels)
    predicted = np.array(list(map(_predicted, scope.matrix, people)))
    errors = np.nan_to_num(people - predicted) * (scores.count / scores.labelled)[:, None]

    def quantities(by_system: Floats) -> Floats:
        values = by_system[sides[0]] - (by_system[sides[1]] if sides[1:] else 0)
        return np.asarray(values - row_means(values)[:, None])

    predicted, errors = quantities(predicted), quantities(errors)
    share, squares = design.labels / design.items, row_means(errors**2)
    rare = 0.5 / (design.labels + 1) * len(sides)  # Jeffreys's chance of an error never seen
    of_errors = squares * share * design.labels / (design.labels - 2)
    of_errors = np.maximum(of_errors, rare * scope.width**2 * _passes_or_fails(scope))
    kurtosis = np.nan_to_num(ratio(row_means(errors**4), squares**2) * share, nan=design.labels)
    return LabelledForecast(
        design=design,
        truth=like.truth,
        correlation=like.correlation,
        measured=True,
        of_people=np.maximum(row_means(predicted * (predicted + 2 * errors)), 0) + of_errors,
        of_errors=of_errors,
        kurtosis=np.clip(kurtosis, 1, design.labels),
        width=scope.width,
    )


def _passes_or_fails(scope: Scope) -> bool:
    return bool(np.isin(scope.rows.scored().score, scope.ends).all())


def _predicted(judged: Floats, people: Floats) -> Floats:
    has = ~np.isnan(people + judged)
    centred = judged - judged[has].mean()
    slope = np.nan_to_num(ratio(centred[has] @ people[has], centred[has] @ centred[has]))
    return np.asarray(people[has].mean() + np.clip(slope, 0, 1) * centred)


def with_labels(
    judged: Prospect, scope: Scope, sides: Sequence[Codes], *, stated: bool
) -> list[Prospect]:
    """Labels beside a judge's own scores are a second test, and often the harder one."""
    target, labels = judged.target, human_labels(scope)
    if labels is None:
        return [judged]
    unsized = [replace(judged, cautions=(*judged.cautions, text.labels_left_out(labels.column)))]
    if target.kind == "margin" or not (labels.on_scale and labels.labelled.all()):
        return unsized
    effects = labels.leads(*sides) if target.compares else labels.levels(sides[0].tolist())
    if not np.isfinite([effects.estimate, *effects.plain]).all():
        return unsized
    truth = judged.forecast.truth if stated else effects.estimate
    try:
        check_reachable(target, truth, scope.unit, [scope.systems[at] for at in sides[-1]])
    except InputError as error:
        raise InputError(text.labels_disagree(labels.column, error.problems[0])) from None
    count = round(float((~np.isnan(labels.matrix)).sum(axis=1).mean()))
    forecast = ShrinkingForecast(
        design=replace(judged.forecast.design, labels=count),
        truth=truth,
        correlation=judged.forecast.correlation,
        effects=effects,
    )
    second = Prospect(
        target,
        forecast,
        judged.scale,
        judged.systems,
        text.on_labels(judged.shows),
        assumed=(text.held_to_labels(labels.column),),
        knows_runs=False,
        knows_graders=False,
    )
    return [judged, second]
