"""Where to look first, and what to do next."""

from collections.abc import Collection, Sequence

from validity.engine.audit.gaps import of_the_data
from validity.priorities import in_order
from validity.record import MISREADING, STAGES, Claim, Finding, Stage, Step, Verdict, urgency


def next_steps(claims: Sequence[Claim], weakest: str | None, home: str) -> list[Step]:
    """The remedies. `home` is the data set that goes without saying."""
    # Different checks may ask for the same thing, which a reader is to be told once.
    asked: dict[str, tuple[Stage, list[str]]] = {}
    for claim in sorted(claims, key=lambda claim: STAGES.index(claim.stage)):
        counting = [finding for finding in claim.findings if finding.counts]
        for finding in sorted(counting, key=lambda f: (f.kind == "gap", urgency(f))):
            if action := finding.remedy:
                if (data := _data_of(finding, claim)) and data != home:
                    action = f"For the data set `{data}`: {action}"
                asked.setdefault(action, (claim.stage, []))[1].append(finding.id)
        if claim.inference is Verdict.UNTESTED and all(f.rebuttal for f in counting):
            asked[f"Give the claim `{claim.id}` some evidence of its own."] = claim.stage, []
    steps = [Step(action=a, stage=stage, settles=ids) for a, (stage, ids) in asked.items()]
    return in_order(steps, claims, weakest)


def _data_of(finding: Finding, claim: Claim) -> str | None:
    if finding.scope:
        return finding.scope.data
    return claim.data if finding.kind == "gap" and any(map(of_the_data, finding.answers)) else None


def _signs(claim: Claim) -> list[Finding]:
    """Of a misread table, which makes every other step premature."""
    failing = (Verdict.REFUTED, Verdict.INCONCLUSIVE)
    return [
        f for f in claim.findings if MISREADING in f.answers and f.counts and f.verdict in failing
    ]


def _only_waits(claim: Claim, planned: Collection[str]) -> bool:
    """For results that are yet to come, with a check planned for all that it lacks."""
    lacking = [f for f in claim.findings if f.counts and f.verdict is not Verdict.SUPPORTED]
    answered = {finding.rebuttal for finding in claim.findings}
    waiting = (f.id in answered or (f.scope and f.scope.data in planned) for f in lacking)
    return bool(lacking) and all(waiting)


def weakest_link(claims: Sequence[Claim], planned: Collection[str]) -> str | None:
    """Of the claims that fail by themselves, the weakest, and then the one that holds up most."""
    failing = [claim for claim in claims if claim.inference is not Verdict.SUPPORTED]
    failing = [claim for claim in failing if not _only_waits(claim, planned)]

    def weakness(claim: Claim) -> tuple[bool, int, int, int]:
        above = sum(claim.id in other.blocked_by for other in claims)
        verdict = list(Verdict).index(claim.inference)
        return not _signs(claim), verdict, -above, STAGES.index(claim.stage)

    return min(failing, key=weakness).id if failing else None
