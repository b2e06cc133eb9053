"""A data set once read: results, the attributes joined to them, and the metrics in them."""

import hashlib
import re
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field, replace
from decimal import Decimal
from functools import cached_property
from itertools import chain
from typing import Any, Literal

import numpy as np
import pandas as pd

from validity.data.cells import (
    Labels,
    Numbers,
    among,
    as_labels,
    as_numbers,
    column_key,
    labelled,
    names_of,
)
from validity.data.columns import CHOSE_FIRST, KEYS, OF
from validity.data.columns import ERRORED as ERRORED
from validity.data.columns import FILE as FILE
from validity.data.contents import Contents
from validity.data.pasting import flow, paste_values
from validity.data.spec import Choice, DataSpec, MetricSpec
from validity.data.statuses import OK_STATUSES as OK_STATUSES
from validity.data.statuses import is_ok, status_key, tells_of_reply
from validity.data.tables.column_kinds import names
from validity.data.tables.input_table import InputTable
from validity.problems import InputError, Problem, Problems, counted, listed, quoted, suggest
from validity.record import Input
from validity.stats.arrays import Floats, Mask

Level = Literal["row", "item", "system"]


@dataclass(frozen=True)
class Metric:
    name: str
    values: Floats  # one per row, NaN where unscored
    scale: tuple[float, float] | None
    higher_is_better: bool | None
    definition: str | None
    notes: tuple[str, ...] = ()  # on how it was read

    @cached_property
    def within_one(self) -> bool:
        return not ((self.values < 0) | (self.values > 1)).any()


@dataclass(frozen=True)
class Filter:
    """Keeps the rows whose `column` holds one of `values`, or none of them."""

    column: str
    values: frozenset[str]
    negated: bool = False

    def passes(self, labels: Labels) -> Mask:
        found = among(labels, self.values)
        return ~found if self.negated else found

    def __str__(self) -> str:
        shown = listed((value or "blank" for value in sorted(self.values)), conjunction="or")
        return f"{self.column} is {'not ' if self.negated else ''}{shown}"


@dataclass(frozen=True, eq=False)
class Filling:
    """How unknown results were put at the ends of the scale. Each mask runs along the rows."""

    unknown: Mask
    favoured: Mask  # where one would be put at the best end


