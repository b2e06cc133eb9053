"""A claim's entries and rebuttals → its findings, each with an id that lasts."""

import hashlib
import json
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from validity.argument.model import LOOSENS, Entry
from validity.checks.core.assessment import Assessment
from validity.engine.audit import reservations
from validity.engine.audit.assessor import Cited
from validity.engine.audit.bound import BoundClaim, Link
from validity.engine.audit.reading import Reading
from validity.engine.audit.testimony import entry_finding, rebuttal_finding
from validity.record import Finding, Stakes, Verdict

Findings = Mapping[BoundClaim, Sequence[Finding]]


def findings_by_claim(reading: Reading, claims: Sequence[BoundClaim], cited: Cited) -> Findings:
    """One for each entry, a rule, and each check repeated from beneath. Then the rebuttals."""

    def own(claim: BoundClaim) -> Iterator[tuple[str, Finding]]:
        for place in claim.places:
            if link := claim.links.get(place):
                yield _name(link), _checked(claim, link, cited[link], claims, reading.stakes)
            else:
                yield _testimony(claim.spec.evidence[place], claim, reading)

    return {
        claim: [*with_ids(claim.id, own(claim)), *_rebuttals(claim, cited, reading)]
        for claim in claims
    }


def _rebuttals(claim: BoundClaim, cited: Cited, reading: Reading) -> Iterator[Finding]:
    """Each, and then its evidence."""

    def evidence(place: int) -> Iterator[tuple[str, Finding]]:
        for at, entry in enumerate(claim.spec.rebuttals[place].evidence):
            if link := claim.replies.get(("rebuttals", place, "evidence", at)):
                written = {"stated": entry.assumes, "cites": entry.cites, "answers": []}
                yield _name(link), cited[link].finding(reading.stakes).model_copy(update=written)
            else:
                yield _testimony(entry, claim, reading)

    seen = Counter[str]()
    for place, rebuttal in enumerate(claim.spec.rebuttals):
        id = f"{claim.id}.{_numbered(f'rebuttal.{_digest(rebuttal.says)}', seen)}"
        found = [f.model_copy(update={"rebuttal": id}) for f in with_ids(id, evidence(place))]
        yield rebuttal_finding(rebuttal, found, reading.stakes).model_copy(update={"id": id})
        yield from found


def _name(link: Link) -> str:
    written = link.entry.model_dump(mode="json", exclude_defaults=True)
    telling = () if link.is_rule else ("data", "metric", "where", *link.entry.options)
    return check_id(link.check.name, {key: written[key] for key in telling if key in written})


def _testimony(entry: Entry, claim: BoundClaim, reading: Reading) -> tuple[str, Finding]:
    dataset = reading.datasets[entry.data] if entry.data else claim.scope.dataset
    finding = entry_finding(entry, dataset, reading)
    return f"{finding.kind}.{'+'.join(sorted(entry.answers)) or _digest(finding.assumes)}", finding


def check_id(name: str, keys: Mapping[str, Any]) -> str:
    # Moving a threshold must not change a finding's id.
    identity = {key: value for key, value in keys.items() if key not in LOOSENS}
    return f"{name}.{_digest(identity)}" if identity else name


def with_ids(owner: str, named: Iterator[tuple[str, Finding]]) -> list[Finding]:
    seen = Counter[str]()
    return [f.model_copy(update={"id": f"{owner}.{_numbered(name, seen)}"}) for name, f in named]


def _numbered(name: str, seen: Counter[str]) -> str:
    """A name that comes again gets a number."""
    seen[name] += 1
    return f"{name}.{seen[name]}" if seen[name] > 1 else name


def _checked(
    claim: BoundClaim,
    link: Link,
    assessment: Assessment,
    claims: Sequence[BoundClaim],
    stakes: Stakes,
) -> Finding:
    entry, finding = link.entry, assessment.finding(stakes)
    chosen = {other.chosen for other in claims if other.chosen}
    decides = link.is_rule or (
        any(map(link.decides, link.systems or chosen or link.scope.systems))
        and ("decision-rule" in link.check.answers or bool(chosen))
    )
    return finding.model_copy(
        update={
            "answers": link.answers + ["decision-rule"] * decides,
            "stated": entry.assumes,
            "cites": entry.cites,
            "accepted": entry.accepted,
            "counts": not entry.accepted or finding.verdict is Verdict.SUPPORTED,
            "reservations": reservations.of_link(claim, link, assessment, claims, stakes),
        }
    )


def _digest(content: object) -> str:
    return hashlib.sha256(json.dumps(content, sort_keys=True).encode()).hexdigest()[:6]
