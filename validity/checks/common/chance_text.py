"""The words for a `chance` that cannot be used."""

from validity.checks.core.measurement import Untested
from validity.problems import InputError, Problem, counted

NAME_A_GUESS = "Name what a guess would score."


def off_scale(chance: float, low: float, high: float) -> InputError:
    cause = f"A chance of {chance:g} is outside the scale of {low:g} to {high:g}."
    mend = "Give the score that a guess earns: 0.25 for four options, on a scale of 0 to 1."
    return InputError(Problem(cause, mend, key=("chance",)))


def blank(column: str, items: int) -> Untested:
    return Untested(
        f"`{column}` is blank for {counted(items, 'item')}.", f"Fill in `{column}` for every item."
    )
