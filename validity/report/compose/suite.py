"""Totals on several benchmarks: the system × benchmark table, each figure, and each pair."""

from collections.abc import Iterator

from validity.record import Audit, Cell, DataSummary, Suite, Total, TotalsPair, figure
from validity.report.compose.common_blocks import heading
from validity.report.document import Block, Column, More, Paragraph, TableBlock
from validity.report.text import Text, counted, line, sentence

_SYSTEMS, _BENCHMARKS = 6, 5  # on the first screen
_WIDEST = 8  # benchmarks side by side, which a page still holds
_NONE = "–"


def at_a_glance(audit: Audit, data: DataSummary, suite: Suite, under: str) -> Iterator[Block]:
    """`under` is the title of the section that has the rest."""
    systems = [score.system for score in audit.scores if score.data == data.name]
    shown = systems[:_SYSTEMS], suite.benchmarks[:_BENCHMARKS]
    yield Paragraph(_caption(data), "note")
    yield _grid(audit, data, suite, *shown, role="suite glance")
    more = {"system": systems[_SYSTEMS:], "benchmark": suite.benchmarks[_BENCHMARKS:]}
    if rest := [counted(len(names), f"more {noun}") for noun, names in more.items() if names]:
        yield More(" and ".join(rest), under, anchor="scores")


def in_full(audit: Audit, data: DataSummary, suite: Suite) -> Iterator[Block]:
    systems = [score.system for score in audit.scores if score.data == data.name]
    yield heading(2, "Benchmark by benchmark")
    order = (
        " Only a system with every figure has an average, and the order counts a missing one as "
        "the worst score."
    )
    yield Paragraph(line(_caption(data), order), "lead")
    for start in range(0, len(suite.benchmarks), _WIDEST):
        yield _grid(audit, data, suite, systems, suite.benchmarks[start : start + _WIDEST], "suite")
    yield _each_figure(data, suite)
    if suite.pairs:
        yield _each_pair(data, suite)
        yield Paragraph(sentence(_on_pairs(suite)), "note")


def _grid(
    audit: Audit,
    data: DataSummary,
    suite: Suite,
    systems: list[str],
    benchmarks: list[str],
    role: str,
) -> TableBlock:
    found = {(total.system, total.benchmark): total.estimate for total in suite.totals}
    columns = [(name, [found[system, name] for system in systems]) for name in benchmarks]
    if suite.benchmarks[1:]:
        overall = {
            score.system: score.estimate for score in audit.scores if score.data == data.name
        }
        name = "Average" if benchmarks == suite.benchmarks else f"All {len(suite.benchmarks)}"
        columns.append((name, [overall[system] for system in systems]))
    texts = [_aligned(values, data) for _, values in columns]
    return TableBlock(
        (Column("System"), *(Column(name, numeric=True) for name, _ in columns)),
        tuple(zip(systems, *texts, strict=True)),
        role=role,
    )


def _caption(data: DataSummary) -> Text:
    scale = ", in points out of 100" * (data.unit == "points")
    lower = " (lower is better)" * (data.higher_is_better is False)
    return line(f"Totals as reported{scale}{lower}. A dash is a figure that was not given.")


def _aligned(values: list[float | None], data: DataSummary) -> list[str]:
    """A whole number gets the decimals of the rest of its column: 66.0 beside 64.2."""
    texts = [_NONE if value is None else figure(value, data.unit) for value in values]
    zeros = "0" * max(len(text.partition(".")[2]) for text in texts)
    return [f"{text}.{zeros}" if zeros and text.isdigit() else text for text in texts]


def _each_figure(data: DataSummary, suite: Suite) -> TableBlock:
    def row(total: Total) -> tuple[Cell, ...]:
        figures = total.estimate, total.low, total.high, total.items, total.se
        conditions = (total.conditions.get(name, "not stated") for name in suite.conditions)
        return total.benchmark, total.system, *figures, *conditions

    given = [total for total in suite.totals if total.estimate is not None]
    about = "approximate " * any(total.approximate for total in given)
    return TableBlock(
        (
            *map(Column, (suite.column, "system")),
            *(Column(name, data.unit, True) for name in ("score", "low", "high")),
            Column("n", numeric=True),
            Column("se", data.unit, True),
            *map(Column, suite.conditions),
        ),
        tuple(map(row, sorted(given, key=lambda total: total.benchmark))),
        line(f"Each figure, with its {about}95% interval and its conditions"),
        file=f"totals.{data.name}",
    )


def _each_pair(data: DataSummary, suite: Suite) -> TableBlock:
    pairs = sorted(suite.pairs, key=lambda pair: pair.lead is None)
    return TableBlock(
        (
            *map(Column, (suite.column, "system", "against")),
            *(Column(name, data.unit, True) for name in ("lead", "low", "high")),
            Column("shows"),
        ),
        tuple((p.benchmark, p.system, p.rival, p.lead, p.low, p.high, _shows(p)) for p in pairs),
        line("Pairs of systems on each benchmark"),
        file=f"pairs.{data.name}",
        omitted=suite.pairs_omitted,
    )


def _shows(pair: TotalsPair) -> str:
    if pair.lead is not None:
        return f"{pair.system} is ahead" if pair.apart else "cannot be told apart"
    reasons = [f"different {column}" for column in pair.differing]
    reasons += [f"only one states its {column}" for column in pair.unstated]
    reasons += [f"no interval for {system}" for system in pair.unbounded]
    return f"not compared: {'; '.join(reasons)}"


def _on_pairs(suite: Suite) -> str:
    together = (
        f" The intervals hold together, at 95%, for all {suite.tests:,} pairs that can be compared."
    )
    return (
        "Two figures are compared only if each has an interval, and both state the same "
        f"conditions.{together * (suite.tests > 1)} To argue from one benchmark, give a claim "
        f"`where: {{{suite.column}: NAME}}`."
    )


def tables(data: DataSummary) -> list[TableBlock]:
    """Those that are files of their own."""
    if data.suite is None:
        return []
    return [
        _each_figure(data, data.suite),
        *[_each_pair(data, data.suite)] * bool(data.suite.pairs),
    ]
