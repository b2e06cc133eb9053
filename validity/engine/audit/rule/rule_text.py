"""The words of a decision by rule."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from validity.checks.core.measurement import Untested
from validity.checks.core.wording import (
    Found,
    Remedy,
    Wording,
    Words,
    items_to_settle,
    with_interval,
)
from validity.checks.decision.requirement_text import quantity
from validity.data.scope import Scope
from validity.engine.audit.bound import Link
from validity.engine.audit.rule.outcome import Selection
from validity.problems import Problem, counted, listed
from validity.record import Verdict
from validity.scoring import scores_of
from validity.stats.effects import Effects
from validity.stats.order import lowest_at

CANDIDATES = "Every candidate against every requirement"
FIGURES = "The figures behind each requirement, with limits that allow for the number of tests"
ONE_KEPT = "a candidate that is kept"
WEIGHTED = "weighted score"
QUALIFIED = "number of candidates kept that are shown to meet every requirement"
RULED_OUT = "number of candidates ruled out"
SMALLEST_LEAD = "smallest lead"
MEETS = {
    Verdict.SUPPORTED: "yes",
    Verdict.REFUTED: "no",
    Verdict.INCONCLUSIVE: "not shown",
    Verdict.UNTESTED: "not measured",
}
KEPT_ASSUMES = (
    "First place stays with a candidate that the rule keeps when the weights of {metric} and the "
    "other metrics are varied a little."
)
KEPT_STATISTIC = "share of draws in which a candidate that is kept comes first"
KEPT_METHOD = (
    "Among the candidates that fail no requirement, weights are drawn from Dirichlet(25 × weights) "
    "and items or clusters are resampled with them. The interval is the range of the share over "
    "the resamples."
)


@dataclass(frozen=True)
class Facts:
    selection: Selection
    others: Sequence[str]  # kept on these narrower rows, though not on all


@dataclass(frozen=True)
class WeightedLeads:
    leader: str
    rivals: Sequence[str]
    leads: Effects


def too_many(claim: str, count: int, most: int) -> Problem:
    cause = f"The rule of `{claim}` has {count:,} candidates, past the limit of {most}."
    return Problem(cause, "Narrow them with `about` or `where`.", key=("claims", claim, "rule"))


def no_scores(candidates: Sequence[str]) -> Untested:
    return Untested(
        f"There are no scores for {listed(candidates)}.",
        f"Run {listed(candidates)} on these items, or narrow the candidates with `about`.",
    )


def only_totals() -> Untested:
    return Untested(
        "The weights read totals, so any lead may be within the items' noise.",
        "Get each system's result on each item (column `item`).",
    )


def merit_heading(scope: Scope) -> str:
    scores = scores_of(scope)
    name = scope.metric.name if scores.is_mean else scores.name
    return f"mean {name}" if name == "outcome" else name


def compared_on(merit: Link) -> str:
    if weights := getattr(merit.options, "weights", None):
        return f"the weighted mean of {listed(f'{m} ({w:g})' for m, w in weights.items())}"
    by = getattr(merit.options, "by", None)
    least = f", by more than {merit.entry.threshold:g}" if merit.entry.threshold else ""
    return f"{merit_heading(merit.scope)}{f', in every {by}' if by else ''}{least}"


def requirement(screen: Link, limit: float, home: str) -> str:
    """As the heading of a column. `home` is the data set that goes without saying."""
    options: Any = screen.options
    scope = screen.scope
    what = quantity(options, scope.metric.name, scores_of(scope).name).removeprefix("mean ")
    if options.statistic == "mean" and not scores_of(scope).is_mean:
        what = scores_of(scope).name
    rows = sorted(map(str, scope.dataset.filters(screen.entry.where)))
    return (
        f"{what} at {'most' if options.at_least is None else 'least'} {limit:g}"
        + f" in {scope.dataset.name}" * (scope.dataset.name != home)
        + f", where {listed(rows).replace('`', '')}" * bool(rows)
    )


def outcome(found: Selection, name: str) -> str:
    if name in found.behind:
        return f"out: behind {found.behind[name]}"
    if name not in found.field:
        return "out: fails a requirement"
    return "chosen" if name == found.winner else "kept"


def reservations(found: Selection) -> Iterator[str]:
    if found.verdict is not Verdict.SUPPORTED:
        return
    if doubtful := [name for name in found.shortlist if name not in found.qualified]:
        yield f"The shortlist keeps {listed(doubtful)}, not yet shown to meet every requirement."
    if found.lack:
        yield f"Not all on the shortlist could be compared. {found.lack.reason}"


def _verb(names: Sequence[str], one: str, several: str) -> str:
    return f"{listed(names)} {several if names[1:] else one}"


def describe(result: Found[Facts]) -> Wording:
    found, others = result.facts.selection, result.facts.others
    if not found.field:
        return Wording(
            f"Every one of the {len(found.merits)} candidates fails a requirement."
            if len(found.merits) > 1
            else f"The only candidate, {found.front_runner}, fails a requirement.",
            "No candidate meets every requirement.",
            "Seek other candidates or change the requirements: more items would only confirm this.",
        )
    summary = " ".join(_sentences(found))
    if result.supported:
        return Wording(summary)
    if others:
        return Wording(
            f"On these rows the rule would also keep {listed(others)}. {summary}",
            remedy="Add items like these, or let the decision itself speak of these rows.",
        )
    instead = f"{listed(found.shortlist)} cannot be ruled out."
    return Wording(summary, instead if len(found.merits) > 1 else None, _remedy(found))


def _sentences(found: Selection) -> Iterator[str]:
    kept, first, screens = found.shortlist, found.front_runner, bool(found.terms.screens)
    failing = [name for name in found.merits if name not in found.field]
    if len(found.merits) == 1:
        yield f"{first} is the only candidate."
    elif found.winner:
        yield f"The rule picks {first}, of {len(found.merits)} candidates."
    elif found.terms.rule == "best":
        yield "No candidate is shown to be the best."
    elif len(kept) == len(found.merits):
        yield f"None of the {len(kept)} candidates can be ruled out."
    else:
        yield f"The shortlist is {listed(kept, 10)}, of {len(found.merits)} candidates."
    if screens and found.terms.rule == "best":
        is_met = first in found.qualified
        yield f"{first} {'meets' if is_met else 'is not shown to meet'} every requirement."
    elif screens and found.qualified:
        yield f"{_verb(found.qualified, 'meets', 'meet')} every requirement."
    elif screens:
        yield "None is yet shown to meet every requirement."
    if failing:
        yield f"{_verb(failing, 'fails', 'fail')} a requirement."
    if found.lack:
        yield found.lack.reason
    elif found.lead:
        yield found.lead.summary("low")
    if found.behind and not (found.lead and found.winner):
        yield f"{_verb(list(found.behind), 'is', 'are')} behind by more than chance."


def _remedy(found: Selection) -> Remedy | None:
    if found.lack:
        return Remedy(found.lack.remedy)
    if found.lead and (lead := found.lead.finding("low")).remedy:
        return Remedy(lead.remedy, lead.more)
    if found.terms.screens:
        return Remedy(
            f"Gather more results on whether {found.front_runner} meets the requirements."
        )
    if len(found.merits) == 1:
        return Remedy("Add a second candidate, or a `requirement`.")
    return Remedy("Add items to tell the candidates apart, or a `requirement` to screen them.")


def describe_weighted_leads(result: Found[WeightedLeads]) -> Wording:
    facts = result.facts
    at = lowest_at(facts.leads.estimate)
    lead, rival = with_interval(facts.leads[at], result.unit), facts.rivals[at]
    summary = f"By the weights, {facts.leader} leads {rival} by {lead}."
    if result.supported:
        return Wording(summary)
    purpose = f"tell {facts.leader} from {rival}, if the gap is real"
    return Wording(summary, remedy=items_to_settle(result.scope, facts.leads, purpose, 0))


def describe_kept(result: Found[bool]) -> Wording:
    if not result.facts:
        count = counted(len(result.scope.systems), "candidate")
        return Wording(f"The requirements leave {count}, and no weights rule any out.")
    summary = (
        "When the weights and the items are varied, the chance that first place stays on the "
        f"shortlist is {result.found}; at least {result.limit} is needed."
    )
    return Wording(
        summary,
        "By weights near these, a candidate that was ruled out might come first.",
        "Agree on the weights with those who bear the choice, or add items.",
    )


def _assumes(options: Any) -> str:
    count, merit = options.requirements, options.merit
    which = {1: "the requirement", 2: "both requirements"}.get(count, f"all {count} requirements")
    if options.rule == "shortlist":
        among = f", of those that meet {which}" * bool(count)
        return f"On items like these, the shortlist holds the best candidate on {merit}{among}."
    if not count:
        return f"On items like these, one candidate leads all the others on {merit}."
    return f"On items like these, one candidate is the best on {merit} of those that meet {which}."


WORDS = Words(
    question="Which candidates does the rule keep?",
    assumes=_assumes,
    statistic=RULED_OUT,
    method="A candidate is ruled out where it is shown to fail a requirement, after Bonferroni's "
    "correction for the requirements, or to trail a rival that is shown to meet them all, after "
    "the same correction for the candidates. Under `best`, the winner must meet every requirement "
    "and lead every candidate that fails none, by 95% intervals: only one can pass all those "
    "tests, so picking it on the same data errs at most 5% of the time. Each test must also hold "
    "with unscored and missing results at their worst, and with failed runs left out.",
    describe=describe,
)
