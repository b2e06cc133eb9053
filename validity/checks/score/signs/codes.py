"""A number that stands for a failure, among the scores."""

import numpy as np

from validity.checks.score.signs.sign import Sighting, Sign, Survey
from validity.data.pasting import paste_values
from validity.problems import counted, listed
from validity.record import figure
from validity.stats.arrays import Codes, Floats, Mask, row_means
from validity.stats.tails import expected_between, expected_beyond

_FAR = [sign * code for code in (9, 77, 88, 97, 98, 99, 100, 888, 998, 999) for sign in (1, -1)]
_FAR += [sign * (10**digits - 1) for digits in range(4, 10) for sign in (1, -1)]
_PASS_OR_FAIL = ("correct", "pass", "resolved", "success", "acc", "solved")


def look(survey: Survey) -> Sighting | None:
    low, high = survey.span
    scale = survey.scope.scale
    # A declared scale vouches for its own values, unless it was stretched to take a code in.
    stretched = scale is None or (scale[0] < 0 and scale[0] != -scale[1]) or scale[1] in _FAR
    if (low >= 0 and high <= 1) or not (stretched or high in _FAR):
        return None
    values, counts = np.unique(survey.rows.scored().score, return_counts=True)
    far = _far_off(values, counts) if not survey.is_spent else values < 0
    near = _just_below(survey, values[~far], counts[~far]) if stretched else []
    codes = sorted([*values[far].tolist(), *near])
    if survey.is_spent and (len(codes) > 2 or len(codes) == len(values)):
        return None  # a change in cost, say
    if not codes or not _occur_alike(survey, codes):
        return None
    return _sighting(survey, codes, certain=not near and set(codes) <= {-1, *_FAR})


def _far_off(values: Floats, counts: Codes) -> Mask:
    """Values at either end, with a gulf between them and the rest."""
    far = np.zeros(len(values), dtype=bool)
    for first, last in ((a, len(values) - b) for a in range(3) for b in range(3) if a or b):
        rest = values[first:last]
        if last - first < 2:
            continue
        outside = (values < rest[0]) | (values > rest[-1])
        gulf = np.maximum(rest[0] - values, values - rest[-1]) / (rest[-1] - rest[0])
        usual, several = np.isin(values, _FAR), counts[first:last].sum() >= 8
        below_zero = usual & (values < 0) & (rest[0] >= 0) & (gulf > 0.5)
        repeated = (counts >= 3) & (gulf > 5) & (counts[first:last].sum() >= 20)
        # A 9 beyond ratings that end at 5, with nothing between.
        skipped = expected_between(counts[last - 1], counts[-1], int(np.clip(8 - rest[-1], 0, 8)))
        nine = (values == 9) & (rest[-1] in (4, 5, 6, 7)) & (skipped > 6) & (not (rest % 1).any())
        if (below_zero | repeated | nine | (usual & (gulf > 2) & several))[outside].all():
            far |= outside
    return far


def _just_below(survey: Survey, values: Floats, counts: Codes) -> list[float]:
    """A whole number or two below zero, where a scale that went so low would look otherwise."""
    below, rest = values[values < 0], values[values >= 0]
    if not 0 < len(below) <= 2 or (below % 1).any() or len(rest) < 2:
        return []
    if below[0] < -9 and counts[0] < 3:  # more likely the tail of a wide scale
        return []
    if len(rest) > 5 and (rest % 1).any():
        return below.tolist() if counts[values >= 0].sum() >= 30 else []
    if rest[-1] <= -below[0]:  # as from -1 to 1, where it could be a loss beside ties and wins
        return below.tolist() if rest[-1] == 1 and _is_no_loss(survey, below[0]) else []
    at = len(below)
    skipped = expected_between(counts[at - 1], counts[at], int(rest[0] - below[-1]) - 1)
    spread = float(np.sqrt(np.cov(values, fweights=counts)))
    # Scores heap up at zero where that is the end of the scale, so look past it too.
    cut_short = expected_beyond(counts[0], counts[1:3].min(), spread) if len(below) == 1 else 0
    return below.tolist() if max(skipped, cut_short) > (3.5 if rest[-1] > 3 else 6) else []


def _is_no_loss(survey: Survey, code: float) -> bool:
    """The column is one of passes, or a system that often scores zero never has the code."""
    if any(word in survey.metric.casefold() for word in _PASS_OR_FAIL):
        return True
    coded, zero = (survey.count(survey.rows.score == value) for value in (code, 0))
    share = coded.sum() / (coded.sum() + zero.sum())
    return bool(((coded == 0) & (zero >= 10) & (zero * share > 7)).any())


def _occur_alike(survey: Survey, codes: list[float]) -> bool:
    """Where a system has only 0 and 100, and the others 0 and 1, that is a matter of scales."""
    holders = [own for own in survey.scores.values() if np.isin(own, codes).any()]
    passes = [np.isin(own, [0, *codes]).all() and (own == 0).any() for own in holders]
    return min(codes) < 0 or not all(passes)


def _sighting(survey: Survey, codes: list[float], *, certain: bool) -> Sighting:
    scope, rows = survey.scope, survey.rows
    coded = np.isin(rows.score, codes)
    before = row_means(scope.matrix)
    after = row_means(rows.matrix(np.where(coded, np.nan, rows.score)))
    at = int(np.nan_to_num(np.abs(after - before), nan=-1).argmax())
    texts = [f"{code:.15g}" for code in codes]
    what = f"{listed(texts)} {'look like codes' if codes[1:] else 'looks like a code'}"
    detail = f"That is in {counted(int(coded.sum()), 'row')}, and is averaged in."
    if not np.isnan(after[at]):
        detail += (
            f" {scope.systems[at]} has {figure(before[at], scope.unit)} with them, and "
            f"{figure(after[at], scope.unit)} without."
        )
    lines = paste_values(scope.metric.name, survey.declared, dict.fromkeys(texts))
    return Sighting(
        f"In `{survey.metric}`, {what} for a failure, and no real value.",
        detail,
        f"Make those rows unscored: {lines}.",
        coded,
        certain,
    )


SIGN = Sign(
    "codes",
    "A value such as −1, 99 or −999 stands apart from the scores. Among 0 and 1, a −1 that every "
    "system has is taken for a loss, unless the column is named like `correct`.",
    look,
    of_any_metric=True,
    of_row_scores=True,
)
