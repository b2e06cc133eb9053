"""From `about` and `where` to the rows that a claim speaks of and a check reads."""

from collections.abc import Collection, Iterable, Mapping

from validity.data.cells import names_of, used
from validity.data.dataset import Dataset, Filter
from validity.data.scope import passing
from validity.data.spec import Choice
from validity.problems import InputError


def about_filter(about: Choice | None) -> frozenset[Filter]:
    return frozenset([Filter("system", frozenset(about.values), about.negated)] if about else [])


def implies(one: Filter, other: Filter) -> bool:
    """Whether every row that passes the one passes the other, whatever the data."""
    if one.column != other.column:
        return False
    if other.negated:
        return other.values <= one.values if one.negated else one.values.isdisjoint(other.values)
    return not one.negated and one.values <= other.values


def carried_over(where: Mapping[str, Choice], dataset: Dataset) -> frozenset[Filter]:
    """A claim's `where` on any data set. One that is not its own may lack the columns or values."""
    filters = set()
    for column, choice in where.items():
        if dataset.has(column):
            values: set[str] = set()
            for value in choice.values:
                try:
                    values |= dataset.filter(column, Choice.model_validate(value)).values
                except InputError:
                    values.add(value)
            filters.add(Filter(column.casefold(), frozenset(values), choice.negated))
    return frozenset(filters)


def keeping_visible(
    dataset: Dataset, filters: Iterable[Filter], systems: Collection[str], variants: Collection[str]
) -> frozenset[Filter]:
    """The filters, loosened to let through the systems and variants that a check's options name."""
    kept = {
        Filter(
            f.column,
            f.values.difference(variants) if f.negated else f.values.union(variants),
            f.negated,
        )
        if f.column == "variant"
        else f
        for f in filters
    }
    on_systems = {found for found in kept if dataset.level(found.column) == "system"}
    if systems and on_systems:
        passed = set(names_of(used(dataset.labels("system")[passing(dataset, on_systems)])))
        if not passed.issuperset(systems):
            kept = kept - on_systems | {Filter("system", frozenset(passed.union(systems)))}
    return frozenset(kept)
