"""What pairing one system's rows in two audits finds."""

from dataclasses import dataclass

from validity.record import Unit, Verdict


@dataclass(frozen=True)
class Flip:
    item: str
    old: float
    new: float


@dataclass(frozen=True)
class Turnover:
    """The share of items on which two runs disagree."""

    within_old: float
    across: float  # one run from each audit
    beyond_chance: bool


@dataclass(frozen=True)
class Pairing:
    data: str
    metric: str
    scoring: str
    unit: Unit
    higher_is_better: bool | None
    system: str
    new_system: str
    items: int  # that both have a score on
    only_old: int
    only_new: int
    unknown: int  # rows of those items that failed or have no score
    old: float
    new: float
    change: float  # new less old
    low: float | None
    high: float | None
    approximate: bool
    margin: float | None
    verdict: Verdict  # on "the change is less than the margin"
    doubt: str | None  # why that is not supported, where the interval alone would do
    flipped: list[Flip] | None  # None where an item has no score of its own, or no scale
    turnover: Turnover | None
