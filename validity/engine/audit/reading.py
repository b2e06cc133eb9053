"""An argument's document → the argument and its data sets."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import date
from pathlib import Path

from validity.argument.document import Document
from validity.argument.load import UNREAD_DATA, load_argument
from validity.argument.model import Argument
from validity.data.cells import column_key
from validity.data.dataset import Dataset
from validity.data.load import Frames, load_dataset
from validity.data.planned import Planned, awaited
from validity.data.spec import DataSpec
from validity.engine.audit.progress import Progress, silent
from validity.problems import InputError, Problem, Problems, quoted, suggest
from validity.record import Stakes
from validity.scoring import method_named


@dataclass(frozen=True)
class Run:
    """How to audit, beyond what the argument says."""

    stakes: Stakes | None = None
    data_dir: Path | None = None
    argument_dir: Path | None = None  # for an argument that does not come from its file
    as_of: date = field(default_factory=date.today)
    frames: Mapping[str, Frames] = field(default_factory=dict)  # by data set
    loaded: Mapping[str, Dataset] = field(default_factory=dict)  # data sets already read
    named: Sequence[str] = ()  # paths that the caller gave, in place of the argument's
    progress: Progress = silent
    planned: Collection[str] = ()  # planned data sets to leave unread, though their results came


@dataclass(frozen=True)
class Reading:
    """With problems, it holds the sound parts, so that binding can find the faults in those too."""

    argument: Argument
    datasets: Mapping[str, Dataset]
    folder: Path  # the argument's
    base: Path  # where the data's paths start
    stakes: Stakes
    as_of: date
    problems: tuple[Problem, ...]


def read(document: Document, run: Run) -> Reading:
    argument, problems = load_argument(document)
    folder = Path(document.name).parent if document.name else run.argument_dir or Path()
    base = run.data_dir or folder / (argument.data_dir or "")
    argument = _with_frames(argument, run, problems)
    datasets = dict(run.loaded)
    for name, spec in argument.data.items():
        if spec is not UNREAD_DATA:
            with problems.gather("data", name):
                run.progress(f"Reading {name}")
                method_named(spec.scoring.method)
                if name not in datasets:
                    datasets[name] = _dataset(name, argument, base, run)
    stakes = run.stakes or argument.use.stakes
    return Reading(argument, datasets, folder, base, stakes, run.as_of, tuple(problems))


def _dataset(name: str, argument: Argument, base: Path, run: Run) -> Dataset:
    """A planned one is read as soon as all its results have come."""
    spec, frames = argument.data[name], run.frames.get(name) or {}
    if spec.planned and "results" not in frames:
        plan = Planned.of(name, spec, scored=_is_to_have_a_score(name, argument))
        if name in run.planned or not spec.results:
            return plan
        if lacking := awaited(spec, base):
            note = f"Some results have come, but none are read until {quoted(lacking)} has rows."
            notes = (note,) * (len(lacking) < len(spec.results))
            return replace(plan, notes=notes, advice=notes)
    try:
        dataset = load_dataset(spec, base, frames, name)
    except InputError as error:
        if "results" in frames or (spec.results and not _none_has_come(spec, base)):
            raise
        first, *others = error.problems
        hint = "If the results are yet to be gathered, add `planned: true`."
        raise InputError(replace(first, mend=f"{first.mend} {hint}".strip()), *others) from None
    come = "The data set is marked `planned`, but its results have come, and were read."
    return dataset.noted(come) if spec.planned else dataset


def _none_has_come(spec: DataSpec, base: Path) -> bool:
    try:
        return len(awaited(spec, base)) == len(spec.results or [])
    except InputError:
        return False


def _is_to_have_a_score(name: str, argument: Argument) -> bool:
    """Unless its first metric looks like the headline: no cost, and never asked for by name."""
    spec = argument.data[name]
    if not spec.metrics or "score" in map(column_key, [*spec.metrics, *spec.columns]):
        return True
    first, metric = next(iter(spec.metrics.items()))
    asked_for = {column_key(entry.metric or "") for entry in argument.checks_on(name)}
    return metric.higher_is_better is False or column_key(first) in asked_for


def _with_frames(argument: Argument, run: Run, problems: Problems) -> Argument:
    """An argument that describes no data reads the frames given, or else is a plan."""
    if not argument.data and run.frames:
        return argument.model_copy(update={"data": dict.fromkeys(run.frames, DataSpec())})
    if not argument.data and not any(problem.key[:1] == ("data",) for problem in problems):
        return argument.model_copy(update={"data": {"main": DataSpec(planned=True)}})
    for name in run.frames.keys() - argument.data.keys():
        problems.add(
            f"The argument has no data set `{name}`.", suggest(name, argument.data), key=("data",)
        )
    return argument
