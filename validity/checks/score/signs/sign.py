"""What a sign is, what it is shown, and what it reports."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from validity.checks.core.usual_columns import answer_columns, named
from validity.data.cells import Labels, among
from validity.data.rows import Rows
from validity.data.scope import Scope
from validity.data.spec import MetricSpec
from validity.data.tables.column_kinds import names, words_of
from validity.stats.arrays import Codes, Floats, Mask, group_sums

# Amounts that are spent. One system may spend none, or a hundred times what another does.
_SPENT = ("cost", "price", "usd", "latency", "time", "second", "duration", "token", "length")


@dataclass(frozen=True)
class Sighting:
    """A sign, as found in one table."""

    brief: str  # one plain sentence, for the first screen
    detail: str
    remedy: str
    rows: Mask  # of `scope.rows`, those that show it
    certain: bool = False
    of_conditions: bool = False  # the figures are sound, but not all were had in the same way


@dataclass(frozen=True)
class Survey:
    """A scope, with what several signs need to know of it."""

    scope: Scope
    compared: Collection[str] = ()  # settings that the argument already holds to be equal
    baselines: Collection[str] = ()  # systems that the argument expects to fail

    @property
    def rows(self) -> Rows:
        return self.scope.rows

    @property
    def metric(self) -> str:
        """As the file names it."""
        dataset, name = self.scope.dataset, self.scope.metric.name
        return dataset.score_name if name == dataset.headline else name

    @property
    def declared(self) -> MetricSpec:
        return self.scope.dataset.declared.get(self.scope.metric.name, MetricSpec())

    @property
    def is_spent(self) -> bool:
        """As `runtime` and `cost_per_success` are, and `sentiment` and `token_f1` are not."""
        words = words_of(self.metric)
        marks = "per" not in words and (names("score", self.metric) or "winrate" in words)
        return not marks and any(word.removesuffix("s").endswith(_SPENT) for word in words)

    @cached_property
    def scores(self) -> dict[int, Floats]:
        """By system, with none for one that has no score. Rows are in the order of systems."""
        rows = self.rows.scored()
        starts = np.searchsorted(
            rows.system, np.arange(1, len(self.scope.systems), dtype=rows.system.dtype)
        )
        return {at: own for at, own in enumerate(np.split(rows.score, starts)) if len(own)}

    @cached_property
    def ranges(self) -> Mapping[int, tuple[float, float]]:
        return {at: (float(own.min()), float(own.max())) for at, own in self.scores.items()}

    @cached_property
    def span(self) -> tuple[float, float]:
        """The lowest score and the highest."""
        lows, highs = zip(*self.ranges.values(), strict=True)
        return min(lows), max(highs)

    @cached_property
    def answer_columns(self) -> tuple[str | None, str | None]:
        return answer_columns(self.scope)

    @property
    def responses(self) -> Labels | None:
        return self.rows.labels(name) if (name := self.answer_columns[0]) else None

    @property
    def keys(self) -> Labels | None:
        return self.rows.labels(name) if (name := self.answer_columns[1]) else None

    @cached_property
    def contenders(self) -> Mask:
        return ~np.isin(self.scope.systems, list(self.baselines))

    def named(self, pattern: str) -> list[str]:
        return named(self.scope, pattern)

    def count(self, rows: Mask) -> Floats:
        """Of each system."""
        return group_sums(self.rows.system, rows, len(self.scope.systems))

    def of_systems(self, systems: Codes | list[int]) -> Mask:
        return np.isin(self.rows.system, systems)

    def names(self, systems: Codes | list[int]) -> list[str]:
        return [self.scope.systems[at] for at in systems]


@dataclass(frozen=True)
class Sign:
    name: str
    means: str  # for the reference
    look: Callable[[Survey], Sighting | None]
    reads: Callable[[Survey], Collection[str]] = lambda survey: ()  # columns beside the keys
    of_any_metric: bool = False  # the others speak of the table, so the headline alone shows them
    of_row_scores: bool = False  # it means nothing where a score is made of counts or texts


def answers(survey: Survey) -> list[str]:
    """For `Sign.reads`."""
    return [name for name in survey.answer_columns if name]


def stated(labels: Labels) -> Mask:
    return ~among(labels, [""])
