"""Every registered check, on a simulated benchmark that is clean and on one with a defect."""

import runpy
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pytest

from tests.benchmarks.accuracy.cases import scenario
from tests.support import ROOT, simulated
from validity import Bar, Exposure, Interval, Measurement, check, testing
from validity.checks.registry import built_in
from validity.testing import Example, invariants_of

FOLDER = TemporaryDirectory()


def example(name, kind):
    case = {case.kind: case for case in reversed(scenario(name).CASES)}[kind]
    sample = case.draw(case.design, np.random.default_rng(0))
    options = dict(sample.options)
    for file, text in sample.files.items():
        path = Path(FOLDER.name, f"{kind}-{file}")
        path.write_text(text, encoding="utf-8")
        options["corpus"] = str(path)
    return Example(name, sample.data, options)


test_invariants = invariants_of(
    *(example(name, kind) for name in built_in() for kind in ("clean", "detection"))
)


@pytest.fixture
def plug_in(monkeypatch):
    """The check of docs/example-check, as it is."""
    added = runpy.run_path(str(ROOT / "docs/example-check/validity_truncation.py"))["CHECK"]

    def register(**changes):
        monkeypatch.setitem(built_in(), added.name, replace(added, **changes))

    register()
    return register


def cut_off():
    results = simulated(items=300)
    long = (results["system"] == "A") & (results["score"] == 0)
    tokens = np.where(long, 100, np.arange(len(results)) % 97)
    return Example("truncation", {"results": results.assign(output_tokens=tokens)}, {"limit": 100})


@pytest.mark.parametrize("invariant", testing._INVARIANTS)
def test_a_plug_in_meets_them_with_no_word_on_unknown_results(plug_in, invariant):
    invariant(cut_off())


def test_a_plug_in_that_reads_names_does_not(plug_in):
    plug_in(measure=lambda scope, _: Measurement(Interval(scope.matrix[0].mean()), "A"))
    with pytest.raises(AssertionError):
        testing.names_of_systems_change_nothing(cut_off())


def test_a_plug_in_can_declare_its_exposure(plug_in):
    def level(scope, options):
        return Measurement(scope.means(scope.matrix).smallest(), "A")

    results = simulated({"A": 0.5}, items=1000)
    blanked = results.assign(score=results["score"].where(results["score"] > 0))
    verdicts = []
    for exposure in (Exposure(), Exposure.at_either_end()):
        plug_in(measure=level, bar=Bar("at_least", (0.7, 0.7, 0.7)), exposure=exposure)
        verdicts.append(check("truncation", blanked, limit=1).verdict)
    assert verdicts == ["supported", "inconclusive"]
