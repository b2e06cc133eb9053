"""The flags of `validity size`, in their three groups."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated, Any

import typer

from validity.cli.flags import DataFlags, with_flags


def _flag(value: str, help: str) -> Any:
    return typer.Option(metavar=value, help=help, show_default=False)


Number = float | None


@dataclass(frozen=True)
class TargetFlags:
    lead: Annotated[Number, _flag("SIZE", "Show a lead, if it is truly this large.")] = None
    no_worse_by: Annotated[Number, _flag("SIZE", "Show that it trails by less than this.")] = None
    alike_within: Annotated[Number, _flag("SIZE", "Show that two differ by less than this.")] = None
    at_least: Annotated[Number, _flag("SCORE", "Show that a score reaches this limit.")] = None
    at_most: Annotated[Number, _flag("SCORE", "Show that a score stays under this limit.")] = None
    margin: Annotated[Number, _flag("SHARE", "Pin each score down to this share of the scale.")] = (
        None
    )
    rate: Annotated[Number, _flag("SCORE", "The true score of the system in question.")] = None
    system: Annotated[
        str | None, _flag("NAME", "In a pilot, the system in question. By default the best.")
    ] = None
    than: Annotated[list[str] | None, _flag("NAME", "A rival. By default, all the others.")] = None


@dataclass(frozen=True)
class GuessFlags:
    """What a pilot would measure."""

    sd: Annotated[Number, _flag("SD", "Of graded scores. Without it, answers pass or fail.")] = None
    correlation: Annotated[
        Number, _flag("R", "Of two systems' scores, over the items.  [default: 0]")
    ] = None
    run_correlation: Annotated[Number, _flag("R", "Of two runs of one system.  [default: 0.7]")] = (
        None
    )
    grader_correlation: Annotated[
        Number, _flag("R", "Of two graders of one answer.  [default: 1]")
    ] = None
    judge_agreement: Annotated[
        Number, _flag("SHARE", "Of answers that a judge marks as people do. Sizes their labels.")
    ] = None


@dataclass(frozen=True)
class TermFlags:
    runs: Annotated[int | None, _flag("N", "The runs of each item, if that is settled.")] = None
    graders: Annotated[int | None, _flag("N", "The graders of each answer, likewise.")] = None
    labels: Annotated[int | None, _flag("N", "The items that people label, likewise.")] = None
    item_cost: Annotated[Number, _flag("COST", "Of writing one item.")] = None
    run_cost: Annotated[Number, _flag("COST", "Of one system answering one item once.")] = None
    grader_cost: Annotated[Number, _flag("COST", "Of one grader marking one answer.")] = None
    label_cost: Annotated[Number, _flag("COST", "Of a person labelling one answer.")] = None
    power: Annotated[Number, _flag("SHARE", "The chance of success wanted.  [default: 0.8]")] = None


_GROUPS = {"targets": TargetFlags, "guesses": GuessFlags, "terms": TermFlags, "data": DataFlags}
# Here, two of a data set's flags may also be counts.
_COUNTS = {
    "items": _flag("N|FILE", "The number of items, if that is settled. Or the pilot's table."),
    "systems": _flag("N|FILE", "The number of systems. Or the pilot's table of them."),
}


def with_size_flags(command: Callable[..., None]) -> Callable[..., None]:
    counts = {name: Annotated[str | None, flag] for name, flag in _COUNTS.items()}
    return with_flags(command, _GROUPS, counts)


def given_in(group: Any) -> dict[str, Any]:
    return {name: value for name, value in vars(group).items() if value is not None}
