"""Find and read the files that a data set names."""

import glob
import hashlib
import os
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import pandas as pd

from validity.data.beside import LEVELS, key_of, other_than, tables_beside
from validity.data.columns import header_names
from validity.data.logs import Logs, holds_logs, read_logs
from validity.data.spec import DataSpec
from validity.data.tables import SUFFIXES, Table, from_frame, read_table, stem_of, suffix_of
from validity.files import sha256_of
from validity.problems import InputError, Problem, Problems, listed, nearest
from validity.record import Input


@dataclass
class Sources:
    """Reads the tables of one data set, and keeps account of what was read."""

    spec: DataSpec
    base: Path
    inputs: list[Input] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    logs: Logs | None = None
    log_table: Table | None = None
    passed_over: list[Path] = field(default_factory=list)  # in a folder or glob that was named

    def results(self) -> list[Table]:
        if not self.spec.results:
            raise InputError(Problem("The data set names no results.", "Add `results: FILE`."))
        problems, tables = Problems(), []
        paths: list[Path] = []
        for written in self.spec.results:
            with problems.gather("results"):
                paths += self._matching(written)
        logs = [path for path in dict.fromkeys(paths) if holds_logs(path)]
        for path in dict.fromkeys(paths):
            with problems.gather("results"):
                files = [] if path in logs else self._tables_in(path) if path.is_dir() else [path]
                tables += [
                    self._read(file, header_names(self.spec), self.spec.sheet) for file in files
                ]
        if logs:
            with problems.gather("results"):
                self.log_table = self._read_logs(logs)
                tables.append(self.log_table)
        problems.raise_any()
        return tables

    def beside(self) -> list[Path]:
        """The `items` and `systems` tables in the folders of the results."""
        paths: list[Path] = []
        for written in self.spec.results or []:
            with suppress(InputError):
                paths += self._matching(written)
        return tables_beside(paths)

    def unread(self, paths: Sequence[Path]) -> list[Path]:
        return other_than(paths, [self.base / source.path for source in self.inputs])

    def attributes(self, written: str, key: str) -> Table:
        """An `items` or `systems` table."""
        path = self.base / written
        if not path.is_file():
            raise InputError(self._missing(written))
        return self._read(path, header_names(self.spec, [key]), None)

    def frame(self, frame: pd.DataFrame, name: str) -> Table:
        table = from_frame(frame, name)
        rows = np.sort(pd.util.hash_pandas_object(table.frame, index=False).to_numpy())
        digest = hashlib.sha256(rows.tobytes()).hexdigest()
        self.inputs.append(Input(path=name, sha256=digest, rows=len(table.frame)))
        return table

    def _read(self, path: Path, wanted: set[str], sheet: str | None) -> Table:
        name = shown(path, self.base)
        table = read_table(path, name, wanted, encoding=self.spec.encoding, sheet=sheet)
        self.inputs.append(Input(path=name, sha256=sha256_of(path), rows=len(table.frame)))
        return table

    def _read_logs(self, paths: Sequence[Path]) -> Table:
        given = self.spec.metrics["score"].values if "score" in self.spec.metrics else {}
        values = {text: np.nan if number is None else number for text, number in given.items()}
        self.logs = read_logs(paths, metric=self.spec.log_metric, base=self.base, values=values)
        self.notes += self.logs.notes
        # JSON among logs is mostly the harness's own, and their notes account for the rest.
        self.passed_over += [
            file
            for path in paths
            for file in (_tables_under(path) if path.is_dir() else [])
            if "json" not in suffix_of(file)
        ]
        self.inputs += [
            Input(path=shown(path, self.base), sha256=sha256_of(path), rows=None)
            for path in sorted(self.logs.files)
        ]
        return from_frame(self.logs.results, listed(shown(path, self.base) for path in paths))

    def _matching(self, written: str) -> list[Path]:
        path = self.base / written
        if os.path.exists(path):  # noqa: PTH110 - unlike pathlib, this is False for an absurd name
            if not (path.is_dir() or path.is_file()):
                raise InputError(Problem(f"`{written}` is not a regular file.", "Save it as one."))
            return [path]
        found = glob.glob(written, root_dir=self.base, recursive=True)  # noqa: PTH207 - may be absolute
        if not found:
            raise InputError(self._missing(written))
        paths = [self.base / name for name in sorted(found)]
        self.passed_over += [path for path in paths if suffix_of(path) in SUFFIXES]
        return self._without_attributes(paths)

    def _tables_in(self, folder: Path) -> list[Path]:
        files = _tables_under(folder)
        self.passed_over += files
        named = [path for path in files if path.parent == folder and stem_of(path) == "results"]
        tables = named or self._without_attributes(files)
        name = shown(folder, self.base)
        if not tables:
            mend = "Name a CSV, TSV, xlsx, Parquet or JSON file, or a folder that holds some."
            raise InputError(Problem(f"`{name}` holds no tables and no harness logs.", mend))
        if unread := [path for path in self._without_attributes(files) if path not in tables]:
            others = listed(path.name for path in unread)
            self.notes.append(f"{name}: {tables[0].name} taken as the results, and not {others}.")
        return tables

    def _without_attributes(self, paths: list[Path]) -> list[Path]:
        declared = [self.base / name for name in (self.spec.items, self.spec.systems) if name]
        kept = [p for p in paths if p not in declared and stem_of(p) not in LEVELS]
        return [path for path in kept if key_of(path) not in LEVELS] or kept

    def _missing(self, written: str) -> Problem:
        path = self.base / written
        try:
            beside = [other.name for other in path.parent.iterdir()]
        except (OSError, ValueError):
            beside = []
        if (match := nearest(path.name, beside)) is not None:
            mend = f"Did you mean `{Path(written).with_name(match).as_posix()}`?"
        else:
            folder = os.path.normpath(self.base)
            mend = f"Check the name. Paths start from `{folder}` (see `data_dir`, `--data-dir`)."
        return Problem(f"There is no file `{written}`.", mend)


def _tables_under(folder: Path) -> list[Path]:
    return [
        path
        for path in sorted(folder.rglob("*"))
        if suffix_of(path) in SUFFIXES and path.is_file() and path.name[0] not in ".~"
    ]


def shown(path: Path, base: Path) -> str:
    """A path as records and messages give it: relative, and with forward slashes."""
    try:
        return Path(os.path.relpath(path, base)).as_posix()
    except ValueError:  # on another drive
        return path.as_posix()


def name_of(results: Path) -> str:
    """What to call an argument or a report on these results."""
    path = Path(os.path.abspath(results))  # noqa: PTH100 - unlike pathlib, this resolves `..` alone
    names = [
        path.name if path.is_dir() else stem_of(path),
        *(folder.name for folder in path.parents),
    ]
    telling = (name for name in names if name not in ("results", "evidence") and "*" not in name)
    return next(telling) or "results"
