"""Is a system still the one that was tested? Its rows in two audits, paired by item.

The two become two systems of one data set, and `comparison` judges them as it would any others.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from validity.checks.core.assessment import Assessment
from validity.checks.core.measurement import Untested
from validity.checks.generalization.comparison import CHECK, ComparisonOptions
from validity.data.dataset import Dataset, Filter
from validity.data.scope import Scope
from validity.engine.review import paired_text as text
from validity.engine.review.pairing import Flip, Pairing, Turnover
from validity.engine.review.side_by_side import NEW, OLD, side_by_side
from validity.problems import InputError, Problem, suggest
from validity.record import Audit, Verdict
from validity.scoring import scores_of
from validity.stats.means import Means


def shared_data(old: Audit, new: Audit) -> dict[str, str]:
    """The data sets to pair: the old name of each, and its new one."""
    before, after = ([data.name for data in audit.data if data.items] for audit in (old, new))
    for names, audit, which in ((before, old, "earlier"), (after, new, "later")):
        if not names:
            raise InputError(text.no_items(which, has_data=bool(audit.data)))
    if shared := {name: name for name in before if name in after}:
        return shared
    if before[1:] or after[1:]:
        raise InputError(text.no_shared_data(before, after))
    return {before[0]: after[0]}


@dataclass(frozen=True)
class Request:
    audit: Audit  # the earlier one, whose stakes and margin apply
    systems: Sequence[str]  # each NAME or OLD=NEW. By default, those that both audits name
    metric: str | None = None


def paired(sets: list[tuple[Dataset, Dataset]], request: Request) -> list[Pairing]:
    earlier = {name for old, _ in sets for name in old.systems}
    named = dict(_renamed(written, earlier) for written in request.systems)
    for side, names in enumerate((list(named), list(named.values()))):
        known = dict.fromkeys(name for pair in sets for name in pair[side].systems)
        if unknown := [name for name in names if name not in known]:
            cause = text.no_system(unknown[0], later=bool(side))
            raise InputError(Problem(cause, suggest(unknown[0], known)))
    found = [
        _pairing(*_scopes(old, new, names, request.metric), request.audit)
        for old, new in sets
        for names in _systems(old, new, named)
    ]
    if not found:
        raise InputError(text.no_shared_systems(sets[0][0].systems, sets[0][1].systems))
    return found


def _renamed(written: str, earlier: set[str]) -> tuple[str, str]:
    """A name may itself hold an equals sign."""
    parts = written.split("=")
    splits = [("=".join(parts[:at]), "=".join(parts[at:])) for at in range(len(parts), 0, -1)]
    old, new = next((split for split in splits if split[0].strip() in earlier), splits[-1])
    return old.strip(), new.strip() or old.strip()


def _systems(old: Dataset, new: Dataset, named: Mapping[str, str]) -> list[tuple[str, str]]:
    if not named and len(old.systems) == len(new.systems) == 1:
        return [(old.systems[0], new.systems[0])]
    pairs = named.items() or zip(old.systems, old.systems, strict=True)
    return [(was, now) for was, now in pairs if was in old.systems and now in new.systems]


def _scopes(
    old: Dataset, new: Dataset, names: tuple[str, str], metric: str | None
) -> tuple[Scope, Scope]:
    before, after = (
        Scope.of(dataset, metric, [Filter("system", frozenset([name]))])
        for dataset, name in zip((old, new), names, strict=True)
    )
    terms = [
        {
            "scoring": scope.dataset.spec.scoring.model_dump(),
            "scale": scope.scale,
            "higher_is_better": scope.metric.higher_is_better,
        }
        for scope in (before, after)
    ]
    if unlike := [key for key in terms[0] if terms[0][key] != terms[1][key]]:
        raise InputError(text.scored_otherwise(unlike[0], *(own[unlike[0]] for own in terms)))
    return before, after


def _pairing(before: Scope, after: Scope, audit: Audit) -> Pairing:
    shared = frozenset(before.items) & frozenset(after.items)
    if not shared:
        raise InputError(text.no_shared_items(before.systems[0], before.items[0], after.items[0]))
    both = side_by_side(before, after, shared)
    alike = ComparisonOptions(equivalent=[NEW, OLD])
    options = alike if both.scale else ComparisonOptions(better=NEW)
    measured = CHECK.run(both, options)
    if isinstance(measured, Untested):
        raise InputError(Problem(text.unfit(before.systems[0], measured.reason), measured.remedy))
    lead, margin = measured.facts.leads[0], audit.margin * both.width if both.scale else None
    assessment = Assessment(CHECK, options, both, measured, audit.margin)
    verdict = assessment.verdict(audit.stakes) if both.scale else Verdict.UNTESTED
    assert lead.low is not None and lead.high is not None
    low, high = sorted(both.sign * limit for limit in (lead.low, lead.high))
    doubted = margin and verdict is not Verdict.SUPPORTED and max(-low, high) <= margin
    scored = ~np.isnan(both.matrix).any(axis=0)
    on_both = both.narrowed(Filter("item", frozenset(np.array(both.items)[scored].tolist())))
    new, old = scores_of(on_both).estimate
    return Pairing(
        data=before.dataset.name,
        metric=both.metric.name,
        scoring=scores_of(both).name,
        unit=both.unit,
        higher_is_better=both.metric.higher_is_better,
        system=before.systems[0],
        new_system=after.systems[0],
        items=int(scored.sum()),
        only_old=len(before.items) - len(shared),
        only_new=len(after.items) - len(shared),
        unknown=int((np.isnan(both.rows.score) | both.rows.failed).sum()),
        old=float(old),
        new=float(new),
        change=both.sign * lead.estimate,
        low=low if np.isfinite(low) else None,
        high=high if np.isfinite(high) else None,
        approximate=lead.approximate,
        margin=margin,
        verdict=verdict,
        doubt=assessment.summary(audit.stakes) if doubted else None,
        flipped=_flipped(on_both),
        turnover=_turnover(on_both),
    )


def _flipped(both: Scope) -> list[Flip] | None:
    """The items whose mean crossed the middle of the scale, from the worst change to the best."""
    scoring = both.dataset.spec.scoring
    if not (both.scale and (scoring.reads_scores or scoring.method in ("macro-f1", "mcc"))):
        return None
    new, old = both.matrix
    middle = sum(both.scale) / 2 if scoring.reads_scores else 0.5
    crossed = np.flatnonzero(((new - middle) * (old - middle)).round(12) < 0)
    order = crossed[np.argsort(both.sign * (new - old)[crossed], kind="stable")]
    return [Flip(both.items[at], float(old[at]), float(new[at])) for at in order]


def _turnover(both: Scope) -> Turnover | None:
    """Another model may have the same score, and pass other items. It takes reruns to tell."""
    if not (both.scale and np.isin(both.rows.scored().score, both.scale).all()):
        return None
    new, old = (both.repeats.mean - both.scale[0]) / both.width
    within = 2 * both.repeats.variance[1] / both.width**2
    if np.isnan(within).any() or both.rows.varies("judge") or both.dataset.design:
        return None
    across = old * (1 - new) + new * (1 - old)
    excess = Means.of((across - within)[None], (-1.0, 1.0), both.clustering)[0]
    return Turnover(float(within.mean()), float(across.mean()), (excess.low or 0) > 0)
