"""Recompute a stored audit from its inputs, and find where the record says something else."""

import os
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from copy import deepcopy
from dataclasses import dataclass, replace
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory

from validity.argument.document import Document
from validity.argument.model import Argument
from validity.data.load import load_dataset
from validity.engine.audit.assessor import Assessor
from validity.engine.audit.progress import Progress, silent
from validity.engine.audit.reading import Run
from validity.engine.audit.run import run_audit
from validity.engine.draft.results import Draft
from validity.engine.review.discrepancies import Discrepancy, discrepancies
from validity.engine.review.records import without_responses
from validity.files import sha256_of
from validity.problems import InputError, Problem, counted, listed
from validity.record import Audit, findings_of


@dataclass(frozen=True)
class Verification:
    discrepancies: list[Discrepancy]
    remarks: list[str]  # what may explain one, or could not be checked


def verify(
    recorded: Audit, near: Path, data_dir: Path | None = None, progress: Progress = silent
) -> Verification:
    """`near` is the record's folder. The audit ran there, in a folder above it, or here."""
    if frames := [
        s.path for s in recorded.inputs if s.path.startswith("<") and s.path.endswith(">")
    ]:
        cause = f"The audit read a data frame ({listed(frames)}), which cannot be read again."
        raise InputError(Problem(cause, "Save the frame as a file, and audit that."))
    roots = [near, *Path(os.path.abspath(near)).parents, Path()]  # noqa: PTH100 - resolves `..` alone
    with ExitStack() as stack:
        base = _find_data(recorded, roots, data_dir, stack)
        progress("Hashing the inputs")
        changed = list(_changed_inputs(recorded, base))
        run = Run(
            stakes=recorded.stakes,
            data_dir=base,
            argument_dir=_find_argument(recorded, roots, base),
            as_of=recorded.as_of,
            progress=progress,
        )
        try:
            fresh = _recompute(recorded, run)
        except InputError as error:
            if not changed:
                raise
            return Verification(changed, [f"The changed inputs cannot be audited. {error}"])
    advice = [note for note in recorded.notes if _is_advice(note)]
    remarks = [f"Not checked: {note}" for note in advice if note not in fresh.notes]
    found = discrepancies(_without_advice(recorded), _without_advice(fresh))
    return Verification(found, [*_versions(recorded, fresh), *remarks])


def _recompute(recorded: Audit, run: Run) -> Audit:
    argument, base = Argument.model_validate(recorded.argument), run.data_dir or Path()
    draft = None
    if recorded.drafted and (spec := argument.data.get("main")):
        draft = Draft(load_dataset(spec, base), spec, base, Assessor())
        run = replace(run, loaded={"main": draft.dataset})
    fresh = run_audit(Document(deepcopy(recorded.argument)), run)
    fresh = draft.noted(fresh) if draft else fresh
    return without_responses(fresh) if recorded.responses_left_out else fresh


def _is_advice(note: str) -> bool:
    """On a key that the user might set. It depends on files that are no inputs, or the version."""
    return any(f"(`--{key} " in note for key in ("items", "systems", "cluster"))


def _without_advice(audit: Audit) -> Audit:
    return audit.model_copy(update={"notes": [n for n in audit.notes if not _is_advice(n)]})


def _versions(recorded: Audit, fresh: Audit) -> Iterator[str]:
    then, now = ({"Validity": audit.version, **audit.libraries} for audit in (recorded, fresh))
    for name, version in then.items():
        if now.get(name, version) != version:
            yield f"The record was made with {name} {version}, and checked with {now[name]}."
    if recorded.version != fresh.version:
        yield "So its sentences were not compared: only its inputs, figures and verdicts."


def _changed_inputs(recorded: Audit, base: Path) -> Iterator[Discrepancy]:
    for source in recorded.inputs:
        if (digest := sha256_of(base / source.path)) != source.sha256:
            yield Discrepancy("input", f"{source.path}: sha256", source.sha256, digest)


def _absent(recorded: Audit, base: Path) -> list[str]:
    return [s.path for s in recorded.inputs if not _is_file(base / s.path)]


def _find_data(
    recorded: Audit, roots: Sequence[Path], data_dir: Path | None, stack: ExitStack
) -> Path:
    """The first folder that holds every input. A matching copy elsewhere must not hide an edit."""
    bases = [data_dir] if data_dir else [root / (recorded.data_dir or "") for root in roots]
    whole = [base for base in bases if os.path.isdir(base) and not _absent(recorded, base)]  # noqa: PTH112
    if whole:
        return whole[0]
    if not recorded.inputs:  # they were taken out of the record, which recomputing will show
        return bases[-1]
    if data_dir and (moved := _moved(recorded, data_dir, stack)):
        return moved
    absent = min((_absent(recorded, base) for base in bases), key=len)
    cause = f"{counted(len(absent), 'input')} of the audit cannot be found: {listed(absent, 3)}."
    raise InputError(Problem(cause, "Name the folder that holds the data with `--data-dir`."))


def _moved(recorded: Audit, data_dir: Path, stack: ExitStack) -> Path | None:
    """Where `data_dir` holds the inputs without the folders that led to them.

    Paths reach into the record's sentences and even its systems' names. So they are kept, and
    a link in a temporary folder makes them lead to the data.
    """
    paths = [PurePosixPath(source.path) for source in recorded.inputs]
    for lead in paths[0].parents[:-1]:
        climbs = lead.parts.count("..")
        if lead.is_absolute() or ".." in lead.parts[climbs:] or lead.name == "..":
            continue
        if all(p.is_relative_to(lead) and _is_file(data_dir / p.relative_to(lead)) for p in paths):
            base = Path(stack.enter_context(TemporaryDirectory()), *[".below"] * climbs)
            base.mkdir(parents=True, exist_ok=True)
            (base / lead).parent.mkdir(parents=True, exist_ok=True)
            (base / lead).symlink_to(data_dir.absolute(), target_is_directory=True)
            return base
    return None


def _find_argument(recorded: Audit, roots: Sequence[Path], base: Path) -> Path:
    """The folder that holds most of the files that attestations cite."""
    sources = {
        finding.attested.source
        for finding in findings_of(recorded)
        if finding.attested and finding.attested.source and finding.attested.source_sha256
    }
    written = recorded.argument_dir or "."
    from_data = os.path.relpath(written, recorded.data_dir or ".")
    folders = [*(root / written for root in roots), base / from_data, roots[0]]
    return max(folders, key=lambda folder: sum(_is_file(folder / s) for s in sources))


def _is_file(path: Path) -> bool:
    return os.path.isfile(path)  # noqa: PTH113 - unlike pathlib, this is False for an absurd name
