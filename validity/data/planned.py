"""A data set whose results are yet to be gathered, and how to tell that they have come."""

import os
import zlib
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from validity.data.cells import Labels, column_key, labelled
from validity.data.dataset import Dataset, Filter, Level, Metric, by_outcome
from validity.data.folders import files_under, matching
from validity.data.spec import Choice, DataSpec, MetricSpec
from validity.data.tables.formats import opened, suffix_of
from validity.problems import InputError
from validity.stats.arrays import Floats

_LONGEST_HEADER = 10_000  # bytes


@dataclass(frozen=True, eq=False)
class Planned(Dataset):
    """It has no rows, and any column or value that an argument names."""

    @classmethod
    def of(cls, name: str, spec: DataSpec, *, scored: bool = True) -> "Planned":
        """`scored` says that a column `score` is to come, beside any declared metrics."""
        given = frozenset(["score"] * scored)
        return cls(name, spec, pd.DataFrame(), {}, given, frozenset(["score", "status"]))

    def has(self, column: str) -> bool:
        return True

    def level(self, column: str) -> Level:
        return "system" if column_key(column) == "system" else "row"

    def labels(self, column: str) -> Labels:
        return labelled(np.zeros(0, dtype=np.int8), [])

    def numbers(self, column: str, spec: MetricSpec | None = None) -> Floats:
        return np.zeros(0)

    def metric(self, name: str) -> Metric:
        key = column_key(name)
        if key not in self._metrics:
            spec = self.declared.get(key, MetricSpec())
            better = spec.higher_is_better
            better = True if key == "score" and better is None else better
            self._metrics[key] = Metric(key, np.zeros(0), spec.scale, better, spec.definition)
        return self._metrics[key]

    def filter(self, column: str, choice: Choice) -> Filter:
        if column_key(column) in self.outcomes:
            raise InputError(by_outcome(column))
        return Filter(column_key(column), frozenset(choice.values), choice.negated)


def awaited(spec: DataSpec, base: Path) -> list[str]:
    """Those of the `results` that lead to no file, or to none with more than its headers."""
    names = (written for written in spec.results or [] if isinstance(written, str))
    return [w for w in names if not any(_holds_rows(path, base) for path in matching(w, base))]


def _holds_rows(path: Path, base: Path) -> bool:
    if os.path.isdir(path):  # noqa: PTH112 - False for an absurd name
        return any(_holds_rows(file, base) for file in files_under(path, base))
    if not path.is_file():
        return True  # whatever it is, the reader will say
    try:
        with opened(path) as stream:
            start = stream.read(_LONGEST_HEADER + 1)
    except (OSError, EOFError, zlib.error):
        return True
    lines = [line for line in start.splitlines() if line.strip(b" \t,;\0")]
    return len(start) > _LONGEST_HEADER or len(lines) > (suffix_of(path) in (".csv", ".tsv"))
