"""The words of `dependability`."""

import math
from collections.abc import Callable
from dataclasses import dataclass

from validity.argument import plans
from validity.checks.core.measurement import Untested
from validity.checks.core.wording import Found, Remedy, Wording, Words
from validity.checks.generalization.dependability_alpha import Reliability, reliability_of
from validity.data.scope import Scope
from validity.problems import InputError, Problem, counted, listed, quoted
from validity.record import amount, figure, fixed

RELIABILITY = (
    "Cronbach's alpha, and the standard error of measurement (sem) as a share of the scale. About "
    "two scores in three lie within one sem of where many more items would put them"
)
COMPONENTS = "Variance components"
SOURCES = "Where the variance of a single result comes from"
AS_RUN = "as run"
PHI = "dependability coefficient Φ"
OWN_ITEMS = "The systems ran different items, which `dependability` takes to be drawn alike."
FELDT = "Feldt's interval"
PIVOT = "a generalized pivot"
CLUSTER_TOTALS = "Feldt's interval on cluster totals, with Bell-McCaffrey degrees of freedom"
_A_CLASS = 10
_SCOPE = (
    "It speaks of the systems audited: one very weak system raises it without separating the "
    "leaders."
)


@dataclass(frozen=True)
class Facts:
    absolute: bool
    sampled: str  # the factor that grows when items are added
    # The further levels of each factor that would clear a threshold, if any would.
    more: Callable[[float], dict[str, int] | None]
    classical: Reliability | None


def one_item() -> Untested:
    return Untested("There is only one item.", "Run the systems on more items.")


def too_sparse() -> Untested:
    return Untested(
        "Too few combinations were run to separate the sources of variance.",
        "Run the systems on the same items, under the same conditions, or name fewer columns in "
        "`over`.",
    )


def no_second_level(columns: list[str]) -> Untested:
    return Untested(
        f"No system met an item under more than one {quoted(columns)}.",
        "Collect results under a second one, or remove it from `over`. For groups of items, use "
        "the data set's `cluster`.",
        plan=plans.second(columns[0]),
    )


def too_many_facets(facets: list[str], most: int) -> InputError:
    cause = f"A G-study takes at most {most} columns beside items, not {listed(facets)}."
    return InputError(Problem(cause, "Name fewer in `over`."))


def designs(sampled: str) -> str:
    source = f", with further items from new values of `{sampled}`" * (sampled != "item")
    return f"The coefficient with other designs{source}"


def design(factor: str, levels: int) -> str:
    return f"{factor} × {levels}"


def method(facets: list[str], estimator: str, interval: str, *, related: bool) -> str:
    study = f"A G-study was run over {listed(['items', *facets])}, by {estimator}, with {interval}."
    return f"{study}{' Its degrees of freedom count families, not systems.' * related} {_SCOPE}"


def reliability(scope: Scope, found: Reliability) -> str:
    sem = amount(found.sem, scope.unit)
    if found.marks is not None:
        total = figure(scope.width * scope.item_count, "number")
        sem += f", or {figure(found.marks, 'number')} marks out of {total}"
    alpha = "undefined" if math.isnan(found.alpha) else fixed(found.alpha, 3)
    error = f"the standard error of measurement is {sem}"
    return f"Reliability (Cronbach's alpha) is {alpha}, and {error}."


def of_a_mark_sheet(scope: Scope) -> list[str]:
    """For the first screen, where the takers are many: a teacher looks for this first."""
    sheet = scope.dataset.spec.layout == "by-system" or len(scope.systems) >= len(scope.items)
    found = reliability_of(scope) if sheet and len(scope.systems) >= _A_CLASS else None
    return [reliability(scope, found)] if found else []


def describe(result: Found[Facts]) -> Wording:
    name = "Φ" if result.facts.absolute else "G"
    share = figure(result.statistic.estimate, "share")
    what = (
        "variance in the scores, as measures against a standard,"
        if result.facts.absolute
        else "spread between the systems' scores"
    )
    summary = (
        f"About {share} of the {what} is real: as a coefficient ({name}), that is "
        f"{result.found}, and {result.limit} is needed."
    )
    if classical := result.facts.classical:
        summary += f" {reliability(result.scope, classical)}"
    if result.supported:
        return Wording(summary)
    low = result.statistic.low or 0
    instead = (
        f"At least {figure(low, 'share')} of the {what} is real."
        if low >= 0.005
        else "The differences between these systems' scores may be mostly noise."
    )
    return Wording(summary, instead, _remedy(result.facts, result.threshold))


def _remedy(facts: Facts, threshold: float) -> Remedy:
    more = facts.more(threshold)
    if more is None:
        return Remedy(
            "Narrow the claim: these systems are too alike for any practical design to separate "
            "them."
        )
    clustered = facts.sampled != "item" and "item" in more
    source = f", with the items from new values of `{facts.sampled}`" if clustered else ""
    wanted = listed(counted(count, name) for name, count in more.items())
    return Remedy(
        f"Add about {wanted} to make the differences dependable{source}.",
        {f"{name}s": count for name, count in more.items()},
    )


WORDS = Words(
    question="How much of the spread between the systems' scores is real?",
    assumes="The differences between these systems would recur with other items, runs and judges "
    "like these.",
    statistic="generalizability coefficient G",
    method="A G-study splits the variance among systems, items and the other facets, crossed or "
    "nested as the data show. G gets Feldt's interval where that is exact, and otherwise a "
    "generalized pivot. Where only items are sampled, G is Cronbach's alpha: see the table "
    f"`reliability`. {_SCOPE}",
    describe=describe,
)
