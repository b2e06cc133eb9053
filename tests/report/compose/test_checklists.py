import pytest

import validity
from tests.report.pages import ATTESTED
from tests.support import argue, refusal, simulated
from validity.checks.registry import built_in
from validity.frameworks import FRAMEWORKS, ITEMS
from validity.report import render
from validity.report.compose.checklist_evidence import EVIDENCE, kinds_of
from validity.report.compose.checklists import standing
from validity.report.text import plain

RESULTS = simulated({"A": 0.8, "B": 0.6, "idle": 0.01}, items=400)


def audited(*evidence, results=RESULTS, **claim):
    return argue({"all": {"stage": "score", "evidence": list(evidence), **claim}}, results)


def states(audit):
    found = {item: standing(audit, item)[0] for item in ITEMS}
    return {item: state for item, state in found.items() if state != "open"}


def test_the_lists_are_whole_and_name_real_checks():
    assert [len(framework.items) for framework in FRAMEWORKS] == [27, 42, 9]
    assert set(EVIDENCE) <= set(ITEMS)
    assert {kind.split()[0] for one in EVIDENCE.values() for kind in one.kinds} <= set(built_in())


def test_a_trivial_agent_meets_its_own_item_and_no_other_baselines():
    audit = audited({"check": "baseline", "system": "idle", "chance": 0})
    assert states(audit) == {"abc-III.13": "met"}
    assert audit.claims[0].findings[0].id in plain(standing(audit, "abc-III.13")[1])


def test_a_finding_that_fails_outweighs_testimony():
    word = {"attested": ATTESTED | {"checklist": ["abc-II.9", "abc-II.4"]}}
    found = states(audited({"check": "baseline", "system": "B", "chance": 0}, word))
    assert (found["abc-II.9"], found["abc-III.13"]) == ("failed", "failed")
    assert found["abc-II.4"] == "attested"


@pytest.mark.parametrize(("column", "met"), [("human", True), ("other_model", False)])
def test_only_agreement_with_people_validates_the_marking(column, met):
    results = RESULTS.assign(**{column: RESULTS["score"]})
    audit = audited({"check": "agreement", "against": column}, results=results)
    assert audit.claims[0].findings[0].verdict == "supported"
    assert states(audit) == ({"bean-2.3": "met", "bean-7.3": "met"} if met else {})


def test_a_finding_on_part_of_the_results_meets_nothing():
    results = RESULTS.assign(half=RESULTS["item"] < "i00300")
    assert states(audited({"check": "precision"}))["bean-6.1"] == "met"
    assert not states(audited({"check": "precision", "where": {"half": True}}, results=results))
    assert not states(audited({"check": "precision"}, results=RESULTS[RESULTS["item"] < "i00020"]))


def test_testimony_on_a_threat_and_a_waiver_tick_nothing():
    assert not states(
        audited(
            {"answers": "contamination", "attested": ATTESTED},
            {"answers": "shortcuts", "waived": "Nobody would try."},
        )
    )


@pytest.mark.parametrize(
    ("more", "state"),
    [({}, "attested"), ({"verdict": "refuted"}, "failed"), ({"expires": "2026-11-04"}, "open")],
)
def test_an_attestation_names_its_item_in_any_spelling(more, state):
    audit = audited({"attested": ATTESTED | {"checklist": "NIST 1.1", **more}})
    assert standing(audit, "nist-1.1")[0] == state
    assert audit.claims[0].findings[0].assumes == ITEMS["nist-1.1"]


def test_an_unknown_item_and_one_in_the_wrong_place_get_their_mends():
    assert "abc-II.44" in refusal(audited, {"attested": ATTESTED | {"checklist": "abc-II.44"}})
    assert "checklist: abc-II.4" in refusal(audited, {"answers": "abc-II.4", "attested": ATTESTED})


def test_the_file_and_the_page_have_every_item():
    files = render(audited({"check": "completeness"}), ["checklists", "html"])
    for text in (files["checklists.md"].decode(), files["report.html"]):
        assert all(item in text for item in ITEMS)


@pytest.mark.parametrize(
    ("column", "people"),
    [("humanScore", True), ("expert", True), ("humaneval_judge", False), ("human_like_llm", False)],
)
def test_only_peoples_labels_count_as_agreement_with_people(column, people):
    results = simulated().assign(**{column: lambda frame: frame["score"]})
    finding = validity.check("agreement", results, against=column)
    assert (kinds_of(finding) != {"agreement"}) == people
