"""A user's mix of work, and how much of it the items test."""

from dataclasses import dataclass

import numpy as np

from validity.stats.arrays import Codes, Floats

MIN_ITEMS = 10


@dataclass(frozen=True)
class Work:
    """The kinds of work: those that have items, then those that only the mix names."""

    kinds: list[str]
    shares: Floats
    counts: Codes  # scored items, for the system that has fewest
    of_item: Codes

    @property
    def thin(self) -> list[int]:
        return [int(at) for at in np.flatnonzero((self.shares > 0) & (self.counts < MIN_ITEMS))]

    @property
    def untested(self) -> float:
        return float(self.shares[self.thin].sum())

    @property
    def tested(self) -> Floats:
        """The shares within the work that has enough items."""
        kept = np.where(self.counts >= MIN_ITEMS, self.shares, 0.0)
        return kept / float(kept.sum())

    @property
    def to_add(self) -> Codes:
        """The items that each thin kind lacks."""
        return MIN_ITEMS - self.counts[self.thin]
