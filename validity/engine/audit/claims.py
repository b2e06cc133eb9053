"""Findings → verdicts, claim by claim from the bottom up, at each of the stakes."""

from collections.abc import Mapping
from itertools import takewhile

from validity.engine.audit import reservations
from validity.engine.audit.assessor import Assessor, Cited
from validity.engine.audit.bound import BoundClaim
from validity.engine.audit.contrary import Contrary
from validity.engine.audit.findings import Findings
from validity.engine.audit.gaps import gap_finding, unanswered, unexamined
from validity.engine.audit.reading import Reading
from validity.record import STAKES, Claim, Finding, Stakes, Standing, Verdict, weakest

Standings = Mapping[Stakes, Mapping[BoundClaim, Standing]]


def standings_at(
    stakes: Stakes,
    reading: Reading,
    findings: Findings,
    cited: Cited,
    contrary: Mapping[BoundClaim, Contrary],
) -> dict[BoundClaim, Standing]:
    ability, claims = reading.argument.ability, list(findings)
    standings: dict[BoundClaim, Standing] = {}
    for claim, own in findings.items():
        beneath = [standings[lower] for lower in claim.beneath]
        carried = {gap for lower in beneath for gap in lower.gaps}
        lacking = unanswered(claim, stakes, defined=bool(ability and ability.definition))
        gaps = [gap for gap in lacking if gap not in carried]
        verdicts = [Verdict.UNTESTED] * len(gaps)
        verdicts += [finding.verdicts[stakes] for finding in own if _counts(finding, stakes)]
        draws_on_others = claim.spec.stage == "decision" and bool(beneath)
        inference = weakest(
            verdicts or [Verdict.SUPPORTED if draws_on_others else Verdict.UNTESTED]
        )
        blocked = inference is Verdict.SUPPORTED and any(
            lower.verdict is not Verdict.SUPPORTED for lower in beneath
        )
        found = [
            text
            for link in claim.links.values()
            for text in reservations.of_link(claim, link, cited[link], claims, stakes)
        ]
        found += [
            text for link in claim.replies.values() for text in cited[link].reservations(stakes)
        ]
        found += [text for finding in own if not finding.check for text in finding.reservations]
        found += reservations.of_claim(claim, claims)
        found += contrary[claim].reservations(stakes, name_data=len(reading.datasets) > 1)
        found += [text for lower in beneath for text in lower.reservations]
        standings[claim] = Standing(
            inference=inference,
            verdict=Verdict.BLOCKED if blocked else inference,
            gaps=gaps,
            reservations=list(dict.fromkeys(found)),
        )
    return standings


def _counts(finding: Finding, stakes: Stakes) -> bool:
    """To see off an objection is no evidence for the claim, so it counts only where it fails."""
    holds = finding.verdicts[stakes] is Verdict.SUPPORTED
    if finding.rebuttal or (finding.kind == "rebuttal" and holds):
        return not holds
    return holds if finding.accepted else finding.counts


def recorded_claim(
    claim: BoundClaim, findings: Findings, standings: Standings, stakes: Stakes, assessor: Assessor
) -> Claim:
    """At the audit's stakes, with a finding for each gap."""
    spec, dataset, now = claim.spec, claim.scope.dataset, standings[stakes][claim]
    own = {level: standings[level][claim] for level in STAKES}
    holds = list(takewhile(lambda level: own[level].verdict is Verdict.SUPPORTED, STAKES))
    return Claim(
        id=claim.id,
        stage=spec.stage,
        says=spec.says,
        warrant=spec.warrant,
        backing=spec.backing,
        qualifier=spec.qualifier,
        cites=list(dict.fromkeys(spec.cites)),
        rule=spec.rule,
        choose=spec.choose or claim.winner,
        shortlist=None if claim.shortlist is None else list(claim.shortlist),
        systems=claim.scope.systems,
        where=sorted(str(found) for found in claim.scope.filters if found.column != "system"),
        data=dataset.name,
        sampling=dataset.spec.sampling or "not stated" if spec.stage == "generalization" else None,
        rests_on=list(dict.fromkeys(spec.rests_on)),
        blocked_by=[
            c.id for c in claim.beneath if standings[stakes][c].inference is not Verdict.SUPPORTED
        ],
        inference=now.inference,
        verdict=now.verdict,
        holds_up_to=holds[-1] if holds else None,
        unexamined=unexamined(claim, stakes),
        reservations=now.reservations,
        standings=own,
        findings=[*findings[claim], *(gap_finding(claim, gap, assessor) for gap in now.gaps)],
    )
