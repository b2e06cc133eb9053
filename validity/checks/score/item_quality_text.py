"""The words of `item-quality`."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from validity.checks.core.measurement import Table, Untested
from validity.checks.core.wording import Found, Remedy, Wording, Words
from validity.problems import counted, listed, quoted
from validity.record import Chart, Unit, Verdict, amount, figure, fixed
from validity.stats.planning import more_needed

SUSPECTS = "Items to review, the likeliest wrong keys first"
FLAWED = "Items found to be flawed"
RANKS = "Scores and ranks with the doubtful items left out"
CURVE = "Where on the scale the benchmark measures well: the higher, the finer it separates"
INFORMATION = "Information at each ability, and the score expected there (2PL model)"
FIT = "The fit of the two-parameter logistic (2PL) model"
CORRELATIONS, FLAGS, SLOPES = "Correlations", "Flags for reversed items", "Slopes (2PL)"
REVERSED, NEGATIVE, CONSTANT = "reversed", "negative, perhaps by chance", "same for all"


@dataclass(frozen=True)
class Precision:
    """The score at which the information peaks, and those between which it is half that or more."""

    peak: float
    low: float
    high: float
    unit: Unit


@dataclass(frozen=True)
class Analysis:
    tables: Mapping[str, Table]
    charts: Sequence[Chart]
    reversed: Mapping[str, float]  # item-rest correlations clearly below zero, the lowest first
    negative: Mapping[str, float]  # the others below zero
    alike: tuple[int, int]  # items on which many systems all get the worst score, and the best
    precision: Precision | None
    read: Sequence[str]


@dataclass(frozen=True)
class Facts:
    reviewed: int
    flawed: int
    impossible: int  # items whose key is not among their choices
    suspects: int
    moved: int  # systems whose rank changes without the flawed items
    growth: Callable[[float], float | None]  # the multiple of the reviews that settles a limit
    analysis: Analysis


def items_title(*, scaled: bool, slopes: bool, wanting: Mapping[str, int]) -> str:
    """`wanting` gives the systems needed for what the table lacks."""
    mean = (
        "the share of the marks earned, so an easy item's is high" if scaled else "the mean score"
    )
    slope = " The slope (2PL, at most 10) says how sharply it separates them." if slopes else ""
    return (
        f"Every item, the most doubtful first. Difficulty is {mean}. The item-rest correlation is "
        f"positive where those who do well on the other items do well on this one.{slope}"
        + "".join(f" {what} need {count} systems." for what, count in wanting.items())
    )


def _behaviour(analysis: Analysis) -> list[str]:
    said = []
    if found := analysis.reversed or analysis.negative:
        names, values = list(found), [fixed(value, 2) for value in found.values()]
        figures = values[0] if len(found) == 1 else f"{values[0]} to {values[-1]}"
        which = names[0] if len(found) == 1 else f"{len(found):,} items ({listed(names, 3)})"
        said.append(
            f"On {which}, those who score higher on the rest do worse (item-rest correlation "
            f"{figures})"
            + (", as happens when a key is wrong." if analysis.reversed else ", perhaps by chance.")
        )
    kinds = zip(analysis.alike, ("no", "every"), strict=True)
    if alike := [f"{counted(n, 'item')} that {who} system passes" for n, who in kinds if n]:
        said.append(f"Nothing is told apart by the {', or the '.join(alike)}.")
    if best := analysis.precision:
        said.append(
            f"The test measures best at scores near {amount(best.peak, best.unit)}, and at least "
            f"half as well from {figure(best.low, best.unit)} to {figure(best.high, best.unit)}."
        )
    return said


def too_few_reviewed(reviewed: int) -> Untested:
    return Untested(
        f"{'Only one' if reviewed else 'No'} item has been reviewed.",
        "Have a random sample of items reviewed, mark each as sound or flawed in a column of "
        "`items`, and set `flawed` (such as `{review: flawed}`).",
    )


def only_flaws_marked(columns: list[str]) -> Untested:
    return Untested(
        f"Only flawed items have a value of {quoted(columns)}, so their share is not known.",
        f"Fill in {quoted(columns)} for the items that were reviewed and found sound.",
    )


def one_cluster(cluster: str | None) -> Untested:
    return Untested(
        f"Every reviewed item has the same `{cluster}`.",
        f"Review items from other values of `{cluster}`.",
    )


def with_screening(
    lack: Untested,
    impossible: int,
    suspects: int,
    analysis: Analysis,
    tables: Mapping[str, Table],
    charts: list[Chart],
) -> Untested:
    """What the keys and the results show even without a review."""
    said = [lack.reason]
    if impossible:
        said.append(_impossible(impossible))
    behaviour = _behaviour(analysis)
    said = [behaviour[0], *said, *behaviour[1:]] if analysis.reversed else [*said, *behaviour]
    if suspects > max(impossible, len(analysis.reversed)):
        said.append(f"The results point to {counted(suspects, 'item')} worth a second look.")
    first = listed(analysis.reversed, 3)
    remedy = f"Check the key and wording of {first}. {lack.remedy}" if first else lack.remedy
    return Untested(" ".join(said), remedy, tables=tables, charts=charts)


def _impossible(items: int) -> str:
    return f"The key is not among the choices of {counted(items, 'item')}."


def give_keys(expected: str) -> str:
    return f"Give each item's key (column `{expected}`), or remove `choices`."


def key_not_offered(key: str, choices: int) -> str:
    return f"The key `{key[:60]}` is not among its {choices} choices."


def why_suspect(systems: int, earned: float, correlation: float, alike: int) -> str:
    reason = f"Its {systems} systems earn {figure(earned, 'share')} of the marks"
    if correlation < -0.005:
        reason += f"; the weaker ones do better (correlation {fixed(correlation, 2)})"
    if alike > 1:
        reason += f"; {alike} give the same wrong answer"
    return f"{reason}."


def with_and_without(kind: str) -> str:
    return f"Scores with and without {kind} items"


def describe(result: Found[Facts]) -> Wording:
    facts, share = result.facts, result.statistic
    assert share.high is not None
    flawed = f"{facts.flawed:,}" if facts.flawed else "none"
    summary = (
        f"Of {counted(facts.reviewed, 'reviewed item')}, {flawed} "
        f"{'are' if facts.flawed > 1 else 'is'} flawed: {result.found}. The limit is "
        f"{result.limit}."
    )
    if facts.impossible:
        summary += f" {_impossible(facts.impossible)}"
    summary = " ".join([summary, *_behaviour(facts.analysis)])
    if result.main is Verdict.REFUTED:
        ranks = f"{counted(facts.moved, 'system')} would" if facts.moved else "no system would"
        return Wording(
            summary,
            f"About {figure(share.estimate, 'share')} of each score rests on flawed items. Without "
            f"those known so far, {ranks} change rank.",
            "Mend or drop the flawed items, review the rest"
            f"{', starting with the table of suspects' if facts.suspects else ''}, and score "
            "again.",
        )
    if result.also["keys"] is not Verdict.SUPPORTED:
        return Wording(summary, remedy="Mend the keys that are not among their items' choices.")
    instead = f"At most {figure(share.high, 'share')} of items like these are flawed."
    if result.supported:
        return Wording(summary)
    if share.high > 0.5:
        instead = "Too few items were reviewed to say how many are flawed."
    more = more_needed(facts.reviewed, facts.growth(result.threshold))
    if more is None:
        remedy = (
            "Mend the flawed items: their share is too near the limit for reviews to settle it."
        )
        return Wording(summary, instead, remedy)
    cluster, left = result.scope.dataset.spec.cluster, len(result.scope.items) - facts.reviewed
    remedy = f"Have about {counted(more, 'more item')} reviewed, drawn at random"
    remedy += f" from new values of `{cluster}`." if cluster else "."
    if more > left:
        remedy += (
            f" That takes new items, as {f'only {left:,}' if left else 'none'} can still be drawn."
        )
    return Wording(summary, instead, Remedy(remedy, {"labels": more}))


WORDS = Words(
    question="Are the items answerable, and their keys right?",
    assumes="Few of the items are flawed.",
    statistic="share of flawed items among those reviewed",
    method="The share has Clopper and Pearson's interval, which takes the reviewed items to be a "
    "random sample. Keys that are not among the choices must also be within the limit. Suspects "
    "are items that able systems fail, or answer wrongly alike; they may just be hard, and enter "
    "no verdict. Nor does the table `items`. It flags an item as reversed where its item-rest "
    "correlation is below zero after Bonferroni's correction, with each of the `families` counted "
    "once. From 100 systems, results that pass or fail also get a 2PL model, by marginal maximum "
    "likelihood.",
    describe=describe,
)
