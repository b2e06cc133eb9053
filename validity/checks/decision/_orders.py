"""Tables of who comes first on several metrics, by each usual rule."""

import numpy as np

from validity.checks.core.measurement import Table
from validity.data.scope import Scope
from validity.problems import listed
from validity.stats.aggregates import TIE, Contest, borda, dominates, merits, nearest_tie
from validity.stats.arrays import Floats


def first(systems: list[str], values: Floats) -> list[str]:
    return [systems[at] for at in np.flatnonzero(values >= values.max() - TIE)]


def by_rule(merit: Floats, weights: Floats) -> dict[str, Floats]:
    (systems, metrics), count = merit.shape, borda(merit)
    return {
        "weights": merit @ weights,
        "mean": merit.mean(axis=1),
        "mean rank": systems - count / metrics,
        "Borda count": count,
        "mean win rate": count / metrics / (systems - 1),
    }


def tables(scopes: list[Scope], contest: Contest) -> dict[str, Table]:
    systems, merit = scopes[0].systems, merits(contest.means, contest.ends)
    rules = by_rule(merit, contest.weights)
    order = np.argsort(-rules["weights"].round(10), kind="stable")
    names = [systems[at] for at in order]
    found = {
        "systems": Table(
            "Each system by each rule",
            {
                "system": names,
                **{rule: values[order] for rule, values in rules.items()},
                "first in draws": contest.shares[order],
            },
            {
                **dict.fromkeys(["weights", "mean"], "points"),
                **dict.fromkeys(["mean win rate", "first in draws"], "share"),
            },
        ),
        "winners": Table(
            "The winner by each rule",
            {
                "rule": list(rules),
                "winner": [
                    listed(first(systems, -values if rule == "mean rank" else values))
                    for rule, values in rules.items()
                ],
            },
        ),
        "metrics": Table(
            "How each metric goes onto 0 to 1",
            {
                "metric": [scope.metric.name for scope in scopes],
                "weight": contest.weights,
                "by": ["its scale" if s.scale else "the systems' range" for s in scopes],
                **dict(zip(("worst", "best"), _ends(scopes, contest), strict=True)),
            },
            {"weight": "share"},
        ),
    }
    over = dominates(merit)[np.ix_(order, order)]
    if len(beaten := np.flatnonzero(over.any(axis=0))):
        found["dominated"] = Table(
            "Systems that another beats on some metric and trails on none",
            {
                "system": [names[at] for at in beaten],
                "by": [listed((names[s] for s in np.flatnonzero(over[:, at])), 3) for at in beaten],
            },
        )
    return found


def _ends(scopes: list[Scope], contest: Contest) -> Floats:
    seen = [
        (own.min(), own.max())[:: s.sign] for s, own in zip(scopes, contest.means.T, strict=True)
    ]
    return np.where(np.isfinite(contest.ends), contest.ends, np.transpose(seen))


def flips(contest: Contest, winner: int) -> list[tuple[float, int, Floats]]:
    """The weight that must move, the rival that then draws level, and the new weights."""
    merit, found = merits(contest.means, contest.ends), []
    for rival, own in enumerate(merit):
        if (weights := nearest_tie(merit[winner] - own, contest.weights)) is not None:
            found.append((float(np.abs(weights - contest.weights).sum() / 2), rival, weights))
    return sorted(found, key=lambda flip: round(flip[0], 10))


def flips_table(
    systems: list[str], metrics: list[str], found: list[tuple[float, int, Floats]]
) -> Table:
    figures = {
        "weight moved": [moved for moved, _, _ in found],
        **{f"weight of {name}": [w[at] for _, _, w in found] for at, name in enumerate(metrics)},
    }
    return Table(
        "The smallest change of weights at which each rival draws level",
        {"rival": [systems[rival] for _, rival, _ in found], **figures},
        dict.fromkeys(figures, "share"),
        most=10,
    )
