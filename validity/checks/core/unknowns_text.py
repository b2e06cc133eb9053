"""Words for support that may be owed to results that are missing, unscored or failed."""

from dataclasses import replace

from validity.checks.core.measurement import Retests
from validity.checks.core.wording import Remedy, Wording
from validity.data.expected import Missing
from validity.problems import listed, quoted

SCORE_THE_MISSING = "Score the missing results, or run them again."
_OWN_FAULT = "If a kind of failure is the system's own fault, say so instead (`own_failures`)."


def under_fewer_conditions(missing: Missing) -> str:
    return (
        f"{listed(missing.fewer_conditions, 3)} did not run under every "
        f"{quoted(missing.conditions)} that others did."
    )


def short_of_runs(missing: Missing) -> str:
    return f"Some runs of {listed(missing.fewer_runs, 3)} have no row."


def overturned(retests: Retests, summary: str, assumes: str) -> Wording:
    """Where support fails only for the unscored or missing results."""
    missing = retests.missing()
    if missing.fewer_conditions:
        columns = quoted(missing.conditions)
        return Wording(
            f"{summary} But {under_fewer_conditions(missing)}",
            f"Each score holds for that system's own {columns} only.",
            f"Run every system under every {columns}, or keep only the shared ones with `where`. "
            "A column that only numbers the runs should be mapped to `run`.",
        )
    summary += " Unscored or missing results could overturn this."
    bound = f"Score the missing results, or declare the `scale` of {quoted(retests.unbounded)}."
    return Wording(
        f"{summary} {short_of_runs(missing)}" if missing.fewer_runs else summary,
        f"Among the results that have a score: {assumes}",
        bound if retests.unbounded else SCORE_THE_MISSING,
    )


def after_scoring(words: Wording) -> Wording:
    """Where no number of items would outweigh the unknown results."""
    remedy = Remedy(words.remedy) if isinstance(words.remedy, str) else words.remedy
    return replace(
        words, remedy=remedy and replace(remedy, text=f"{SCORE_THE_MISSING} {remedy.text}")
    )


def owed_to_failures(summary: str, assumes: str) -> Wording:
    return Wording(
        f"{summary} With the failed runs left out, this is not clear.",
        f"This holds only if failed runs count as they were scored: {assumes}",
        f"Repeat the failed runs, in place of their rows. {_OWN_FAULT}",
    )


def mostly_failed(summary: str) -> Wording:
    return Wording(
        f"{summary} But most of the rows failed, so this shows nothing.",
        remedy=f"Repeat the failed runs, in place of their rows. {_OWN_FAULT} A status that is no "
        "failure belongs in `ok_statuses`.",
    )


def failures_could_overturn(check: str) -> str:
    return f"Failed runs, at their worst, could overturn `{check}`."


def opposed_could_overturn(check: str) -> str:
    return (
        f"Unscored or missing results could overturn `{check}`, if they were right in one group "
        "and wrong in the others."
    )
