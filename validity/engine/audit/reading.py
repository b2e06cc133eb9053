"""An argument's document → the argument and its data sets."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date
from pathlib import Path

from validity.argument.document import Document
from validity.argument.load import UNREAD_DATA, load_argument
from validity.argument.model import Argument
from validity.data.dataset import Dataset
from validity.data.load import Frames, load_dataset
from validity.data.spec import DataSpec
from validity.engine.audit.progress import Progress, silent
from validity.problems import Problem, Problems, suggest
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
                    datasets[name] = load_dataset(spec, base, run.frames.get(name), name)
    stakes = run.stakes or argument.use.stakes
    return Reading(argument, datasets, folder, base, stakes, run.as_of, tuple(problems))


def _with_frames(argument: Argument, run: Run, problems: Problems) -> Argument:
    """A frame needs no keys of its own, where the argument describes no data at all."""
    if not argument.data and run.frames:
        return argument.model_copy(update={"data": dict.fromkeys(run.frames, DataSpec())})
    if not argument.data and not any(problem.key[:1] == ("data",) for problem in problems):
        problems.add("The argument has no `data`.", "Add `data: {main: {results: FILE}}`.")
    for name in run.frames.keys() - argument.data.keys():
        problems.add(
            f"The argument has no data set `{name}`.", suggest(name, argument.data), key=("data",)
        )
    return argument
