"""A class's folder → each student's workspace, however it was handed in."""

import shutil
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from validity.argument.document import MOST_BYTES, is_argument
from validity.engine.audit.outside import workspace_of
from validity.files import ZIP_DAMAGE, lies_in, write_files
from validity.problems import InputError, Problem
from validity.teach.lessons import ARGUMENT, PAGE, Handout

_MOST_UNPACKED, _MOST_FILES = 200_000_000, 5_000


@dataclass(frozen=True)
class HandIn:
    root: Path  # nothing outside it is read
    argument: Path
    handout: Handout | None  # None for an argument of the student's own, on other data
    altered: list[str]  # the data files that are not as they were handed out


def entries(folder: Path) -> list[Path]:
    """A folder, a zip file or an argument for each student."""
    if not folder.is_dir():
        raise InputError(Problem("There is no such folder.", "Check the path.", folder.as_posix()))
    if (folder / PAGE).exists():
        return [folder]
    found = [p for p in sorted(folder.iterdir()) if p.name[0] not in ".~_" and p.suffix != ".csv"]
    if not found:
        mend = "Put each student's folder, zip file or argument in it."
        raise InputError(Problem("There are no hand-ins here.", mend, folder.as_posix()))
    return found


@contextmanager
def opened(entry: Path) -> Iterator[HandIn]:
    with TemporaryDirectory() as temporary:
        root = entry if entry.is_dir() else Path(temporary)
        if is_argument(entry) and entry.is_file():
            (root / ARGUMENT).parent.mkdir()
            shutil.copyfile(entry, root / ARGUMENT)
        elif not entry.is_dir():
            _unpack(entry, root)
        argument = _argument_in(root)
        home = workspace_of(argument.parent)
        texts = (_start_of(path) for path in (argument, home / PAGE) if _is_file_of(path, root))
        handout = next(filter(None, map(Handout.stamped, texts)), None)
        given = handout.workspace() if handout else {}
        data = {path: text for path, text in given.items() if path.suffix in (".csv", ".txt")}
        if data and not (home / "evidence").exists():  # the seed gives the data again
            root = Path(temporary, "again")
            own = {
                root / "claims" / p.name: p.read_bytes()
                for p in _arguments(argument.parent, argument.parent)
            }
            write_files({**{root / path: text for path, text in data.items()}, **own})
            home, argument = root, root / "claims" / argument.name
        altered = [p.as_posix() for p, text in data.items() if not _holds(home / p, text, root)]
        yield HandIn(root, argument, handout, altered)


def _unpack(archive: Path, folder: Path) -> None:
    try:
        with zipfile.ZipFile(archive) as packed:
            members = packed.infolist()
            if len(members) > _MOST_FILES or sum(m.file_size for m in members) > _MOST_UNPACKED:
                cause = (
                    f"It unpacks to over {_MOST_UNPACKED // 10**6} MB, or {_MOST_FILES:,} files."
                )
                raise InputError(Problem(cause, "Ask for the argument alone."))
            packed.extractall(folder)
    except InputError:
        raise
    except (*ZIP_DAMAGE, OSError):
        cause = "This is no folder or argument, and no zip file that can be unpacked."
        raise InputError(Problem(cause, "Ask for the workspace, or for lesson.yaml.")) from None


def _argument_in(root: Path) -> Path:
    found = _arguments(root, root, deep=True)
    named = [path for path in found if path.name == ARGUMENT.name] or found
    if len(named) != 1:
        cause = f"It has {len(named) or 'no'} argument{'s' * bool(named)}."
        raise InputError(Problem(cause, f"Ask for one lesson, with its {ARGUMENT.as_posix()}."))
    return named[0]


def _arguments(folder: Path, root: Path, *, deep: bool = False) -> list[Path]:
    patterns = ["*", "*/*", "*/*/*", "*/*/*/*"][: 4 if deep else 1]
    paths = (path for pattern in patterns for path in sorted(folder.glob(pattern)))
    shown = (path for path in paths if not any(p[0] == "." for p in path.relative_to(folder).parts))
    return [path for path in shown if is_argument(path) and _is_file_of(path, root)]


def _is_file_of(path: Path, root: Path) -> bool:
    return lies_in(path, root) and path.is_file()


def _start_of(path: Path) -> str:
    with path.open("rb") as stream:
        return stream.read(MOST_BYTES).decode(errors="replace")


def _holds(path: Path, text: str, root: Path) -> bool:
    fits = _is_file_of(path, root) and path.stat().st_size <= 2 * len(text.encode())
    return fits and path.read_bytes().replace(b"\r\n", b"\n") == text.encode()
