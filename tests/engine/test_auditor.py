"""An audit after an edit computes only what changed, and gives what a fresh one would."""

from tests.support import ROOT, simulated
from validity.argument.document import Document, read_document
from validity.argument.editing import changed
from validity.engine.audit.auditor import Auditor
from validity.engine.audit.reading import Run
from validity.engine.audit.run import run_audit

PATH = ROOT / "claims/agent-abilities.yaml"


def test_each_edit_gives_a_fresh_audits_claims_and_runs_only_what_is_new():
    auditor, content = Auditor(), read_document(PATH).content
    auditor.audit(Document(content, str(PATH)), Run())
    for change, computed in [
        ((("claims", "leads", "says"), "Other words."), []),
        ((("use", "stakes"), "low"), []),
        ((("claims", "leads", "evidence", 9), {"check": "ranking", "top": "2"}), ["ranking"]),
        ((("construct", "facets"), ["tool selection"]), ["coverage"]),
    ]:
        content, told = changed(content, [change]), []
        audit = auditor.audit(Document(content, str(PATH)), Run(progress=told.append))
        assert [text.split()[1] for text in told if text.startswith("Checking")] == computed
        assert audit.claims == run_audit(Document(content, str(PATH)), Run()).claims


def test_a_file_that_is_saved_during_an_audit_is_read_again(tmp_path):
    path = tmp_path / "r.csv"
    simulated().to_csv(path, index=False)
    content = {"format": 1, "title": "T", "data": {"main": {"results": str(path)}}}
    content["claims"] = {"c": {"stage": "score", "says": "It is so."}}

    def save(step):
        if step == "Scoring":
            simulated(items=100).to_csv(path, index=False)

    auditor = Auditor()
    auditor.audit(Document(content), Run(progress=save))
    assert auditor.stale()
