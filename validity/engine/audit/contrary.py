"""Evidence against a claim that neither it nor a claim beneath it cites."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import astuple, dataclass, replace

from validity.argument.model import MARGINS
from validity.argument.threats import MEASURED_ONLY, owed
from validity.checks.core.assessment import Assessment
from validity.checks.core.measurement import Untested
from validity.checks.core.recording import number
from validity.engine.audit.assessor import Assessor, Cited
from validity.engine.audit.bound import BoundClaim
from validity.engine.audit.findings import Findings, check_id, with_ids
from validity.record import MISREADING, STAKES, Finding, Stakes, Verdict


@dataclass(frozen=True)
class Contrary:
    """What speaks against one claim."""

    unasked: Sequence[Assessment]  # all that was tried unbidden, whatever it found
    checks: Mapping[Stakes, Sequence[Assessment]]
    denials: Sequence[Finding]  # attestations under other claims

    def reservations(self, stakes: Stakes, *, name_data: bool) -> Iterator[str]:
        for found in self.checks[stakes]:
            on = f" on `{found.scope.dataset.name}`" if name_data else ""
            yield (
                f"Contrary evidence that the claim does not cite (`{found.check.name}`{on}): "
                f"{found.summary(stakes)}"
            )
        for denial in self.denials:
            assert denial.attested
            yield (
                f"Contrary testimony that the claim does not cite: {denial.attested.by} "
                f"denies that “{denial.assumes}”"
            )


def contrary_to(
    claim: BoundClaim, findings: Findings, cited: Cited, assessor: Assessor
) -> Contrary:
    threats = {MISREADING, *owed(claim.spec.stage, "high")}.difference(MEASURED_ONLY)
    holders = (claim, *claim.beneath)
    others = [other for other in findings if other not in holders]
    elsewhere = [
        assessor.run(
            link.check,
            link.options,
            link.narrowed(claim.filters_on(link.scope.dataset)),
            link.entry.threshold,
        )
        for other in others
        for link in other.all_links
        if threats.intersection(link.answers)
    ]
    unasked = _unasked(claim, threats, assessor)
    own = [cited[link] for holder in holders for link in holder.all_links]
    return Contrary(
        unasked,
        {stakes: list(_against(claim, [*elsewhere, *unasked], own, stakes)) for stakes in STAKES},
        [
            finding
            for other in others
            for finding in findings[other]
            if finding.attested
            and finding.verdict is Verdict.REFUTED
            and threats.intersection(finding.answers)
            and len(other.scope.narrowed(*claim.filters_on(other.scope.dataset)).all_rows)
        ],
    )


def uncited(contrary: Mapping[BoundClaim, Contrary], cited: Cited, stakes: Stakes) -> list[Finding]:
    """The contrary findings that no claim holds, each once."""
    kept: list[Assessment] = []
    for found in (found for against in contrary.values() for found in against.checks[stakes]):
        held = any(found.outcome is other.outcome for other in cited.values())
        if not held and not any(_same_result(found, other) for other in kept):
            kept.append(found)

    def name(finding: Finding) -> str:
        assert finding.check and finding.scope
        rows = finding.scope.model_dump(include={"data", "metric", "where"})
        return check_id(finding.check, finding.options | rows)

    findings = (found.finding(stakes) for found in kept)
    return with_ids("uncited", ((name(finding), finding) for finding in findings))


def _unasked(claim: BoundClaim, threats: set[str], assessor: Assessor) -> list[Assessment]:
    """What a draft would run on the claim's rows, and a look at any other figures that it reads."""
    scopes = dict.fromkeys(link.scope for link in claim.all_links)
    others = [scope for scope in scopes if scope.metric is not claim.scope.metric]
    screened = [found for scope in others for found in assessor.unasked({MISREADING}, scope)]
    return [*assessor.unasked(threats, claim.scope), *screened]


def _against(
    claim: BoundClaim, tried: Sequence[Assessment], own: Sequence[Assessment], stakes: Stakes
) -> Iterator[Assessment]:
    subjects = {claim.chosen} if claim.chosen else set(claim.scope.systems)
    for found in tried:
        # A loose margin may excuse what the author cites, but must not hide what they do not.
        found = replace(found, margin=min(found.margin or 1, MARGINS[stakes]))
        if isinstance(found.outcome, Untested) or not _speaks_against(found, stakes):
            continue
        if found.outcome.systems is not None and subjects.isdisjoint(found.outcome.systems):
            continue
        if not any(_already_shown(found, other, stakes) for other in own):
            yield found


def _speaks_against(assessment: Assessment, stakes: Stakes) -> bool:
    """A table that may be misread is worth a word. Any other doubt is only a lack of data."""
    verdict, doubts = assessment.verdict(stakes), MISREADING in assessment.check.answers
    return verdict is Verdict.REFUTED or (doubts and verdict is Verdict.INCONCLUSIVE)


def _already_shown(found: Assessment, cited: Assessment, stakes: Stakes) -> bool:
    if found.check is not cited.check or found.scope.metric is not cited.scope.metric:
        return False
    if MISREADING in found.check.answers and _among(found, cited):
        return True  # the cited one shows each sign on these rows, or why it is set aside
    return found.outcome is cited.outcome or (
        cited.verdict(stakes) is Verdict.REFUTED
        and (found.options == cited.options or _same_result(found, cited))
    )


def _same_result(one: Assessment, other: Assessment) -> bool:
    """One check found the same thing twice, under other options or on a part of the rows."""
    if one.check is not other.check or one.scope.metric is not other.scope.metric:
        return False
    if isinstance(one.outcome, Untested) or isinstance(other.outcome, Untested):
        return False
    if not (_among(one, other) or _among(other, one)):
        return False
    # Limits allow for the number of systems, so only under other options must they agree too.
    figures = 1 if one.options == other.options else 3
    first, second = (
        [
            list(map(number, astuple(statistic)[:figures]))
            for statistic in (found.statistic, *(also.statistic for also in found.also.values()))
        ]
        for found in (one.outcome, other.outcome)
    )
    return first == second


def _among(one: Assessment, other: Assessment) -> bool:
    """Whether the other read every row that this one did."""
    return not (one.scope.mask & ~other.scope.mask).any()
