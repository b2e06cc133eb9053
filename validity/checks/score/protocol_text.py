"""The words of `protocol`."""

from dataclasses import dataclass

from validity.checks.core.measurement import Untested
from validity.checks.core.wording import Found, Wording, Words
from validity.problems import counted, listed, quoted
from validity.record import Verdict

SETTINGS = "Settings, and the systems that had them"


@dataclass(frozen=True)
class Facts:
    fixed: list[str]
    differing: dict[str, int]  # the number of values, by column
    unrecorded: list[str]


def no_settings() -> Untested:
    return Untested(
        "The results record no settings.",
        "Record the prompt, judge, temperature and the like as columns, and name them in `fixed`.",
    )


def no_shared_item() -> Untested:
    return Untested("No two systems ran the same item.", "Run the systems on the same items.")


def value(setting: str) -> str:
    return setting[:200] or "(not recorded)"


def holders(systems: list[str], among: int) -> str:
    return "all" if len(systems) == among else listed(systems)


def describe(result: Found[Facts]) -> Wording:
    facts = result.facts
    differing = quoted(facts.differing)
    unrecorded = quoted(facts.unrecorded)
    if facts.differing:
        details = listed(f"`{name}` ({counted(n, 'value')})" for name, n in facts.differing.items())
        summary = f"The systems differ in {details}, on {result.found} of the items."
    else:
        fixed = quoted(facts.fixed)
        summary = (
            f"Wherever it is recorded, the systems had the same {fixed}."
            if unrecorded
            else f"Every system had the same {fixed}."
        )
    if unrecorded:
        summary += f" {unrecorded} is not recorded for every system and item."
    if result.main is Verdict.SUPPORTED:
        return Wording(summary, remedy=f"Record {unrecorded} for every system.")
    return Wording(
        summary,
        f"Each score belongs to a system together with its own {differing}.",
        f"Run the systems again with the same {differing} or, if that is part of what is "
        "compared, say so under `accepted`.",
    )


WORDS = Words(
    question="Did every system run under the same conditions?",
    assumes=lambda options: f"Every system had the same {quoted(options.fixed) or 'settings'}.",
    statistic="share of items on which a setting differs between systems",
    method="Settings are compared on the items that two or more systems ran. A setting that was "
    "not recorded is never taken to be equal.",
    describe=describe,
)
