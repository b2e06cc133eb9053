"""Did every system run under the same conditions?"""

from dataclasses import dataclass
from typing import Any

import numpy as np

from validity.checks.common import settings
from validity.checks.core import needs
from validity.checks.core.check import Check
from validity.checks.core.measurement import Bar, Measurement, Table, Untested
from validity.checks.core.options import Column, Options
from validity.checks.core.wording import Result, Wording
from validity.data.cells import Labels, among, names_of
from validity.data.scope import Scope
from validity.data.spec import Some
from validity.problems import counted, listed, quoted
from validity.record import Verdict
from validity.stats.arrays import Mask
from validity.stats.effects import Interval


class ProtocolOptions(Options):
    fixed: Some[Column] = []
    """The columns that must not differ between systems. By default, any with a usual name."""


@dataclass(frozen=True)
class Facts:
    fixed: list[str]
    differing: dict[str, int]  # the number of values, by column
    unrecorded: list[str]


def measure(scope: Scope, options: ProtocolOptions) -> Measurement[Facts]:
    fixed = options.fixed or _usual(scope)
    if not fixed:
        raise Untested(
            "The results record no settings.",
            "Record the prompt, judge, temperature and the like as columns, and name them in "
            "`fixed`.",
        )
    rows = scope.rows
    ran = np.bincount(rows.cell, minlength=scope.matrix.size).reshape(scope.matrix.shape) > 0
    shared = ran.sum(axis=0) > 1
    if not shared.any():
        raise Untested("No two systems ran the same item.", "Run the systems on the same items.")
    differs = np.zeros(len(scope.items), dtype=bool)
    differing, unrecorded, held = {}, [], []
    for column in fixed:
        values = settings.setting_of(scope, column)
        stated, has = ~among(values, [""]), settings.recorded(scope, values)
        if (ran & ~has)[:, shared].any() or not ran.any(axis=1).all():
            unrecorded.append(column)
        here = settings.items_that_differ(scope, values)
        differs |= here
        if here.any():
            differing[column] = len(np.unique(values.codes[stated & here[rows.item]]))
        held += _who_has_what(
            scope, column, values, here[rows.item] if here.any() else shared[rows.item]
        )
    headers = ("setting", "value", "systems")
    table = Table(
        "Settings, and the systems that had them",
        dict(zip(headers, zip(*held, strict=True), strict=True)),
        most=100,
    )
    return Measurement(
        Interval(float(differs[shared].mean())),
        Facts(fixed, differing, unrecorded),
        {"settings": table},
        at_best=Verdict.UNTESTED if unrecorded else Verdict.SUPPORTED,
        read=fixed,
    )


def _who_has_what(
    scope: Scope, column: str, values: Labels, shown: Mask
) -> list[tuple[str, str, str]]:
    found = []
    for code in np.unique(values.codes[shown])[:20]:
        holders = np.unique(scope.rows.system[shown & (values.codes == code)])
        who = (
            "all"
            if len(holders) == len(scope.systems)
            else listed(scope.systems[at] for at in holders)
        )
        found.append((column, values.categories[code][:200] or "(not recorded)", who))
    return found


def _usual(scope: Scope) -> list[str]:
    return [
        name
        for name in settings.USUAL
        if scope.has(name) and names_of(scope.rows.labels(name)) != [""]
    ]


def _draft(scope: Scope) -> list[dict[str, Any]]:
    return [{"fixed": _usual(scope)}]


def describe(result: Result[ProtocolOptions, Facts]) -> Wording:
    facts = result.facts
    differing = quoted(facts.differing)
    unrecorded = quoted(facts.unrecorded)
    if facts.differing:
        details = listed(f"`{name}` ({counted(n, 'value')})" for name, n in facts.differing.items())
        summary = f"The systems differ in {details}, on {result.found} of the items."
    else:
        fixed = quoted(facts.fixed)
        summary = (
            f"Wherever it is recorded, the systems had the same {fixed}."
            if unrecorded
            else f"Every system had the same {fixed}."
        )
    if unrecorded:
        summary += f" {unrecorded} is not recorded for every system and item."
    if result.main is Verdict.SUPPORTED:
        return Wording(summary, remedy=f"Record {unrecorded} for every system.")
    return Wording(
        summary,
        f"Each score belongs to a system together with its own {differing}.",
        f"Run the systems again with the same {differing} or, if that is part of what is "
        "compared, say so under `accepted`.",
    )


CHECK = Check(
    name="protocol",
    stage="score",
    question="Did every system run under the same conditions?",
    assumes=lambda options: f"Every system had the same {quoted(options.fixed) or 'settings'}.",
    answers=["unequal-conditions"],
    options=ProtocolOptions,
    needs=[needs.rivals],
    measure=measure,
    describe=describe,
    statistic="share of items on which a setting differs between systems",
    unit="share",
    bar=Bar.fixed("at_most", 0),
    method="A count, over the items that two or more systems ran. A setting that was not recorded "
    "is never taken to be equal.",
    draft=_draft,
)
