"""Versions of one model are not independent, so what is sampled is the family."""

import numpy as np

from validity.data.cells import names_of
from validity.data.scope import Scope
from validity.stats.arrays import Codes, compact


def families_of(scope: Scope) -> Codes:
    """For each of `scope.systems`, a code from zero up that the versions of one model share.

    A system is a family of its own where its cell is blank, or the data set has no `families`.
    """
    return scope.once(_families)


def _families(scope: Scope) -> Codes:
    alone, column = np.arange(len(scope.systems)), scope.dataset.spec.families
    if column is None:
        return alone
    labels = scope.system_labels(column)
    folded = np.array([name.casefold() for name in names_of(labels)], dtype=str)[labels.codes]
    shared = np.unique(folded, return_inverse=True)[1]
    return compact(np.where(folded == "", len(alone) + alone, shared))[0]
