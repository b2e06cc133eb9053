"""Findings → verdicts, claim by claim from the bottom up, at each of the stakes."""

import hashlib
import json
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import takewhile

from validity.checks.core.assessment import Assessment
from validity.engine.audit import reservations
from validity.engine.audit.assessor import Assessor
from validity.engine.audit.binding import BoundClaim, Link
from validity.engine.audit.gaps import gap_finding, unanswered, unexamined
from validity.engine.audit.testimony import Witness, rebuttal_finding
from validity.record import STAKES, Claim, Finding, Stakes, Standing, Verdict, weakest

# Options that move a threshold. Changing one must not change a finding's id.
_LIMITS = {"at_least", "at_most", "no_worse_by", "min_items"}


@dataclass
class Bench:
    """Judges the claims of one argument. They come in order, each after those that it rests on."""

    claims: Sequence[BoundClaim]
    cited: dict[Link, Assessment]
    trials: Assessor
    witness: Witness
    stakes: Stakes
    defined: bool  # the argument defines its construct
    uncited: dict[str, Finding] = field(default_factory=dict)
    _standings: dict[str, dict[Stakes, Standing]] = field(default_factory=dict)

    def judge(self, claim: BoundClaim) -> Claim:
        spec, findings = claim.spec, self._findings(claim)
        standings = {stakes: self._standing(claim, findings, stakes) for stakes in STAKES}
        self._standings[claim.id], now = standings, standings[self.stakes]
        holds = list(
            takewhile(lambda stakes: standings[stakes].verdict is Verdict.SUPPORTED, STAKES)
        )
        dataset = claim.scope.dataset
        return Claim(
            id=claim.id,
            stage=spec.stage,
            says=spec.says,
            warrant=spec.warrant,
            choose=spec.choose,
            systems=claim.scope.systems,
            where=sorted(str(found) for found in claim.scope.filters if found.column != "system"),
            data=dataset.name,
            sampling=dataset.spec.sampling or "not stated"
            if spec.stage == "generalization"
            else None,
            rests_on=list(dict.fromkeys(spec.rests_on)),
            blocked_by=[
                c.id
                for c in claim.beneath
                if self._standings[c.id][self.stakes].inference is not Verdict.SUPPORTED
            ],
            inference=now.inference,
            verdict=now.verdict,
            holds_up_to=holds[-1] if holds else None,
            unexamined=unexamined(claim, self.stakes),
            reservations=now.reservations,
            standings=standings,
            findings=[*findings, *(gap_finding(claim, gap, self.trials) for gap in now.gaps)],
        )

    def _findings(self, claim: BoundClaim) -> list[Finding]:
        """One for each entry, each check repeated from beneath, and each rebuttal."""
        findings = []
        for place in sorted({*range(len(claim.spec.evidence)), *claim.links}):
            if link := claim.links.get(place):
                findings.append(self._checked(claim, link))
            else:
                findings.append(self._testified(claim, place))
        for rebuttal in claim.spec.rebuttals:
            findings.append(
                rebuttal_finding(rebuttal).model_copy(
                    update={"id": f"rebuttal.{_digest(rebuttal.says)}"}
                )
            )
        seen = Counter[str]()
        for place, finding in enumerate(findings):
            seen[finding.id] += 1
            repeat = f".{seen[finding.id]}" if seen[finding.id] > 1 else ""
            findings[place] = finding.model_copy(update={"id": f"{claim.id}.{finding.id}{repeat}"})
        return findings

    def _testified(self, claim: BoundClaim, place: int) -> Finding:
        entry = claim.spec.evidence[place]
        finding = self.witness.finding(entry, claim.attested_data.get(place, claim.scope.dataset))
        subject = "+".join(sorted(entry.answers)) or _digest(entry.assumes)
        return finding.model_copy(update={"id": f"{finding.kind}.{subject}"})

    def _checked(self, claim: BoundClaim, link: Link) -> Finding:
        entry, finding = link.entry, self.cited[link].finding(self.stakes)
        written = entry.model_dump(mode="json", exclude_defaults=True)
        identity = {
            k: v
            for k, v in written.items()
            if k in ("data", "metric", "where", *entry.options) and k not in _LIMITS
        }
        chosen = {other.chosen for other in self.claims if other.chosen} or link.scope.systems
        decides = any(map(link.decides, chosen)) and (
            "decision-rule" in link.check.answers or any(other.chosen for other in self.claims)
        )
        set_aside = bool(entry.accepted) and finding.verdict is not Verdict.SUPPORTED
        return finding.model_copy(
            update={
                "id": f"{link.check.name}.{_digest(identity)}" if identity else link.check.name,
                "answers": link.answers + ["decision-rule"] * decides,
                "stated": entry.assumes,
                "accepted": entry.accepted,
                "counts": not set_aside,
                "reservations": self._link_reservations(claim, link, self.stakes),
            }
        )

    def _link_reservations(self, claim: BoundClaim, link: Link, stakes: Stakes) -> list[str]:
        trial = self.cited[link]
        found = trial.reservations(stakes) + reservations.of_link(claim, link, trial, self.claims)
        if link.entry.accepted and (verdict := trial.verdict(stakes)) is not Verdict.SUPPORTED:
            found.insert(
                0,
                f"`{link.check.name}` is {verdict}, and the author accepts that: "
                f"{link.entry.accepted}",
            )
        return found

    def _standing(self, claim: BoundClaim, findings: list[Finding], stakes: Stakes) -> Standing:
        beneath = [self._standings[lower.id][stakes] for lower in claim.beneath]
        carried = {gap for lower in beneath for gap in lower.gaps}
        gaps = [
            gap for gap in unanswered(claim, stakes, defined=self.defined) if gap not in carried
        ]
        verdicts = [Verdict.UNTESTED] * len(gaps)
        verdicts += [finding.verdicts[stakes] for finding in findings if _counts(finding, stakes)]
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
            for text in self._link_reservations(claim, link, stakes)
        ]
        found += [
            text for finding in findings if finding.kind != "check" for text in finding.reservations
        ]
        found += reservations.of_claim(claim, self.claims) + self._contrary(claim, stakes)
        found += [text for lower in beneath for text in lower.reservations]
        return Standing(
            inference=inference,
            verdict=Verdict.BLOCKED if blocked else inference,
            gaps=gaps,
            reservations=list(dict.fromkeys(found)),
        )

    def _contrary(self, claim: BoundClaim, stakes: Stakes) -> list[str]:
        cited = [
            self.cited[link] for holder in (claim, *claim.beneath) for link in holder.links.values()
        ]
        found = []
        for trial in reservations.contrary_trials(claim, self.claims, cited, self.trials, stakes):
            summary = trial.summary(stakes)
            found.append(
                f"Contrary evidence that the claim does not cite (`{trial.check.name}`): {summary}"
            )
            name = f"uncited.{trial.check.name}.{_digest(summary)}"
            if (
                stakes == self.stakes
                and name not in self.uncited
                and not any(t.outcome is trial.outcome for t in self.cited.values())
            ):
                self.uncited[name] = trial.finding(stakes).model_copy(update={"id": name})
        threats = reservations.threats_in_reach(claim)
        for other in self.claims:
            for place, entry in enumerate(other.spec.evidence):
                if not (entry.attested and threats.intersection(entry.answers)) or other in (
                    claim,
                    *claim.beneath,
                ):
                    continue
                finding = self._testified(other, place)
                if finding.verdict is Verdict.REFUTED and reservations.overlaps(claim, other):
                    found.append(
                        f"Contrary testimony that the claim does not cite: {entry.attested.by} "
                        f"denies that “{finding.assumes}”"
                    )
        return found


def _counts(finding: Finding, stakes: Stakes) -> bool:
    return finding.verdicts[stakes] is Verdict.SUPPORTED if finding.accepted else finding.counts


def _digest(content: object) -> str:
    return hashlib.sha256(json.dumps(content, sort_keys=True).encode()).hexdigest()[:6]
