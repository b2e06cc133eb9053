"""The threats that a claim owes an answer to, and has none."""

from collections.abc import Iterable
from dataclasses import replace

from validity.argument.threats import MEASURED_ONLY, THREATS, owed
from validity.checks.core import needs
from validity.checks.core.measurement import Untested
from validity.data.dataset import Dataset
from validity.data.scope import Scope, passing
from validity.engine.audit.assessor import Assessor
from validity.engine.audit.binding import BoundClaim, Link
from validity.engine.audit.scopes import carried_over
from validity.record import STAGES, STAKES, Finding, Stakes, Verdict

DEFINITION = "definition"


def unanswered(claim: BoundClaim, stakes: Stakes, *, defined: bool) -> list[str]:
    """`defined` says whether the argument defines its construct."""
    answered = _answers(claim, claim)
    for lower in claim.beneath:
        if _covers(lower, claim):
            answered |= _answers(lower, claim)
    if len(claim.scope.dataset.declared) < 2:
        answered.add("hidden-weights")
    gaps = [threat for threat in owed(claim.spec.stage, stakes) if threat not in answered]
    return [DEFINITION, *gaps] if claim.spec.stage == "construct" and not defined else gaps


def unexamined(claim: BoundClaim, stakes: Stakes) -> list[str]:
    """What only higher stakes would ask of a claim, its own stage first."""
    spared = set(owed(claim.spec.stage, "high")).difference(owed(claim.spec.stage, stakes))
    left = [threat for threat in unanswered(claim, "high", defined=True) if threat in spared]
    # The step to real work is the one that a reader most readily takes for granted.
    return sorted(left, key=lambda t: (t != "transfer", -STAGES.index(THREATS[t].stage)))


def _answers(holder: BoundClaim, claim: BoundClaim) -> set[str]:
    """The threats to `claim` that the entries of `holder` speak to, whatever they find."""
    answers, own = set[str](), claim.scope.dataset

    def add(threats: Iterable[str], dataset: Dataset) -> None:
        answers.update(t for t in threats if dataset is own or not _of_the_data(t))

    for place, entry in enumerate(holder.spec.evidence):
        tied = holder.scope.dataset if entry.attested and entry.attested.fingerprint else own
        add([] if entry.check else entry.answers, holder.attested_data.get(place, tied))
    for link in holder.links.values():
        threats = set(link.answers)
        if any(map(link.decides, [claim.chosen] if claim.chosen else claim.scope.systems)):
            threats.add("decision-rule")
        if claim.chosen not in link.setting.systems and "hidden-weights" in link.check.answers:
            threats.remove("hidden-weights")  # it tested another winner
        # Beside a first check on the claim's data, one on other data counts, with a reservation.
        add(threats, own if holder.first_data is own else link.scope.dataset)
    return answers


def _of_the_data(threat: str) -> bool:
    """Evidence on one data set's scores says nothing of another's. The rest speak of the world."""
    return threat == "decision-rule" or THREATS[threat].stage in STAGES[:3]


def repeat_on_fewer_rows(claim: BoundClaim) -> None:
    """A lead or a precision on all the rows need not hold on some, so test it again on those."""
    if not claim.spec.where or not (claim.spec.evidence or claim.spec.stage == "decision"):
        return
    filters = carried_over(claim.spec.where, claim.scope.dataset)

    def measured(link: Link) -> set[str]:
        decides = claim.chosen is not None and link.decides(claim.chosen)
        return {*link.answers, *["decision-rule"] * decides}.intersection(MEASURED_ONLY)

    lacking = set(owed(claim.spec.stage, "low")).difference(*map(measured, claim.links.values()))
    held = [
        link for lower in claim.beneath if _covers(lower, claim) for link in lower.links.values()
    ]
    for link in held:
        if link.scope.dataset is claim.scope.dataset and lacking & measured(link):
            scope = link.narrowed(filters)
            done = any(
                other.options is link.options and other.scope is scope
                for other in (*held, *claim.links.values())
            )
            if not done and len(scope.all_rows) < len(link.scope.all_rows):
                place = max(len(claim.spec.evidence) - 1, *claim.links, -1) + 1
                claim.links[place] = replace(link, scope=scope)


def _covers(lower: BoundClaim, claim: BoundClaim) -> bool:
    """Whether the lower claim alone speaks of all the claim's systems and rows."""
    dataset = claim.scope.dataset
    if not set(claim.scope.systems) <= set(lower.scope.systems):
        return False
    if not all(map(dataset.has, lower.spec.where)):
        return False
    return not (claim.scope.mask & ~passing(dataset, lower.filters_on(dataset))).any()


def gap_finding(claim: BoundClaim, gap: str, trials: Assessor) -> Finding:
    plan = None
    if gap == DEFINITION:
        answers, assumes = [], "The ability that the scores stand for is defined."
        summary = "The argument does not say what ability the scores stand for."
        remedy = "Say what ability the benchmark is meant to measure (`construct.definition`)."
    else:
        answers, assumes = [gap], THREATS[gap].assumes
        summary, remedy = (
            f"No evidence yet on {THREATS[gap].label}.",
            remedy_for(gap, claim.scope, trials),
        )
        if remedy == THREATS[gap].remedy:  # any other needs no new runs, or other data first
            plan = THREATS[gap].plan
        if narrower := [lower.id for lower in claim.beneath if gap in _answers(lower, lower)]:
            summary += (
                f" The claim `{narrower[0]}` answers it, but not for all of this claim's systems, "
                "rows and data."
            )
    return Finding(
        id=f"{claim.id}.gap.{gap}",
        kind="gap",
        answers=answers,
        assumes=assumes,
        verdict=Verdict.UNTESTED,
        verdicts=dict.fromkeys(STAKES, Verdict.UNTESTED),
        summary=summary,
        remedy=remedy,
        plan=plan,
    )


def remedy_for(threat: str, scope: Scope, trials: Assessor) -> str:
    """What would answer a threat, fitted to the data where a check could be tried on them."""
    found = trials.unasked({threat}, scope)
    for trial in found:
        if trial.verdict("low") is not Verdict.UNTESTED:
            return f"Add `check: {trial.check.name}`, for which the data are at hand."
    for trial in found:
        begun = not isinstance(trial.outcome, Untested) or (
            threat == "underrepresentation" and trials.facets
        )
        if begun and scope.has("item") and (remedy := trial.finding("low").remedy):
            return f"{remedy} Then add `check: {trial.check.name}`."
    # What the data lack comes before any study. Which check fits the claim is the author's to say.
    if found or threat == "item-sampling":
        try:
            needs.items(scope)
            needs.scale(scope)
        except Untested as lack:
            return lack.remedy
    return THREATS[threat].remedy
