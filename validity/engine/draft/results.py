"""Bare results, read so that an argument can be drafted for them."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from validity.checks.registry import built_in
from validity.data.bare import load_bare, notes_on_tables
from validity.data.dataset import Dataset
from validity.data.load import Frames
from validity.data.scope import Scope
from validity.data.spec import DataSpec
from validity.engine.audit.assessor import Assessor
from validity.engine.audit.reading import Run
from validity.engine.draft.hints import hints_for
from validity.record import Audit, Stakes


@dataclass(frozen=True)
class Draft:
    dataset: Dataset
    spec: DataSpec  # as the user gave it, with the tables that were taken from beside the results
    base: Path
    assessor: Assessor
    stakes: Stakes = "low"

    def left_out(self) -> list[str]:
        """Why some checks that fit these data are not in the draft."""
        reasons = (check.undrafted for check in built_in().values())
        return list(filter(None, (why(Scope.of(self.dataset)) for why in reasons if why)))

    def noted(self, audit: Audit) -> Audit:
        """An audit of this draft, with what its reader should know."""
        notes = [*audit.notes, *notes_on_tables(self.spec, self.base)]
        notes += [f"{hint.found} {hint.advice}" for hint in hints_for(self.dataset)]
        notes += self.left_out()
        rows = Scope.of(self.dataset).rows
        crossed = (
            len(rows.systems) > 1 and self.dataset.has("item") and Scope.of(self.dataset).crossed
        )
        if crossed and np.isnan(rows.matrix(np.zeros(len(rows)))).any(axis=0).mean() > 0.5:
            notes.insert(
                0,
                "Most items were not run by every system. If these are separate evaluations, "
                "audit each by itself.",
            )
        return audit.model_copy(update={"drafted": True, "notes": notes})


def draft_for(spec: DataSpec, run: Run, frames: Frames | None = None) -> Draft:
    base = run.data_dir or Path()
    run.progress("Reading the results")
    dataset, spec = load_bare(spec, base, frames)
    return Draft(dataset, spec, base, Assessor(progress=run.progress), run.stakes or "low")
