"""Versions of one model are not independent, so what is sampled is the family."""

import re

import numpy as np

from validity.data.cells import among, names_of
from validity.data.scope import Scope
from validity.problems import InputError
from validity.stats.arrays import Codes, compact


def families_of(scope: Scope) -> Codes:
    """For each of `scope.systems`, a code from zero up that the versions of one model share.

    A system is a family of its own where its cell is blank, or the data set has no `families`.
    """
    return scope.once(_families)


def undeclared_families(scope: Scope) -> str | None:
    """A column that by its name groups some of the systems, where `families` is not set."""
    dataset = scope.dataset
    for column in [] if dataset.spec.families else dataset.columns:
        if re.fullmatch(r"(model[ _-]?)?family|base[ _-]?model", column.casefold()):
            try:
                labels = scope.system_labels(column)
            except InputError:  # it describes something else, such as the items
                continue
            if np.bincount(labels.codes[~among(labels, [""])], minlength=1).max() > 1:
                return column
    return None


def _families(scope: Scope) -> Codes:
    alone, column = np.arange(len(scope.systems)), scope.dataset.spec.families
    if column is None:
        return alone
    labels = scope.system_labels(column)
    folded = np.array([name.casefold() for name in names_of(labels)], dtype=str)[labels.codes]
    shared = np.unique(folded, return_inverse=True)[1]
    return compact(np.where(folded == "", len(alone) + alone, shared))[0]
