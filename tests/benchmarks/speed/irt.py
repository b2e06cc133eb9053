"""What the 2PL model adds to a drafted audit of Open LLM's IFEval, 429 systems × 541 items."""

from unittest import mock

import validity
from tests.benchmarks.speed.measure import at_most, call
from tests.support import ROOT
from validity.checks.score import item_quality_analysis
from validity.record import findings_of


def irt(folder):
    results = ROOT.parent / "shared/data/openllm_ifeval/results.csv.gz"
    if results.exists():
        ours, audit = call(lambda: validity.audit(results), repeats=2)
        assert any("information" in finding.tables for finding in findings_of(audit))
        with mock.patch.object(item_quality_analysis, "_model", lambda scope: None):
            without, _ = call(lambda: validity.audit(results), repeats=2)
        yield at_most("An audit of IFEval with the 2PL model, to one without", ours, without, 5)
