"""Audit again whenever an argument or its data change."""

import glob
import os
import sys
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

from validity.cli import output
from validity.cli.flags import DataFlags
from validity.files import allowed
from validity.problems import InputError

if TYPE_CHECKING:
    from validity.record import Audit

_INTERVAL = 0.5  # seconds
_State = dict[Path, tuple[int, int]]


def watch(
    audit_all: Callable[[], Sequence["Audit"]], named: Callable[[], Iterable[Path]], skip: Path
) -> None:
    """Until Ctrl-C. `named` lists the files to watch, and `skip` is where the reports go."""
    read: set[Path] = set()  # logs and checks lead to files that no argument names
    with suppress(KeyboardInterrupt):
        while True:
            # Taken first, so that an edit made during the audit is not missed.
            seen, as_read = _state(named(), skip), _state(read, skip)
            try:
                audits = audit_all()
                read = {Path(a.data_dir or "", s.path) for a in audits for s in a.inputs}
            except BrokenPipeError:
                raise
            except (InputError, OSError, MemoryError) as error:
                output.complain(error)
            seen = {path: as_read.get(path, now) for path, now in _state(read, skip).items()} | seen
            output.say("\nWatching for changes. Ctrl-C ends it.")
            sys.stdout.flush()
            changed = False
            while True:  # until something has changed, and then stood still
                time.sleep(_INTERVAL)
                now = _state({*named(), *read}, skip)
                if changed and now == seen:
                    break
                changed, seen = changed or now != seen, now
            output.say(f"\nChanged at {time.strftime('%H:%M:%S')}.\n")


def named_by(paths: Sequence[Path], data: DataFlags, data_dir: Path | None) -> Iterator[Path]:
    """Every file that may bear on the audit, even while the argument is faulty or one is absent."""
    from validity.argument.document import is_argument, read_document

    for path in paths:
        if not is_argument(path):
            for name in filter(None, (str(path), data.items, data.systems)):
                yield from _matching(name, data_dir or Path())
            continue
        yield path
        with suppress(InputError):
            texts = list(_texts(read_document(path).content))
            written = next((text for key, text in texts if key == "data_dir"), "")
            base = data_dir or path.parent / written
            for key, text in texts:
                if key == "results":
                    yield from _matching(text, base)
                elif key != "data_dir":
                    yield from filter(allowed, (base / text, path.parent / text))


def _texts(content: Any, key: str = "") -> Iterator[tuple[str, str]]:
    if isinstance(content, dict):
        for name, value in content.items():
            yield from _texts(value, name)
    elif isinstance(content, list):
        for value in content:
            yield from _texts(value, key)
    elif isinstance(content, str) and "\0" not in content:
        yield key, content


def _matching(written: str, base: Path) -> Iterator[Path]:
    if not allowed(base / written):
        return
    found = {written, *glob.glob(written, root_dir=base, recursive=True)}  # noqa: PTH207 - may be absolute
    for path in filter(allowed, (base / name for name in found)):
        yield path
        for folder, _, names in os.walk(path):
            yield from (Path(folder, one) for one in names if one[0] not in ".~")


def _state(paths: Iterable[Path], skip: Path) -> _State:
    from validity.report.formats import PLACES

    state, reports = {}, os.path.abspath(skip)  # noqa: PTH100 - resolves `..` alone
    for given in paths:
        path = Path(os.path.abspath(given))  # noqa: PTH100
        if path.is_relative_to(reports) and {path.name, path.parent.name} & PLACES:
            continue
        with suppress(OSError):
            if path.is_file():
                state[path] = path.stat().st_mtime_ns, path.stat().st_size
    return state
