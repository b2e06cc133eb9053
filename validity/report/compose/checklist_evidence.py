"""Which findings speak to which item of a checklist. Only one that tests an item may meet it."""

import re
from typing import NamedTuple

from validity.record import Finding

# Checks that test an item only with certain options.
_HELD_TO_PEOPLE, _VARIANTS = "agreement with people", "invariance over variants"


class Evidence(NamedTuple):
    met_by: tuple[str, ...] = ()  # support from any of these meets it
    along_with: tuple[str, ...] = ()  # so long as each of these is supported too
    failed_by: tuple[str, ...] = ()  # a refutation fails it, and any other doubt leaves it open
    related: tuple[str, ...] = ()  # named beside it, and decide nothing

    @property
    def kinds(self) -> set[str]:
        return {kind for kinds in self for kind in kinds}


def _tested_by(*kinds: str, related: tuple[str, ...] = ()) -> Evidence:
    return Evidence(met_by=kinds, failed_by=kinds, related=related)


_JUDGES = ("length-bias", "position-bias", "self-bias")
# A lead that is refuted still had its interval.
_INTERVALS = Evidence(met_by=("precision", "comparison"), related=("ranking", "dependability"))
EVIDENCE = {
    "bean-1.3": _tested_by("subscores"),
    "bean-2.1": Evidence(failed_by=("baseline", "dominance"), related=("convergence", "item-bias")),
    "bean-2.2": Evidence(related=(_VARIANTS,)),  # a variant need not be one of format
    "bean-2.3": Evidence((_HELD_TO_PEOPLE,), failed_by=("agreement", "rescore")),
    "bean-3.1": Evidence(failed_by=("coverage", "workload"), related=("diversity",)),
    "bean-3.2": _tested_by("item-quality"),
    "bean-3.3": _tested_by(_VARIANTS),
    "bean-5.1": _tested_by("contamination"),
    "bean-5.3": Evidence(related=("contamination",)),
    "bean-6.1": _tested_by("precision"),
    "bean-6.2": _INTERVALS,
    "bean-6.4": Evidence(related=("agreement",)),
    "bean-7.1": Evidence(related=("failures", "item-quality")),
    "bean-7.2": Evidence(failed_by=("dominance", "item-bias"), related=("length-bias",)),
    "bean-7.3": Evidence((_HELD_TO_PEOPLE,), failed_by=(_HELD_TO_PEOPLE, *_JUDGES)),
    "bean-8.1": Evidence(failed_by=("criterion",), related=("workload",)),
    "bean-8.3": Evidence(related=("convergence", "criterion")),  # a column need be no benchmark
    "abc-I.a.1": Evidence(related=("rescore",)),
    "abc-I.a.2": Evidence(related=("rescore",)),
    "abc-I.b.3": Evidence(related=("baseline",)),
    "abc-I.c.1": Evidence((_HELD_TO_PEOPLE,), ("reruns",), ("agreement", *_JUDGES)),
    "abc-I.c.2": Evidence(related=("baseline", *_JUDGES)),
    "abc-I.f.3": Evidence(
        related=("reruns",)
    ),  # which cannot tell the tests' noise from the agent's
    "abc-I.h.2": Evidence(related=("baseline", "headroom")),
    "abc-I.i.1": Evidence(related=("baseline",)),
    "abc-II.2": Evidence(related=("failures",)),  # which counts every kind of failure
    "abc-II.3": Evidence(related=("failures",)),
    "abc-II.6": _tested_by("item-quality"),
    "abc-II.7": Evidence(related=("item-quality",)),
    "abc-II.9": Evidence(failed_by=("baseline",)),
    "abc-III.3": Evidence(related=("contamination",)),
    "abc-III.9": Evidence(("item-quality",), related=("failures", "agreement")),
    "abc-III.10": _INTERVALS,
    "abc-III.13": _tested_by("baseline"),
    "nist-1.2": Evidence(failed_by=("coverage", "workload")),
    "nist-2.1": Evidence(failed_by=("protocol",)),
    "nist-2.2": Evidence(failed_by=("agreement", "rescore")),
    "nist-2.3": Evidence(("completeness",), ("failures", "protocol"), ("completeness",)),
    "nist-2.4": Evidence(failed_by=("screening", "failures"), related=("item-quality", "baseline")),
    "nist-3.1": _INTERVALS,
}
_PEOPLE = re.compile("(human|people|expert)(score|label|rating|grade|mark|verdict)?s?")
_MACHINES = {"llm", "model", "gpt", "ai", "auto"}


def kinds_of(finding: Finding) -> set[str]:
    check, options = finding.check or "", finding.options
    # Labels in a column of any other name may well be another model's.
    words = set(re.findall("[a-z]+", str(options.get("against", "")).casefold()))
    people = check == "agreement" and any(map(_PEOPLE.fullmatch, words)) and not words & _MACHINES
    variants = check == "invariance" and options.get("over") == "variant"
    return {check, *[_HELD_TO_PEOPLE] * people, *[_VARIANTS] * variants}
