"""For `item-quality`: how each item behaves. None of it enters a verdict."""

from string import ascii_uppercase
from typing import Any

import numpy as np

from validity.checks.common.answer_options import choices_in, place_of
from validity.checks.core.measurement import Table, Units
from validity.checks.core.usual_columns import answer_columns
from validity.checks.score import item_quality_text as text
from validity.checks.score.item_quality_text import Analysis, Precision
from validity.data.families import families_of
from validity.data.scope import Scope
from validity.record import Chart
from validity.stats.arrays import Floats, combine, group_sums, per_group, ratio, row_means
from validity.stats.irt import TwoPL, two_pl
from validity.stats.wrong_keys import item_rest, reversed_items

FEWEST_SYSTEMS = 3
# From here on the correlations are worth a word, and a draft shows them.
MANY_SYSTEMS = 10
_SYSTEMS_FOR_2PL = 100
_MOST_ROWS = 2000
_POINTS = 41  # of the information curve


def item_analysis(scope: Scope, choices: str | None, expected: str) -> Analysis:
    matrix, names = scope.matrix, np.array(scope.items, dtype=object)
    takers = (~np.isnan(matrix)).sum(axis=0)
    correlation = np.where(takers >= FEWEST_SYSTEMS, item_rest(matrix), np.nan).round(10)
    negative = (correlation < 0) & (takers >= MANY_SYSTEMS)
    clear = negative & reversed_items(matrix, families_of(scope))
    constant = (takers > 1) & (np.fmax.reduce(matrix) == np.fmin.reduce(matrix))
    columns: dict[str, Any] = {
        "item": names,
        "systems": takers,
        "difficulty": row_means(_passed(scope).T),
        "item-rest correlation": correlation,
    }
    units: dict[str, Units] = {"difficulty": "share" if scope.scale else "score"}
    if model := scope.once(_model):
        columns["slope"] = model.slope.round(6)
    columns["flag"] = np.select(
        [clear, negative, constant], [text.REVERSED, text.NEGATIVE, text.CONSTANT], ""
    )
    reply = answer_columns(scope)[0] if choices else None
    if choices and reply and (picked := _picked(scope, choices, reply)):
        columns |= {"key": _keys(scope, choices, expected)} | picked
        units |= dict.fromkeys(picked, "share")
    order = np.lexsort((correlation, ~clear))
    needed = {
        text.CORRELATIONS: FEWEST_SYSTEMS,
        text.FLAGS: MANY_SYSTEMS,
        text.SLOPES: _SYSTEMS_FOR_2PL,
    }
    wanting = {what: count for what, count in needed.items() if len(matrix) < count}
    title = text.items_title(scaled=bool(scope.scale), slopes=bool(model), wanting=wanting)
    tables = {
        "items": Table(title, {n: c[order] for n, c in columns.items()}, units, most=_MOST_ROWS)
    }
    charts, precision = [], None
    if model:
        curve, precision = _information(scope, model)
        tables |= {"information": curve, "fit": _fit(scope, model)}
        charts.append(
            Chart(kind="lines", title=text.CURVE, table="information", x="score", y="information")
        )
    at_an_end = columns["difficulty"][constant & (takers >= MANY_SYSTEMS) & bool(scope.scale)]
    return Analysis(
        tables,
        charts,
        reversed={names[at]: correlation[at] for at in order if clear[at]},
        negative={names[at]: correlation[at] for at in order if negative[at] and not clear[at]},
        alike=(int((at_an_end == 0).sum()), int((at_an_end == 1).sum())),
        precision=precision,
        read=[reply] if reply else [],
    )


def _passed(scope: Scope) -> Floats:
    """From 0 for the worst score to 1 for the best, where there is a scale."""
    if scope.scale is None:
        return scope.matrix
    worst, best = scope.ends
    return (scope.matrix - worst) / (best - worst)


def _model(scope: Scope) -> TwoPL | None:
    scored = (~np.isnan(scope.matrix)).any(axis=1)
    if scope.scale is None or scored.sum() < _SYSTEMS_FOR_2PL:
        return None
    if not np.isin(scope.rows.scored().score, scope.scale).all():
        return None
    model = two_pl(_passed(scope)[scored])
    # With fewer than three items, many slopes fit equally well.
    return model if (~np.isnan(model.slope)).sum() >= 3 else None


def _information(scope: Scope, model: TwoPL) -> tuple[Table, Precision]:
    abilities = np.linspace(min(model.ability.min(), -2), max(model.ability.max(), 2), _POINTS)
    worst, best = scope.ends
    scores = worst + (best - worst) * row_means(model.chances(abilities))
    information = model.information(abilities)
    columns = {
        "ability": abilities,
        "score": scores,
        "information": information,
        "standard error of ability": ratio(np.ones(()), np.sqrt(information)),
    }
    good = scores[information >= information.max() / 2]
    return (
        Table(text.INFORMATION, {n: c.round(6) for n, c in columns.items()}, {"score": "score"}),
        Precision(scores[information.argmax()], good.min(), good.max(), scope.unit),
    )


def _fit(scope: Scope, model: TwoPL) -> Table:
    columns: dict[str, Any] = {"systems": [len(model.ability)]}
    if scope.dataset.spec.families:
        columns["families"] = [len(np.unique(families_of(scope)))]
    columns |= {
        "items that vary": [int((~np.isnan(model.slope)).sum())],
        "log-likelihood": [model.log_likelihood],
        "converged": [model.converged],
    }
    return Table(text.FIT, columns)


def _picked(scope: Scope, choices: str, reply: str) -> dict[str, Floats]:
    """For each option, the share of each item's answers that picked it."""
    rows = scope.rows.select(~scope.rows.failed)
    offered, replies = rows.labels(choices), rows.labels(reply)
    options = [choices_in(cell) for cell in offered.categories]
    sizes = np.array([len(own) if 1 < len(own) <= len(ascii_uppercase) else 0 for own in options])
    if not len(rows) or not sizes[offered.codes].any():
        return {}
    pair, pairs = combine([offered.codes, replies.codes])
    texts = replies.categories[per_group(pair, replies.codes, pairs)]
    places = map(place_of, texts, (options[at] for at in per_group(pair, offered.codes, pairs)))
    place = np.array([-1 if at is None else at for at in places])[pair]
    if (place < 0).all():
        return {}
    size = sizes[offered.codes]

    def share(picks: Any, open_to: Any) -> Floats:
        counts = (group_sums(rows.item, one * 1.0, len(scope.items)) for one in (picks, open_to))
        return ratio(*counts)

    shares = {
        f"picked {letter}": share(place == at, size > at)
        for at, letter in enumerate(ascii_uppercase[: size.max()])
    }
    return shares | {"picked none": share(place < 0, size > 0)}


def _keys(scope: Scope, choices: str, expected: str) -> Any:
    """As the letters that head the columns. Blank where unknown, or not the same on every row."""
    rows, letters = scope.rows, [set[str]() for _ in scope.items]
    keys, offered = rows.labels(expected), rows.labels(choices)
    case, size = combine([rows.item, keys.codes, offered.codes])
    for item, key, cell in zip(
        per_group(case, rows.item, size),
        *(side.categories[per_group(case, side.codes, size)] for side in (keys, offered)),
        strict=True,
    ):
        if (place := place_of(key, choices_in(cell))) is not None:
            letters[item].add(ascii_uppercase[place : place + 1])
    return np.array([own.pop() if len(own) == 1 else "" for own in letters], dtype=object)
