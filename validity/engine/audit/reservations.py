"""Toulmin's qualifier: what a reader must be told beside a supported claim."""

from collections.abc import Collection, Sequence

from validity.argument.threats import MEASURED_ONLY, THREATS
from validity.checks.core.assessment import Assessment
from validity.checks.core.measurement import Untested
from validity.data.scope import Scope
from validity.engine.audit.bound import BoundClaim, Link
from validity.problems import listed, quoted
from validity.record import Stakes, Verdict

# The other threats are to the items or the conditions, whichever metric is read.
_OF_A_METRIC = (
    *("missing-results", "execution-failures", "scoring-error", "misreporting"),
    *("irrelevant-variance", "shortcuts", "wrong-construct", "run-noise"),
)


def of_link(
    claim: BoundClaim,
    link: Link,
    assessment: Assessment,
    claims: Sequence[BoundClaim],
    stakes: Stakes,
) -> list[str]:
    """Where an entry does less than its claim says, or is said to do more than it was made for."""
    name, scope, found = f"`{link.check.name}`", link.scope, []
    if link.entry.accepted and (verdict := assessment.verdict(stakes)) is not Verdict.SUPPORTED:
        found.append(f"{name} is {verdict}, and the author accepts that: {link.entry.accepted}")
    found += assessment.reservations(stakes)
    first = claim.first_data
    meant = Scope.of(scope.dataset, scope.metric.name, claim.filters_on(scope.dataset))
    meant = meant.among(link.systems) if link.systems else meant
    if scope.dataset is not first:
        found.append(f"{name} read the data set `{scope.dataset.name}`, not `{first.name}`.")
    elif (meant.mask & ~scope.mask).any():
        narrower = listed(sorted(map(str, scope.filters - meant.filters)))
        found.append(f"{name} read only the rows where {narrower}.")
    if not isinstance(assessment.outcome, Untested):
        spoken_of = assessment.outcome.systems or scope.systems
        left_out = [
            system for system in link.systems or claim.scope.systems if system not in spoken_of
        ]
        if left_out and list(spoken_of) != [claim.chosen]:
            found.append(f"{name} leaves out {listed(left_out, 3)}.")
    if link.added and not _is_own_requirement(link, claims):
        threats = listed(THREATS[threat].label for threat in link.added)
        found.append(f"The author takes {name} to settle {threats}, which it was not made for.")
    return found


def of_claim(claim: BoundClaim, claims: Sequence[BoundClaim]) -> list[str]:
    """Where the data cover less than the claim says."""
    scope, found = claim.scope, []
    named = claim.about.values if claim.about and not claim.about.negated else []
    if absent := [
        *scope.absent,
        *(system for system in named if system not in scope.dataset.systems),
    ]:
        found.append(f"The claim `{claim.id}` has no rows for {listed(absent, 3)}.")
    for lower in claim.decisions_beneath if claim.spec.choose else ():
        if lower.shortlist is not None and claim.spec.choose not in lower.shortlist:
            found.append(f"The rule of `{lower.id}` does not keep {claim.spec.choose}.")
    examined = {
        link.scope.dataset
        for c in (claim, *claim.beneath)
        for link in c.links.values()
        if link.check.stage == "score"
    }
    read = {link.scope.dataset for link in claim.links.values() if not link.added}
    for name in sorted(dataset.name for dataset in read - examined) if examined else ():
        found.append(f"No claim examines how the data set `{name}` was recorded.")
    if claim.spec.stage == "extrapolation" and _stays_within_the_benchmark(claim):
        found.append(f"Nothing that `{claim.id}` cites looks beyond the benchmark to real work.")
    return [*found, *_on_other_metrics(claim, claims)]


def _stays_within_the_benchmark(claim: BoundClaim) -> bool:
    """At low stakes an extrapolation owes no threat of its own, so any check would carry it."""
    holders = [c for c in (claim, *claim.beneath) if c.spec.stage == "extrapolation"]
    testified = any(not entry.check for holder in holders for entry in holder.spec.evidence)
    looks_beyond = any(
        "transfer" in link.answers
        or link.check.stage == "extrapolation"
        or link.scope.dataset is not claim.scope.dataset
        for holder in holders
        for link in holder.links.values()
    )
    return bool(claim.links) and not (testified or looks_beyond)


def _on_other_metrics(claim: BoundClaim, claims: Sequence[BoundClaim]) -> list[str]:
    """Threats to the figures that carry the claim, answered only on other figures."""
    dataset, own = claim.scope.dataset, [claim, *claim.beneath]

    def metrics(holders: Sequence[BoundClaim], threats: Collection[str]) -> set[str]:
        return {
            link.scope.metric.name
            for holder in holders
            for link in holder.links.values()
            if link.scope.dataset is dataset
            and any(threat in threats for threat in link.check.answers)
            and not link.added
        }

    # A claim with no lead or limit of its own may serve any claim that rests on it.
    above = [other for other in claims if claim in other.beneath]
    carrying = metrics(own, MEASURED_ONLY) or {dataset.headline, *metrics(above, MEASURED_ONLY)}
    vouched = {
        t for c in own for entry in c.spec.evidence if not entry.check for t in entry.answers
    }
    astray: dict[frozenset[str], list[str]] = {}
    for threat in _OF_A_METRIC:
        if threat not in vouched and (read := metrics(own, [threat])) and not read & carrying:
            astray.setdefault(frozenset(read), []).append(THREATS[threat].label)
    return [
        f"Checked on {quoted(sorted(read))}, and not on {quoted(sorted(carrying))}: "
        f"{'; '.join(labels)}."
        for read, labels in astray.items()
    ]


def _is_own_requirement(link: Link, claims: Sequence[BoundClaim]) -> bool:
    """One threat, met by a requirement on other figures than those that decide the choice."""
    if "decision-rule" not in link.check.answers or len(link.added) != 1:
        return False
    chosen = {claim.chosen for claim in claims if claim.chosen}
    rules = [
        other.scope
        for c in claims
        for other in c.links.values()
        if other.is_rule or any(map(other.decides, chosen))
    ]
    return not any(
        rule.dataset is link.scope.dataset and rule.metric is link.scope.metric
        for rule in rules or [claims[0].scope]
    )
