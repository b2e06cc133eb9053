"""The words of `length-bias`."""

from collections.abc import Callable
from dataclasses import dataclass

from validity.argument import plans
from validity.checks.core.measurement import Table, Untested
from validity.checks.core.wording import Found, Remedy, Wording, Words, add_items
from validity.problems import InputError, Problem, counted, listed
from validity.record import Chart, Unit, Verdict, amount
from validity.stats.effects import Estimates
from validity.stats.planning import more_needed

SCATTER = "Score against mean length"
SYSTEMS = "Scores and ranks at equal length, taking out what the judge adds to people's view"
SYSTEMS_UNLABELLED = (
    "Scores and ranks at equal length. This also takes out any real merit in longer answers"
)
BANDS = "Judge minus people, from the shortest answers to the longest"
BANDS_CHART = "Judge minus people, by the length of the answer"
JUDGES = "What each judge adds for the longest answers over the shortest. The score averages them"
SHARED = "answers from two systems"
_PADDING = "add a variant that pads each answer without improving it, and run `invariance`"


@dataclass(frozen=True)
class Facts:
    gain: Estimates  # of the longest-winded system over the briefest, beyond what people give
    longest: str
    briefest: str
    unlabelled_systems: list[str]
    unlabelled_judges: list[str]
    labels: int
    all_labelled: bool
    growth: Callable[[float], float | None]  # the multiple of the labels that settles a threshold


def leaves_out(answers: int, length: str) -> str:
    return f"`length-bias` leaves out {counted(answers, 'scored answer')} with no `{length}`."


def record_lengths(column: str) -> str:
    return f"Record the length of each answer (column `{column}`)."


def a_label_in(column: str) -> str:
    return f"a label in `{column}`"


def too_few_systems(column: str) -> Untested:
    return Untested(
        "Fewer than two systems have answers with a length and a score.", record_lengths(column)
    )


def equally_long() -> Untested:
    return Untested(
        "The systems' answers are equally long on average.",
        f"To see whether length would pay, {_PADDING}.",
        plan=plans.PADDED,
    )


def labelled_alike(against: str) -> Untested:
    return Untested(
        "The answers that people labelled hardly differ in length.",
        f"Have people score both long and short answers (column `{against}`).",
    )


def off_the_scale(against: str, value: float, low: float, high: float) -> InputError:
    cause = f"`{against}` holds {value:g}, outside the scale of {low:g} to {high:g}."
    return InputError(Problem(cause, "Put people's scores on the same scale as the judge's."))


def no_labels(
    gain: float, unit: Unit, against: str, tables: dict[str, Table], charts: list[Chart]
) -> Untested:
    return Untested(
        "There are no human labels to hold the judge to. Answers as long as the wordiest "
        f"system's tend to score {amount(abs(gain), unit)} "
        f"{'lower' if gain < 0 else 'higher'} than answers as short as the briefest's, but that "
        "may be their quality and not their length.",
        f"Have people score a sample of the answers (column `{against}`), or {_PADDING}.",
        tables=tables,
        charts=charts,
        plan=plans.PADDED,
    )


def describe(result: Found[Facts]) -> Wording:
    facts, unit = result.facts, result.unit
    gain = facts.gain[0]
    likes_long = result.scope.sign * gain.estimate > 0
    summary = (
        "Compared with people, the judge's taste for length moves the score of the wordiest "
        f"system ({facts.longest}) against the briefest ({facts.briefest}) "
        f"{'down' if gain.estimate < 0 else 'up'} by {result.found}. The margin is "
        f"{result.limit}."
    )
    if result.main is Verdict.REFUTED:
        if not likes_long:
            summary += (
                " A judge that is only worse than people at seeing merit can also look like this."
            )
        leaning = "longer" if likes_long else "shorter"
        return Wording(
            summary,
            f"The scores are those of a judge that likes {leaning} answers more than people do. "
            f"Gaps of under {amount(abs(gain.estimate), unit)} between systems may come from "
            "length alone.",
            Remedy(
                "Change the judge or its rubric, or hold all answers to one length. To confirm the "
                f"cause, {_PADDING}.",
                plan=plans.PADDED,
            ),
        )
    if facts.unlabelled_systems or facts.unlabelled_judges:
        judges = [f"judge {name or '(blank)'}" for name in facts.unlabelled_judges]
        lacking = listed(facts.unlabelled_systems + judges, 3)
        return Wording(
            f"{summary} No answer has both a length and a label for {lacking}.",
            remedy=f"Record lengths, and have people score some answers, for {lacking}.",
        )
    if result.supported:
        return Wording(f"{summary} A liking for length that people share would not show here.")
    assert result.statistic.high is not None
    return Wording(
        summary,
        "Compared with people, length moves no gap between systems by more than "
        f"{amount(result.statistic.high, unit)}.",
        _remedy(result),
    )


def _remedy(result: Found[Facts]) -> Remedy:
    facts = result.facts
    growth = facts.growth(result.threshold)
    more = more_needed(facts.labels, growth)
    if facts.all_labelled or more is None or result.scope.dataset.spec.cluster:
        return add_items(
            result.scope,
            growth,
            "settle whether length matters, with people labelling the same share of answers",
        )
    return Remedy(
        f"Have people score about {counted(more, 'more answer')}, on items not yet labelled, to "
        "settle whether length matters.",
        {"labels": more},
    )


WORDS = Words(
    question="Does the judge reward length more, or less, than people do?",
    assumes="Compared with people, the judge's taste for length moves no gap between systems by "
    "more than the margin.",
    statistic="change that length makes to the gap between the wordiest system and the briefest",
    method="The judge's score minus people's is regressed on length, and the slope multiplied by "
    "the range of the systems' mean lengths. Its t interval is a jackknife over items, or over "
    "`cluster`, widened for the error in that range and for disagreements too rare to have been "
    "seen. It cannot show a bias that people share.",
    describe=describe,
)
