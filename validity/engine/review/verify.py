"""Recompute a stored audit from its inputs, and find where the record says something else.

A record may come from anybody, and name any file. Only one who has a file knows its hash, so
nothing is quoted from a file that the record does not list with its right hash.
"""

import hashlib
import os
import shlex
from collections.abc import Collection, Iterable, Iterator
from contextlib import ExitStack, suppress
from copy import deepcopy
from dataclasses import dataclass, replace
from pathlib import Path

from validity.argument.document import Document
from validity.argument.model import Argument
from validity.data.load import load_dataset
from validity.data.sources import shown
from validity.engine.audit.assessor import Assessor
from validity.engine.audit.progress import Progress, silent
from validity.engine.audit.reading import Run
from validity.engine.audit.testimony import FINGERPRINT_DIGITS, source_file
from validity.engine.draft.results import Draft
from validity.engine.review.agreed import run_agreed
from validity.engine.review.agreed_record import check_copy
from validity.engine.review.discrepancies import Discrepancy, discrepancies
from validity.engine.review.locating import (
    find_argument,
    find_data,
    is_file,
    roots_of,
    sources_cited,
)
from validity.engine.review.records import without_responses
from validity.files import UNFINISHED, confined, locked, paths_asked_for, sha256_of
from validity.problems import InputError, Problem, listed
from validity.record import Audit, planned_in

_NOT_COMPARED = (
    "Figures and verdicts were not compared, since nothing is quoted from a file that the record "
    "does not list with its right hash. If you trust the files, audit them and compare by `diff`."
)
_WITHHELD = "a note that is not shown, since it may quote a file that the record does not list"


@dataclass(frozen=True)
class Verification:
    discrepancies: list[Discrepancy]
    remarks: list[str]  # what may explain one, or could not be checked

    def __add__(self, other: "Verification") -> "Verification":
        return Verification(self.discrepancies + other.discrepancies, self.remarks + other.remarks)


def verify(
    recorded: Audit, near: Path, data_dir: Path | None = None, progress: Progress = silent
) -> Verification:
    """`near` is the record's folder."""
    if frames := [
        s.path for s in recorded.inputs if s.path.startswith("<") and s.path.endswith(">")
    ]:
        cause = f"The audit read a data frame ({listed(frames)}), which cannot be read again."
        raise InputError(Problem(cause, "Save the frame as a file, and audit that."))
    with ExitStack() as stack:
        base = find_data(recorded, roots_of(near), data_dir, stack)
        folder = find_argument(recorded, roots_of(near), base)
        progress("Hashing the inputs")
        hashes = {base / source.path: source.sha256 for source in recorded.inputs}
        changed = [
            Discrepancy("input", f"input {source.path}: sha256", source.sha256, digest)
            for source in recorded.inputs
            if (digest := sha256_of(base / source.path)) != source.sha256
        ]
        for source, digest in sources_cited(recorded).items():
            if path := source_file(source, (base, folder)):
                hashes[path] = digest
        run = Run(recorded.stakes, base, folder, recorded.as_of, progress=progress)
        run = replace(run, planned=planned_in(recorded))  # a plan stays one once results come
        found = Verification(changed, [_NOT_COMPARED]) if changed else _again(recorded, run, base)
        endings = list(_line_endings(hashes)) if found.discrepancies else []
    found += Verification(*check_copy(recorded.agreed, roots_of(near)))
    outcome = Verification(
        list(map(_with_short_hash, found.discrepancies)), endings + found.remarks
    )
    return outcome + _cut_short(near, progress)


def _again(recorded: Audit, run: Run, base: Path) -> Verification:
    """Every listed input has its right hash, but the argument may lead to other files."""
    argument = Argument.model_validate(recorded.argument)
    known = {os.path.realpath(base / source.path) for source in recorded.inputs}

    def unlisted(paths: Iterable[Path]) -> list[str]:
        others = (path for path in paths if is_file(path) and os.path.realpath(path) not in known)
        return sorted({shown(path, base) for path in others})

    specs = (s for name, s in argument.data.items() if not (s.planned and name in run.planned))
    tables = ([*s.files, s.items, s.systems] for s in specs)
    if named := unlisted(confined(base / name) for names in tables for name in names if name):
        return _unlisted(named)
    with paths_asked_for() as asked:
        try:
            fresh = _recompute(recorded, argument, run, base)
        except InputError:
            if read := unlisted(asked):
                return _unlisted(read)
            raise
    if read := unlisted(base / source.path for source in fresh.inputs):
        return _unlisted(read)
    glanced_at = set(unlisted(asked)) - {
        shown(path, base)
        for source in sources_cited(recorded)
        if (path := source_file(source, (base, run.argument_dir or base)))
    }
    return _compared(recorded, fresh, glanced_at)


