"""The folder that the workbench runs in, and leaves neither to read nor to write."""

import io
import itertools
import os
import re
import zipfile
from collections.abc import Iterator, Mapping
from pathlib import Path

from validity.argument.document import is_argument, read_document
from validity.data.tables.formats import SUFFIXES, suffix_of
from validity.engine.audit.outside import workspace_of
from validity.files import lies_in, write_new
from validity.problems import InputError, Problem

ROOT = Path()
MOST_BYTES, MOST_FILES = 200_000_000, 5_000  # of an upload, and of a workspace as one archive
_DEPTH, _LISTED = 4, 40


def located(path: Path) -> tuple[Path, dict[str, str]]:
    """The workspace that a path lies in, and what its first page is to show."""
    if path.is_dir() or not (path.exists() or path.suffix):
        path.mkdir(parents=True, exist_ok=True)
        return path, {}
    if not path.is_file():
        raise InputError(Problem("There is no such file.", "Check the path.", path.as_posix()))
    root = workspace_of(path.parent)
    name = Path(os.path.relpath(path, root)).as_posix()
    return root, {"argument" if is_argument(path) else "results": name}


def inside(name: str) -> Path:
    """Hidden folders are shut too, since they hold such things as Git's hooks."""
    path = Path(name)
    hidden = any(part.startswith(".") for part in path.parts)
    if not name or path.anchor or hidden or not lies_in(path, ROOT):
        raise InputError(Problem(f"`{name}` is not in the workspace.", "Copy it in first."))
    return path


def _files(depth: int) -> Iterator[Path]:
    for folder, folders, names in os.walk(ROOT):
        is_software = "pyvenv.cfg" in names or Path(folder).name == "node_modules"
        deeper = len(Path(folder).parts) < depth and not is_software
        folders[:] = sorted(name for name in folders if deeper and name[0] != ".")
        paths = (Path(folder, name) for name in sorted(names) if name[0] != "." and not is_software)
        yield from (path for path in paths if lies_in(path, ROOT) and path.is_file())


def arguments() -> dict[str, str]:
    """Each one's title, by its path. One in `claims/` is listed even if it is broken."""
    found = {}
    paths = filter(is_argument, itertools.islice(_files(_DEPTH), MOST_FILES))
    for path in itertools.islice(paths, 5 * _LISTED):
        try:
            content = read_document(path).content
        except InputError:
            content = None
        keys = content if isinstance(content, dict) else {}
        if "claims" in keys or "claims" in path.parts:
            found[path.as_posix()] = str(keys.get("title") or path.name)
    return found


def tables() -> list[str]:
    paths = itertools.islice(_files(2), MOST_FILES)
    fit = (p for p in paths if suffix_of(p) in SUFFIXES and not {"claims", "reports"} & {*p.parts})
    return [path.as_posix() for path in itertools.islice(fit, _LISTED)]


def slug(words: str, otherwise: str) -> str:
    return "-".join(re.findall(r"[^\W_]+", words.lower())[:5])[:40] or otherwise


def unused(path: Path) -> Path:
    others = (path.with_name(f"{path.stem}-{n}{path.suffix}") for n in itertools.count(2))
    return next(one for one in itertools.chain([path], others) if not os.path.lexists(one))


def add(files: Mapping[Path, str | bytes]) -> None:
    write_new({inside(path.as_posix()): content for path, content in files.items()})


def zipped(files: Mapping[str, str | bytes]) -> bytes:
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return stream.getvalue()


def contents(folder: Path) -> dict[str, bytes]:
    paths = list(
        itertools.islice((p for p in _files(99) if p.is_relative_to(folder)), MOST_FILES + 1)
    )
    if len(paths) > MOST_FILES or sum(path.stat().st_size for path in paths) > MOST_BYTES:
        cause = (
            f"The workspace is past the limit of {MOST_FILES:,} files or {MOST_BYTES // 10**6} MB."
        )
        raise InputError(Problem(cause, "Copy its folder by hand."))
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}
