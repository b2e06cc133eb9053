"""A run that was cut to the first items of its task."""

import numpy as np

from validity.checks.core.usual_columns import numbers_in
from validity.checks.score.signs.sign import Sighting, Sign, Survey
from validity.problems import listed

COLUMN = "first_of"  # where a log says that it was cut: the number of items in the whole task


def look(survey: Survey) -> Sighting | None:
    if not survey.scope.has(COLUMN):
        return None
    rows = survey.rows
    whole = numbers_in(rows, COLUMN)
    if not (cut := whole > 0).any():
        return None
    first = cut & (whole == whole[cut].max())
    if survey.scope.has("task"):
        first &= (tasks := rows.labels("task").codes) == tasks[first].min()
    ran = int(np.bincount(np.unique(rows.cell[first]) // len(survey.scope.items)).max())
    names = survey.names(np.unique(rows.system[cut]))
    return Sighting(
        f"Only the first {ran:,} of {whole[first][0]:,.0f} items were run, which are no sample of "
        "the task.",
        f"The logs of {listed(names, 3)} record that limit. Items often come in order of subject "
        "or difficulty.",
        "Run the whole task, or a random sample of it, in place of `--limit`.",
        cut,
        certain=True,
    )


SIGN = Sign(
    "first-items",
    "A log records a limit, and no shuffle. In a table, `first_of` gives the size of the task.",
    look,
    lambda survey: [COLUMN],
)
