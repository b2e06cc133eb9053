"""Totals as a system × benchmark table, with what is known of each figure."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from validity.data.cells import Labels, folded, labelled, names_of
from validity.data.scope import Scope
from validity.data.suites import conditions_of, errors_of, has_errors
from validity.stats.arrays import Codes, Floats, Mask, combine
from validity.stats.effects import Effects
from validity.stats.means import Bounds
from validity.stats.totals import implied_count, near_an_end, reported

_PERCENT = (0.0, 100.0)
# An error worth more items than this, beside a percentage, is more likely that of a fraction.
_MOST_IMPLIED = 200_000
_UNSTATED = ("", "-", "–", "—", "?", "na", "n/a", "nan", "null", "unknown", "not stated", "미상")


@dataclass(frozen=True, eq=False)
class SuiteTable:
    """Every array is systems × benchmarks. Totals with no `suite` have one benchmark, named ""."""

    systems: list[str]
    benchmarks: list[str]
    scores: Floats
    counts: Floats
    errors: Floats
    conditions: dict[str, Labels]  # by column, flattened, and "" where one is not stated
    fractions: Mask  # at most 1, beside another system's percentage
    bounds: Bounds | None
    assumed: bool  # the bounds were not declared

    @classmethod
    def of(cls, scope: Scope) -> "SuiteTable":
        """With the benchmarks of all the data set's systems, whatever `about` says."""
        field = scope.with_all_systems() if scope.dataset.spec.suite else scope
        return field.once(_read).part(np.searchsorted(field.systems, scope.systems))

    def part(self, systems: Codes | None = None, benchmarks: Codes | None = None) -> Self:
        cells = np.arange(self.scores.size).reshape(self.scores.shape)
        systems = np.arange(len(self.systems)) if systems is None else systems
        benchmarks = np.arange(len(self.benchmarks)) if benchmarks is None else benchmarks
        cells = cells[np.ix_(systems, benchmarks)]
        return replace(
            self,
            systems=[self.systems[at] for at in systems],
            benchmarks=[self.benchmarks[at] for at in benchmarks],
            scores=self.scores.take(cells),
            counts=self.counts.take(cells),
            errors=self.errors.take(cells),
            conditions={name: own[cells.ravel()] for name, own in self.conditions.items()},
            fractions=self.fractions.take(cells),
        )

    def named(self, benchmarks: Mask) -> list[str]:
        return [self.benchmarks[at] for at in np.flatnonzero(benchmarks)]

    def stated(self, column: str) -> np.ndarray:
        return np.asarray(self.conditions[column], dtype=object).reshape(self.scores.shape)

    @property
    def skipped(self) -> Mask:
        return np.isnan(self.scores)

    @cached_property
    def tiny_errors(self) -> Mask:
        """Where no count stands beside a standard error too small to believe."""
        tiny = self.errors == 0
        if self.bounds == _PERCENT:
            tiny |= implied_count(self.scores, self.errors, _PERCENT) > _MOST_IMPLIED
        return np.asarray(tiny & np.isnan(self.counts))

    @cached_property
    def extreme(self) -> Mask:
        """Where no count stands beside a total too near an end of the scale for its error."""
        if self.bounds is None:
            return np.zeros(self.scores.shape, dtype=bool)
        return near_an_end(self.scores, self.errors, self.bounds) & np.isnan(self.counts)

    @cached_property
    def cells(self) -> Effects:
        """Every total with its interval, system by system."""
        counts = np.where(self.fractions, np.nan, self.counts).ravel()
        errors = np.where(
            self.fractions | self.tiny_errors | self.extreme, np.nan, self.errors
        ).ravel()
        rough = self.assumed or bool((np.isnan(counts) & ~np.isnan(errors)).any())
        return reported(self.scores.ravel(), counts, errors, self.bounds, approximate=rough)

    @cached_property
    def bounded(self) -> Mask:
        return np.isfinite(self.cells.plain[0]).reshape(self.scores.shape)

    @cached_property
    def settings(self) -> Codes:
        """A code that totals share if their conditions are the same, or equally unstated."""
        codes = [self.fractions.ravel().astype(int), *(c.codes for c in self.conditions.values())]
        return combine(codes)[0].reshape(self.scores.shape)

    def differing(self, one: int, other: int, benchmark: int) -> list[str]:
        """The conditions that two systems' totals do not share."""
        first, second = (at * len(self.benchmarks) + benchmark for at in (one, other))
        return [name for name, own in self.conditions.items() if own[first] != own[second]]


def _read(scope: Scope) -> SuiteTable:
    dataset, scores, rows = scope.dataset, scope.matrix, scope.rows.scored()
    counts, errors = np.full((2, scores.size), np.nan)
    # Of several runs, the least favourable.
    if scope.has_counts:
        np.fmin.at(counts, rows.cell, rows.numbers("n"))
    headline = scope.metric.name == dataset.headline
    if headline and has_errors(dataset):
        np.fmax.at(errors, rows.cell, rows.of(errors_of(dataset)))
    # No shorter scale lets scores vary more than percentages do, so their intervals are safe.
    values = np.nan_to_num(scope.metric.values)
    percent = bool(dataset.spec.suite and headline and ((values >= 0) & (values <= 100)).all())
    bounds = scope.scale or (_PERCENT if percent else None)
    return SuiteTable(
        scope.systems,
        scope.items,
        scores,
        counts.reshape(scores.shape),
        errors.reshape(scores.shape),
        {name: _by_cell(scope, name) for name in conditions_of(dataset)},
        _fractions(scope) if percent and bounds == _PERCENT else np.zeros(scores.shape, dtype=bool),
        bounds,
        assumed=scope.scale is None,
    )


def _by_cell(scope: Scope, column: str) -> Labels:
    rows, held = scope.rows.scored(), [set[str]() for _ in range(scope.matrix.size)]
    labels = rows.labels(column)
    texts = [folded(text).removesuffix(".0") for text in names_of(labels)]
    for cell, code in zip(rows.cell, labels.codes, strict=True):
        held[cell].add("" if texts[code] in _UNSTATED else texts[code])
    return labelled(np.arange(len(held)), [" and ".join(sorted(own - {""})) for own in held])


def _fractions(scope: Scope) -> Mask:
    """A score that is written with % is what it says."""
    scores, rows = scope.matrix, scope.rows
    small = (scores > 0) & (scores <= 1) & (scores > 10).any(axis=0)
    if small.any() and scope.metric.name in scope.dataset.frame:
        signed = np.char.endswith(np.asarray(rows.labels(scope.metric.name), dtype=str), "%")
        small.flat[rows.cell[signed]] = False
    return np.asarray(small)