@dataclass(frozen=True, eq=False)
class Dataset:
    """`frame` has every key column, and is sorted by them. Its index numbers the rows of files."""

    name: str
    spec: DataSpec
    frame: pd.DataFrame
    tables: Mapping[str, InputTable]  # of attributes, under `item` and `system`
    given: frozenset[str]  # the columns that the results really have
    outcomes: frozenset[str]  # score, status, and the columns that they were made from
    inputs: tuple[Input, ...] = ()
    notes: tuple[str, ...] = ()  # on how the files and the declared metrics were read
    origins: Mapping[str, list[str]] = field(default_factory=dict)  # our column → the file's
    score_name: str = "score"  # as the file or the log knew the headline
    contents: Contents = field(default_factory=Contents)
    reference: str | None = None
    revisions: Mapping[str, Floats] = field(default_factory=dict)  # in place of these columns
    advice: tuple[str, ...] = ()  # those of the notes that speak of files that are no inputs
    filling: Filling | None = None  # of the headline
    lasting: dict[str, Any] = field(default_factory=dict)  # memos that hold whatever the rows
    # Memos, which a copy starts without.
    scopes: dict[Any, Any] = field(default_factory=dict, init=False)
    _metrics: dict[str, Metric] = field(default_factory=dict, init=False)
    _column_notes: dict[str, tuple[str, ...]] = field(default_factory=dict, init=False)

    @property
    def systems(self) -> list[str]:
        return names_of(self.labels("system"))

    @property
    def columns(self) -> list[str]:
        attributes = (name for table in self.tables.values() for name in table.frame)
        own = (name for name in self.frame if name in self.given)
        return list(dict.fromkeys(map(str, [*own, *attributes, "system"])))

    @property
    def of_votes(self) -> bool:
        return self.spec.layout == "battles"

    @property
    def design(self) -> list[str]:
        return [column_key(name) for name in self.spec.design]

    @cached_property
    def declared(self) -> dict[str, MetricSpec]:
        """The metrics: `score`, where there is one, then those that `metrics` names."""
        named = {column_key(name): spec for name, spec in self.spec.metrics.items()}
        return ({"score": MetricSpec()} if "score" in self.given else {}) | named

    @property
    def headline(self) -> str:
        return next(iter(self.declared))

    @property
    def fingerprint(self) -> str:
        """The file's SHA-256, or for several files that of their hashes."""
        hashes = sorted(source.sha256 for source in self.inputs)
        return (
            hashes[0] if len(hashes) == 1 else hashlib.sha256("".join(hashes).encode()).hexdigest()
        )

    @property
    def unread_files(self) -> list[str]:
        return list(self.contents.files)

    def unread(self, read: Collection[str]) -> list[str]:
        """Every column, sheet and table that nothing read, given the columns that checks did."""
        spec = self.spec
        named = [*spec.design, *spec.where, spec.cluster, spec.weights and spec.weights.by]
        ours = {
            *KEYS,
            "status",
            "cached",
            *self.declared,
            *([] if self.has("item") else ["n", "se"]),
        }
        named += [*spec.scoring.columns, *self.origins.get("score", [])]
        ours.update(map(column_key, filter(None, [*read, *named])))
        return self.contents.unread(ours, self.origins, self.tables)

    def revised(
        self,
        values: Mapping[str, Floats],
        frame: pd.DataFrame | None = None,
        filling: Filling | None = None,
    ) -> "Dataset":
        """The same data set with other numbers in some columns and, in `frame`, further rows."""
        kept = {} if frame is not None else self.revisions
        revisions = {**kept, **values}
        frame = self.frame if frame is None else frame
        revised = replace(self, frame=frame, notes=(), revisions=revisions, filling=filling)
        for name, numbers in revisions.items():
            revised._metrics[name] = replace(self.metric(name), values=numbers)
        return revised

    def noted(self, *notes: str) -> "Dataset":
        """With further notes. The rows are the same, so no metric need be read again."""
        noted = replace(self, notes=tuple(dict.fromkeys([*self.notes, *notes])))
        noted._metrics.update(self._metrics)
        return noted

    def counted(self, rows: int) -> str:
        """As the file has them: a vote is two of our rows."""
        return counted(-(-rows // 2), "vote") if self.of_votes else counted(rows, "row")

    def notes_on(self, column: str) -> tuple[str, ...]:
        """On how a column is read as numbers. A `Metric` carries its own."""
        if column_key(column) not in self._column_notes:
            self.numbers(column)
        return self._column_notes.get(column_key(column), ())

    def notes_with_readings(self) -> list[str]:
        """`notes`, then those on each further column and metric that has been asked for."""
        later = [
            self._metrics[key].notes if key in self._metrics else notes
            for key, notes in self._column_notes.items()
        ]
        return list(dict.fromkeys(chain(self.notes, *later)))

    def has(self, column: str) -> bool:
        return column_key(column) in self.columns

    def level(self, column: str) -> Level:
        """What the column describes, going by the table that holds it."""
        key = column_key(column)
        if key in ("item", "system"):
            return "item" if key == "item" else "system"
        if key in self.frame:
            return "row"
        for level in ("item", "system"):
            if level in self.tables and key in self.tables[level].frame:
                return level
        raise InputError(Problem(f"There is no column `{column}`.", suggest(column, self.columns)))

    def labels(self, column: str) -> Labels:
        """The column as text, one value per row of results."""
        key, level = column_key(column), self.level(column)
        if key in self.frame:
            return as_labels(self.frame[key])
        owners = self.labels(level)
        return self.attribute(level, key, names_of(owners))[owners.codes]

    def numbers(self, column: str, spec: MetricSpec | None = None) -> Floats:
        """The column as numbers, one per row of results. Text that is no number is an error."""
        if column_key(column) in self.revisions:
            return self.revisions[column_key(column)]
        key, level, spec = (
            column_key(column),
            self.level(column),
            spec or self.declared.get(column_key(column)),
        )
        if spec and spec.mean_of:
            return self._mean_of(key, spec)
        return self._numbers(key, level, spec, key)

    def _mean_of(self, metric: str, spec: MetricSpec) -> Floats:
        """A row with a blank part is unscored: the mean of the rest would reward the blank."""
        keys = [column_key(part) for part in spec.mean_of]
        parts = np.array([self._numbers(key, "row", spec, metric) for key in keys])
        low, high = spec.scale or (-np.inf, np.inf)
        outside = (parts < low) | (parts > high)
        if (wrong := outside & ~(self.failed | self.own_failure)).any():
            part, at = (int(place) for place in np.argwhere(wrong)[0])
            cause = (
                f"The mark {parts[part, at]:g} for `{spec.mean_of[part]}` is outside the scale of "
                f"{low:g} to {high:g}."
            )
            mend = "Correct the mark or the scale."
            if codes := _codes_among(parts[wrong]):
                line = paste_values(metric, spec, dict.fromkeys(codes))
                mend += f" If {listed(codes)} stands for no mark, say so: {line}."
            raise InputError(self.problem(cause, mend, at))
        parts[outside] = np.nan
        notes = [note for key in keys for note in self._column_notes[key]]
        if partly := int((np.isnan(parts).any(axis=0) & ~np.isnan(parts).all(axis=0)).sum()):
            notes.append(f"{counted(partly, 'row')} with a blank part of `{metric}` left unscored.")
        self._column_notes[metric] = tuple(notes)
        means: Floats = parts.mean(axis=0)
        return means

    def _numbers(self, key: str, level: Level, spec: MetricSpec | None, metric: str) -> Floats:
        frame = self.frame if key in self.frame else self.tables[level].frame
        percent = 1.0 if spec and spec.scale and spec.scale[1] == 100 else 0.01
        found = as_numbers(frame[key], spec.values if spec else None, percent=percent)
        if found.unread:
            raise InputError(
                *self._unread(key, metric, found, None if frame is self.frame else level)
            )
        if found.mixed:
            raise InputError(self._mixed(key, found.mixed, None if frame is self.frame else level))
        note = f"Column `{key}`: read {listed(found.readings)}."
        self._column_notes[key] = (note,) if found.readings else ()
        if frame is self.frame:
            return found.values
        owners = self.labels(level)
        places = self._places(level, names_of(owners))
        numbers: Floats = np.append(found.values, np.nan)[places][owners.codes]
        return numbers

    def attribute(self, level: str, column: str, ids: list[str]) -> Labels:
        """A column of the `items` or `systems` table, for the ids given. Blank where unlisted."""
        labels = self.tables[level].labels(column)
        return labelled(np.append(labels.codes, -1)[self._places(level, ids)], names_of(labels))

    def filter(self, column: str, choice: Choice) -> Filter:
        """Check a `where` against the data. Values match in any case, and 1.0 matches 1."""
        key = column_key(column)
        if key in self.outcomes:
            raise InputError(by_outcome(column))
        level = self.level(column)
        known = names_of(self.labels(key) if key in self.frame else self.tables[level].labels(key))
        is_id = key == "item" or names("system", key) or names("id", key)
        exact, values, problems = {*known, ""}, set(), Problems()
        for value in choice.values:
            matches = [value] if value in exact else []
            # Two ids may differ in no more than their spelling, but two settings do not.
            if not (matches and is_id):
                matches += [name for name in known if _same(name, value, is_id=is_id)]
            if not matches:
                problems.add(
                    f"No row has `{value}` as its {key}.", suggest(value, filter(None, known))
                )
            values.update(matches)
        problems.raise_any()
        return Filter(key, frozenset(values), choice.negated)

    def filters(self, where: Mapping[str, Choice]) -> frozenset[Filter]:
        problems, found = Problems(), set()
        for column, choice in where.items():
            with problems.gather(column):
                found.add(self.filter(column, choice))
        problems.raise_any()
        return frozenset(found)

    @cached_property
    def own_failure(self) -> Mask:
        own = set(map(status_key, self.spec.own_failures))
        status = self.labels("status")
        return among(status, [name for name in names_of(status) if status_key(name) in own])

    @property
    def spells_out_ok(self) -> bool:
        return any(name and is_ok(name, self.spec) for name in names_of(self.labels("status")))

    @cached_property
    def failed(self) -> Mask:
        """Rows that went wrong through no fault of the system."""
        status = self.labels("status")
        fine = [name for name in names_of(status) if is_ok(name, self.spec)]
        return ~among(status, fine) & ~self.own_failure

    def metric(self, name: str) -> Metric:
        key = column_key(name)
        if key not in self._metrics:
            self._metrics[key] = self._read_metric(key, self.declared.get(key, MetricSpec()))
        return self._metrics[key]

    def problem(self, cause: str, mend: str, position: int) -> Problem:
        """A problem with one row of results."""
        file, row = self.frame[FILE].iloc[position], self.frame.index[position]
        return Problem(cause, mend, file=str(file), row=int(row))

    def _notes_on_statuses(self) -> Iterator[str]:
        statuses = names_of(self.labels("status"))
        fine = [name for name in statuses if is_ok(name, self.spec)]
        if taken := [name for name in fine if status_key(name) not in ("ok", "")]:
            yield f"The status {quoted(taken)} is taken as ok."
        if "" in fine and len(statuses) > 1:
            yield f"A blank status is taken as {'unknown' if self.spells_out_ok else 'ok'}."

    def _places(self, level: str, ids: list[str]) -> Any:
        known = pd.Index(np.asarray(self.tables[level].labels(level)), dtype=object)
        return known.get_indexer(pd.Index(ids, dtype=object))

    def _read_metric(self, name: str, spec: MetricSpec) -> Metric:
        values, scale = self.numbers(name, spec), spec.scale
        notes = [*self.notes_on(name), *self._notes_on_statuses()]
        better = (
            True if name == "score" and spec.higher_is_better is None else spec.higher_is_better
        )
        outside = (values < (scale or (0, 1))[0]) | (values > (scale or (0, 1))[1])
        wrong = outside & ~(self.failed | self.own_failure)
        if wrong.any():  # a reply that ended well may have had no grade
            status = self.labels("status")
            wrong &= ~among(status, filter(tells_of_reply, names_of(status)))
        # A failed row may hold a code such as -1. A large value is more likely a real one.
        scale = (0.0, 1.0) if self.of_votes and name == CHOSE_FIRST else scale
        unbounded = name == "score" and OF in self.frame  # a ratio, whatever its rows have
        if scale is None and not (unbounded or wrong.any() or (values > 1).any()):
            scale = (0.0, 1.0)
            notes.append(f"`{name}` lies within 0 to 1, which is taken as its scale.")
        elif scale is None:
            notes.append(
                f"`{name}` has no declared scale, so its intervals are approximate. "
                f"{scale_hint(name)}"
            )
        elif wrong.any():
            at, others = int(wrong.argmax()), int(wrong.sum()) - 1
            cause = (
                f"The {name} {values[at]:g} is outside its scale of {scale[0]:g} to {scale[1]:g}"
            )
            cause += f", as in {counted(others, 'other row')}." if others else "."
            mend = (
                "Correct the value or the scale, or give the row a `status` that says what failed."
            )
            if codes := _codes_among(values[wrong]):
                line = paste_values(name, spec, dict.fromkeys(codes))
                mend += f" If {listed(codes)} stands for no score, say so: {line}."
            raise InputError(self.problem(cause, mend, at))
        if scale is not None and outside.any():
            values = np.where(outside, np.nan, values)
            kind = "row" if (outside & ~(self.failed | self.own_failure)).any() else "failed row"
            notes.append(
                f"{counted(int(outside.sum()), kind)} with `{name}` outside its scale "
                "taken as unscored."
            )
        if name == self.headline and (untrusted := self._untrusted(values, scale, better)).any():
            values = np.where(untrusted, np.nan, values)
            notes.append(
                f"Rows with an error were given marks, so the {name} of all "
                f"{counted(int(untrusted.sum()), 'such row')} is in doubt, and they are unscored."
            )
        own = np.isnan(values) & self.own_failure
        if scale is not None and better is not None and own.any():
            values = np.where(own, scale[0] if better else scale[1], values)
            notes.append(
                f"{counted(int(own.sum()), 'row')} with no `{name}` scored worst, as the system's "
                "own failure."
            )
        said = self.of_votes and name in (self.headline, CHOSE_FIRST)  # by the reader of votes
        if not said and len(unscored := np.flatnonzero(np.isnan(values))):
            first = self.problem("", "", int(unscored[0]))
            notes.append(
                f"No `{name}` in {counted(len(unscored), 'row')} of {len(values):,}, such as row "
                f"{first.row} of {first.file}.{' Means leave those out.' * (not self.spec.suite)}"
            )
        return Metric(name, values, scale, better, spec.definition, tuple(notes))

    def _untrusted(
        self, values: Floats, scale: tuple[float, float] | None, better: bool | None
    ) -> Mask:
        """The scored rows with an error, if any has marks: the scorer then did not heed errors."""
        if ERRORED not in self.frame:
            return np.zeros(len(values), dtype=bool)
        errored: Mask = self.frame[ERRORED].to_numpy() & self.failed & ~np.isnan(values)
        if not errored.any():
            return errored
        low, high = scale or (np.nanmin(values), np.nanmax(values))
        return errored & bool((values[errored] != (high if better is False else low)).any())

    def _mixed(self, column: str, rows: tuple[int, int], level: str | None) -> Problem:
        table = self if level is None else self.tables[level]
        signed, plain = (table.frame[column].iloc[at] for at in rows)
        other = table.problem("", "", rows[0])
        cause = (
            f"The {column} `{plain}` could be either of two numbers, a fraction or a percentage, "
            f"since row {other.row} of {other.file} has `{signed}`."
        )
        mend = "Write them all one way, with % on all or none."
        if (spec := self.declared.get(column)) and spec.scale and spec.scale[1] == 100:
            mend += " If those without % are fractions, leave out the scale: both then read right."
        return table.problem(cause, mend, rows[1])

    def _unread(self, column: str, metric: str, found: Numbers, level: str | None) -> list[Problem]:
        place = self.problem if level is None else self.tables[level].problem
        problems = []
        for text, at in list(found.unread.items())[:5]:
            if text in found.ambiguous:
                cause = f"The {column} `{text}` could be either of two numbers."
                mend = (
                    "Write the whole column one way: a decimal point, no thousands mark, and % "
                    "on all or none."
                )
            else:
                cause = f"The {column} `{text[:60]}` is not a number."
                mend = "Correct it, or leave it blank."
                if len(text) <= 60:
                    spec = self.declared.get(metric, MetricSpec())
                    mend = (
                        "Correct it, leave it blank, or give the number that each such text stands "
                        f"for (`null` for none): {paste_values(metric, spec, {text: 'NUMBER'})}."
                    )
            problems.append(place(cause, mend, at))
        if (more := len(found.unread) - len(problems)) > 0:
            cause = (
                f"`{column}` has {counted(more, 'further value')} that cannot be read as numbers."
            )
            problems.append(Problem(cause, "Is it the right column?", file=problems[0].file))
        return problems


def by_outcome(column: str) -> Problem:
    cause = f"`where` may not name `{column}`: choosing rows by their outcome biases every figure."
    return Problem(cause, "Filter on what was fixed before the run.")


def scale_hint(metric: str) -> str:
    entry = flow({metric: {"scale": ["LOW", "HIGH"]}})
    return f"Declare it: `metrics: {entry}` (`--scale LOW,HIGH`)."


def _codes_among(outside: Floats) -> list[str]:
    """These values, if all look like codes for no score. Any other puts the scale in doubt."""
    texts = [f"{value + 0:.15g}" for value in np.unique(outside)[:4]]
    usual = all(re.fullmatch(r"0|-1|-9|-100|-?(9{2,}|9+[78]|88+|77+)", text) for text in texts)
    return texts if usual and len(texts) <= 3 else []


def _same(name: str, value: str, *, is_id: bool) -> bool:
    """Equal but for case, or for how a flag or a number is spelt. `007` is never 7."""

    def meant(text: str) -> str | Decimal:
        text = {"true": "1", "false": "0"}.get(text.casefold(), text.casefold())
        number = (
            r"-?(0|[1-9]\d*)(\.0)?" if is_id else r"-?(0|[1-9]\d*|(?=\.\d))(\.\d+|,(?!\d{3}$)\d+)?"
        )
        return Decimal(text.replace(",", ".")) if re.fullmatch(number, text) else text

    return meant(name) == meant(column_key(value))
