"""The score that guessing earns, and how far above it a system is."""

from typing import Annotated

import numpy as np
from pydantic import BeforeValidator, TypeAdapter, ValidationInfo

from validity.checks.common import chance_text as text
from validity.checks.core import needs
from validity.checks.core.options import NumberColumn
from validity.data.cells import among, names_of
from validity.data.rows import Rows
from validity.data.scope import Scope
from validity.stats.arrays import Floats
from validity.stats.means import Means, differences

# The variant that `collect` makes of the options alone, on which only chance should succeed.
BLIND_VARIANT = "options-only"


def rows_across(scope: Scope, *columns: str) -> Rows:
    """With the other variants too, if asked for. The options alone are meant to lower a score."""
    if "variant" not in columns:
        return scope.rows
    rows = scope.all_rows
    if scope.reference == BLIND_VARIANT or BLIND_VARIANT not in names_of(rows.labels("variant")):
        return rows
    return rows.select(~among(rows.labels("variant"), [BLIND_VARIANT]))


def _number_or_column(written: object, info: ValidationInfo) -> object:
    """Decided here, so that a misspelt column gets one message and not one for each type."""
    if isinstance(written, str):
        try:
            return float(written)
        except ValueError:
            return TypeAdapter(NumberColumn).validate_python(written, context=info.context)
    return written


Chance = Annotated[float | str | None, BeforeValidator(_number_or_column)]


def chance_of(scope: Scope, rows: Rows, chance: Chance) -> Floats:
    """What a guess would score on each row."""
    if isinstance(chance, str):
        needs.no_outcome(scope, chance, "chance", text.NAME_A_GUESS)
        levels = rows.numbers(chance)
    else:
        levels = np.broadcast_to(scope.ends[0] if chance is None else chance, len(rows))
    low, high = sorted(scope.ends)
    if (outside := (levels < low) | (levels > high)).any():
        raise text.off_scale(levels[outside].max(), low, high)
    if (blank := np.isnan(levels)).any():
        raise text.blank(str(chance), len(np.unique(rows.item[blank])))
    return levels


def above_chance(scope: Scope, rows: Rows, scores: Floats, chance: Chance) -> Means:
    """Each system's mean of `scores`, one per row, beyond chance on the same items."""
    excess = rows.matrix(scope.sign * (scores - chance_of(scope, rows, chance)))
    if isinstance(chance, str):
        return Means.of(excess, differences(scope.scale), scope.clustering)
    worst, best = scope.ends
    level = worst if chance is None else chance
    bounds = scope.sign * (worst - level), scope.sign * (best - level)
    return Means.of(excess, bounds, scope.clustering)
