"""Find and read the files that a data set names."""

import hashlib
import os
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import pandas as pd

from validity.data.beside import key_of, tables_beside
from validity.data.columns import LEVELS, header_names
from validity.data.folders import files_under, matching
from validity.data.folders import shown as shown
from validity.data.logs import Logs, holds_logs, read_logs
from validity.data.spec import DataSpec
from validity.data.tables.formats import SUFFIXES, stem_of, suffix_of
from validity.data.tables.frames import from_frame
from validity.data.tables.input_table import InputTable
from validity.data.tables.reading import read_results, read_table
from validity.data.typed_rows import typed_table
from validity.files import confined, sha256_of
from validity.problems import InputError, Problem, Problems, listed, nearest
from validity.record import Input


@dataclass(frozen=True)
class Reading:
    """The tables in some files, and the account of how they were read."""

    tables: list[InputTable] = field(default_factory=list)
    inputs: list[Input] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    passed_over: list[Path] = field(default_factory=list)  # in a folder or glob that was named
    logs: Logs | None = None  # whose table is the last

    def __add__(self, other: "Reading") -> "Reading":
        return Reading(
            self.tables + other.tables,
            self.inputs + other.inputs,
            self.notes + other.notes,
            self.passed_over + other.passed_over,
            other.logs,
        )


def read_frame(frame: pd.DataFrame, name: str, spec: DataSpec) -> Reading:
    table = from_frame(frame, name, header_names(spec))
    rows = np.sort(pd.util.hash_pandas_object(table.frame, index=False).to_numpy())
    digest = hashlib.sha256(rows.tobytes()).hexdigest()
    return Reading([table], [Input(path=name, sha256=digest, rows=len(table.frame))])


@dataclass(frozen=True)
class Sources:
    """The files of one data set."""

    spec: DataSpec
    base: Path

    def results(self) -> Reading:
        if not self.spec.results:
            raise InputError(Problem("The data set names no results.", "Add `results: FILE`."))
        problems, matches, paths = Problems(), list[Path](), list[Path]()
        for written in self.spec.files:
            with problems.gather("results"):
                every, results = self._matching(written)
                matches, paths = matches + every, paths + results
        reading = Reading(passed_over=[path for path in matches if suffix_of(path) in SUFFIXES])
        if len(self.spec.files) < len(self.spec.results):
            with problems.gather("results"):
                table, source = typed_table(self.spec.results)
                reading += Reading([table], [source])
        logs = []
        for path in dict.fromkeys(paths):
            with problems.gather("results"):
                if holds_logs(path, self.base):
                    logs.append(path)
                else:
                    reading += self._folder(path) if path.is_dir() else self._file(path)
        if logs:
            with problems.gather("results"):
                reading += self._logs(logs)
        problems.raise_any()
        return reading

    def beside(self) -> list[Path]:
        """The `items` and `systems` tables in the folders of the results."""
        paths: list[Path] = []
        for written in self.spec.files:
            with suppress(InputError):
                paths += self._matching(written)[1]
        return tables_beside(paths)

    def attributes(self, written: str, key: str) -> Reading:
        """An `items` or `systems` table."""
        path = self.base / written
        if not os.path.isfile(confined(path)):  # noqa: PTH113 - False for an absurd name
            raise InputError(self._missing(written))
        return self._file(path, key)

    def _file(self, path: Path, key: str | None = None) -> Reading:
        """Results, or the attributes of the `key`."""
        spec, name = self.spec, shown(path, self.base)
        if key:
            wanted = header_names(spec, [key])
            tables = [read_table(path, name, wanted, encoding=spec.encoding, title=f"{key}s")]
        else:
            tables = read_results(path, name, spec)
        rows = sum(len(table.frame) for table in tables)
        return Reading(tables, [Input(path=name, sha256=sha256_of(path), rows=rows)])

    def _logs(self, paths: Sequence[Path]) -> Reading:
        values = {text: np.nan if n is None else n for text, n in self.spec.score_values.items()}
        logs = read_logs(paths, metric=self.spec.log_metric, base=self.base, values=values)
        # JSON among logs is mostly the harness's own, and their notes account for the rest.
        others = [file for path in paths if path.is_dir() for file in self._tables_under(path)]
        others = [file for file in others if "json" not in suffix_of(file)]
        inputs = [
            Input(path=shown(path, self.base), sha256=sha256_of(path), rows=None)
            for path in sorted(logs.files)
        ]
        table = from_frame(logs.results, listed(shown(path, self.base) for path in paths))
        return Reading([table], inputs, list(logs.notes), others, logs)

    def _matching(self, written: str) -> tuple[list[Path], list[Path]]:
        """All that a name or a glob stands for, and those of them that may be results."""
        paths = matching(written, self.base)
        if not paths:
            raise InputError(self._missing(written))
        if paths != [self.base / written]:
            return paths, self._without_attributes([p for p in paths if p.is_dir() or p.is_file()])
        if not (paths[0].is_dir() or paths[0].is_file()):
            raise InputError(Problem(f"`{written}` is not a regular file.", "Save it as one."))
        return [], paths

    def _tables_under(self, folder: Path) -> list[Path]:
        files = sorted(files_under(folder, self.base))
        return [p for p in files if suffix_of(p) in SUFFIXES and p.is_file() and p.name[0] != "~"]

    def _folder(self, folder: Path) -> Reading:
        files, name = self._tables_under(folder), shown(folder, self.base)
        named = [path for path in files if path.parent == folder and stem_of(path) == "results"]
        if not (tables := named or self._without_attributes(files)):
            mend = "Name a CSV, TSV, xlsx, Parquet or JSON file, or a folder that holds some."
            raise InputError(Problem(f"`{name}` holds no tables and no harness logs.", mend))
        others = listed(path.name for path in self._without_attributes(files) if path not in tables)
        notes = [f"{name}: {tables[0].name} taken as the results, and not {others}."] * bool(others)
        return sum(map(self._file, tables), Reading(notes=notes, passed_over=files))

    def _without_attributes(self, paths: list[Path]) -> list[Path]:
        declared = [self.base / name for name in (self.spec.items, self.spec.systems) if name]
        kept = [p for p in paths if p not in declared and stem_of(p) not in LEVELS]
        return [path for path in kept if key_of(path) not in LEVELS] or kept

    def _missing(self, written: str) -> Problem:
        path = self.base / written
        try:
            beside = [other.name for other in confined(path.parent).iterdir()]
        except (OSError, ValueError):
            beside = []
        if (match := nearest(path.name, beside)) is not None:
            mend = f"Did you mean `{Path(written).with_name(match).as_posix()}`?"
        else:
            folder = os.path.normpath(self.base)
            mend = f"Check the name. Paths start from `{folder}` (see `data_dir`, `--data-dir`)."
        return Problem(f"There is no file `{written}`.", mend)


def name_of(results: Path) -> str:
    """What to call an argument or a report on these results."""
    path = Path(os.path.abspath(results))  # noqa: PTH100 - unlike pathlib, this resolves `..` alone
    names = [
        path.name if path.is_dir() else stem_of(path),
        *(folder.name for folder in path.parents),
    ]
    telling = (name for name in names if name not in ("results", "evidence") and "*" not in name)
    return next(telling) or "results"
