"""The column that sorts the items into parts, for a draft that was told of none."""

from validity.checks.core.usual_columns import named
from validity.data.cells import names_of
from validity.data.scope import Scope
from validity.problems import InputError

_USUAL = "facet|category|subject|subtask|subtest|subscale|section|skill|domain|topic"
MOST_FACETS = 100
_ITEMS_EACH = 3


def facet_column(scope: Scope) -> str | None:
    """One with a usual name and one value per item, whose values have a few items each."""
    for name in sorted(named(scope, _USUAL), key=lambda name: name != "facet"):
        try:
            count = len(list(filter(None, names_of(scope.item_labels(name)))))
        except InputError:
            continue
        if 1 < count <= min(MOST_FACETS, len(scope.items) / _ITEMS_EACH):
            return name
    return None
