"""An argument and its data → an `Audit`. Each step returns a new value, for the steps after it."""

from collections.abc import Callable, Sequence
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Any

from validity.argument.document import Document
from validity.argument.model import MARGINS, Argument
from validity.argument.threats import THREATS
from validity.data.dataset import Dataset
from validity.data.planned import Planned
from validity.data.scope import Scope
from validity.data.sources import shown
from validity.data.typed_rows import TYPED
from validity.engine.audit.assessor import Assessor, Cited
from validity.engine.audit.binding import bind
from validity.engine.audit.claims import recorded_claim, standings_at
from validity.engine.audit.contrary import contrary_to, uncited
from validity.engine.audit.findings import findings_by_claim
from validity.engine.audit.gaps import DEFINITION
from validity.engine.audit.outside import read_outside
from validity.engine.audit.plan import study_plan
from validity.engine.audit.reading import Reading, Run, read
from validity.engine.audit.rule.claims import decided
from validity.engine.audit.steps import next_steps, weakest_link
from validity.engine.audit.summaries import summarise
from validity.files import sha256_of
from validity.record import STAKES, Audit, Input
from validity.scoring import scores_of
from validity.version import __version__

_version = cache(version)


def run_audit(document: Document, run: Run, assessor: Assessor | None = None) -> Audit:
    """An `assessor` brings the checks that a draft has already run on `run.loaded`."""
    with document.locating():
        reading = read(document, run)
        bound = decided(bind(reading), run.progress)
        assessor = assessor or Assessor(reading.argument, run.progress)
        cited = assessor.cited(bound)
    argument, stakes = reading.argument, reading.stakes
    findings = findings_by_claim(reading, bound, cited)
    contrary = {claim: contrary_to(claim, findings, cited, assessor) for claim in bound}
    standings = {level: standings_at(level, reading, findings, cited, contrary) for level in STAKES}
    claims = [recorded_claim(claim, findings, standings, stakes, assessor) for claim in bound]
    run.progress("Scoring")
    tried = [*cited.values(), *(found for c in contrary.values() for found in c.unasked)]
    at_hand = (data for data in reading.datasets.values() if not isinstance(data, Planned))
    summaries = [summarise(data, bound, tried, assessor) for data in at_hand]
    inputs, plan = _inputs(reading, cited), study_plan(reading, bound, claims)
    weakest = weakest_link(claims, plan.data if plan else ())
    return Audit(
        version=__version__,
        as_of=run.as_of,
        title=argument.title,
        stakes=stakes,
        margin=argument.use.margin or MARGINS[stakes],
        argument=_portable(argument, reading.base),
        data_dir=shown(reading.base, Path()),
        argument_dir=shown(reading.folder, Path()),
        notes=_notes(reading),
        advice=_of_data_sets(reading, lambda dataset: dataset.advice),
        inputs=inputs,
        outside=read_outside(reading, run, inputs) if document.name else [],
        data=[summary for summary, _ in summaries],
        scores=[score for _, scores in summaries for score in scores],
        claims=claims,
        uncited=uncited(contrary, cited, stakes),
        weakest_link=weakest,
        next_steps=next_steps(claims, weakest, next(iter(reading.datasets))),
        plan=plan,
        threats={DEFINITION: "what the ability is"}
        | {name: t.label for name, t in THREATS.items()},
        libraries={name: _version(name) for name in ("numpy", "pandas", "scipy", "statsmodels")},
    )


def _inputs(reading: Reading, cited: Cited) -> list[Input]:
    inputs = [source for dataset in reading.datasets.values() for source in dataset.inputs]
    inputs = [source for source in inputs if source.path != TYPED]  # the argument has those rows
    inputs += [
        Input(path=shown(path, reading.base), sha256=sha256_of(path), rows=None)
        for link in cited
        for path in link.setting.files
    ]
    return list({(source.path, source.sha256): source for source in inputs}.values())


def _notes(reading: Reading) -> list[str]:
    notes, stated = _of_data_sets(reading, _on_data), reading.argument.use.stakes
    other = f"Audited at {reading.stakes} stakes, though the argument states {stated}."
    return notes if reading.stakes == stated else [other, *notes]


def _on_data(dataset: Dataset) -> list[str]:
    on_scores = () if isinstance(dataset, Planned) else scores_of(Scope.of(dataset)).notes
    return [*on_scores, *dataset.notes_with_readings()]


def _of_data_sets(reading: Reading, notes_of: Callable[[Dataset], Sequence[str]]) -> list[str]:
    return [
        f"{name}: {note}" if len(reading.datasets) > 1 else note
        for name, dataset in reading.datasets.items()
        for note in notes_of(dataset)
    ]


def _portable(argument: Argument, base: Path) -> dict[str, Any]:
    """With no absolute path to the data, which would mean nothing on another machine."""

    def relative(path: Any) -> Any:
        if isinstance(path, list):
            return [relative(one) for one in path]
        absolute = isinstance(path, str) and Path(path).is_absolute()
        return shown(Path(path), base) if absolute else path

    written = argument.as_recorded()
    for keys in written.get("data", {}).values():
        keys |= {key: relative(keys[key]) for key in ("results", "items", "systems") if key in keys}
    if Path(written.get("data_dir", "")).is_absolute():
        del written["data_dir"]  # the record has its own
    return written
