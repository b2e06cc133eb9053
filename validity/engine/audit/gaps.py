"""The threats that a claim owes an answer to, and has none."""

from collections.abc import Iterable

from validity.argument import plans
from validity.argument.threats import THREATS, owed
from validity.checks.core import needs
from validity.checks.core.measurement import Untested
from validity.checks.core.wording import Remedy
from validity.checks.generalization.reruns_text import CONFIRM
from validity.data.dataset import Dataset
from validity.data.pasting import flow
from validity.data.planned import Planned
from validity.data.scope import Scope
from validity.engine.audit.assessor import Assessor
from validity.engine.audit.bound import BoundClaim
from validity.record import STAGES, STAKES, Finding, Stakes, Verdict

DEFINITION = "definition"


def unanswered(claim: BoundClaim, stakes: Stakes, *, defined: bool) -> list[str]:
    """`defined` says whether the argument defines its construct."""
    answered = _answers(claim, claim)
    for lower in claim.beneath:
        if lower.covers(claim):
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
        answers.update(t for t in threats if dataset is own or not of_the_data(t))

    for place, entry in enumerate(holder.spec.evidence):
        tied = holder.scope.dataset if entry.attested and entry.attested.fingerprint else own
        add([] if entry.check else entry.answers, holder.attested_data.get(place, tied))
    for link in holder.links.values():
        threats = set(link.answers)
        subjects = [claim.chosen] if claim.chosen else claim.scope.systems
        if claim.is_ruled_by(link) or any(map(link.decides, subjects)):
            threats.add("decision-rule")
        winners = {*link.setting.systems, getattr(link.options, "winner", None)} - {None}
        same_choice = link.follows == claim.decision.id or claim.chosen in winners
        if not same_choice and "hidden-weights" in link.check.answers:
            threats.remove("hidden-weights")  # it tested another winner
        # Beside a first check on the claim's data, one on other data counts, with a reservation.
        add(threats, own if holder.first_data is own else link.scope.dataset)
    return answers


def of_the_data(threat: str) -> bool:
    """Evidence on one data set's scores says nothing of another's. The rest speak of the world."""
    return threat == "decision-rule" or THREATS[threat].stage in STAGES[:3]


def gap_finding(claim: BoundClaim, gap: str, assessor: Assessor) -> Finding:
    if gap == DEFINITION:
        answers, assumes = [], "The ability that the scores stand for is defined."
        summary = "The argument does not say what ability the scores stand for."
        remedy = Remedy(
            "Say what ability the benchmark is meant to measure (`construct.definition`)."
        )
    else:
        answers, assumes = [gap], THREATS[gap].assumes
        summary = f"No evidence yet on {THREATS[gap].label}."
        remedy = remedy_for(gap, claim.scope, assessor)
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
        remedy=remedy.text,
        plan=remedy.plan,
    )


def remedy_for(threat: str, scope: Scope, assessor: Assessor) -> Remedy:
    """What would answer a threat, fitted to the data where a check could be tried on them."""
    found, data = assessor.unasked({threat}, scope), scope.dataset.name
    by_default = assessor.argument is None or data == assessor.argument.default_data
    on = "" if by_default else f" with `data: {flow(data)}`"
    for assessment in found:
        if assessment.verdict("low") is not Verdict.UNTESTED:
            return Remedy(
                f"Add `check: {assessment.check.name}`{on}, for which the data are at hand."
            )
    for assessment in found:
        begun = not isinstance(assessment.outcome, Untested) or (
            threat == "underrepresentation" and assessor.facets
        )
        if begun and scope.has("item") and (remedy := assessment.finding("low").remedy):
            return Remedy(f"{remedy} Then add `check: {assessment.check.name}`{on}.")
    # What the data lack comes before any study. Which check fits the claim is the author's to say.
    if found or (threat == "item-sampling" and not isinstance(scope.dataset, Planned)):
        try:
            needs.items(scope)
            needs.scale(scope)
        except Untested as lack:
            return Remedy(lack.remedy)
    if threat == "run-noise" and scope.dataset.spec.deterministic:
        return Remedy(CONFIRM, plan=plans.runs(2))
    return Remedy(THREATS[threat].remedy, plan=THREATS[threat].plan)
