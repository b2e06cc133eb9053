"""A claim's entries and rebuttals → its findings, each with an id that lasts."""

import hashlib
import json
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from validity.checks.core.assessment import Assessment
from validity.engine.audit import reservations
from validity.engine.audit.assessor import Cited
from validity.engine.audit.bound import BoundClaim, Link
from validity.engine.audit.reading import Reading
from validity.engine.audit.testimony import entry_finding, rebuttal_finding
from validity.record import Finding, Stakes, Verdict

# Options that move a threshold. Changing one must not change a finding's id.
_LIMITS = {"at_least", "at_most", "no_worse_by", "min_items"}

Findings = Mapping[BoundClaim, Sequence[Finding]]


def findings_by_claim(reading: Reading, claims: Sequence[BoundClaim], cited: Cited) -> Findings:
    """One for each entry, each check repeated from beneath, and each rebuttal."""

    def named(claim: BoundClaim) -> Iterator[tuple[str, Finding]]:
        for place in sorted({*range(len(claim.spec.evidence)), *claim.links}):
            if link := claim.links.get(place):
                written = link.entry.model_dump(mode="json", exclude_defaults=True)
                telling = ("data", "metric", "where", *link.entry.options)
                name = check_id(link.check.name, {k: written[k] for k in telling if k in written})
                yield name, _checked(claim, link, cited[link], claims, reading.stakes)
            else:
                entry = claim.spec.evidence[place]
                dataset = claim.attested_data.get(place, claim.scope.dataset)
                finding = entry_finding(entry, dataset, reading)
                subject = "+".join(sorted(entry.answers)) or _digest(entry.assumes)
                yield f"{finding.kind}.{subject}", finding
        for rebuttal in claim.spec.rebuttals:
            yield f"rebuttal.{_digest(rebuttal.says)}", rebuttal_finding(rebuttal)

    return {claim: with_ids(claim.id, named(claim)) for claim in claims}


def check_id(name: str, keys: Mapping[str, Any]) -> str:
    identity = {key: value for key, value in keys.items() if key not in _LIMITS}
    return f"{name}.{_digest(identity)}" if identity else name


def with_ids(owner: str, named: Iterator[tuple[str, Finding]]) -> list[Finding]:
    """A name that comes again gets a number."""
    seen, findings = Counter[str](), []
    for name, finding in named:
        seen[name] += 1
        repeat = f".{seen[name]}" if seen[name] > 1 else ""
        findings.append(finding.model_copy(update={"id": f"{owner}.{name}{repeat}"}))
    return findings


def _checked(
    claim: BoundClaim,
    link: Link,
    assessment: Assessment,
    claims: Sequence[BoundClaim],
    stakes: Stakes,
) -> Finding:
    entry, finding = link.entry, assessment.finding(stakes)
    chosen = {other.chosen for other in claims if other.chosen}
    decides = any(map(link.decides, chosen or link.scope.systems)) and (
        "decision-rule" in link.check.answers or bool(chosen)
    )
    return finding.model_copy(
        update={
            "answers": link.answers + ["decision-rule"] * decides,
            "stated": entry.assumes,
            "accepted": entry.accepted,
            "counts": not entry.accepted or finding.verdict is Verdict.SUPPORTED,
            "reservations": reservations.of_link(claim, link, assessment, claims, stakes),
        }
    )


def _digest(content: object) -> str:
    return hashlib.sha256(json.dumps(content, sort_keys=True).encode()).hexdigest()[:6]
