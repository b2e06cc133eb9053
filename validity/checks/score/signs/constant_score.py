"""A system that scores nothing on every item, or full marks."""

import numpy as np
from scipy import special

from validity.checks.common.answer_rules import SCORERS, scored_by
from validity.checks.score.signs.sign import Sighting, Sign, Survey, answers, stated
from validity.data.pasting import flow
from validity.problems import counted, listed
from validity.record import figure
from validity.stats.arrays import row_means

_BY_CHANCE = 0.002
# A system may be this much nearer the end than any other, in log odds, and still be believed.
_APART = 1.5
_ALONE = 0.4  # the share of items that the nearest system is taken to miss, where there is none


def look(survey: Survey) -> Sighting | None:
    scope = survey.scope
    if survey.is_spent or not scope.has("item"):
        return None
    low, high = scope.scale or survey.span
    ends = [end for end in dict.fromkeys((low, high)) if (end, end) in survey.ranges.values()]
    found = {at: end for end in ends for at in _stuck_at(survey, end)}
    worst = low if scope.sign > 0 else high
    failing = [at for at, end in found.items() if end == worst] or _nearly(survey, worst)
    if again := _rescoring(survey, failing) if failing else None:
        found[again[1]] = worst
    return _sighting(survey, found, worst, again) if found else None


def _nearly(survey: Survey, worst: float) -> list[int]:
    """A broken parser lets a few answers through. Only a rescoring tells it from weakness."""
    if survey.keys is None:
        return []
    return [
        at for at, own in survey.scores.items() if len(own) >= 20 and (own == worst).mean() >= 0.9
    ]


def _stuck_at(survey: Survey, end: float) -> list[int]:
    """The systems with this score throughout, where that is more than luck and ability give."""
    matrix = survey.scope.matrix
    items = (~np.isnan(matrix)).sum(axis=1)
    stuck = [at for at, span in survey.ranges.items() if span == (end, end)]
    free = [at for at, (low, high) in survey.ranges.items() if low != high]
    nearest = min(((survey.scores[at] != end).mean() for at in free), default=_ALONE)
    missed = special.expit(special.logit(min(nearest, 0.9)) - _APART)
    return [at for at in stuck if survey.contenders[at] and (1 - missed) ** items[at] < _BY_CHANCE]


def _rescoring(survey: Survey, systems: list[int]) -> tuple[str, int, float] | None:
    """A rule that marks the others as they were marked, and gives one of these a real score."""
    scope, responses, keys = survey.scope, survey.responses, survey.keys
    if responses is None or keys is None or scope.scale is None:
        return None
    rows, (worst, best) = survey.rows, scope.ends
    kept, own = stated(responses) & stated(keys), survey.of_systems(systems)
    others = kept & ~own & ~np.isnan(rows.score)
    for rule in ("exact", "choice", "numeric", "contains"):
        again = worst + (best - worst) * scored_by(SCORERS[rule], responses, keys)
        if others.any() and (again[others] == rows.score[others]).mean() < 0.95:
            continue
        means = row_means(rows.matrix(np.where(kept, again, rows.score)))
        gains = scope.sign * (means - row_means(scope.matrix))
        at = max(systems, key=lambda at: gains[at])
        if gains[at] >= 0.1 * scope.width:
            return rule, at, float(means[at])
    return None


def _sighting(
    survey: Survey, found: dict[int, float], worst: float, again: tuple[str, int, float] | None
) -> Sighting:
    scope, said = survey.scope, []
    for end in sorted(set(found.values())):
        names = survey.names([at for at, own in found.items() if own == end])
        marks = "zero" if end == 0 else "the worst mark" if end == worst else "full marks"
        always = all(survey.ranges[at] == (end, end) for at, own in found.items() if own == end)
        when = "throughout" if always else "nearly throughout"
        said.append(f"{listed(names, 3)} {'score' if names[1:] else 'scores'} {marks} {when}")
    items = min(int((~np.isnan(scope.matrix[at])).sum()) for at in found)
    detail = f"Over {counted(items, 'item')}, that is more often a fault of the scoring."
    remedy = "Read a few of those answers beside their scores, and mend the scoring."
    if again:
        rule, at, score = again
        detail += (
            f" Scored again by the rule `{rule}`, {scope.systems[at]} has "
            f"{figure(score, scope.unit)}."
        )
        named = dict(zip(("response", "expected"), survey.answer_columns, strict=True))
        entry = {"check": "rescore", "scorer": rule} | {k: v for k, v in named.items() if k != v}
        remedy = f"Score the answers again by that rule. `- {flow(entry)}` lists those that differ."
    rows = survey.of_systems(list(found))
    return Sighting(f"{', and '.join(said)}.", detail, remedy, rows, certain=bool(again))


SIGN = Sign(
    "constant-score",
    "A system has the worst score on every item, or the best, and no other comes close. It is "
    "certain where a plain rule, which fits the other systems, gives it marks.",
    look,
    answers,
    of_any_metric=True,
)
