"""Audits of one argument as it is edited, each of which computes only what has changed."""

from dataclasses import replace
from pathlib import Path

from validity.argument.document import Document
from validity.argument.load import load_argument
from validity.data.dataset import Dataset
from validity.data.planned import Planned
from validity.engine.audit.assessor import Assessor
from validity.engine.audit.reading import Run, read
from validity.engine.audit.run import run_audit
from validity.files import paths_asked_for, stamp_of
from validity.record import Audit


class Auditor:
    """Its verdicts and figures are a fresh audit's. Its notes may speak of columns read earlier."""

    def __init__(self) -> None:
        self.datasets: dict[str, Dataset] = {}
        self._keys = ""
        self._stamps: dict[Path, object] = {}
        self._assessor = Assessor()

    def stale(self) -> bool:
        """Some file that was read, or sought, has changed since."""
        return any(stamp_of(path) != stamp for path, stamp in list(self._stamps.items()))

    def audit(self, document: Document, run: Run) -> Audit:
        with document.locating():
            argument, _ = load_argument(document)
        keys = argument.model_dump_json(include={"data", "data_dir"})
        if keys != self._keys or self.stale():
            self.datasets, self._keys, self._stamps, self._assessor = {}, keys, {}, Assessor()
        with paths_asked_for() as asked:
            try:
                # What a planned data set is to hold follows from the claims.
                kept = {n: d for n, d in self.datasets.items() if not isinstance(d, Planned)}
                with document.locating():
                    reading = read(document, replace(run, loaded=kept))
                self.datasets = dict(reading.datasets)
                self._assessor = self._assessor.for_another(reading.argument, run.progress)
                return run_audit(document, replace(run, loaded=self.datasets), self._assessor)
            finally:
                self._stamps = asked | self._stamps
