"""One system's leads over its rivals: overall, by category, and at their worst."""

import numpy as np

from validity.checks.core import needs
from validity.checks.core.measurement import Untested
from validity.data.cells import names_of
from validity.data.dataset import Filter
from validity.data.scope import Scope
from validity.problems import listed
from validity.scoring import scores_of
from validity.stats.effects import Effects, unpaired
from validity.stats.means import Means, differences

_MOST_CATEGORIES = 200


def categories(scope: Scope, by: str | None) -> dict[str | None, Scope]:
    if by is None:
        return {None: scope}
    needs.items(scope)
    names = names_of((scope.all_rows if by == "variant" else scope.rows).labels(by))
    needs.few_values(by, len(names), _MOST_CATEGORIES, "categories")
    return {name or "(blank)": scope.narrowed(Filter(by, frozenset([name]))) for name in names}


def place_of(category: str | None) -> str:
    return f" in {category}" if category else ""


def of(
    scope: Scope, subject: str, rivals: list[str], category: str | None
) -> tuple[Effects, list[int]]:
    place = place_of(category)
    if absent := [name for name in (subject, *rivals) if name not in scope.systems]:
        raise Untested(
            f"There are no results{place} for {listed(absent)}.",
            f"Run {listed(absent)} on these items.",
        )
    own, others = scope.systems.index(subject), [scope.systems.index(rival) for rival in rivals]
    merit = scope.sign * scope.matrix
    if scope.has_counts and scope.merit_scale:
        leads: Effects = unpaired(
            Means.of_rates(merit[:, 0], scores_of(scope).count, scope.merit_scale), own, others
        )
    else:
        leads = Means.of(merit[own] - merit[others], differences(scope.scale), scope.sampling)
    if apart := [
        rival for rival, lead in zip(rivals, leads.estimate, strict=True) if np.isnan(lead)
    ]:
        raise Untested(
            f"{subject} has no scored items{place} in common with "
            f"{listed(apart)}{' in some weighted group' if scope.mix else ''}.",
            "Run the systems on the same items.",
        )
    return leads, (np.isnan(merit[own]) != np.isnan(merit[others])).sum(axis=1).tolist()


def at_worst(scope: Scope, subject: str, rivals: list[str], side: int) -> Means:
    """The leads with every unknown score against the subject or, on the other side, for it."""
    against, favoured = scope.ends[::side]
    own = scope.filled(against)[scope.systems.index(subject)]
    others = scope.filled(favoured)[[scope.systems.index(rival) for rival in rivals]]
    leads = np.nan_to_num(own, nan=against) - np.nan_to_num(others, nan=favoured)
    leads[np.isnan(own) & np.isnan(others)] = np.nan
    return Means.of(scope.sign * leads, differences(scope.scale), scope.sampling)
