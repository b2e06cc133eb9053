"""The words of `completeness`, on votes."""

from dataclasses import dataclass

from validity.checks.core.wording import Found, Remedy, Wording, Words
from validity.problems import counted

SYSTEMS = "Votes that each system has"


@dataclass(frozen=True)
class Facts:
    worst: str
    unknown: int  # of that system's votes
    scheduled: bool  # some votes are lacking from a plan that the others show


def never_voted_on(prompts: int) -> str:
    return f"The `items` table lists {counted(prompts, 'prompt')} with no vote."


def describe(result: Found[Facts]) -> Wording:
    facts = result.facts
    if result.statistic.estimate == 1:
        return Wording("Every vote has a verdict. One that was never recorded may not show here.")
    if not facts.unknown:
        return Wording(f"{facts.worst} has no vote.", remedy=f"Collect votes on {facts.worst}.")
    votes = "the votes that it would have, meeting each rival on every prompt"
    return Wording(
        f"{facts.worst} has a verdict in {result.found} of "
        f"{votes if facts.scheduled else 'its votes'}; the least allowed is {result.limit}.",
        "The scores describe the votes that have a verdict.",
        Remedy(
            f"Collect the {counted(facts.unknown, 'missing verdict')} on {facts.worst}.",
            {"results": facts.unknown},
        ),
    )


WORDS = Words(
    question="Does nearly every vote have a verdict?",
    assumes="Nearly every vote on each system has a verdict.",
    statistic="smallest share of a system's votes that have a verdict",
    method="Votes with no verdict are counted. Where pairs were evidently meant to meet on every "
    "prompt, the votes lacking from that plan count too.",
    describe=describe,
)
