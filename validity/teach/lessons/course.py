"""The lessons, in order."""

from collections.abc import Callable
from dataclasses import dataclass

from validity.problems import InputError, Problem
from validity.teach.layout import Tables
from validity.teach.lessons import evidence
from validity.teach.simulate import DEFECTS


@dataclass(frozen=True)
class Lesson:
    number: int
    title: str
    claim: str  # the one whose verdict the change turns
    evidence: Callable[[int], Tables]
    suspects: tuple[str, ...]  # the defects that its mystery draws from
    asides: tuple[str, ...] = ()  # further arguments, which the change leaves alone


LESSONS = [
    Lesson(
        1,
        "What 85 out of 100 is entitled to say",
        "general",
        evidence.eighty_five,
        ("outages", "wrong-keys", "missing-facet", "ceiling"),
    ),
    Lesson(
        2,
        "Underrepresentation: why 10,000 more items of one kind do not help",
        "reasoning",
        evidence.mostly_arithmetic,
        ("missing-facet", "shortcut", "leak"),
    ),
    Lesson(
        3,
        "Irrelevant variance: translation, wordiness, outages",
        "skill",
        evidence.three_nuisances,
        ("mistranslation", "length-bias", "outages", "prompt-fit"),
    ),
    Lesson(
        4,
        "Reliability and G-theory: a gap of 2 with a run SD of 5",
        "leads",
        evidence.noisy_runs,
        ("noise", "floor", "ceiling"),
    ),
    Lesson(
        5,
        "One table, three winners; 98 tests and one false finding",
        "best",
        evidence.three_winners,
        ("prompt-fit", "leak", "noise"),
        asides=("twins",),
    ),
    Lesson(
        6,
        "A model that writes and marks its own exam",
        "leads",
        evidence.own_exam,
        ("self-bias", "wrong-keys", "leak", "shortcut"),
    ),
    Lesson(
        7,
        "Validity with no answer key",
        "safety",
        evidence.two_rubrics,
        ("position-bias", "length-bias", "self-bias"),
    ),
    Lesson(
        8,
        "The same evidence at higher stakes",
        "adopt",
        evidence.small_trial,
        tuple(name for name, defect in DEFECTS.items() if not defect.of_field),
    ),
]


def find_lesson(number: str) -> Lesson:
    for lesson in LESSONS:
        if str(lesson.number) == number.lstrip("0"):
            return lesson
    mend = (
        f"Give a number from 1 to {len(LESSONS)}, and then the folder. `validity lesson` lists "
        "them."
    )
    raise InputError(Problem(f"There is no lesson `{number}`.", mend))
