"""What is wrong, for a reader who knows no statistics. The finding's own figures follow it."""

from typing import NamedTuple

from validity.record import RULE, Audit, Finding, Verdict
from validity.report.compose.common_blocks import threat_names


class _Trouble(NamedTuple):
    """Each must be true of every way in which its check can come to that verdict."""

    refuted: str
    doubt: str  # completes "It is not yet known whether …"


_TROUBLES = {
    "screening": _Trouble(
        "The table does not hold what it seems to.", "the table holds what it seems to"
    ),
    "completeness": _Trouble("Too many results are missing.", "the results are complete"),
    "failures": _Trouble(
        "So many runs failed that the scores cannot be trusted.", "failed runs shaped the scores"
    ),
    "agreement": _Trouble(
        "The markers disagree too much for the marks to be trusted.", "the marks can be trusted"
    ),
    "rescore": _Trouble(
        "The recorded marks do not match the answers.", "the recorded marks match the answers"
    ),
    "protocol": _Trouble(
        "The systems were not tested under the same conditions.",
        "the systems were tested under the same conditions",
    ),
    "item-quality": _Trouble("Too many test items are flawed.", "the test items are sound"),
    "reported-scores": _Trouble(
        "The published scores do not match the results.", "the published scores match the results"
    ),
    "coverage": _Trouble(
        "The test has too little on part of what it is said to measure.",
        "the test covers all that it is said to measure",
    ),
    "invariance": _Trouble(
        "The scores change with something that should not matter.",
        "the scores change with something that should not matter",
    ),
    "item-bias": _Trouble(
        "Some test items favour one side unfairly.", "some test items favour one side unfairly"
    ),
    "length-bias": _Trouble(
        "The marking is swayed by the length of an answer.",
        "the marking is swayed by the length of an answer",
    ),
    "position-bias": _Trouble(
        "The judge is swayed by which answer it sees first.",
        "the judge is swayed by which answer it sees first",
    ),
    "self-bias": _Trouble(
        "A system does better where it helps to set or mark the test.",
        "a system does better where it helps to set or mark the test",
    ),
    "baseline": _Trouble(
        "The test can be passed without the ability that it is meant to measure.",
        "the test can be passed without the ability",
    ),
    "contamination": _Trouble(
        "Too many test items were found in the training text.",
        "the systems had seen the test items",
    ),
    "convergence": _Trouble(
        "The scores do not go with other measures in the way claimed.",
        "the scores go with other measures in the way claimed",
    ),
    "dominance": _Trouble(
        "The scores say more about how the test was run than about the systems.",
        "the scores say more about the systems than about how the test was run",
    ),
    "known-groups": _Trouble(
        "The test does not tell apart systems that are known to differ.",
        "the test tells apart systems that are known to differ",
    ),
    "diversity": _Trouble(
        "Too many test items are repeats or nonsense.", "the test items are varied enough"
    ),
    "subscores": _Trouble(
        "A part's score says no more than the total does.",
        "each part's score says more than the total does",
    ),
    "comparison": _Trouble(
        "The systems do not compare in the way claimed.",
        "the systems compare in the way claimed, by more than chance",
    ),
    "dependability": _Trouble(
        "Too much of the difference between the systems is noise.",
        "the differences between the systems are more than noise",
    ),
    "precision": _Trouble(
        "The scores are too rough for this use.", "other test items would give the same scores"
    ),
    "ranking": _Trouble(
        "The order of the systems would not hold.", "other test items would give the same order"
    ),
    "reruns": _Trouble(
        "The scores move too much from one run to the next.",
        "running the test again would give the same scores",
    ),
    "headroom": _Trouble(
        "The scores lie too near the top, or too near guessing, to tell systems apart.",
        "the test leaves room to tell systems apart",
    ),
    "short-form": _Trouble(
        "A shorter test would give other results.", "a shorter test would give the same results"
    ),
    "criterion": _Trouble(
        "The scores say too little about results in real use.",
        "the scores go with results in real use",
    ),
    "workload": _Trouble(
        "The test's mix of work is too unlike the real work.",
        "the scores would hold on the real mix of work",
    ),
    "requirement": _Trouble("A requirement is not met.", "the stated requirement is met"),
    "aggregation": _Trouble(
        "The choice does not hold up under the stated priorities, or ones close to them.",
        "the choice holds up under the stated priorities",
    ),
    "calibration": _Trouble(
        "A system's confidence is a poor guide to whether it is right.",
        "a system's confidence can be relied on",
    ),
    "matrix": _Trouble(
        "Too much was left unmeasured.", "every system was measured in every setting"
    ),
    "parity": _Trouble(
        "A system does markedly worse for one group than for another.",
        "every group is served about equally well",
    ),
    RULE: _Trouble("No candidate meets every requirement.", "any candidate passes the rule"),
}


def trouble(audit: Audit, finding: Finding | None) -> str:
    """`finding` is None where a claim lacks evidence."""
    if finding is None or finding.kind in ("gap", "assumption"):
        return "Evidence that the claim needs has not been gathered."
    refuted = finding.verdict is Verdict.REFUTED
    if finding.kind == "rebuttal":
        return f"An objection {'is borne out' if refuted else 'has not been answered'}."
    if finding.kind == "attestation":
        return f"Someone's word {'is against the claim' if refuted else 'no longer applies'}."
    if known := _TROUBLES.get(finding.check or ""):
        return known.refuted if refuted else f"It is not yet known whether {known.doubt}."
    subject = ", ".join(threat_names(audit, finding.answers)) or "one assumption"
    return f"The evidence on {subject} {'is against the claim' if refuted else 'is not enough'}."


def question(finding: Finding) -> str:
    """What a check asks, to follow "We tested"."""
    known = _TROUBLES.get(finding.check or "")
    return f"whether {known.doubt}" if known else "one further assumption"
