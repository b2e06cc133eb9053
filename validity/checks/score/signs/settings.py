"""Settings that differ between systems, in a column that nothing compares."""

import numpy as np

from validity.checks.common.settings import items_that_differ, setting_of
from validity.checks.score.signs.sign import Sighting, Sign, Survey
from validity.data.pasting import flow
from validity.data.tables.column_kinds import SETTINGS
from validity.problems import listed, quoted


def look(survey: Survey) -> Sighting | None:
    scope, differing = survey.scope, {}
    for column in _columns(survey):
        if column not in survey.compared and survey.rows.varies(column):
            values = setting_of(scope, column)
            if (items := items_that_differ(scope, values)).any():
                differing[column] = values, items[survey.rows.item]
    if not differing:
        return None
    said = []
    for column, (values, rows) in differing.items():
        where = ""
        if scope.dataset.spec.suite:  # each benchmark has settings of its own
            benchmark = survey.rows.item[rows].min()
            rows, where = survey.rows.item == benchmark, f"On {scope.items[benchmark]}, "
        systems, first = np.unique(survey.rows.system[rows], return_index=True)
        held = zip(survey.names(systems), values[rows][first], strict=True)
        each = (f"{value[:40] or 'blank'} for {name}" for name, value in held)
        said.append(f"{where}`{column}` is {listed(each, 4)}.")
    entry = flow({"check": "protocol", "fixed": list(differing)})
    return Sighting(
        f"The conditions differ: the systems did not have the same {quoted(differing)}.",
        " ".join(said),
        f"Run the systems again under the same settings, and hold them to that with `- {entry}`.",
        np.logical_or.reduce([rows for _, rows in differing.values()]),
        certain=True,
        of_conditions=True,
    )


def _columns(survey: Survey) -> list[str]:
    return survey.named(SETTINGS)


SIGN = Sign(
    "settings",
    "Shots, temperature or a token limit differ between systems, and no `protocol` in the "
    "argument compares that column.",
    look,
    _columns,
)
