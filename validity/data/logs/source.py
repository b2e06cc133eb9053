"""The files among which logs are sought, read within stated limits."""

import gzip
import json
import re
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from io import BufferedIOBase
from os.path import relpath
from pathlib import Path
from typing import Any

import numpy as np

from validity.data.folders import allowed
from validity.files import confined
from validity.problems import InputError, Problem

MOST_BYTES = 2 * 2**30
"""The unpacked size of one file, or of one member of an archive."""
MOST_ARCHIVE_BYTES = 32 * 2**30
MOST_NESTING = 200

COPY_AGAIN = "Copy the whole file again, or move it out of the folder."
_NOT_STRUCTURE = bytes(set(range(256)) - set(b'"[]{}'))
_STAMP = re.compile(r"\d{4}-\d\d-\d\dT\d\d[-:_]\d\d[-:_]\d\d(?:\.\d+)?")
_PLAIN_NAME = re.compile(r"(results?|reports?|outputs?|annotations|per_instance_details|run_\d+)")


class NoItems(InputError):
    """A sound file with no per-item scores. Among other logs it is left out, with a note."""


@dataclass
class Sources:
    """Hands out files, and remembers which of them were read."""

    base: Path
    read: set[Path] = field(default_factory=set)
    needless: set[Path] = field(default_factory=set)
    """Parts of a log that was read, with nothing more to give."""
    _known: dict[Path, "Source"] = field(default_factory=dict)
    _listings: dict[Path, list["Source"]] = field(default_factory=dict)

    def at(self, path: Path) -> "Source":
        # Links are not followed here: a model cache keeps the telling name on the link.
        path = path.parent.resolve() / path.name
        if path not in self._known:
            self._known[path] = Source(confined(path), self)
        return self._known[path]

    def inside(self, folder: Path) -> list["Source"]:
        if folder not in self._listings:
            self._listings[folder] = list(self.among(listing(folder)))
        return self._listings[folder]

    def among(self, paths: Iterable[Path]) -> Iterator["Source"]:
        """Those that are there. Nobody named them, so one outside a confinement is passed over."""
        return (self.at(path) for path in paths if allowed(path) and path.is_file())


