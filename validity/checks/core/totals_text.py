"""Why totals cannot be tested, and what to ask for."""

from itertools import compress

from validity.checks.core.measurement import Untested
from validity.data.pasting import flow
from validity.data.scope import Scope
from validity.problems import listed
from validity.scoring.suite_table import SuiteTable
from validity.stats.arrays import Mask


def places(systems: list[str], benchmarks: list[str], cells: Mask) -> str:
    """Such as "B (MMLU) and C (GPQA and MATH)"."""
    each = (
        system + f" ({listed(compress(benchmarks, own), 3)})" * any(compress(benchmarks, own))
        for system, own in zip(systems, cells, strict=True)
        if own.any()
    )
    return listed(each, 3)


def _places(table: SuiteTable, cells: Mask) -> str:
    return places(table.systems, table.benchmarks, cells)


def skipped(scope: Scope, table: SuiteTable) -> Untested:
    rest = " An average over the rest would reward the gap." * (len(table.benchmarks) > 1)
    return Untested(
        f"There is no figure for {_places(table, table.skipped)}.{rest}",
        f"Ask for the figure of {_places(table, table.skipped)}.{_narrower(scope, table)}",
    )


def fractions(table: SuiteTable) -> Untested:
    return Untested(
        f"The figure of {_places(table, table.fractions)} may be a fraction, beside percentages.",
        "Put the scores on one scale. If they are on one, write each with `%`.",
    )


def unbounded(scope: Scope, table: SuiteTable, lacking: Mask) -> Untested:
    reason = f"The total of {_places(table, lacking)} does not say of how many items it is."
    if (tiny := lacking & table.tiny_errors).any():
        reason += f" The `se` of {_places(table, tiny)} is too small to be on the score's scale."
    if (extreme := lacking & table.extreme).any():
        reason += f" The `se` of {_places(table, extreme)} says little so near an end of the scale."
    return Untested(
        reason,
        f"Ask for the number of items behind each total (`n`).{_narrower(scope, table)}",
    )


def unlike(scope: Scope, table: SuiteTable, benchmark: int, column: str) -> Untested:
    values = table.stated(column)[:, benchmark]
    held = [
        f"{value[:40] or 'not stated'} for {listed(compress(table.systems, values == value), 2)}"
        for value in dict.fromkeys(values)
    ]
    return Untested(
        f"The figures on {table.benchmarks[benchmark]} cannot be compared: `{column}` is "
        f"{listed(held, 3)}.",
        f"Ask for figures with the same `{column}`.{_narrower(scope, table)}",
    )


def _narrower(scope: Scope, table: SuiteTable) -> str:
    """The benchmarks are offered by what is known of them, never by who leads there."""
    sound = table.bounded.all(axis=0) & (table.settings == table.settings[0]).all(axis=0)
    if sound.any():
        where = flow({scope.dataset.spec.suite: table.named(sound)})
        return f" Or narrow the claim to the rest, with `where: {where}`."
    if len(table.benchmarks) > 1:
        return " Or narrow the claim to one benchmark (`where`) and some systems (`about`)."
    return " Or narrow the claim to some systems (`about`)." * bool(table.bounded.any())


def unstated(benchmarks: list[str]) -> str:
    return (
        f"No condition, such as `shots`, is stated for {listed(benchmarks, 3)}. The figures are "
        "compared as if they were had in the same way."
    )


def unequal_counts(benchmarks: list[str]) -> str:
    return (
        f"The systems ran different numbers of items on {listed(benchmarks, 3)}. Each is taken to "
        "have run a random sample."
    )
