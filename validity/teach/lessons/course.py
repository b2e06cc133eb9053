"""The lessons, in order."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from validity.problems import InputError, KeyPath, Problem
from validity.teach.layout import Tables
from validity.teach.lessons import evidence
from validity.teach.simulate import DEFECTS


@dataclass(frozen=True)
class Lesson:
    number: int
    title: str
    claim: str  # the one whose verdict the change turns. An exercise has none
    evidence: Callable[[int], Tables] | None  # None where its data hide a defect, as a mystery's do
    suspects: tuple[str, ...]  # the defects that its mystery draws from
    asides: tuple[str, ...] = ()  # further arguments, which the change leaves alone
    # And those that are the lesson's own, but for one key.
    twists: Mapping[str, tuple[KeyPath, str]] = field(default_factory=dict, hash=False)


_ANY = tuple(name for name, defect in DEFECTS.items() if not defect.of_field)
LESSONS = [
    Lesson(
        0,
        "An interpretation and use argument",
        "general",
        evidence.five_runs,
        ("outages", "noise", "leak"),
    ),
    Lesson(
        1,
        "The chain of inferences: what 85 out of 100 is entitled to say",
        "general",
        evidence.eighty_five,
        ("outages", "wrong-keys", "missing-facet", "ceiling"),
        asides=("model-b",),
    ),
    Lesson(
        2,
        "Construct underrepresentation: why 10,000 more items do not help",
        "reasoning",
        evidence.mostly_arithmetic,
        ("missing-facet", "shortcut", "leak"),
        twists={"larger": (("data_dir",), "../evidence/more-arithmetic")},
    ),
    Lesson(
        3,
        "Construct-irrelevant variance: translation, wordiness, outages",
        "skill",
        evidence.three_nuisances,
        ("mistranslation", "length-bias", "outages", "prompt-fit"),
        twists={name: (("data_dir",), f"../evidence/{name}") for name in ("rerun", "rejudged")},
    ),
    Lesson(
        4,
        "The generalization inference: a gap of 2 with a run SD of 5",
        "leads",
        evidence.noisy_runs,
        ("noise", "floor", "ceiling"),
        asides=("totals", "sources"),
    ),
    Lesson(
        5,
        "The warrant of a decision: one table, three winners",
        "best",
        evidence.three_winners,
        ("prompt-fit", "leak", "noise"),
        asides=("twins",),
    ),
    Lesson(
        6,
        "Qualifiers and rebuttals: a model that marks its own exam",
        "leads",
        evidence.own_exam,
        ("self-bias", "wrong-keys", "leak", "shortcut"),
        asides=("panel",),
    ),
    Lesson(
        7,
        "Backing for a construct, with no answer key",
        "safety",
        evidence.two_rubrics,
        ("position-bias", "length-bias", "self-bias"),
    ),
    Lesson(
        8,
        "Extrapolation and use: the same evidence at higher stakes",
        "adopt",
        evidence.small_trial,
        _ANY,
        twists={"medium": (("use", "stakes"), "medium")},
    ),
    Lesson(
        9,
        "A classroom test, where the takers are people",
        "order",
        evidence.class_test,
        ("wrong-keys", "ceiling", "missing-facet"),
        asides=("questions",),
    ),
    Lesson(
        10,
        "Exercise: write an argument, then rebut one",
        "",
        None,
        ("leak", "shortcut", "self-bias", "position-bias"),
        asides=("theirs",),
    ),
]


def find_lesson(number: str) -> Lesson:
    for lesson in LESSONS:
        if number and str(lesson.number) == (number.lstrip("0") or "0"):
            return lesson
    mend = (
        f"Give a number from 0 to {LESSONS[-1].number}, and then the folder. `validity lesson` "
        "lists them."
    )
    raise InputError(Problem(f"There is no lesson `{number}`.", mend))
