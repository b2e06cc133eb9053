"""Where to look first, and what to do next."""

from collections.abc import Sequence

from validity.record import MISREADING, STAGES, Claim, Finding, Stage, Step, Verdict, urgency


def next_steps(claims: Sequence[Claim]) -> list[Step]:
    """The remedies: of the lowest stage first, and then by how many findings each would settle."""
    stages: dict[str, Stage] = {}
    settles: dict[str, list[str]] = {}
    for claim in sorted(claims, key=lambda claim: STAGES.index(claim.stage)):
        for finding in sorted(claim.findings, key=lambda f: (f.kind == "gap", urgency(f))):
            if finding.counts and finding.remedy:
                stages.setdefault(finding.remedy, claim.stage)
                settles.setdefault(finding.remedy, []).append(finding.id)
        if claim.inference is Verdict.UNTESTED and not any(
            finding.counts for finding in claim.findings
        ):
            action = f"Give the claim `{claim.id}` some evidence of its own."
            stages[action], settles[action] = claim.stage, []
    steps = [
        Step(action=action, stage=stage, settles=settles[action])
        for action, stage in stages.items()
    ]
    signs = {finding.id for claim in claims for finding in _signs(claim)}
    return sorted(
        steps, key=lambda s: (signs.isdisjoint(s.settles), STAGES.index(s.stage), -len(s.settles))
    )


def _signs(claim: Claim) -> list[Finding]:
    """Of a misread table, which makes every other step premature."""
    failing = (Verdict.REFUTED, Verdict.INCONCLUSIVE)
    return [
        f for f in claim.findings if MISREADING in f.answers and f.counts and f.verdict in failing
    ]


def weakest_link(claims: Sequence[Claim]) -> str | None:
    """Of the claims that fail by themselves, the weakest, and then the one that holds up most."""
    failing = [claim for claim in claims if claim.inference is not Verdict.SUPPORTED]

    def weakness(claim: Claim) -> tuple[bool, int, int, int]:
        above = sum(claim.id in other.blocked_by for other in claims)
        verdict = list(Verdict).index(claim.inference)
        return not _signs(claim), verdict, -above, STAGES.index(claim.stage)

    return min(failing, key=weakness).id if failing else None
