"""The words of a study plan."""

from collections.abc import Sequence

from validity.checks.core.measurement import Untested
from validity.data.dataset import Dataset, Metric
from validity.engine.audit.bound import Link
from validity.engine.size.advice import Advice
from validity.engine.size.guesses import Guess
from validity.engine.size.targets import Target, unit_of
from validity.problems import counted, listed, quoted
from validity.record import amount

HOLDS = {
    "system": "The name of the system.",
    "item": "The id of the task, the same for every system.",
    "run": "The number of the run: 1, 2, 3.",
    "judge": "Who or what marked the answer.",
    "variant": "The form of the item: `original`, or the name of a rewording.",
    "status": "`ok`, or what went wrong, such as `timeout`.",
    "facet": "The part of the ability that the item tests.",
    "human": "A person's mark, on a random sample of the answers. Blank elsewhere.",
    "response": "The system's answer.",
    "expected": "The right answer.",
    "question": "The text of the item.",
    "flawed": "`true` or `false`, for a random sample of the items that someone reviewed.",
    "length": "The length of the answer.",
    "confidence": "The system's own chance of being right, from 0 to 1.",
    "reported": "The score that was published for the system.",
    "temperature": "The setting with which the system ran.",
    "model_a": "The system shown first.",
    "model_b": "The system shown second.",
    "winner": "`model_a`, `model_b` or `tie`.",
}


# For the layouts whose headers are data: the column that names each row, and what the rest hold.
SPREAD = {
    "wide": ("item", "SYSTEM", "Its score on each item. Name a column after each system."),
    "by-system": ("system", "ITEM", "Each system's score on it. Name a column after each item."),
}


def no_results_yet(dataset: Dataset) -> Untested:
    place = (
        f"save it as {quoted(dataset.spec.results)}"
        if dataset.spec.results
        else f"name it in the argument: `data: {{{dataset.name}: {{results: FILE}}}}`"
    )
    return Untested("There are no results yet.", f"Fill in the table of results, and {place}.")


def of_metric(metric: Metric) -> str:
    if metric.scale:
        span = f"A number from {metric.scale[0]:g} to {metric.scale[1]:g}."
    else:
        span = (
            "1 for a pass and 0 for a fail, or a mark." if metric.name == "score" else "A number."
        )
    return f"{metric.definition or ''} {span}".strip()


def of_column(name: str, readers: Sequence[str], threats: Sequence[str]) -> str:
    """`readers` are the checks and keys that name it, and `threats` the gaps that it serves."""
    purpose = f"For {quoted(readers)}." if readers else f"For a check of {listed(threats)}."
    return f"{HOLDS.get(name, '')} {purpose if readers or threats else ''}".strip()


def needs_a_pilot(link: Link) -> str:
    return (
        f"The size for `{link.check.name}` on `{link.scope.metric.name}` cannot be guessed. A "
        "small pilot will tell."
    )


def size(advice: Advice, target: Target, guess: Guess, link: Link) -> str:
    unit, scale = unit_of(guess.scale), guess.scale
    if guess.rate is not None:
        truth = f"it truly is {amount(guess.rate, unit)}"
    elif target.kind == "lead":
        truth = f"it truly leads by {amount(target.amount or 0, unit)}"
    else:
        truth = "they are truly level" if target.compares else "it is near the middle of the scale"
    by = getattr(link.options, "by", None)
    where = [str(found) for found in link.scope.filters if found.column != "system"]
    which = f" in each `{by}`" * bool(by) + f" where {listed(sorted(where))}" * bool(where)
    flags = [
        f"--{target.kind} {target.amount:g}",
        *([] if guess.rate is None else [f"--rate {guess.rate:g}"]),
        *[f"--systems {guess.systems}"] * (guess.systems != 1 + target.compares),
        *[f"--scale {scale[0]:.15g},{scale[1]:.15g}"] * (scale != (0, 1)),
        *["--lower-is-better"] * (not guess.higher_is_better),
    ]
    return (
        f"{counted(advice.best.design.items, 'item')}{which} give a chance of "
        f"{advice.best.power:.0%} to show that {listed(advice.shows)}, if {truth} "
        f"(`validity size {' '.join(flags)}`)."
    )
