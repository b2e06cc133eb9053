"""What the score is for, in a few plain questions."""

from collections.abc import Iterator
from typing import Any

from validity.data.dataset import Dataset
from validity.data.planned import Planned
from validity.data.scope import Scope
from validity.record import figure
from validity.workbench.fields import Field, Kind, as_list, mapping, names_in, same
from validity.workbench.first_argument import AIMS, is_unbegun

_STAKES = {
    "low": "Little: research, or a choice that is easy to undo",
    "medium": "Something: a publication, or a pilot that can be stopped",
    "high": "Much: a contract, or a deployment",
}
ANSWERS = "answers"  # the place of the fields that are no key of the argument


def fields(content: Any, dataset: Dataset | None) -> Iterator[Field]:
    def at(path: str, label: str, kind: Kind = "text", **more: Any) -> Field:
        value, steps = content, tuple(path.split("\0"))
        for step in steps:
            value = mapping(value).get(step)
        return Field(steps, label, kind, value, **more)

    yield at("title", "What question should the report answer?", required=True)
    if is_unbegun(content):
        yield from _of_a_decision(dataset)
    yield at(
        "use\0stakes", "How much would a mistake cost?", "choice", choices=_STAKES, default="medium"
    )
    yield at("use\0purpose", "What will the result be used for?", "prose")
    hint = "A few words, such as: answering residents' questions."
    yield at("construct\0name", "What ability should the score stand for?", hint=hint)
    yield at("construct\0definition", "What counts as doing that well?", "prose")
    if not isinstance(facets := mapping(content.get("construct")).get("facets"), dict):
        label, hint = "What parts does the ability have?", "As your table names the kinds of task."
        yield Field(("construct", "facets"), label, "list", as_list(facets), hint=hint)
    if dataset:
        hint = "Intervals speak only of other tasks that are chosen in this way."
        yield at(
            f"data\0{dataset.name}\0sampling", "How were the tasks chosen?", "prose", hint=hint
        )
    yield at("author", "Who is making this case?")
    yield at("interests", "What do they stand to gain?", further=True)
    hint = "As a share of the scale: 0.05 is 5 points in 100. By default it follows the stakes."
    yield at("use\0margin", "What error could you bear?", "number", hint=hint, further=True)


def _of_a_decision(dataset: Dataset | None) -> Iterator[Field]:
    yield Field((ANSWERS, "aim"), "What do you want to do?", "choice", None, AIMS, required=True)
    label = "To be chosen, what score must a system reach?"
    yield Field((ANSWERS, "least"), label, "number", hint=f"Optional. {scale_of(dataset)}")
    columns = names_in(dataset).get("column")
    kind: Kind = "choice" if columns else "text"
    label = "Is there a budget? Its column"
    yield Field((ANSWERS, "cost"), label, kind, None, same(columns or []), further=True)
    yield Field((ANSWERS, "budget"), "The most that it may average", "number", further=True)


def scale_of(dataset: Dataset | None) -> str:
    scale = (0, 1) if dataset is None or isinstance(dataset, Planned) else Scope.of(dataset).scale
    if scale == (0, 1):
        return "Scores are written from 0 to 1, so 80 points is 0.8."
    return f"Scores run from {figure(scale[0], None)} to {figure(scale[1], None)}." if scale else ""
