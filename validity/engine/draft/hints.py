"""Keys of a data set that its rows suggest, and that are for the user to set."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from validity.data.cells import among, names_of, used
from validity.data.dataset import ERRORED, Dataset
from validity.data.pasting import commas, flag, flow
from validity.data.rows import Rows
from validity.data.scope import Scope
from validity.data.statuses import is_outage
from validity.problems import counted, quoted
from validity.stats.arrays import Floats, Mask


@dataclass(frozen=True)
class Hint:
    """A key that the data suggest, which is for the user to set."""

    found: str
    key: str
    value: Any
    flags: str

    @property
    def advice(self) -> str:
        return f"To use it, add `{self.key}: {flow(self.value)}` to the data set (`{self.flags}`)."


def hints_for(dataset: Dataset) -> list[Hint]:
    """A status with which a system can still earn a score is no fault of the harness."""
    scope = Scope.of(dataset)
    if scope.scale is None:
        return []
    rows = scope.rows
    status, merit = rows.labels("status"), scope.sign * (rows.score - scope.ends[0])
    earned = rows.failed & (merit > 0)
    # What a column of errors or finish reasons says is no judgement of the system.
    stated = ERRORED not in dataset.frame
    statuses = [
        name
        for name in names_of(used(status[earned]))
        if stated and not is_outage(name) and not _flatters(rows, among(status, [name]), merit)
    ]
    if not statuses:
        return []
    passing = rows.select(earned & among(status, statuses))
    found = (
        f"{counted(len(passing), 'row')} with the status {quoted(statuses)} still earned a "
        "score, so that may be the system's own failure and not an outage."
    )
    flags = " ".join(flag("own-failure", commas([name])) for name in statuses)
    return [Hint(found, "own_failures", [*dataset.spec.own_failures, *statuses], flags)]


def _flatters(rows: Rows, marked: Mask, merit: Floats) -> bool:
    """Whether a system does clearly better on these rows than on those that went well."""
    scored = ~np.isnan(merit)
    for system in np.unique(rows.system[marked & scored]):
        own = scored & (rows.system == system)
        failed, sound = merit[own & marked], merit[own & ~rows.failed]
        if not len(sound):
            return True
        error = merit[own].std() * np.sqrt(1 / len(failed) + 1 / len(sound))
        if failed.mean() - sound.mean() > 2.5 * error:
            return True
    return False
