"""One sum over another, such as cost per success. The mean of the ratios is another figure."""

from functools import cached_property

import numpy as np

from validity.data.columns import OF, TO
from validity.scoring.by_influence import Lack
from validity.scoring.tallied import Tallied
from validity.stats.arrays import Codes, Floats, ratio
from validity.stats.means import Bounds

# With fewer rows' worth of denominator, as with few successes, no interval of ours covers.
_FEWEST = 10


class Ratio(Tallied):
    @property
    def name(self) -> str:
        return f"total {self.options.of} over total {self.options.to}"

    @property
    def method(self) -> str:
        return (
            f"The score is the sum of `{self.options.of}` over the sum of `{self.options.to}`. Its "
            "interval is the bounded-mean interval of each item's influence on that ratio."
        )

    @property
    def skewed(self) -> bool:
        return self.possible == (0, np.inf)

    @cached_property
    def possible(self) -> Bounds:
        above, below = (self.scope.dataset.frame[name].to_numpy() for name in (OF, TO))
        scale = self.scope.scale
        within = scale is not None and not (above > scale[1] * below).any()
        return -np.inf if (above < 0).any() else 0.0, scale[1] if scale and within else np.inf

    @property
    def known_tallies(self) -> Floats:
        frame = self.scope.dataset.frame
        return np.column_stack([self.scored.of(frame[name].to_numpy()) for name in (OF, TO)])

    def at_end(self, rows: Codes) -> Floats:
        """As heavy as the item is for any system, or else as the heaviest item."""
        dataset = self.scope.dataset
        below, item = dataset.frame[TO].to_numpy(), dataset.labels("item")
        heaviest = np.zeros(len(item.categories))
        np.fmax.at(heaviest, item.codes, below)
        size = np.where(heaviest > 0, heaviest, heaviest.max())[self.scored.of(item.codes)[rows]]
        return np.column_stack([np.maximum(self.scored.score[rows], self.possible[0]) * size, size])

    def value(self, sums: Floats) -> Floats:
        return ratio(sums[..., 0], sums[..., 1])

    def lack(self, tallies: Floats, weights: Floats) -> Lack | None:
        name, below = self.options.to, weights * tallies[:, 1]
        if not below.any():
            reason = f"does not exist, since `{name}` sums to zero"
            return Lack(reason, f"Add items on which `{name}` is not zero.")
        if below.sum() ** 2 < _FEWEST * (below @ below) * (1 - 1e-9):
            reason = f"has no interval, since `{name}` comes mostly from under {_FEWEST} rows"
            return Lack(reason, f"Add items, until {_FEWEST} or more add to `{name}`.")
        return None