@dataclass(eq=False)
class Source:
    path: Path
    sources: Sources

    @cached_property
    def name(self) -> str:
        """What messages call the file."""
        try:
            return Path(relpath(self.path, self.sources.base.resolve())).as_posix()
        except ValueError:  # on another drive
            return self.path.name

    @cached_property
    def stem(self) -> str:
        return re.sub(
            r"(\.(jsonl?|parquet|eval))?(\.gz)?$", "", self.path.name, flags=re.IGNORECASE
        )

    @property
    def suffixes(self) -> list[str]:
        return [suffix.lower() for suffix in self.path.suffixes]

    @cached_property
    def stamp(self) -> str:
        """The time in the file's name, by which some harnesses pair their files."""
        return "".join(_STAMP.findall(self.path.name)[-1:])

    @property
    def label(self) -> str:
        """The nearest part of the path that could name a system."""
        names = [self.stem, *(folder.name for folder in self.path.parents)]
        return next((name for name in names if name and not _PLAIN_NAME.fullmatch(name)), self.stem)

    def beside(self, name: str) -> "Source | None":
        paths = (self.path.parent / name, self.path.parent / f"{name}.gz")
        return next(self.sources.among(paths), None)

    def siblings(self) -> list["Source"]:
        return self.sources.inside(self.path.parent)

    def error(self, cause: str, mend: str = COPY_AGAIN, line: int | None = None) -> InputError:
        return InputError(Problem(cause, mend, file=self.name, line=line))

    def no_items(self, cause: str, mend: str) -> NoItems:
        return NoItems(Problem(cause, mend, file=self.name))

    def check_size(self, size: int, limit: int | None = None) -> None:
        limit = limit or MOST_BYTES
        if size > limit:
            raise self.error(
                f"Unpacked, it is past the limit of {limit / 2**30:g} GiB.",
                "Split the evaluation into several logs.",
            )

    @contextmanager
    def reading(self, *damage: type[Exception]) -> Iterator[None]:
        """Count the file as read, and word whatever stops it from being read."""
        self.sources.read.add(self.path)
        faults: tuple[type[Exception], ...] = (OSError, EOFError, zlib.error, *damage)
        try:
            yield
        except InputError:
            raise
        except PermissionError:
            raise self.error("It may not be read.", "Change its permissions.") from None
        except faults:
            raise self.error("It is cut short or damaged.") from None

    @contextmanager
    def taken_as(self, harness: str) -> Iterator[None]:
        """Readers take a format's structure for granted, so that what breaks it is worded once."""
        try:
            yield
        except InputError:
            raise
        except (OSError, EOFError, zlib.error):
            raise self.error("A file that belongs with it cannot be read.") from None
        except (LookupError, TypeError, AttributeError, ValueError, ArithmeticError) as error:
            fault = (
                f"a record lacks `{error.args[0]}`"
                if isinstance(error, KeyError)
                else f"a field holds the wrong kind of value ({error})"
            )
            raise self.error(
                f"It looks like a log of {harness}, but {fault}.",
                "Use the files as the harness wrote them, or move this one out of the folder.",
            ) from error

    @contextmanager
    def _open(self) -> Iterator[BufferedIOBase]:
        with self.path.open("rb") as file:
            yield gzip.GzipFile(fileobj=file) if file.peek(2)[:2] == b"\x1f\x8b" else file

    def head(self, size: int) -> bytes:
        with self._open() as file:
            return file.read(size)

    def content(self) -> bytes:
        with self.reading(), self._open() as file:
            # Seeking finds the unpacked size without holding the content in memory.
            file.seek(MOST_BYTES)
            self.check_size(MOST_BYTES + len(file.read(1)))
            file.seek(0)
            return file.read()

    def text(self) -> str:
        data = self.content()
        try:
            return data.decode(json.detect_encoding(data))
        except UnicodeDecodeError as error:
            line = data.count(b"\n", 0, error.start) + 1
            raise self.error("It is cut short, or is not UTF-8 text.", line=line) from None

    def json(self) -> Any:
        return self.parse(self.text())

    @cached_property
    def summary(self) -> Any:
        """The content of a small file that many others refer to."""
        return self.json()

    def records(self) -> Iterator[Any]:
        """The lines of JSON Lines, or the entries of a JSON list."""
        text = self.text()
        if re.match(r"\s*\[", text):
            yield from self.parse(text)
            return
        # Not `splitlines`, which also splits at separators that JSON allows within a string.
        for number, line in enumerate(text.split("\n"), 1):
            if line.strip():
                yield self.parse(line, number)

    def parse(self, text: str | bytes, line: int | None = None) -> Any:
        if _too_deep(text if isinstance(text, bytes) else text.encode()):
            raise self.error(
                f"Its JSON is nested past the limit of {MOST_NESTING} levels.",
                "Move it out of the folder.",
                line,
            )
        try:
            return json.loads(text)
        except json.JSONDecodeError as error:
            cause = f"It is cut short, or is not valid JSON ({error.msg.removesuffix(' at')})."
            within_archive = isinstance(text, bytes)
            raise self.error(cause, line=None if within_archive else line or error.lineno) from None


def listing(folder: Path, pattern: str = "[!.]*") -> list[Path]:
    """What a reader finds by itself, which is nothing outside a confinement."""
    return sorted(filter(allowed, folder.glob(pattern))) if allowed(folder) else []


def _too_deep(data: bytes) -> bool:
    if data.count(b"[") + data.count(b"{") <= MOST_NESTING:
        return False
    unescaped = data.replace(b"\\\\", b"").replace(b'\\"', b"")
    marks = np.frombuffer(unescaped.translate(None, _NOT_STRUCTURE), np.uint8)
    quotes = marks == ord('"')
    brackets = marks[~(np.logical_xor.accumulate(quotes) | quotes)]
    opening = (brackets == ord("[")) | (brackets == ord("{"))
    return bool((opening.astype(np.int8) * 2 - 1).cumsum().max(initial=0) > MOST_NESTING)
