"""The files that an argument led to outside its workspace. It may come from the other side."""

import os
from collections.abc import Sequence
from itertools import takewhile
from pathlib import Path

from validity.data.sources import shown
from validity.engine.audit.reading import Reading, Run
from validity.engine.audit.testimony import source_file
from validity.files import lies_in
from validity.record import Input


def read_outside(reading: Reading, run: Run, inputs: Sequence[Input]) -> list[str]:
    """Relative to the workspace. What the user named in running the audit is their own."""
    workspace, base = workspace_of(reading.folder), reading.base
    own = [workspace, *filter(None, [run.data_dir])]
    own += [base.joinpath(*takewhile(_is_no_pattern, Path(name).parts)) for name in run.named]
    entries = (e for claim in reading.argument.claims.values() for e in claim.entries().values())
    cited = (source_file(e.attested.source, (base, reading.folder)) for e in entries if e.attested)
    paths = [*(base / source.path for source in inputs), *filter(None, cited)]
    outside = (path for path in paths if not any(lies_in(path, folder) for folder in own))
    return list(dict.fromkeys(shown(path, workspace) for path in outside if os.path.isfile(path)))  # noqa: PTH113 - False for a frame's name


def workspace_of(folder: Path) -> Path:
    """The argument's folder or, for one in `claims/`, the folder that holds `claims/`."""
    folder = Path(os.path.abspath(folder))  # noqa: PTH100 - resolves `..` alone
    for at in (folder, *folder.parents):
        # Further up, the name alone might be chance, and would take in too much.
        if at.name.casefold() == "claims" and (at == folder or (at.parent / "evidence").is_dir()):
            return at.parent
    return folder


def _is_no_pattern(part: str) -> bool:
    return not any(sign in part for sign in "*?[")
