"""Systems whose scores are on different scales, such as fractions and percent."""

import math

import numpy as np
from scipy import special

from validity.checks.score.signs.sign import Sighting, Sign, Survey
from validity.data.pasting import commas, flag, paste
from validity.problems import listed
from validity.record import figure
from validity.stats.arrays import Floats, row_means
from validity.stats.order import ranks_of
from validity.stats.tails import expected_beyond

_TOPS = (1, 5, 10, 100)


def look(survey: Survey) -> Sighting | None:
    if survey.is_spent or survey.span[0] < 0 or not 1 < survey.span[1] <= 100:
        return None
    for top in _TOPS[:-1]:
        under = [
            at
            for at, (_, high) in survey.ranges.items()
            if 0 < high <= top and not _stuck(survey, at)
        ]
        over = [at for at, (_, high) in survey.ranges.items() if high > top]
        if not (under and over):
            continue
        low, high = (np.concatenate([survey.scores[at] for at in side]) for side in (under, over))
        wide = next(end for end in _TOPS if high.max() <= end)
        spread = float(np.median([survey.scores[at].std() for at in over]))
        if _are_apart(low, high, top, wide) or _stop_short(low, high, top, spread):
            return _sighting(survey, under, over, top, wide, certain=_is_plain(low, high))
    return None


def _stuck(survey: Survey, system: int) -> bool:
    """One score on many items shows no scale, and is another sign."""
    low, high = survey.ranges[system]
    return low == high and len(survey.scores[system]) > 5


def _are_apart(low: Floats, high: Floats, top: int, wide: int) -> bool:
    """Each side fills its own scale, and the wide one all but avoids the narrow one's values."""
    earned, others = low[low > 0], high[high > 0]
    if top == 1 and (others == wide).all():  # a pass is 1 for some, and 100 for the rest
        return len(others) >= 3 and len(earned) >= 3
    if top == 1 and (earned % 1).any() and not (others % 1).any():  # fractions beside ratings
        return len(earned) >= 5 and bool(np.median(earned) > 0.1 and np.median(others) > 1)
    if wide < 10 * top:
        return top == 1 and len(earned) >= 10 and bool(low.mean() > 0.3 and np.median(others) >= 3)
    fills = np.median(earned) >= 0.1 * top and np.median(others) >= 0.1 * wide
    if top > 1 or (earned == 1).all():
        fills &= len(earned) >= 8 and low.mean() >= 0.25 * top and high.mean() >= 0.25 * wide
    return bool(fills and (others <= top).mean() < 0.1)


def _stop_short(low: Floats, high: Floats, top: int, spread: float) -> bool:
    """Ratings crowd at the top of a short scale, and none goes on as the others' do."""
    if (high > top).mean() < 0.25 or (low % 1).any():
        return False
    by_shape = expected_beyond((low == top).sum(), (low == top - 1).sum(), float(low.std()))
    # Away from the bottom of a long scale, they would vary nearly as much as the others' do.
    by_spread = len(low) * special.ndtr((low.mean() - top - 0.5) / max(0.75 * spread, 1e-9))
    return bool(max(by_shape, by_spread * (low.mean() > top / 2 > 1)) > 7)


def _is_plain(low: Floats, high: Floats) -> bool:
    return bool(
        min(len(low), len(high)) >= 20 and low.max() <= 1 and np.median(high[high > 0]) > 10
    )


def _sighting(
    survey: Survey, under: list[int], over: list[int], top: int, wide: int, *, certain: bool
) -> Sighting:
    scope = survey.scope
    odd, factor = (over, top / wide) if len(over) <= len(under) else (under, wide / top)
    names, scores = survey.names(odd), row_means(scope.matrix)
    own, rest = (wide, top) if odd is over else (top, wide)
    detail = (
        f"The scores of {listed(names, 3)} seem to be out of {own}, and the rest out of {rest}."
    )
    if math.isclose(wide / top, 100):  # ratings may start at 1, so no factor is sure for them
        scores[odd] *= factor
        rank = int(ranks_of(np.nan_to_num(scope.sign * scores, nan=-np.inf))[odd[0]])
        place = {1: "is first", len(scores): "is last"}.get(rank, f"ranks {rank} of {len(scores)}")
        detail += f" On one scale {names[0]} has {figure(scores[odd[0]], 'number')}, and {place}."
    where = scope.dataset.spec.model_dump(mode="json")["where"]
    others = [name for name in scope.dataset.systems if name not in names]
    kept = others if "system" in where else {"not": names}
    written = f"system={commas(others)}" if "system" in where else f"system!={commas(names)}"
    lines = paste({"where": where | {"system": kept}}, flag("where", written))
    return Sighting(
        "The systems are scored on two different scales, so nobody can be said to lead.",
        detail,
        f"Put the scores of {listed(names, 3)} on the others' scale in the file. Until then, "
        f"leave them out: {lines}.",
        survey.of_systems(odd),
        certain,
    )


SIGN = Sign(
    "scales",
    "Some systems are scored out of 1, 5 or 10, and others out of more.",
    look,
    of_any_metric=True,
    of_row_scores=True,
)
