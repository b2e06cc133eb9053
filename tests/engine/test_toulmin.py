"""Backing, qualifiers, references, and rebuttals that have evidence."""

import json
from pathlib import Path

import numpy as np
import pytest

from tests.support import argue, refusal, rows
from validity.engine.review.diff import diff
from validity.engine.review.records import read_record
from validity.engine.review.verify import verify
from validity.report.compose import compose
from validity.report.compose.argument import graph
from validity.report.writers import markdown

FRAME = rows(A=np.arange(400) < 320, B=np.arange(400) < 200).astype({"score": float})
FRAME["part"] = np.where(FRAME["item"] < "i00200", "easy", "hard")
WORKS = {
    "kane": {"author": ["Kane, M.", "Other, A."], "year": 2013, "title": "On <b>uses</b>"},
    "note": "A *working* paper.",
}
ATTESTED = {"assumes": "It is so.", "attested": {"by": "X", "date": "2020-01-01"}}


def audited(stakes="low", references=WORKS, **keys):
    claim = {"stage": "score", "evidence": [{"check": "completeness"}], **keys}
    return argue({"c": claim}, FRAME, stakes=stakes, references=references)


def objected(*evidence, **keys):
    return [{"says": "A is no better.", "evidence": list(evidence), **keys}]


def page(audit):
    return markdown.write(compose(audit), [])


def test_the_report_and_the_graph_show_them():
    audit = audited(backing="Theory says so.", qualifier="Probably.", cites=["kane", "note"])
    assert graph(audit).nodes[0].notes == (
        "Qualifier: Probably.",
        "Backing: Theory says so.",
        "Cites: kane, note",
    )
    for said in ("**Backing:** Theory says so.", "Kane, M.; Other, A. (2013). On", "*working*"):
        assert said in page(audit)
    assert "<b>uses" not in page(audit)


def test_references_may_be_a_list():
    listed = audited(references=[{"id": "kane", **WORKS["kane"]}], cites="kane")
    assert listed.argument["references"] == {"kane": audited().argument["references"]["kane"]}


def test_a_citation_is_no_evidence():
    assert audited(evidence=[], backing="Theory.", cites="kane").claim("c").verdict == "untested"
    audit = audited(evidence=[{"answers": "missing-results", "cites": "kane"}])
    assert audit.claim("c").verdict == "untested"
    assert audit.claim("c").findings[0].cites == ["kane"]


@pytest.mark.parametrize(
    ("keys", "said"),
    [
        ({"cites": "kain"}, "There is no reference `kain`."),
        ({"evidence": [{"check": "completeness", "cites": "kanee"}]}, "Did you mean `kane`?"),
        ({"rebuttals": objected({"check": "failures", "cites": "x"})}, "`references: {x:"),
        ({"evidence": [{"cites": "kane"}]}, "A citation is no evidence by itself."),
        ({"references": {"kane": {"titel": "So"}}, "cites": "kane"}, "Did you mean `title`?"),
        ({"references": {"kane": {"year": 2013}}}, "Give a `title`"),
        ({"references": ["Kane (2013)"]}, "Give each reference a key"),
        ({"rebuttals": objected({"check": "failures", "accepted": "Fine."})}, "as `reply`"),
        ({"rebuttals": objected({"check": "failure"})}, "Did you mean `failures`?"),
    ],
)
def test_bad_input_is_told_with_its_mend(keys, said):
    assert said in refusal(audited, **keys)


@pytest.mark.parametrize(
    ("entry", "verdict", "state"),
    [
        ({"check": "comparison", "better": "A", "where": {"part": "hard"}}, "supported", "a check"),
        ({"check": "comparison", "better": "A", "where": {"part": "easy"}}, "inconclusive", "open"),
        ({"check": "comparison", "better": "B"}, "refuted", "borne out"),
        ({"check": "reruns"}, "untested", "open"),
        (ATTESTED, "supported", "testimony"),
    ],
)
def test_a_rebuttal_is_closed_only_while_its_evidence_is_supported(entry, verdict, state):
    audit = audited(rebuttals=objected(entry, reply="It is better."))
    _, rebuttal, evidence = audit.claim("c").findings
    assert (audit.claim("c").verdict, rebuttal.counts) == (verdict, verdict != "supported")
    assert evidence.rebuttal == rebuttal.id
    assert not audit.claim("c").reservations
    assert graph(audit).nodes[0].notes[0].endswith(state)


def test_it_opens_again_at_stakes_that_its_check_does_not_meet():
    for stakes in ("low", "high"):
        claim = audited(stakes, rebuttals=objected({"check": "precision"})).claim("c")
        assert list(claim.findings[1].verdicts.values()) == ["supported", *["inconclusive"] * 2]
        assert claim.standings["low"].verdict == "supported"


def test_it_is_no_evidence_for_the_claim_and_fills_no_gap():
    claim = audited(evidence=[], rebuttals=objected({"check": "completeness"})).claim("c")
    assert claim.standings["low"].gaps == ["missing-results"]
    above = {"stage": "score", "rests_on": "c", "rebuttals": objected({"check": "completeness"})}
    audit = argue(
        {"c": {"stage": "score", "evidence": [{"check": "completeness"}]}, "d": above}, FRAME
    )
    assert audit.claim("d").verdict == "untested"


def test_a_loosened_check_that_closes_it_is_a_reservation():
    audit = audited(rebuttals=objected({"check": "precision", "threshold": 0.5}))
    assert "looser than the usual" in audit.claim("c").reservations[0]


def test_diff_names_each_change_and_which_ask_less():
    check = {"check": "precision"}
    old = audited(rebuttals=objected(check, reply="It is."))
    reworded = audited(
        references=WORKS | {"note": "Another."},
        qualifier="Probably.",
        evidence=[{"check": "completeness", "cites": "kane"}],
        rebuttals=objected(check, reply="It is."),
    )
    assert [change.eases for change in diff(old, reworded)] == [False] * 3
    for evidence in ([], [check | {"threshold": 0.5}]):
        new = audited(rebuttals=objected(*evidence, reply="It is."))
        [easier] = (change for change in diff(old, new) if change.eases)
        assert easier.subject.endswith(".precision")


def test_a_record_with_all_of_it_renders_and_verifies(tmp_path, monkeypatch):

    monkeypatch.chdir(tmp_path)
    FRAME.to_csv("r.csv", index=False)
    claim = {"stage": "decision", "rule": "best", "cites": "kane", "qualifier": "Probably."}
    claim["rebuttals"] = objected({"check": "comparison", "where": {"part": "hard"}})
    audit = argue({"c": claim}, "r.csv", references=WORKS)
    assert audit.claim("c").findings[2].options["better"] == "A"
    record = json.loads(audit.model_dump_json())
    for winner, count in (("A", 0), ("B", 1)):
        record["claims"][0]["choose"] = winner
        Path("audit.json").write_text(json.dumps(record))
        assert len(verify(read_record(Path()), Path()).discrepancies) == count
    assert "Kane, M." in page(read_record(Path()))
