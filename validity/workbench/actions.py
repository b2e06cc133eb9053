"""What a page may ask for. Each action gives the part of the address to go to next."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from pydantic import BaseModel, Field, JsonValue, NonNegativeInt

from validity.argument.document import parse_document
from validity.argument.editing import Change, changed
from validity.data.tables.formats import stem_of
from validity.problems import InputError, Problem
from validity.teach import templates
from validity.teach.lessons import ARGUMENT, Handout, find_lesson
from validity.teach.lessons.handout import with_change
from validity.workbench import claim_edits, data_page, first_argument, lesson_page, workspace
from validity.workbench.bench import Bench
from validity.workbench.purpose_page import ANSWERS

Next = dict[str, str]


class Asked(BaseModel):
    action: str
    revision: str = ""
    name: str = ""  # of a claim, a data set, a template or a lesson
    paths: list[str] = []
    changes: list[tuple[tuple[str | NonNegativeInt, ...], JsonValue]] = Field([], max_length=1000)

    @property
    def edits(self) -> list[Change]:
        return [(path, value) for path, value in self.changes if path]

    def results(self) -> list[Path]:
        """A table of items or systems is no result, and is found beside them."""
        paths = [*map(workspace.inside, self.paths)]
        return [path for path in paths if stem_of(path) not in ("items", "systems")] or paths


def _from_results(asked: Asked) -> Next:
    path = first_argument.begin(asked.results())
    return {"argument": path.as_posix(), "view": "data" if asked.paths else "purpose"}


def _from_template(asked: Asked) -> Next:
    if asked.name not in templates.PURPOSES:
        raise InputError(Problem(f"There is no template `{asked.name}`.", "Load the page again."))
    folder = workspace.unused(Path(asked.name))
    workspace.add({folder / path: text for path, text in templates.workspace(asked.name).items()})
    return {"argument": (folder / templates.argument_of(asked.name)).as_posix()}


def _from_lesson(asked: Asked) -> Next:
    given = {path[0]: str(value or "") for path, value in asked.edits}
    lesson, seed = find_lesson(given.get("lesson", "")), given.get("seed") or "0"
    if not seed.isdecimal() or len(seed) > 30:
        raise InputError(Problem(f"`{seed}` is no seed.", "Give a whole number, such as 17."))
    handout = Handout(lesson, int(seed), given.get("kind") == "mystery")
    folder = workspace.unused(Path("mystery" if handout.mystery else f"lesson-{lesson.number}"))
    workspace.add({folder / path: text for path, text in handout.workspace().items()})
    return {"argument": (folder / ARGUMENT).as_posix(), "view": "lesson"}


def _edit(bench: Bench, asked: Asked) -> Next:
    bench.edit(asked.revision, lambda content: changed(content, asked.edits))
    return {}


def _undo(bench: Bench, asked: Asked) -> Next:
    bench.undo(asked.revision)
    return {}


def _correct(bench: Bench, asked: Asked) -> Next:
    bench.edit(
        asked.revision, lambda content: data_page.corrected(content, asked.name, asked.edits)
    )
    return {}


def _replace_results(bench: Bench, asked: Asked) -> Next:
    if not asked.paths:
        raise InputError(Problem("No file was given.", "Choose one, or drop it here."))

    def change(content: Any) -> Any:
        keys = first_argument.keys_of(asked.results(), data_page.base_of(bench, content))
        changes = [(("data", asked.name, key), value) for key, value in keys.items()]
        return changed(content, [*changes, (("data", asked.name, "planned"), None)])

    # Whatever is wrong with the new file is shown with its mends, and can be undone.
    bench.edit(asked.revision, change, even_if_broken=True)
    return {}


def _say_purpose(bench: Bench, asked: Asked) -> Next:
    answers = {str(path[-1]): str(value or "") for path, value in asked.edits if path[0] == ANSWERS}
    keys = [(path, value) for path, value in asked.edits if path[0] != ANSWERS]

    def change(content: Any) -> Any:
        dataset = next(iter(bench.auditor.datasets.values()), None)
        if not (dataset and first_argument.is_unbegun(content)):
            return changed(content, keys)
        base = data_page.base_of(bench, content)
        return first_argument.answered(content, keys, answers, dataset, base)

    bench.edit(asked.revision, change)
    return {"view": "argument"}


def _add_claim(bench: Bench, asked: Asked) -> Next:
    content, name = claim_edits.with_claim(bench.as_shown(asked.revision).content, asked.edits)
    bench.edit(asked.revision, lambda _: content)
    return {"claim": name}


def _remove_claim(bench: Bench, asked: Asked) -> Next:
    bench.edit(asked.revision, lambda content: claim_edits.without_claim(content, asked.name))
    return {}


def _make_the_change(bench: Bench, asked: Asked) -> Next:
    handout, text = lesson_page.handout_of(bench.path), bench.as_shown(asked.revision).text
    if not handout or (new := with_change(text, handout.page)) == text:
        cause = "The lines to change are not in the argument as the lesson has them."
        raise InputError(Problem(cause, "If you have made the change already, go on."))
    bench.edit(asked.revision, lambda _: parse_document(new).content)
    return {"view": "argument", "claim": handout.lesson.claim}


STARTS: dict[str, Callable[[Asked], Next]] = {
    "results": _from_results,
    "template": _from_template,
    "lesson": _from_lesson,
}
EDITS: dict[str, Callable[[Bench, Asked], Next]] = {
    "edit": _edit,
    "undo": _undo,
    "correct": _correct,
    "replace-results": _replace_results,
    "purpose": _say_purpose,
    "add-claim": _add_claim,
    "remove-claim": _remove_claim,
    "lesson-change": _make_the_change,
}
