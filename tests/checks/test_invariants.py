"""Every registered check, on a simulated benchmark that is clean and on one with a defect."""

from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from tests.benchmarks.accuracy.cases import scenario
from validity.checks.registry import built_in
from validity.testing import Example, invariants_of

FOLDER = TemporaryDirectory()


def example(check, kind):
    case = next(case for case in scenario(check).CASES if case.kind == kind)
    sample = case.draw(case.design, np.random.default_rng(0))
    options = dict(sample.options)
    for name, text in sample.files.items():
        path = Path(FOLDER.name, f"{kind}-{name}")
        path.write_text(text, encoding="utf-8")
        options["corpus"] = str(path)
    return Example(check, sample.data, options)


test_invariants = invariants_of(
    *(example(check, kind) for check in built_in() for kind in ("clean", "detection"))
)
