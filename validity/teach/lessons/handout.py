"""What one student is given: a lesson with its own data, or a mystery to go with it."""

import re
from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path
from typing import Self

import numpy as np

from validity.argument.document import parse_document
from validity.argument.editing import changed, rewritten
from validity.problems import InputError, Problem
from validity.teach.layout import laid_out
from validity.teach.lessons import mystery
from validity.teach.lessons.course import LESSONS, Lesson

ARGUMENT, PAGE = Path("claims/lesson.yaml"), Path("LESSON.md")
_LABEL = "All data here are simulated: no real model or person is behind them."
_STAMP = re.compile(r"\(Lesson (\d+), seed (\d{1,40})(, mystery)?\.\)")


def text(name: str) -> str:
    return (files(__package__) / "text" / name).read_text(encoding="utf-8")


@dataclass(frozen=True)
class Handout:
    lesson: Lesson
    seed: int = 0
    mystery: bool = False

    @classmethod
    def stamped(cls, text: str) -> Self | None:
        """The one that a page or an argument says that it is from."""
        stamp = _STAMP.search(text)
        lesson = stamp and next((one for one in LESSONS if str(one.number) == stamp[1]), None)
        return cls(lesson, int(stamp[2]), bool(stamp[3])) if stamp and lesson else None

    @classmethod
    def found_in(cls, folder: Path, lesson: Lesson, seed: int | None) -> Self:
        """The one that was written to this folder, which must fit what was asked for."""
        page = folder / PAGE
        found = cls.stamped(page.read_text(encoding="utf-8", errors="replace"))
        if found is None:
            cause = "This page no longer says which lesson and seed it is."
            mend = "Leave out the folder, and give `--seed`."
        elif found.lesson is not lesson or seed not in (None, found.seed):
            cause = f"This is lesson {found.lesson.number}, with the seed {found.seed}."
            mend = "Ask for that, or leave out the folder."
        else:
            return found
        raise InputError(Problem(cause, mend, file=page.as_posix()))

    @property
    def defect(self) -> str:
        """The mystery's. Seeds deal the suspects like cards, so that each comes as often."""
        suspects = self.lesson.suspects
        deal, place = divmod(self.seed, len(suspects))
        return str(np.random.default_rng([self.lesson.number, deal]).permutation(suspects)[place])

    @property
    def hides_a_defect(self) -> bool:
        return self.mystery or self.lesson.evidence is None

    @property
    def stamp(self) -> str:
        return f"(Lesson {self.lesson.number}, seed {self.seed}{', mystery' * self.mystery}.)"

    @property
    def page(self) -> str:
        number = self.lesson.number
        title = "A mystery" if self.mystery else f"Lesson {number}. {self.lesson.title}"
        body = text("mystery.md" if self.mystery else f"{number}.md")
        return f"# {title}\n\n{body}\n*{_LABEL} {self.stamp}*\n"

    def arguments(self) -> dict[Path, str]:
        """Each has the stamp, so that it can be marked even if it is handed in alone."""
        lesson = self.lesson
        own = text("mystery.yaml" if self.mystery else f"{lesson.number}.yaml")
        texts = {ARGUMENT.stem: own}
        if not self.mystery:
            content = parse_document(own).content
            texts |= {name: text(f"{lesson.number}.{name}.yaml") for name in lesson.asides}
            texts |= {n: rewritten(own, changed(content, [c])) for n, c in lesson.twists.items()}
        return {ARGUMENT.with_stem(name): f"# {self.stamp}\n{text}" for name, text in texts.items()}

    def workspace(self) -> dict[Path, str]:
        """Contents by relative path."""
        if self.lesson.evidence and not self.mystery:
            return {PAGE: self.page, **laid_out(self.arguments(), self.lesson.evidence(self.seed))}
        tables, others = mystery.evidence(self.defect, self.seed)
        notes = {Path("evidence/README.md"): text("mystery.evidence.md")}
        return {PAGE: self.page, **laid_out(self.arguments(), tables), **others, **notes}


def changes_on(page: str) -> tuple[tuple[str, str], ...]:
    """Each line that a page asks to change, and what it is to become."""
    change = "".join(re.findall(r"```diff\n(.*?)```", page, re.S))
    old, new = (re.findall(rf"^[{sign}](.*)", change, re.M) for sign in "-+")
    return tuple(zip(old, new, strict=True))


def with_change(argument: str, page: str) -> str:
    changes = dict(changes_on(page))
    return re.sub(r"[^\r\n]+", lambda line: changes.get(line[0], line[0]), argument)
