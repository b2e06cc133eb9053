"""The tables that a planned data set must fill in, going by what the argument reads."""

from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from validity.argument.threats import THREATS
from validity.checks.core.options import default_columns
from validity.data.cells import column_key
from validity.data.columns import KEYS
from validity.data.planned import Planned
from validity.engine.audit import plan_text as text
from validity.engine.audit.bound import Link
from validity.record import PlannedColumn, PlannedTable

Key = Literal["results", "items", "systems"]
# The checks whose columns describe items or systems. Any other's describe single results.
_DESCRIBES: dict[str, Key] = {
    **dict.fromkeys(
        ("coverage", "workload", "item-quality", "contamination", "diversity"), "items"
    ),
    **dict.fromkeys(("subscores", "short-form"), "items"),
    **dict.fromkeys(("reported-scores", "criterion", "known-groups", "convergence"), "systems"),
}
# The column that a check looks for by itself, unless this option names another.
_LOOKS_FOR = {
    "failures": ("status", ""),
    "agreement": ("judge", "against"),
    "protocol": ("temperature", "fixed"),
    "reported-scores": ("reported", "reported"),
    "contamination": ("question", "text"),
    "diversity": ("question", "text"),
    "self-bias": ("judge", ""),
    "reruns": ("run", ""),
}
_FOR_A_GAP: dict[str, tuple[str, Key]] = {
    "execution-failures": ("status", "results"),
    "scoring-error": ("human", "results"),
    "underrepresentation": ("facet", "items"),
    "irrelevant-variance": ("variant", "results"),
    "run-noise": ("run", "results"),
}
_BATTLES = ("item", "model_a", "model_b", "winner")


class _Need(NamedTuple):
    column: str
    table: Key = "results"
    reader: str = ""  # the check or the key that names it
    gap: str = ""


def tables_for(
    dataset: Planned, links: Sequence[Link], filtered: Sequence[str], gaps: Sequence[str]
) -> list[PlannedTable]:
    """`filtered` are the columns that claims name under `where`."""
    spec, needs = dataset.spec, dict[str, list[_Need]]()
    for need in (
        *_of_the_data_set(dataset),
        *(need for link in links for need in _of_a_check(link)),
        *(_Need(column, reader="where") for column in filtered),
        *(_Need(*_FOR_A_GAP[gap], gap=THREATS[gap].label) for gap in gaps if gap in _FOR_A_GAP),
    ):
        needs.setdefault(column_key(need.column), []).append(need)
    metrics = {*dataset.declared, *(link.scope.metric.name for link in links)}
    theirs = {column_key(ours): names for ours, names in spec.columns.items()}

    def columns(key: str) -> list[PlannedColumn]:
        readers = list(dict.fromkeys(need.reader for need in needs[key] if need.reader))
        threats = list(dict.fromkeys(need.gap for need in needs[key] if need.gap))
        holds = text.of_column(key, readers, threats)
        holds = text.of_metric(dataset.metric(key)) if key in metrics else holds
        return [PlannedColumn(name=n, holds=holds) for n in theirs.get(key, [needs[key][0].column])]

    def home(key: str) -> Key:
        """Without a table of its own, an attribute is repeated in each row of results."""
        named = (need.table for need in needs[key] if getattr(spec, need.table))
        apart = (table for table in named if table != "results")
        return "results" if key in KEYS or key in metrics else next(apart, "results")

    order = sorted(needs, key=lambda key: KEYS.index(key) if key in KEYS else len(KEYS))
    paths: dict[Key, str | None] = {"results": _one_file(dataset)}
    paths |= {"items": spec.items} if spec.items else {}
    paths |= {"systems": spec.systems} if spec.systems else {}

    def headers(table: Key) -> list[PlannedColumn]:
        if table == "results" and spec.layout in text.SPREAD:
            row, across, holds = text.SPREAD[spec.layout]
            spread = (PlannedColumn(name=f"{across} {n}", holds=holds) for n in (1, 2, 3))
            return [*columns(row), *spread]
        own = (key for key in order if home(key) == table or f"{key}s" == table)
        return [column for key in own for column in columns(key)]

    return [
        PlannedTable(data=dataset.name, key=table, path=path, columns=headers(table))
        for table, path in paths.items()
    ]


def _one_file(dataset: Planned) -> str | None:
    names = [name for name in dataset.spec.results or [] if isinstance(name, str)]
    return names[0] if len(names) == 1 else None


def _of_the_data_set(dataset: Planned) -> Iterator[_Need]:
    spec = dataset.spec
    yield from map(_Need, _BATTLES if spec.layout == "battles" else ("system", "item"))
    for name, metric in dataset.declared.items():
        if metric.mean_of:
            yield from (_Need(part, reader=name) for part in metric.mean_of)
        elif name != "score" or spec.layout != "battles":
            yield _Need(name)
    yield from map(_Need, spec.columns)
    yield from (_Need(column, reader="design") for column in spec.design)
    yield from (_Need(column, reader="where") for column in spec.where)
    named: list[tuple[str | None, Key, str]] = [
        (spec.cluster, "items", "cluster"),
        (spec.weights.by if spec.weights else None, "items", "weights"),
        (spec.families, "systems", "families"),
        (spec.suite, "results", "suite"),
        (spec.reference_variant and "variant", "results", "reference_variant"),
        ("status" if spec.own_failures else None, "results", "own_failures"),
    ]
    yield from (_Need(column, table, key) for column, table, key in named if column)


def _of_a_check(link: Link) -> Iterator[_Need]:
    name, options = link.check.name, link.options
    columns = [*link.setting.columns, *default_columns(options)]
    if name == "item-quality":  # the keys serve only beside the choices
        keyed = columns if getattr(options, "choices", None) else []
        columns = [*getattr(options, "flawed", {}), *keyed] or ["flawed"]
    usual, unless = _LOOKS_FOR.get(name, ("", ""))
    columns += [usual] if usual and not getattr(options, unless, None) else []
    yield from (_Need(column, _DESCRIBES.get(name, "results"), name) for column in columns)
    statistic = getattr(options, "statistic", None)
    if link.setting.variants or statistic == "worst-case":
        yield _Need("variant", reader=name)
    if statistic == "pass^k":
        yield _Need("run", reader=name)
    if link.scope.metric.name not in link.scope.dataset.declared:
        yield _Need(link.scope.metric.name)
    yield from (_Need(column, reader="where") for column in link.entry.where)
