"""Matthews' correlation between the classes given and those expected, for any number of classes."""

import math

import numpy as np

from validity.scoring.by_influence import Lack
from validity.scoring.confusion import Confusion, Counts
from validity.stats.arrays import Floats

_FEWEST = 10  # outside the commonest class, below which no interval of ours covers


class Mcc(Confusion):
    @property
    def name(self) -> str:
        return "MCC"

    @property
    def method(self) -> str:
        return (
            "The score is Matthews' correlation, from −1 to 1, where guessing gets 0. Its interval "
            "is the bounded-mean interval of each item's influence on it."
        )

    def value(self, counts: Counts) -> tuple[float, Counts]:
        """Zero where either side has one class only, as is usual."""
        expected, given = counts.expected, counts.given
        right, size = counts.hits.sum(), expected.sum()
        of_given, of_expected = size**2 - given @ given, size**2 - expected @ expected
        if min(of_given, of_expected) <= 1e-9 * size**2:
            return 0.0, Counts(*np.zeros((3, len(given))))
        root = math.sqrt(of_given * of_expected)
        score = float((right * size - expected @ given) / root)
        return score, Counts(
            np.full(len(given), size / root),
            (right - given) / root - score * (size / of_given + (size - expected) / of_expected),
            score * given / of_given - expected / root,
        )

    def lack(self, counts: Counts, items: Floats) -> Lack | None:
        if items.sum() - items.max() < _FEWEST:
            return Lack(
                f"has no interval, since under {_FEWEST} items lie outside the class "
                f"`{self.labels[items.argmax()]}`",
                f"Add items of the other classes, until they have {_FEWEST} or more.",
            )
        if counts.given.sum() - counts.given.max() < _FEWEST - 1e-9:
            return Lack(
                f"has no interval, since under {_FEWEST} answers differ from the commonest one",
                "Check that the answers were read rightly, and add items.",
            )
        return None
