"""The lead of one system over the others on a weighted mean of metrics."""

import numpy as np

from validity.checks.decision import aggregation_text as text
from validity.data.scope import Scope
from validity.scoring import scores_of
from validity.stats.aggregates import TIE
from validity.stats.arrays import Floats, row_means, varies
from validity.stats.effects import Effects, unpaired
from validity.stats.gaps import Sums
from validity.stats.means import Means


def weighted_leads(scopes: list[Scope], weights: Floats, own: int) -> Effects | Floats:
    """On the scale of 0 to 1. Plain figures where the data say nothing of the items' noise."""
    rivals = [at for at in range(len(scopes[0].systems)) if at != own]
    exact, parts = np.zeros(len(rivals)), list[Effects]()
    sampled: list[tuple[Floats, float | None]] = []  # leads on each item, and their largest size
    for scope, weight in zip(scopes, weights, strict=True):
        column = row_means(scope.matrix)
        span = scope.width if scope.scale else float(np.ptp(column))
        if not weight or span <= TIE * np.abs(column).max():
            continue
        factor = scope.sign * weight / span
        fixed = _is_fixed(scope)
        if scope.has("item") and not fixed:
            by_item = scope.matrix[own] - scope.matrix[rivals]
            _need_common_items(scope, by_item, own, rivals)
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


def _is_fixed(scope: Scope) -> bool:
    """The metric belongs to the system and owes nothing to the items, as a list price does."""
    if scope.dataset.level(scope.metric.name) == "system":
        return True
    return scope.scale is None and not any(map(varies, scope.matrix))


def _need_common_items(scope: Scope, by_item: Floats, own: int, rivals: list[int]) -> None:
    if apart := [scope.systems[rivals[at]] for at in np.flatnonzero(np.isnan(by_item).all(axis=1))]:
        raise text.no_common_item(scope.systems[own], apart, scope.metric.name)
