"""The stages of an argument, and the threats that a claim at each must answer."""

from dataclasses import dataclass

from validity.argument import plans
from validity.record import MISREADING, STAGES, STAKES, Stage, Stakes

STAGE_SAYS: dict[Stage, str] = {
    "score": "The number is a faithful record of what happened.",
    "construct": "The number reflects the named ability, and little else.",
    "generalization": "The number would hold on other items, runs and judges like these.",
    "extrapolation": "The number carries over to real work.",
    "decision": "The number justifies this choice.",
    "consequence": "Acting on the number does no undue harm.",
}
# No word of an author's can answer these: only the checks that are made for them.
MEASURED_ONLY = ("item-sampling", "decision-rule")


@dataclass(frozen=True)
class Threat:
    name: str
    owed_from: dict[Stage, Stakes]  # the lowest stakes at which a stage must answer it
    label: str  # for a reader who knows no jargon
    assumes: str
    remedy: str
    plan: str | None = None  # lines of a plan file that would collect the remedy

    @property
    def stage(self) -> Stage:
        """One that no claim owes is a threat to the record, which every claim rests on."""
        return next(iter(self.owed_from), "score")


def _attest(what: str, threat: str) -> str:
    return f"{what}: a `requirement` with `answers: {threat}`, or an attestation."


THREATS = {
    threat.name: threat
    for threat in [
        # Owed at no stakes, so that arguments written before it gain no gap.
        Threat(
            MISREADING,
            {},
            "a misread table",
            "The table holds what it seems to: scores of one kind, on the same questions.",
            "Look the table over for signs of a misreading: add `check: screening`.",
        ),
        Threat(
            "missing-results",
            {"score": "low"},
            "missing results",
            "No system's score rests on a different or partial set of items.",
            "Check that every system ran every item: add `check: completeness`.",
        ),
        Threat(
            "execution-failures",
            {"score": "medium"},
            "failed runs",
            "Outages, crashes and timeouts did not shape the scores.",
            "Record how each run ended (column `status`), and add `check: failures`.",
        ),
        Threat(
            "scoring-error",
            {"score": "medium"},
            "scoring errors",
            "Right answers are marked right, and wrong ones wrong.",
            "Have a sample of answers marked again, by people (`check: agreement`) or by rule "
            "(`check: rescore`).",
        ),
        Threat(
            "unequal-conditions",
            {"score": "medium"},
            "unequal conditions",
            "Every system met the same prompts, settings and judges.",
            "Record each system's settings as columns, and name them in `check: protocol`.",
        ),
        Threat(
            "flawed-items",
            {"score": "high"},
            "flawed items",
            "The items are answerable, and their keys are right.",
            "Have a random sample of items reviewed, and add `check: item-quality`.",
        ),
        Threat(
            "misreporting",
            {"score": "high"},
            "misreported scores",
            "The published scores follow from the results.",
            "List the published scores in a `systems` table, and add `check: reported-scores`.",
        ),
        Threat(
            "underrepresentation",
            {"construct": "low"},
            "coverage",
            "The items sample every part of the ability.",
            "List the ability's parts (`construct.facets`), label each item with its part "
            "(column `facet`), and add `check: coverage`.",
        ),
        Threat(
            "irrelevant-variance",
            {"construct": "low"},
            "wording and format",
            "The scores do not depend on things that should not matter.",
            "Run the items again in another wording (column `variant`), and add "
            "`check: invariance`.",
            plans.VARIANTS,
        ),
        Threat(
            "shortcuts",
            {"construct": "medium"},
            "shortcuts",
            "The items cannot be passed without the ability.",
            "Run a system that should fail, such as one that does nothing, and add "
            "`check: baseline`.",
            plans.OPTIONS_ONLY,
        ),
        Threat(
            "contamination",
            {"construct": "medium"},
            "leaked items",
            "The systems had not seen the items before.",
            "Search the training text for the items (`check: contamination`), or attest that "
            "they were never published.",
        ),
        Threat(
            "wrong-construct",
            {"construct": "high"},
            "what is really measured",
            "The scores follow the named ability, and not some other.",
            "Run systems known to differ in the ability (`check: known-groups`), or compare with "
            "other measures of it (`check: convergence`).",
        ),
        # Only a claim on sub-scores, or on a short form, is open to these two.
        Threat(
            "redundant-subscores",
            {},
            "sub-scores that repeat the total",
            "Each sub-score says something that the total does not.",
            "Label each item with its part (column `facet`), and add `check: subscores`.",
        ),
        Threat(
            "lossy-short-form",
            {},
            "what a short form loses",
            "A part of the items gives the same scores, in the same order, as all of them.",
            "Run many systems on all the items, and add `check: short-form`.",
        ),
        Threat(
            "item-sampling",
            {"generalization": "low"},
            "luck of the items",
            "The result would hold on other items like these.",
            "Test whether the result survives new items: add `check: precision`, `comparison`, "
            "`ranking` or `dependability`.",
        ),
        Threat(
            "run-noise",
            {"generalization": "medium"},
            "run-to-run noise",
            "Running the benchmark again would give much the same scores.",
            "Run every item at least three times (column `run`), and add `check: reruns`.",
            plans.runs(),
        ),
        Threat(
            "transfer",
            {"extrapolation": "medium"},
            "carry-over to real work",
            "Doing well here goes with doing well at the real work.",
            "Compare the scores with results in real use (`check: criterion`), or with your own "
            "mix of work (`check: workload`).",
        ),
        Threat(
            "decision-rule",
            {"decision": "low"},
            "a rule for the choice",
            "The chosen system meets a rule that was stated beforehand.",
            "State the rule: a `comparison` in favour of the chosen system, or a `requirement` "
            "on it.",
        ),
        Threat(
            "hidden-weights",
            {"decision": "medium"},
            "weighing of the metrics",
            "The choice does not hang on how the metrics are weighed.",
            "State the weight of each metric, in `check: aggregation`.",
        ),
        Threat(
            "unfairness",
            {"decision": "high", "consequence": "low"},
            "fairness",
            "The system serves each group of users about equally well.",
            "Label the items by group of users, and add `check: parity`.",
        ),
        Threat(
            "cost",
            {"decision": "high"},
            "cost",
            "The system's cost in use can be borne.",
            _attest("Hold the cost to a budget", "cost"),
        ),
        Threat(
            "security",
            {"decision": "high"},
            "security",
            "The system withstands misuse and keeps data safe.",
            _attest("Add the result of a security review", "security"),
        ),
        Threat(
            "endurance",
            {"decision": "high"},
            "long runs and recovery",
            "The system keeps working over long runs, and recovers from errors.",
            _attest("Add the result of a long trial", "endurance"),
        ),
        Threat(
            "monitoring",
            {"consequence": "high"},
            "monitoring",
            "Someone would notice if the system went wrong in use.",
            _attest("Say how the system will be watched", "monitoring"),
        ),
    ]
}


def presupposed(stage: Stage) -> tuple[Stage, ...]:
    """The stage and those that it takes for granted."""
    if stage == "generalization":  # authors differ on whether the construct comes before it
        return ("score", stage)
    return STAGES[: STAGES.index(stage) + 1]


def owed(stage: Stage, stakes: Stakes) -> list[str]:
    """The threats that a claim must answer."""
    reached = STAKES[: STAKES.index(stakes) + 1]
    return [
        name
        for name, threat in THREATS.items()
        if any(threat.owed_from.get(earlier) in reached for earlier in presupposed(stage))
    ]
