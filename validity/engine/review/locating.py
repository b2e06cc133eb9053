"""Where the files that a record names now lie."""

import os
from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory

from validity.files import allowed, confined
from validity.problems import InputError, Problem, counted, listed
from validity.record import Audit, findings_of


def roots_of(near: Path) -> list[Path]:
    """`near` is the record's folder. The audit ran there, in a folder above it, or here."""
    return [near, *Path(os.path.abspath(near)).parents, Path()]  # noqa: PTH100 - resolves `..` alone


def sources_cited(recorded: Audit) -> dict[str, str]:
    """The hash of each file that an attestation cites."""
    attestations = (finding.attested for finding in findings_of(recorded) if finding.attested)
    return {a.source: a.source_sha256 for a in attestations if a.source and a.source_sha256}


def find_data(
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
    for root, base in zip(roots, bases, strict=False):
        for source in recorded.inputs if data_dir or allowed(root) else ():
            confined(base / source.path)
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
        if all(p.is_relative_to(lead) and is_file(data_dir / p.relative_to(lead)) for p in paths):
            base = Path(stack.enter_context(TemporaryDirectory()), *[".below"] * climbs)
            base.mkdir(parents=True, exist_ok=True)
            (base / lead).parent.mkdir(parents=True, exist_ok=True)
            (base / lead).symlink_to(data_dir.absolute(), target_is_directory=True)
            return base
    return None


def find_argument(recorded: Audit, roots: Sequence[Path], base: Path) -> Path:
    """The folder that holds most of the files that attestations cite."""
    sources = sources_cited(recorded)
    written = recorded.argument_dir or "."
    from_data = os.path.relpath(written, recorded.data_dir or ".")
    folders = [*(root / written for root in roots), base / from_data, roots[0]]

    def held(folder: Path) -> int:
        """A link that leads outside counts, so that it is refused and not passed over."""
        return sum(os.path.lexists(folder / s) for s in sources) if allowed(folder) else 0

    return max(folders, key=held)


def is_file(path: Path) -> bool:
    return allowed(path) and os.path.isfile(path)  # noqa: PTH113 - False for an absurd name


def _absent(recorded: Audit, base: Path) -> list[str]:
    return [s.path for s in recorded.inputs if not is_file(base / s.path)]
