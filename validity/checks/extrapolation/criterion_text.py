"""The words of `criterion`."""

from collections.abc import Callable
from dataclasses import dataclass

from validity.checks.common.system_correlations_text import METHOD, add_to_field, over_systems
from validity.checks.core.wording import Found, Remedy, Wording, Words, between
from validity.data.pasting import paste
from validity.problems import counted
from validity.record import Verdict, figure
from validity.stats.correlations import Correlations

ALL = "all"


@dataclass(frozen=True)
class Facts:
    outcome: str
    of_leaders: bool  # the statistic is of the leaders alone
    correlation: Correlations
    leaders: Correlations | None  # where the statistic is of the whole field
    lacking: int  # systems with a score and no outcome
    growth: Callable[[float], float | None]  # the multiple of the systems that settles a threshold


def the_best(count: int) -> str:
    return f"the best {count}"


def correlations_title(outcome: str) -> str:
    return f"Rank correlation with {outcome}"


def systems_title(outcome: str) -> str:
    return f"Scores and {outcome}"


def describe(result: Found[Facts]) -> Wording:
    facts, found = result.facts, result.statistic
    column = facts.outcome
    summary = (
        f"{'Among the leaders, the' if facts.of_leaders else 'The'} scores and {column} have a "
        f"rank correlation of {over_systems(facts.correlation)}. At least {result.limit} is "
        "needed, where 1 is the same order."
    )
    if facts.leaders and facts.leaders.enough()[0]:
        leaders = facts.leaders[0]
        summary += (
            f" Among the best {facts.leaders.count[0]}, where choices are made, it is "
            f"{figure(leaders.estimate, 'number')} ({between(leaders, 'number')})."
        )
    if facts.lacking:
        summary += f" This leaves out {counted(facts.lacking, 'system')} with no {column}."
    if result.supported:
        return Wording(summary)
    assert found.low is not None and found.high is not None
    whom = "the leaders" if facts.of_leaders else "these systems"
    instead = (
        f"Among {whom}, better scores go with better {column}: the rank correlation lies in the "
        f"range {between(found, 'number')}."
        if found.low > 0
        else f"The scores rank {whom} on this benchmark, and are not shown to predict {column}."
    )
    if result.main is Verdict.REFUTED:
        remedy = "Try the candidates on the real work, or build items that are closer to it."
        if found.high < 0:
            lower = paste({"metrics": {column: {"higher_is_better": False}}})
            remedy += f" If less is better, declare {lower}."
        return Wording(summary, instead, remedy)
    purpose = f"settle whether the scores predict {column}"
    more = add_to_field(facts.correlation, facts.growth(result.threshold), purpose)
    if facts.of_leaders and more.more:
        more = Remedy(f"{more.text} They must be as good as the leaders: raise `top`.", more.more)
    return Wording(summary, instead, more)


WORDS = Words(
    question="Do systems that score well here do well at the real work?",
    assumes=lambda options: (
        f"Among {f'the best {options.top} systems' if options.top else 'systems like these'}, a "
        f"better {{metric}} goes with a better {options.outcome}."
    ),
    statistic="rank correlation with the outcome",
    method=f"{METHOD} A wide field can correlate well while its leaders do not: `top` asks about "
    "them.",
    describe=describe,
)
