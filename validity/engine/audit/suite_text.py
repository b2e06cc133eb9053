"""Sentences on totals over several benchmarks: what each shows, and what to ask each source."""

from collections import Counter
from collections.abc import Iterator

import numpy as np

from validity.checks.core.totals_text import places
from validity.data.scope import Scope
from validity.data.suites import offer
from validity.problems import counted, listed, quoted
from validity.record import Suite, TotalsPair
from validity.scoring.skipping import skipped
from validity.scoring.suite_table import SuiteTable
from validity.stats.arrays import Mask

_BENCHMARKS, _SOURCES = 6, 20


def on_each_benchmark(suite: Suite) -> Iterator[str]:
    pairs: dict[str, list[TotalsPair]] = {}
    for pair in suite.pairs:
        pairs.setdefault(pair.benchmark, []).append(pair)
    with_counts = {(total.system, total.benchmark) for total in suite.totals if total.items}
    for benchmark, own in list(pairs.items())[:_BENCHMARKS]:
        best = next((pair.system for pair in own if pair.lead is not None), None)
        if best is None:
            yield f"On {benchmark}, no two figures can be compared: {_why_not(own, with_counts)}."
            continue
        own = [pair for pair in own if best in (pair.system, pair.rival)]
        behind = [pair.rival for pair in own if pair.apart]
        level = [pair.rival for pair in own if pair.lead is not None and not pair.apart]
        found = [f"is ahead of {listed(behind, 3)} by more than chance"] * bool(behind)
        found += [f"cannot be told apart from {listed(level, 3)}"] * bool(level)
        sentence = f"On {benchmark}, {best} {', but '.join(found)}."
        if blocked := [pair for pair in own if pair.lead is None]:
            others = (pair.rival if pair.system == best else pair.system for pair in blocked)
            why = _why_not(blocked, with_counts)
            sentence += f" It cannot be compared with {listed(others, 3)}: {why}."
        yield sentence
    if more := len(list(pairs)[_BENCHMARKS:]):
        yield f"The comparisons on {counted(more, 'more benchmark')} are under “All scores”."


def _why_not(pairs: list[TotalsPair], with_counts: set[tuple[str, str]]) -> str:
    differing = dict.fromkeys(column for pair in pairs for column in pair.differing)
    unstated = dict.fromkeys(c for pair in pairs for c in pair.unstated if c not in differing)
    systems = dict.fromkeys(system for pair in pairs for system in pair.unbounded)
    unscaled = [system for system in systems if (system, pairs[0].benchmark) in with_counts]
    uncounted = [system for system in systems if system not in unscaled]
    reasons = [f"they differ in {quoted(differing)}"] * bool(differing)
    reasons += [f"not all state their {quoted(unstated)}"] * bool(unstated)
    reasons += [f"no usable `n` or `se` is given for {listed(uncounted, 3)}"] * bool(uncounted)
    reasons += [f"the scale is in doubt for {listed(unscaled, 3)}"] * bool(unscaled)
    return ", and ".join(reasons)


def to_ask_each(scope: Scope) -> list[str]:
    table = SuiteTable.of(scope)
    wanted = [*_figures_wanted(table), *_conditions_wanted(table)]
    asks = []
    for at, system in enumerate(table.systems):
        own = [
            f"{before}{listed(table.named(cells[at]), 8)}{after}"
            for before, cells, after in wanted
            if cells[at].any()
        ]
        asks += [f"From {system}: {'; '.join(own)}."] * bool(own)
    if more := len(asks[_SOURCES:]):
        return [*asks[:_SOURCES], f"From {counted(more, 'more source')}: what the table lacks."]
    return asks


def _figures_wanted(table: SuiteTable) -> Iterator[tuple[str, Mask, str]]:
    """The words before and after the names of the benchmarks, and the totals that call for them."""
    yield "its score on ", table.skipped, ""
    yield "whether its score on ", table.fractions, " is a fraction or a percentage"
    yield "the number of items (`n`) behind ", np.isnan(table.counts) & ~table.skipped, ""
    yield "the standard error (`se`) of ", table.tiny_errors, ", in the units of the score"
    fewer = table.counts < np.fmax.reduce(table.counts)
    yield "how it chose its items on ", fewer, ", since others ran more"


def _conditions_wanted(table: SuiteTable) -> Iterator[tuple[str, Mask, str]]:
    """Those who depart from a benchmark's commonest setting are asked for a figure under it."""
    for column in table.conditions:
        values = table.stated(column)
        yield f"the `{column}` that it used on ", (values == "") & ~table.skipped, ""
        overall = Counter(values[values != ""])
        usual = np.array(
            [
                max(sorted(own), key=lambda value: (own[value], overall[value]), default="")
                for own in (Counter(held[held != ""]) for held in values.T)
            ],
            dtype=object,
        )
        for value in sorted(set(usual) - {""}):
            odd = (usual == value) & (values != value) & (values != "")
            yield "a new figure on ", odd, f", with `{column}` at {value[:40]}"


def on_skipping(scope: Scope) -> list[str]:
    """Where the benchmarks were read as items."""
    if not (gaps := skipped(scope)).any():
        return []
    dataset = scope.dataset
    column = dataset.origins["item"][0] if dataset.spec.layout != "by-system" else "benchmark"
    return [
        f"A benchmark is missing for {places(scope.systems, scope.items, gaps)}. A mean over the "
        "rest would reward the gap, so none is shown, and the order counts it as the worst score.",
        "To compare totals benchmark by benchmark, set "
        f"{offer(dataset.contents.columns.get(column, column))}.",
    ]
