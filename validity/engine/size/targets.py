"""What a study is to show, and whether a simulated one shows it."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from validity.record import Unit
from validity.stats.means import Bounds
from validity.stats.power import Design, Forecast

Kind = Literal["lead", "no-worse-by", "alike-within", "at-least", "at-most", "margin"]
MOST_SYSTEMS = 200


@dataclass(frozen=True)
class Target:
    """`amount` is in the metric's units, but for a margin, which is a share of the scale."""

    kind: Kind
    amount: float | None = None  # without one, a lead is as large as the pilot's
    system: str | None = None
    rivals: tuple[str, ...] = ()
    expected: float | None = None  # the true lead or score, where `amount` is only a limit
    of_leader: bool = False  # with no `system`, a limit is on the best one, and not on all

    @property
    def compares(self) -> bool:
        return self.kind in ("lead", "no-worse-by", "alike-within")

    @property
    def lead(self) -> float | None:
        return self.amount if self.kind == "lead" else self.expected or 0.0

    def limits(self) -> Bounds:
        """Between which every interval must lie."""
        amount = self.amount or 0.0
        return {
            "lead": (0.0, np.inf),
            "no-worse-by": (-amount, np.inf),
            "alike-within": (-amount, amount),
            "at-least": (amount, np.inf),
            "at-most": (-np.inf, amount),
        }.get(self.kind, (-np.inf, np.inf))


@dataclass(frozen=True)
class Prospect:
    """A target, with what is known or supposed of the systems that are to meet it."""

    target: Target
    forecast: Forecast
    scale: Bounds | None
    systems: int  # that the study runs
    shows: str
    assumed: tuple[str, ...]
    cautions: tuple[str, ...] = ()
    knows_runs: bool = True  # what other numbers of them would do
    knows_graders: bool = True
    # What is assumed of them, which matters only where there may be several.
    on_runs: str = ""
    on_graders: str = ""

    def power(self, design: Design) -> float:
        """The share of simulated studies in which the check would be supported."""
        found = self.forecast.studies(design)
        if self.target.kind == "margin":
            assert self.scale is not None and self.target.amount is not None
            reach = np.maximum(found.estimate - found.low, found.high - found.estimate)
            shown = reach <= self.target.amount * (self.scale[1] - self.scale[0])
        else:
            floor, ceiling = self.target.limits()
            shown = (found.low > floor) & (found.high < ceiling)
        return float(shown.all(axis=1).mean())


def unit_of(scale: Bounds | None) -> Unit:
    return "points" if scale == (0, 1) else "number"
