"""Effects of any kind, one after another."""

from collections.abc import Sequence

from validity.stats.effects import Effects, joined
from validity.stats.linearised import Linearised
from validity.stats.means import Means


def concatenated(parts: Sequence[Effects]) -> Effects:
    """As their own kind where they share one, which forecasts better than their limits alone."""
    if len(means := [part for part in parts if isinstance(part, Means)]) == len(parts):
        return Means.joined(means)
    if len(linear := [part for part in parts if isinstance(part, Linearised)]) == len(parts):
        return Linearised.joined(linear)
    return joined(parts) if parts[1:] else parts[0]
