"""Tables of who comes first on several metrics, by each usual rule."""

import numpy as np

from validity.checks.core.measurement import Table
from validity.checks.decision import aggregation_text as text
from validity.data.scope import Scope
from validity.problems import listed
from validity.stats.aggregates import Contest, Flip, borda, dominates, highest
from validity.stats.arrays import Floats


def _by_rule(merit: Floats, weights: Floats) -> dict[str, Floats]:
    (systems, metrics), count = merit.shape, borda(merit)
    return {
        "weights": merit @ weights,
        "mean": merit.mean(axis=1),
        "mean rank": systems - count / metrics,
        "Borda count": count,
        "mean win rate": count / metrics / (systems - 1),
    }


def tables_of_rules(scopes: list[Scope], contest: Contest) -> dict[str, Table]:
    systems, merit = scopes[0].systems, contest.merit
    rules = _by_rule(merit, contest.weights)
    merits = rules | {"mean rank": -rules["mean rank"]}
    order = np.argsort(-rules["weights"].round(10), kind="stable")
    names = [systems[at] for at in order]
    found = {
        "systems": Table(
            text.SYSTEMS,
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
            text.WINNERS,
            {
                "rule": list(rules),
                "winner": [listed(systems[at] for at in highest(own)) for own in merits.values()],
            },
        ),
        "metrics": Table(
            text.METRICS,
            {
                "metric": [scope.metric.name for scope in scopes],
                "weight": contest.weights,
                "by": [text.BY_SCALE if s.scale else text.BY_RANGE for s in scopes],
                **dict(zip(("worst", "best"), _ends(scopes, contest), strict=True)),
            },
            {"weight": "share"},
        ),
    }
    over = dominates(merit)[np.ix_(order, order)]
    if len(beaten := np.flatnonzero(over.any(axis=0))):
        found["dominated"] = Table(
            text.DOMINATED,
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


def flips_table(systems: list[str], metrics: list[str], found: list[Flip]) -> Table:
    figures = {
        "weight moved": [flip.moved for flip in found],
        **{f"weight of {name}": [f.weights[at] for f in found] for at, name in enumerate(metrics)},
    }
    return Table(
        text.FLIPS,
        {"rival": [systems[flip.rival] for flip in found], **figures},
        dict.fromkeys(figures, "share"),
        most=10,
    )
