"""Systems that have no item in common."""

import numpy as np

from validity.checks.score.signs.sign import Sighting, Sign, Survey
from validity.problems import counted
from validity.stats.arrays import occurring


def look(survey: Survey) -> Sighting | None:
    scope, rows = survey.scope, survey.rows
    if not scope.has("item") or (~np.isnan(scope.matrix)).all(axis=0).any():
        return None
    ran = occurring(rows.cell, scope.matrix.size).reshape(scope.matrix.shape).astype(np.float32)
    present = ran.sum(axis=1) > 0
    apart = np.triu((ran @ ran.T == 0) & present & present[:, None])
    if not apart.any():
        return None
    first, second = np.argwhere(apart)[0]
    pair = f"{scope.systems[first]} and {scope.systems[second]}"
    everyone = apart.sum() == present.sum() * (present.sum() - 1) / 2
    others = f", and the same goes for {counted(int(apart.sum()) - 1, 'more pair')}" * int(
        apart.sum() > 1
    )
    return Sighting(
        f"{'They' if everyone else pair} ran different items, so they cannot be compared.",
        f"{pair} have no item in common{others}.",
        "Run the systems on the same items. If they did, make their ids the same.",
        survey.of_systems([first, second]),
        certain=True,
    )


SIGN = Sign("no-shared-items", "Two systems have no item in common.", look)
