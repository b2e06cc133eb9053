"""What a check finds in the data, free of stakes and prose."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Generic, Literal, TypeVar

from validity.data.expected import Missing
from validity.record import STAKES, Chart, Direction, Stakes, Unit, Verdict, Weighting
from validity.scoring.scores import Obstacle
from validity.stats.effects import Interval

F = TypeVar("F")
# `score` stands for the units of the scope's metric.
Units = Unit | Literal["score"]


@dataclass(frozen=True)
class Bar:
    """What a statistic must clear: a level for each of the stakes or, without any, the margin."""

    direction: Direction
    levels: tuple[float, float, float] | None = None
    of_scale: bool = False  # the levels are shares of the scale

    @classmethod
    def fixed(cls, direction: Direction, level: float) -> "Bar":
        return cls(direction, (level, level, level))

    def threshold(self, stakes: Stakes, margin: float, width: float) -> float:
        """`margin` is a share of the scale, whose length is `width`."""
        if self.levels is None:
            return margin * width
        return self.levels[STAKES.index(stakes)] * (width if self.of_scale else 1)

    def judge(self, statistic: Interval, threshold: float) -> Verdict:
        """Supported only where the whole interval is on the good side."""
        low, high = statistic.low, statistic.high
        if low is None and high is None:
            low = high = statistic.estimate
        else:
            low, high = -math.inf if low is None else low, math.inf if high is None else high
            if not high > low:  # no width, or undefined
                return Verdict.INCONCLUSIVE
        if math.isnan(statistic.estimate):
            return Verdict.INCONCLUSIVE
        passes = self.passes(low, threshold), self.passes(high, threshold)
        return (
            Verdict.SUPPORTED
            if all(passes)
            else Verdict.INCONCLUSIVE
            if any(passes)
            else Verdict.REFUTED
        )

    def passes(self, value: float, threshold: float) -> bool:
        if math.isclose(value, threshold, rel_tol=1e-9, abs_tol=1e-12):  # 0.3 is 3 in 10
            return self.direction != "above"
        return value < threshold if self.direction == "at_most" else value > threshold


WITHIN_MARGIN = Bar("at_most")


@dataclass(frozen=True)
class Condition:
    """A further test that support must pass. Without a bar, it shares the check's threshold."""

    statistic: Interval
    bar: Bar | None = None
    refutes: bool = True  # False where a miss only leaves the finding inconclusive
    corroborates: bool = False  # it takes both this and the statistic to refute


@dataclass(frozen=True)
class Table:
    """Columns of equal length. Put what matters first: the record keeps only `most` rows."""

    title: str
    columns: Mapping[str, Any]
    units: Mapping[str, Units] = field(default_factory=dict)
    verbatim: Sequence[str] = ()  # columns that quote responses
    most: int = 500


@dataclass(frozen=True)
class Outlook:
    """The statistic with a multiple of the items and, where that is known, with other runs."""

    project: Callable[[float, int | None], Interval]  # any clusters multiply with the items
    runs: int | None = None  # at present
    in_same_clusters: Callable[[float, int | None], Interval] | None = None


@dataclass(frozen=True)
class Retests:
    """The same measurement on other readings of the data, which `unknowns.py` describes.

    Each gives no outcome where it would change nothing, and None where too much is missing.
    """

    mostly_failed: bool = False
    blank: Callable[[], "list[Outcome] | None"] = list
    worst: Callable[[], "list[Outcome] | None"] = list
    sound: Callable[[], "list[Outcome]"] = list
    sound_at_worst: Callable[[], "list[Outcome] | None"] = list
    opposed: Callable[[], "list[Outcome]"] = list
    missing: Callable[[], Missing] = Missing
    unbounded: Sequence[str] = ()  # metrics with no scale, and so with no worst


@dataclass(frozen=True)
class Measurement(Generic[F]):
    statistic: Interval
    facts: F  # whatever the check's wording needs
    tables: Mapping[str, Table] = field(default_factory=dict)
    charts: Sequence[Chart] = ()
    also: Mapping[str, Condition] = field(default_factory=dict)
    at_best: Verdict = Verdict.SUPPORTED  # lower where part of the evidence is absent
    reservations: Sequence[str] = ()
    systems: Sequence[str] | None = None  # those that it speaks of, if not all in scope
    slack: float = 0.0  # a shortfall that the options forgive, in the metric's units
    rough_below: float = -math.inf  # against a lower threshold, the interval is only approximate
    outlook: Outlook | None = None
    weighting: Weighting | None = None
    read: Sequence[str] = ()  # columns that it read, beyond those that its options name
    obstacles: Sequence[Obstacle] = ()  # to its scores' intervals. The core adds the scope's own.
    # Where the options change what the check declares:
    bar: Bar | None = None
    unit: Units | None = None
    label: str | None = None
    method: str | None = None
    # Set by the core:
    retests: Retests = field(default_factory=Retests)
    on_labels: Condition | None = None  # what people's labels say of it, where there are some
    decided_by: str | None = None  # in a retest, the one condition that must hold


class Untested(Exception):
    """The evidence is absent. Raise this from `measure`, with whatever can still be shown."""

    def __init__(
        self,
        reason: str,
        remedy: str,
        *,
        tables: Mapping[str, Table] | None = None,
        charts: Sequence[Chart] = (),
        plan: str | None = None,
    ) -> None:
        super().__init__(reason)
        self.reason, self.remedy, self.plan = reason, remedy, plan
        self.tables, self.charts = tables or {}, charts


Outcome = Measurement[Any] | Untested
