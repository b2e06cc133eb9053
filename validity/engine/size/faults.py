"""Targets that make no sense, or that no size can reach."""

import math

import numpy as np

from validity.engine.size import size_text as text
from validity.engine.size.targets import Target
from validity.problems import InputError
from validity.record import Unit
from validity.stats.arrays import Floats
from validity.stats.means import Bounds


def check_range(flag: str, value: float, low: float, high: float, *, above: bool = False) -> None:
    """With `above`, the ends themselves will not do."""
    if not (math.isfinite(value) and (low < value < high if above else low <= value <= high)):
        raise InputError(text.out_of_range(flag, value, low, high, above=above))


def check_target(target: Target, scale: Bounds | None) -> None:
    low, high = scale or (-math.inf, math.inf)
    if target.amount is None:
        return
    if target.kind == "lead" and target.amount <= 0:
        raise InputError(text.NO_LEAD)
    if target.kind == "margin":
        check_range("--margin", target.amount, 0, 1, above=True)
    elif target.compares:
        check_range(f"--{target.kind}", target.amount, 0, high - low, above=True)
        check_range("--lead", target.expected or 0, low - high, high - low)
    else:
        check_range(f"--{target.kind}", target.amount, low, high)
        check_range(
            "--rate", target.amount if target.expected is None else target.expected, low, high
        )


def check_reachable(
    target: Target, truth: Floats, unit: Unit, names: list[str] | None = None
) -> None:
    """More items only close an interval in on the truth, which must then be on the good side.

    Only a pilot has `names`.
    """
    floor, ceiling = target.limits()
    room = np.minimum(truth - floor, ceiling - truth)
    if room[at := int(room.argmin())] <= 1e-12:
        raise InputError(
            text.wrong_side(target, float(truth[at]), unit, names[at] if names else None)
        )
