"""The lead of one system over the others on a weighted mean of metrics."""

import numpy as np

from validity.checks.core.measurement import Untested
from validity.data.scope import Scope
from validity.problems import listed
from validity.scoring import scores_of
from validity.stats.aggregates import TIE
from validity.stats.arrays import Floats, varies
from validity.stats.effects import Effects, unpaired
from validity.stats.gaps import Sums
from validity.stats.means import Means


def leads(
    scopes: list[Scope], weights: Floats, means: Floats, own: int, *, at_worst: bool = False
) -> Effects | Floats:
    """On the scale of 0 to 1. Plain figures where the data say nothing of the items' noise."""
    rivals = [at for at in range(len(means)) if at != own]
    exact, parts = np.zeros(len(rivals)), list[Effects]()
    sampled: list[tuple[Floats, float | None]] = []  # leads on each item, and their largest size
    for scope, weight, column in zip(scopes, weights, means.T, strict=True):
        span = scope.width if scope.scale else float(np.ptp(column))
        if not weight or span <= TIE * np.abs(column).max():
            continue
        factor = scope.sign * weight / span
        fixed = _is_fixed(scope)
        if scope.has("item") and not fixed:
            by_item = scope.matrix[own] - scope.matrix[rivals]
            _need_common_items(scope, by_item, own, rivals)
            if at_worst and scope.scale:
                by_item = _at_worst(scope, own, rivals)
            by_item *= factor
            sampled.append((by_item, weight if scope.scale else None))
        elif scope.has_counts and scope.scale and not fixed:
            low, high = sorted(factor * end for end in scope.scale)
            rates = Means.of_rates(factor * column, scores_of(scope).count, (low, high))
            parts.append(unpaired(rates, own, rivals))
        else:
            exact += factor * (column[own] - column[rivals])
    if sampled and all((np.isnan(v) == np.isnan(sampled[0][0])).all() for v, _ in sampled):
        sizes = [size for _, size in sampled]
        total = None if None in sizes else sum(filter(None, sizes))
        sampled = [(np.sum([values for values, _ in sampled], axis=0), total)]
    for values, size in sampled:
        parts.append(Means.of(values, (-size, size) if size else None, scopes[0].clustering))
    return Sums(parts, exact) if parts else exact


def lacks_bounds(scope: Scope) -> bool:
    """Some systems lack results that others have, and no scale says how bad those could be."""
    unknown = np.isnan(scope.matrix)
    if scope.scale or scope.dataset.level(scope.metric.name) == "system":
        return False
    return bool((unknown != unknown[0]).any())


def _is_fixed(scope: Scope) -> bool:
    """The metric belongs to the system and owes nothing to the items, as a list price does."""
    if scope.dataset.level(scope.metric.name) == "system":
        return True
    return scope.scale is None and not any(map(varies, scope.matrix))


def _at_worst(scope: Scope, own: int, rivals: list[int]) -> Floats:
    """Items that neither has stay out, since a metric may apply to only some."""
    ours, theirs = (np.nan_to_num(scope.filled(end), nan=end) for end in scope.ends)
    unknown = np.isnan(scope.matrix)
    return np.where(unknown[own] & unknown[rivals], np.nan, ours[own] - theirs[rivals])


def _need_common_items(scope: Scope, by_item: Floats, own: int, rivals: list[int]) -> None:
    if apart := [scope.systems[rivals[at]] for at in np.flatnonzero(np.isnan(by_item).all(axis=1))]:
        raise Untested(
            f"{scope.systems[own]} and {listed(apart)} have no item in common with a "
            f"`{scope.metric.name}`.",
            "Run the systems on the same items.",
        )