def _unlisted(names: Iterable[str]) -> Verification:
    found = [Discrepancy("input", f"input {name}", None, "present") for name in names]
    return Verification(found, [_NOT_COMPARED])


def _recompute(recorded: Audit, argument: Argument, run: Run, base: Path) -> Audit:
    draft = None
    if recorded.drafted and (spec := argument.data.get("main")):
        draft = Draft(load_dataset(spec, base), spec, base, Assessor())
        run = replace(run, loaded={"main": draft.dataset})
    fresh = run_agreed(Document(deepcopy(recorded.argument)), run, recorded.agreed)
    fresh = draft.noted(fresh) if draft else fresh
    return without_responses(fresh) if recorded.responses_left_out else fresh


def _compared(recorded: Audit, fresh: Audit, glanced_at: Collection[str]) -> Verification:
    """Files that are no inputs may have been looked into, to say why they were not used."""
    unchecked = [note for note in recorded.advice if note not in fresh.notes]
    then = [note for note in recorded.notes if note not in recorded.advice]
    now = [
        _WITHHELD if glanced_at and note not in then else note
        for note in fresh.notes
        if note not in fresh.advice
    ]
    found = discrepancies(
        recorded.model_copy(update={"notes": then}), fresh.model_copy(update={"notes": now})
    )
    remarks = [*_versions(recorded, fresh), *(f"Not checked: {note}" for note in unchecked)]
    return Verification(found, remarks)


def _versions(recorded: Audit, fresh: Audit) -> Iterator[str]:
    then, now = ({"Validity": audit.version, **audit.libraries} for audit in (recorded, fresh))
    for name, version in then.items():
        if now.get(name, version) != version:
            yield f"The record was made with {name} {version}, and checked with {now[name]}."
    if recorded.version != fresh.version:
        yield "So its sentences were not compared: only its inputs, figures and verdicts."


def _with_short_hash(found: Discrepancy) -> Discrepancy:
    """With the whole of it, a second record could list the file, and have it quoted."""
    if found.kind != "input" or not isinstance(found.recomputed, str):
        return found
    return replace(found, recomputed=found.recomputed[:FINGERPRINT_DIGITS])


def _line_endings(hashes: dict[Path, str]) -> Iterator[str]:
    if converted := [path.name for path, sha256 in hashes.items() if _converted(path, sha256)]:
        yield (
            f"In {listed(converted, 3)}, line endings are the only difference. Git changes them "
            "on Windows (`core.autocrlf`). Commit a file `.gitattributes` with the line `* -text`, "
            "and clone again, or ask for the files in a zip."
        )


def _converted(path: Path, sha256: str) -> bool:
    """Whether the file would have this hash with the other kind of line endings."""
    as_is, unix, windows = (hashlib.sha256() for _ in range(3))
    with confined(path).open("rb") as stream:
        for line in stream:
            as_is.update(line)
            unix.update(plain := line.replace(b"\r\n", b"\n"))
            windows.update(plain.replace(b"\n", b"\r\n"))
    return as_is.hexdigest() != sha256 and sha256 in (unix.hexdigest(), windows.hexdigest())


def _cut_short(folder: Path, progress: Progress) -> Verification:
    if is_file(folder / UNFINISHED):
        with suppress(OSError), locked(folder, progress):
            pass  # a run that is still writing will have finished
    if not is_file(folder / UNFINISHED):
        return Verification([], [])
    mend = shlex.join(["validity", "render", folder.as_posix()])
    return Verification(
        [Discrepancy("text", "the report's files", "of one audit", "perhaps of two")],
        [f"The last run that wrote to this folder was cut short. `{mend}` draws them all again."],
    )
