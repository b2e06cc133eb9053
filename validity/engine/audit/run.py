"""An argument and its data → an `Audit`."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date
from importlib.metadata import version
from pathlib import Path
from typing import Any

from validity import __version__
from validity.argument.document import Document
from validity.argument.load import load_argument
from validity.argument.model import MARGINS, Argument
from validity.argument.threats import THREATS
from validity.checks.core.assessment import Assessment
from validity.checks.core.measurement import Untested
from validity.checks.score import screening
from validity.checks.score.signs.sign import Sighting
from validity.data.dataset import Dataset, Filter
from validity.data.load import Frames, load_dataset
from validity.data.scope import Scope
from validity.data.sources import shown
from validity.data.spec import DataSpec
from validity.engine.audit.assessor import Assessor
from validity.engine.audit.binding import BoundClaim, bind, checks_cited, readable
from validity.engine.audit.claims import Bench
from validity.engine.audit.columns_read import columns_read
from validity.engine.audit.gaps import DEFINITION, repeat_on_fewer_rows
from validity.engine.audit.overview import scores_listed, summary_of
from validity.engine.audit.progress import Progress, silent
from validity.engine.audit.reservations import unasked_trials
from validity.engine.audit.steps import next_steps, weakest_link
from validity.engine.audit.testimony import Witness
from validity.engine.review.records import as_recorded
from validity.files import sha256_of
from validity.problems import InputError, Problems, suggest
from validity.record import MISREADING, Audit, Input, Stakes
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
    trials: Assessor | None = None  # checks already run on those
    progress: Progress = silent


def run_audit(document: Document, run: Run) -> Audit:
    argument, problems = load_argument(document)
    folder = Path(document.name).parent if document.name else run.argument_dir or Path()
    base = run.data_dir or folder / (argument.data_dir or "")
    argument = _with_frames(argument, run, problems)
    datasets = dict(run.loaded)
    for name in readable(argument):
        with problems.gather("data", name):
            run.progress(f"Reading {name}")
            method_named(argument.data[name].scoring)
            if name not in datasets:
                datasets[name] = load_dataset(argument.data[name], base, run.frames.get(name), name)
    claims = bind(argument, datasets, base, problems)
    for claim in claims if not problems else []:
        repeat_on_fewer_rows(claim)
    facets = argument.ability.facets if argument.ability else None
    trials = run.trials or Assessor(
        argument.use.margin, facets, run.progress, checks_cited(argument)
    )
    cited = {}
    for link in [link for claim in claims for link in claim.links.values()] if not problems else []:
        with problems.gather(*link.key):
            cited[link] = trials.run(link.check, link.options, link.scope, link.entry.threshold)
    if problems:
        raise InputError(*document.located(problems))

    stakes = run.stakes or argument.use.stakes
    defined = bool(argument.ability and argument.ability.definition)
    bench = Bench(claims, cited, trials, Witness(run.as_of, (base, folder)), stakes, defined)
    judged = [bench.judge(claim) for claim in claims]
    run.progress("Scoring")
    scopes = [_overview_scope(dataset, claims) for dataset in datasets.values()]
    scores = [scores_listed(scope) for scope in scopes]
    tried = [*cited.values(), *(t for claim in claims for t in unasked_trials(claim, trials))]
    summaries = [
        summary_of(scope, found, _signs(scope, tried, trials), columns_read(scope.dataset, tried))
        for scope, found in zip(scopes, scores, strict=True)
    ]
    notes = [
        f"{name}: {note}" if len(datasets) > 1 else note
        for name, dataset in datasets.items()
        for note in dataset.notes
    ]
    if stakes != argument.use.stakes:
        notes.insert(
            0, f"Audited at {stakes} stakes, though the argument states {argument.use.stakes}."
        )
    inputs = [source for dataset in datasets.values() for source in dataset.inputs]
    inputs += [
        Input(path=shown(path, base), sha256=sha256_of(path), rows=None)
        for link in cited
        for path in link.setting.files
    ]
    return Audit(
        version=__version__,
        as_of=run.as_of,
        title=argument.title,
        stakes=stakes,
        margin=argument.use.margin or MARGINS[stakes],
        argument=_portable(argument, base),
        data_dir=shown(base, Path()),
        argument_dir=shown(folder, Path()),
        notes=notes,
        inputs=list({(source.path, source.sha256): source for source in inputs}.values()),
        data=summaries,
        scores=[score for found in scores for score in found],
        claims=judged,
        uncited=list(bench.uncited.values()),
        weakest_link=weakest_link(judged),
        next_steps=next_steps(judged),
        threats={DEFINITION: "what the ability is"}
        | {name: t.label for name, t in THREATS.items()},
        libraries={name: version(name) for name in ("numpy", "pandas", "scipy")},
    )


def _signs(scope: Scope, tried: Sequence[Assessment], trials: Assessor) -> list[Sighting]:
    """Those that stand against these scores. A cited screening may explain some."""
    covering = (
        trial
        for trial in tried
        if trial.check.name == screening.CHECK.name
        and trial.scope.metric is scope.metric
        and not (scope.mask & ~trial.scope.mask).any()
    )
    outcome = (next(covering, None) or trials.unasked({MISREADING}, scope)[0]).outcome
    return [] if isinstance(outcome, Untested) else list(outcome.facts.standing.values())


def _portable(argument: Argument, base: Path) -> dict[str, Any]:
    """With no absolute path to the data, which would mean nothing on another machine."""

    def relative(path: Any) -> Any:
        if isinstance(path, list):
            return [relative(one) for one in path]
        return shown(Path(path), base) if Path(path).is_absolute() else path

    written = as_recorded(argument)
    for keys in written.get("data", {}).values():
        keys |= {key: relative(keys[key]) for key in ("results", "items", "systems") if key in keys}
    if Path(written.get("data_dir", "")).is_absolute():
        del written["data_dir"]  # the record has its own
    return written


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


def _overview_scope(dataset: Dataset, claims: Sequence[BoundClaim]) -> Scope:
    """Every row of the systems that some claim speaks of."""
    spoken_of = {system for claim in claims for system in claim.scope.systems}.intersection(
        dataset.systems
    )
    narrower = 0 < len(spoken_of) < len(dataset.systems)
    return Scope.of(dataset, None, [Filter("system", frozenset(spoken_of))] if narrower else [])
