"""Macro-F1: the mean over classes of each one's F1, so that a rare class counts in full."""

from functools import cached_property

import numpy as np

from validity.data.cells import names_of
from validity.data.columns import EXPECTED
from validity.data.makings import classes_listed
from validity.problems import counted, quoted
from validity.scoring.by_influence import Lack
from validity.scoring.confusion import Confusion, Counts
from validity.stats.arrays import Floats, Mask, ratio

_FEWEST = 5  # items of each class, below which no interval of ours covers


class MacroF1(Confusion):
    @property
    def name(self) -> str:
        return "macro-F1"

    @property
    def method(self) -> str:
        return (
            "The score is the mean of each class's F1. Its interval is the bounded-mean interval "
            "of each item's influence on it, widened by the bias that small classes give."
        )

    @property
    def notes(self) -> list[str]:
        names = [self.labels[at] for at in np.flatnonzero(self._averaged)]
        which = "listed" if self.options.classes else "expected"
        return [
            f"Macro-F1 averages the {counted(len(names), f'{which} class', f'{which} classes')}: "
            f"{quoted(names, most=200)}."
        ]

    @cached_property
    def _averaged(self) -> Mask:
        """The same for every system, and for every part of the scope."""
        expected = self.scope.with_all_systems().rows.labels(EXPECTED)
        listed = classes_listed(self.scope.dataset) or set(names_of(expected)) - {""}
        return np.array([label in listed for label in self.labels])

    def value(self, counts: Counts) -> tuple[float, Counts]:
        share = self._averaged / self._averaged.sum()
        inverse = np.nan_to_num(ratio(np.ones(1), counts.expected + counts.given))
        each = 2 * counts.hits * inverse
        miss = -share * each * inverse
        return float(share @ each), Counts(2 * share * inverse, miss, miss)

    def bias(self, counts: Counts) -> float:
        """To second order, with Poisson counts of hits and errors."""
        total = counts.expected + counts.given
        each = ratio(-2 * counts.hits * (total - 2 * counts.hits), total**3)
        return float(np.nan_to_num(each)[self._averaged].mean())

    def lack(self, counts: Counts, items: Floats) -> Lack | None:
        rare = [self.labels[at] for at in np.flatnonzero(self._averaged & (items < _FEWEST))]
        if not rare:
            return None
        which = (
            f"the class {quoted(rare)} has"
            if len(rare) == 1
            else f"the classes {quoted(rare)} have"
        )
        return Lack(
            f"has no interval, since {which} under {_FEWEST} items",
            f"Add items until every class has {_FEWEST} or more, or leave the rare ones out of "
            "`classes`, or score by `mcc`.",
        )
