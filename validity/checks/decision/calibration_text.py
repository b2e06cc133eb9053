"""The words of `calibration`."""

from dataclasses import dataclass

from validity.checks.core.measurement import Untested
from validity.checks.core.wording import (
    Found,
    Wording,
    Words,
    items_to_settle,
)
from validity.data.pasting import paste
from validity.problems import InputError, Problem, counted, listed
from validity.record import Verdict, amount, figure
from validity.stats.calibration import CalibrationErrors, Reliability
from validity.stats.order import highest_at

SYSTEMS = "Calibration, the worst first"
ERRORS_CHART = "Calibration error"
RELIABILITY_CHART = "Accuracy against stated confidence"


@dataclass(frozen=True)
class Facts:
    errors: CalibrationErrors
    systems: dict[str, Reliability]
    lacking: list[str]
    min_items: int


def record_confidence(column: str) -> str:
    return f"Record each answer's stated chance of being right (column `{column}`)."


def too_few(column: str, least: int, clustered: bool) -> Untested:
    spread = ", in more than one cluster" if clustered else ""
    return Untested(
        f"No system has a score and a `{column}` on {least} items{spread}.",
        f"{record_confidence(column)} At least {least} items are needed{spread}.",
    )


def no_chance(column: str, value: float) -> InputError:
    cause = f"`{column}` holds {value:g}, which is no chance from 0 to 1."
    mend = f"Write 80% as 0.8, or declare {paste({'metrics': {column: {'scale': [0, 100]}}})}."
    return InputError(Problem(cause, mend, key=("confidence",)))


def left_out(count: int, column: str) -> str:
    return f"`calibration` leaves out {counted(count, 'answer')} with no `{column}`."


def reliability_title(shown: int, of: int) -> str:
    some = f", for the {shown} worst systems" if shown < of else ""
    return f"Accuracy in each bin of confidence{some}"


def describe(result: Found[Facts]) -> Wording:
    facts = result.facts
    at = highest_at(facts.errors.estimate)
    system, own = list(facts.systems.items())[at]
    worst = f", the worst of {len(facts.systems)} systems," if len(facts.systems) > 1 else ""
    summary = (
        f"The confidence of {system}{worst} is typically off by "
        f"{result.found}; the limit is {result.limit}. On average it "
        f"is {figure(float(own.mass @ own.confidence), 'share')} sure and "
        f"{figure(float(own.mass @ own.accuracy), 'share')} right."
    )
    if result.supported:
        return Wording(summary)
    if result.main is Verdict.REFUTED:
        return Wording(
            summary,
            f"The confidence of {system} is not its chance of being right. Of its most confident "
            f"tenth of answers, {figure(own.surest, 'share')} are right.",
            "Recalibrate the confidence on other items, or do not act on it.",
        )
    if facts.lacking:
        lacking = listed(facts.lacking, 3)
        return Wording(
            f"{summary} Too few answers state a confidence for {lacking}.",
            remedy=f"Record the confidence of {lacking} on at least {facts.min_items} items, or "
            "narrow the claim with `about`.",
        )
    assert result.statistic.high is not None
    return Wording(
        summary,
        f"Confidence is typically off by no more than {amount(result.statistic.high, 'points')}.",
        items_to_settle(
            result.scope,
            facts.errors,
            "settle whether the confidence can be trusted",
            ceiling=result.threshold,
        ),
    )


WORDS = Words(
    question="Is a system right as often as it says it is?",
    assumes="Each system's stated confidence is close to its chance of being right.",
    statistic="largest calibration error of a system",
    method="The error is the root mean square gap between confidence and accuracy over 10 bins of "
    "equal mass, with ties sharing a bin and each item counting once. The part that is only noise "
    "is taken off, which the plain ECE leaves in. Intervals honour `cluster`. Support needs every "
    "system within the limit, also with unscored and missing results all wrong, or all right.",
    describe=describe,
)
