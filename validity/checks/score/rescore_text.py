"""The words of `rescore`."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from validity.checks.core.measurement import Untested
from validity.checks.core.wording import Found, Remedy, Wording, Words
from validity.problems import counted, listed
from validity.record import Verdict, amount, figure

SYSTEMS = "Scores as recorded, and as scored again"
DIFFERING = "Rows whose score differs"
SHARES = "Share of each system's rows whose score differs"
UNKEPT = "Rows with no response or no right answer kept"


@dataclass(frozen=True)
class Facts:
    scorer: str
    settings: Mapping[str, float]
    checked: int
    differing: int
    unkept: int
    lacking: list[str]  # systems with nothing to score again
    moved: str  # the system whose score changes most
    recorded: float
    rescored: float


def keep_texts(response: str, expected: str) -> str:
    return f"Keep each response and its right answer (columns `{response}` and `{expected}`)."


def no_scorer(scorers: Iterable[str]) -> Untested:
    rules = ", ".join(f"`{name}`" for name in scorers)
    return Untested("No rule for scoring is named.", f"Set `scorer` to one of {rules}.")


def no_texts(response: str, expected: str) -> Untested:
    return Untested(
        "No row that ran and was scored has a response and a right answer.",
        keep_texts(response, expected),
    )


def none_right(expected: str) -> Untested:
    return Untested(
        "No answer is right, as recorded or as scored again, so both rules could be at fault.",
        f"Check that `{expected}` and `scorer` fit the responses.",
    )


def lopsided(system: str, share: float) -> str:
    return f"`rescore` differs on {figure(share, 'share')} of the rows of {system}."


def method(facts: Facts) -> str:
    return f"{WORDS['method']} The scorer is {_rule(facts.scorer, facts.settings)}."


def _rule(scorer: str, settings: Mapping[str, float]) -> str:
    values = ", ".join(f"{name} {value:g}" for name, value in settings.items())
    return f"`{scorer}` ({values})" if settings else f"`{scorer}`"


def _assumes(options: Any) -> str:
    by = f" by the rule {_rule(options.scorer, options.settings)}" if options.scorer else ""
    return f"Scoring the responses again{by} gives the recorded scores."


def describe(result: Found[Facts]) -> Wording:
    facts, unit = result.facts, result.scope.unit
    rows = counted(facts.checked, "response")
    summary = f"Scored again by the rule {_rule(facts.scorer, facts.settings)}, "
    if facts.differing:
        summary += (
            f"{facts.differing:,} of {rows} ({result.found}) "
            f"{'gets' if facts.differing == 1 else 'get'} another score; the limit is "
            f"{result.limit}."
        )
    else:
        summary += f"none of {rows} gets another score."
    if (shift := abs(facts.rescored - facts.recorded)) > 1e-9 and facts.differing:
        summary += f" {facts.moved} moves most, by {amount(shift, unit)}."
    if facts.unkept:
        summary += f" For {counted(facts.unkept, 'more row')}, the texts were not kept."
    if result.main is Verdict.REFUTED:
        return Wording(
            summary,
            f"The scores depend on the rule: {facts.moved} has {figure(facts.recorded, unit)} as "
            f"recorded, and {figure(facts.rescored, unit)} by `{facts.scorer}`."
            if shift > 1e-9
            else "The totals are the same by either rule, though single answers are not.",
            "Read the rows that differ, and correct the scores or the choice of `scorer`.",
        )
    whose = f", above all those of {listed(facts.lacking, 3)}" if facts.lacking else ""
    return Wording(
        summary,
        f"The scores hold for the {rows} that could be checked.",
        Remedy(
            f"Keep the response and the right answer of the other {counted(facts.unkept, 'row')}"
            f"{whose}. Give a response that was really empty a status listed in `own_failures`.",
            {"responses": facts.unkept},
        )
        if facts.unkept
        else f"Run {listed(facts.lacking, 3)}, and keep the responses.",
    )


WORDS = Words(
    question="Do the recorded scores follow from the responses?",
    assumes=_assumes,
    statistic="share of rows whose recorded score differs from the recomputed one",
    method="Every scored row that has a response and a right answer is scored again. A gap of up "
    "to 0.5% of the scale is rounding. Support must survive counting every other scored row as "
    "wrongly scored, unless its run failed. It does not show that the rule or the answers are "
    "right.",
    describe=describe,
)
