"""Did every system run under the same conditions?"""

import numpy as np

from validity.checks.common import settings
from validity.checks.core import needs
from validity.checks.core.check import Check
from validity.checks.core.measurement import Bar, Measurement, Table
from validity.checks.core.options import Column, Options
from validity.checks.core.unknowns import NO_OUTCOMES
from validity.checks.score import protocol_text as text
from validity.checks.score.protocol_text import Facts
from validity.data.cells import among, names_of
from validity.data.scope import Scope
from validity.data.spec import Some
from validity.data.votes import parts_the_sides
from validity.record import Verdict
from validity.stats.arrays import occurring
from validity.stats.effects import Interval


class ProtocolOptions(Options):
    fixed: Some[Column] = []
    """The columns that must not differ between systems. By default, any with a usual name."""


def measure(scope: Scope, options: ProtocolOptions) -> Measurement[Facts]:
    fixed = options.fixed or _usual(scope)
    if not fixed:
        raise text.no_settings()
    rows = scope.rows
    ran = occurring(rows.cell, scope.cells).reshape(len(scope.systems), -1)
    shared = ran.sum(axis=0) > 1
    if not shared.any():
        raise text.no_shared_item()
    differs = np.zeros(len(scope.items), dtype=bool)
    differing, unrecorded = {}, []
    table: dict[str, list[str]] = {"setting": [], "value": [], "systems": []}
    for column in fixed:
        values = settings.setting_of(scope, column)
        if (ran & ~settings.recorded(scope, values))[:, shared].any() or not ran.any(axis=1).all():
            unrecorded.append(column)
        here = settings.items_that_differ(scope, values)
        differs |= here
        if here.any():
            differing[column] = len(np.unique(values.codes[here[rows.item] & ~among(values, [""])]))
        shown = (here if here.any() else shared)[rows.item]
        for code in np.unique(values.codes[shown])[:20]:
            had = np.unique(rows.system[shown & (values.codes == code)])
            table["setting"].append(column)
            table["value"].append(text.value(values.categories[code]))
            table["systems"].append(text.holders([scope.systems[at] for at in had], len(ran)))
    return Measurement(
        Interval(float(differs[shared].mean())),
        Facts(fixed, differing, unrecorded),
        {"settings": Table(text.SETTINGS, table, most=100)},
        at_best=Verdict.UNTESTED if unrecorded else Verdict.SUPPORTED,
        read=fixed,
    )


def _usual(scope: Scope) -> list[str]:
    return [
        name
        for name in settings.USUAL
        if scope.has(name) and names_of(scope.rows.labels(name)) != [""]
        # On any other schedule, who judged a vote is no setting of either side.
        if scope.crossed or not scope.rows.varies(name) or parts_the_sides(scope.dataset, name)
    ]


CHECK = Check(
    name="protocol",
    stage="score",
    answers=["unequal-conditions"],
    options=ProtocolOptions,
    needs=[needs.rivals],
    measure=measure,
    unit="share",
    bar=Bar.fixed("at_most", 0),
    draft=lambda scope: [{"fixed": _usual(scope)}],
    exposure=NO_OUTCOMES,
    **text.WORDS,
)
