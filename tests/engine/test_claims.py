"""Verdicts, gaps and reservations."""

from datetime import date

import numpy as np
import pandas as pd
import pytest

import validity
from tests.support import argue, refusal, simulated

RESULTS = simulated({"A": 0.8, "B": 0.5, "C": 0.2}, items=400).assign(
    part=np.tile(["x", "y"], 600), status="ok", cost=np.repeat([0.2, 0.1, 0.1], 400)
)
BROKEN = RESULTS.assign(status=np.where(RESULTS.index >= 1000, "outage", "ok"))  # half of C
WORD = {"by": "The authors", "date": "2026-11-03"}
CONSTRUCT = [{"answers": ["underrepresentation", "irrelevant-variance"], "attested": WORD}]


def recorded(*evidence, **keys):
    return {"stage": "score", "evidence": [{"check": "completeness"}, *evidence], **keys}


def leads(*evidence, **keys):
    entries = list(evidence) or [{"check": "comparison", "better": "A"}]
    return {"stage": "generalization", "rests_on": ["recorded"], "evidence": entries, **keys}


def adopt(*evidence, **keys):
    return {
        "stage": "decision",
        "choose": "A",
        "rests_on": ["leads"],
        "evidence": [*CONSTRUCT, *evidence],
        **keys,
    }


def judged(results=RESULTS, *, settings=None, **claims):
    """The last of the claims."""
    return argue(claims, results, **(settings or {})).claims[-1]


def gaps(claim):
    return [
        threat for finding in claim.findings if finding.kind == "gap" for threat in finding.answers
    ]


def test_support_reaches_a_decision_without_reservations():
    claim = judged(recorded=recorded(), leads=leads(), adopt=adopt())
    assert (claim.verdict, claim.reservations, claim.holds_up_to) == ("supported", [], "low")
    assert claim.standings["medium"].gaps == ["shortcuts", "contamination", "transfer"]


def test_the_weakest_finding_decides_and_blocks_what_rests_on_it():
    bare, objection = {"assumes": "All is well."}, {"rebuttals": [{"says": "It is not."}]}
    assert judged(recorded=recorded(**objection)).inference == "inconclusive"
    assert judged(recorded=recorded(bare, **objection)).inference == "untested"
    assert judged(BROKEN, recorded=recorded(bare, {"check": "failures"})).inference == "refuted"
    claim = judged(recorded=recorded(bare), leads=leads())
    assert (claim.inference, claim.verdict, claim.blocked_by) == (
        "supported",
        "blocked",
        ["recorded"],
    )


def test_what_is_set_aside_counts_neither_way():
    waiver = {"answers": "missing-results", "waived": "No time."}
    answered = {"rebuttals": [{"says": "It is not.", "reply": "It is."}]}
    assert judged(alone={"stage": "score", "evidence": [waiver], **answered}).verdict == "untested"
    claim = judged(
        BROKEN,
        recorded=recorded(waiver, {"check": "failures", "accepted": "C is out."}, **answered),
    )
    assert (claim.verdict, len(claim.reservations), claim.findings[2].estimate) == (
        "supported",
        2,
        0.5,
    )
    assert (
        judged(recorded=recorded({"check": "failures", "accepted": "Unneeded."})).reservations == []
    )


def test_only_a_decision_may_draw_all_its_evidence_from_beneath():
    below = {
        "recorded": recorded(),
        "leads": leads({"check": "comparison", "better": "A"}, *CONSTRUCT),
    }
    assert (
        judged(**below, top={"stage": "decision", "choose": "A", "rests_on": ["leads"]}).verdict
        == "supported"
    )
    assert (
        judged(**below, top={"stage": "extrapolation", "rests_on": ["leads"]}).verdict == "untested"
    )


def test_a_skipped_stage_falls_on_the_next_claim_and_a_gap_shows_once():
    assert gaps(judged(leads=leads(rests_on=[]))) == ["missing-results"]
    assert gaps(judged(recorded=recorded(), leads=leads(), adopt=adopt(evidence=[]))) == [
        "underrepresentation",
        "irrelevant-variance",
    ]
    claim = judged(recorded={"stage": "score"}, leads=leads())
    assert (gaps(claim), claim.verdict) == ([], "blocked")


@pytest.mark.parametrize("narrower", [{"about": ["A", "B"]}, {"where": {"part": "x"}}])
def test_an_answer_beneath_must_alone_cover_the_claim(narrower):
    assert gaps(judged(recorded=recorded(**narrower), leads=leads())) == ["missing-results"]
    assert gaps(judged(recorded=recorded(), leads=leads(**narrower))) == []


def test_two_halves_do_not_cover_the_whole():
    halves = {"recorded": recorded(where={"part": "x"}), "rest": recorded(where={"part": "y"})}
    assert gaps(judged(**halves, leads=leads(rests_on=list(halves)))) == ["missing-results"]


def test_the_record_of_one_data_set_does_not_vouch_for_another():
    other = {"more_data": {"other": RESULTS}}
    entry = {"check": "comparison", "better": "A", "data": "other"}
    assert gaps(judged(settings=other, recorded=recorded(), leads=leads(entry))) == [
        "missing-results"
    ]


@pytest.mark.parametrize(
    ("rule", "answers"),
    [
        ({"check": "comparison", "better": "A"}, True),
        ({"check": "requirement", "at_least": 0.1}, True),
        ({"check": "comparison", "better": "B", "than": "C"}, False),
        ({"check": "comparison", "equivalent": ["A", "B"]}, False),
        ({"check": "requirement", "system": "B", "at_least": 0.1}, False),
        ({"check": "requirement", "at_least": 0.1, "answers": "cost"}, False),
        ({"check": "ranking"}, False),
    ],
)
def test_the_decision_rule_must_speak_for_the_chosen_system(rule, answers):
    claim = judged(recorded=recorded(), leads=leads({"check": "precision"}, rule), adopt=adopt())
    assert gaps(claim) == ([] if answers else ["decision-rule"])


def test_an_extrapolation_speaks_of_the_scores_beneath_it_whatever_data_it_brings():
    pilot = {"more_data": {"pilot": simulated({"A": 0.9, "Z": 0.9})}}
    entry = {"check": "requirement", "data": "pilot", "at_least": 0.5}
    work = {"stage": "extrapolation", "rests_on": ["leads"], "evidence": [entry, *CONSTRUCT]}
    claim = judged(settings=pilot, recorded=recorded(), leads=leads(), work=work)
    assert claim.verdict == "supported"
    assert claim.reservations == [
        "`requirement` leaves out B and C.",
        "No claim examines how the data set `pilot` was recorded.",
    ]


def test_hidden_weights_are_owed_only_with_several_metrics():
    settings = {"keys": {"metrics": {"cost": {"higher_is_better": False}}}}
    claim = judged(settings=settings, recorded=recorded(), leads=leads(), adopt=adopt())
    assert "hidden-weights" in claim.standings["medium"].gaps


def test_a_construct_claim_needs_a_definition():
    claims = {
        "recorded": recorded(),
        "ability": {"stage": "construct", "rests_on": "recorded", "evidence": CONSTRUCT},
    }
    assert judged(**claims).verdict == "untested"
    assert (
        judged(settings={"construct": {"definition": "Adding."}}, **claims).verdict == "supported"
    )


@pytest.mark.parametrize(
    ("more", "verdict"),
    [
        ({"expires": "2027-01-01"}, "supported"),
        ({"expires": "2026-12-31"}, "inconclusive"),
        ({"fingerprint": "0000000"}, "inconclusive"),
        ({"verdict": "refuted"}, "refuted"),
    ],
)
def test_testimony_lapses(more, verdict):
    entry = {"answers": "scoring-error", "attested": WORD | more}
    assert judged(settings={"as_of": date(2027, 1, 1)}, recorded=recorded(entry)).verdict == verdict


def test_the_printed_fingerprint_ties_testimony_to_its_data():
    printed = argue({"recorded": recorded()}, RESULTS).data[0].fingerprint
    claim = recorded({"answers": "scoring-error", "attested": WORD | {"fingerprint": printed[:6]}})
    assert judged(recorded=claim).verdict == "supported"
    assert (
        judged(RESULTS.assign(score=1 - RESULTS["score"]), recorded=claim).verdict == "inconclusive"
    )


@pytest.mark.parametrize(
    ("entry", "said"),
    [
        ({"check": "precision", "threshold": 0.2}, "looser than the usual 10.0 points"),
        ({"check": "ranking", "threshold": 0.5}, "looser than the usual 70%"),
        ({"check": "precision", "where": {"part": "x"}}, "only the rows where part is x"),
        ({"check": "comparison", "better": "A", "than": "C"}, "leaves out B"),
        ({"check": "ranking", "top": 2}, "leaves out C"),
        ({"check": "precision", "data": "other"}, "read the data set `other`"),
        ({"check": "precision", "answers": "run-noise"}, "not made for"),
        ({"check": "requirement", "metric": "minutes", "at_most": 9}, "approximate"),
    ],
)
def test_reservations_are_raised_and_carried_up(entry, said):
    results = RESULTS.assign(minutes=RESULTS["score"] + 2)
    claims = {
        "recorded": recorded(),
        "leads": leads({"check": "comparison", "better": "A"}, entry),
        "adopt": adopt(),
    }
    claim = judged(results, settings={"more_data": {"other": RESULTS}}, **claims)
    assert claim.verdict == "supported"
    assert said in claim.reservations[0]


def test_a_margin_is_a_reservation_only_where_it_is_looser():
    claim = judged(settings={"use": {"margin": 0.07}}, recorded=recorded({"check": "failures"}))
    assert [len(claim.standings[stakes].reservations) for stakes in ("low", "medium")] == [0, 1]
    assert judged(recorded=recorded({"check": "failures", "threshold": 0.01})).reservations == []


def test_a_requirement_on_other_figures_may_answer_one_threat():
    def reservations(**entry):
        return judged(
            recorded=recorded(), leads=leads(), adopt=adopt({"check": "requirement", **entry})
        ).reservations

    assert not reservations(metric="cost", at_most=0.5, answers="cost")
    assert reservations(metric="cost", at_most=0.5, answers=["cost", "security"])
    assert reservations(at_least=0.1, answers="security")


def test_contrary_evidence_is_found_where_the_argument_is_silent():
    audit = argue({"recorded": recorded(), "leads": leads()}, BROKEN)
    assert [claim.verdict for claim in audit.claims] == ["supported", "supported"]
    assert [len(claim.reservations) for claim in audit.claims] == [1, 1]
    assert [(finding.check, finding.estimate) for finding in audit.uncited] == [("failures", 0.5)]
    assert judged(BROKEN, recorded=recorded(about=["A", "B"])).reservations == []


def test_contrary_evidence_is_found_elsewhere_in_the_file():
    results = RESULTS.assign(region=np.repeat(["eu", "eu", "us"], 400))
    aside = recorded({"check": "protocol", "fixed": "region"})
    assert "`region`" in judged(results, aside=aside, recorded=recorded()).reservations[0]
    assert judged(results, aside=aside, recorded=recorded(about=["A", "B"])).reservations == []
    denial = recorded({"answers": "scoring-error", "attested": WORD | {"verdict": "refuted"}})
    assert "Contrary testimony" in judged(aside=denial, recorded=recorded()).reservations[0]


def test_a_system_with_no_rows_in_scope_is_not_overlooked():
    results = RESULTS[(RESULTS["system"] != "C") | (RESULTS["part"] == "y")]
    assert (
        "no rows for C" in judged(results, recorded=recorded(where={"part": "x"})).reservations[0]
    )
    assert (
        judged(results, recorded=recorded(where={"part": "x"}, about=["A", "C"])).verdict
        == "refuted"
    )


def test_a_system_or_variant_that_an_option_names_stays_visible():
    results = pd.concat([RESULTS.assign(variant="en"), RESULTS.assign(variant="ko")])
    entries = [{"check": "comparison", "better": "A"}, {"check": "invariance", "reference": "en"}]
    claim = judged(
        results, recorded=recorded(), leads=leads(*entries, about=["B"], where={"variant": "ko"})
    )
    assert [finding.verdict for finding in claim.findings] == ["supported", "supported"]


def test_ids_survive_other_entries_and_moved_thresholds():
    def ids(*evidence):
        return [
            finding.id for finding in judged(recorded=recorded(), leads=leads(*evidence)).findings
        ]

    entry = {"check": "comparison", "better": "A"}
    assert (
        ids(entry)[0] == ids({"check": "comparison", "better": "B"}, entry | {"threshold": -0.1})[1]
    )
    assert len(set(ids(entry, entry))) == 2


@pytest.mark.parametrize("stage", ["generalization", "extrapolation"])
def test_a_decision_cannot_borrow_its_lead_from_another_data_set(stage):
    on_pilot = [
        {"check": "completeness", "data": "pilot"},
        {"check": "comparison", "better": "C", "data": "pilot"},
    ]
    pilot = RESULTS.assign(score=1 - RESULTS["score"])
    claim = judged(
        settings={"more_data": {"pilot": pilot}},
        recorded=recorded(),
        leads=leads(*on_pilot, *CONSTRUCT, stage=stage),
        adopt=adopt(choose="C", rests_on=["recorded", "leads"]),
    )
    assert claim.verdict == "untested"
    assert "decision-rule" in gaps(claim)


def test_a_narrower_decision_does_not_inherit_an_overall_lead():
    results = RESULTS.assign(domain=np.where(RESULTS["item"] < "i00050", "linux", "other"))
    results.loc[results["domain"] == "linux", "score"] = (results["system"] == "B") * 1.0
    below = {"recorded": recorded(), "leads": leads()}
    assert judged(results, **below, adopt=adopt(where={"domain": "linux"})).verdict == "refuted"
    claim = judged(results, **below, adopt=adopt(where={"domain": "other"}))
    assert (claim.verdict, claim.reservations) == ("supported", [])


def test_a_budget_on_another_data_set_leaves_the_decision_on_its_own():
    budget = {
        "check": "requirement",
        "data": "bills",
        "metric": "cost",
        "at_most": 0.5,
        "answers": "cost",
    }
    claim = judged(
        settings={"more_data": {"bills": RESULTS}},
        recorded=recorded(),
        leads=leads(),
        adopt=adopt(budget),
    )
    assert (claim.verdict, claim.data, claim.reservations) == ("supported", "main", [])


def test_a_loose_margin_does_not_hide_contrary_evidence():
    claim = judged(BROKEN, settings={"use": {"margin": 0.9}}, recorded=recorded())
    assert "(`failures`)" in claim.reservations[0]


def test_testimony_about_other_data_answers_nothing_here():
    entry = {"answers": "missing-results", "attested": WORD, "data": "pilot"}
    claim = judged(
        settings={"more_data": {"pilot": RESULTS}}, recorded={"stage": "score", "evidence": [entry]}
    )
    assert gaps(claim) == ["missing-results"]


def test_weights_must_be_tested_for_the_chosen_system():
    weighed = {"check": "aggregation", "weights": {"score": 1, "cost": 9}, "winner": "B"}
    settings = {"keys": {"metrics": {"cost": {"higher_is_better": False}}}}
    claim = judged(
        settings=settings,
        recorded=recorded(),
        leads=leads({"check": "comparison", "better": "A"}, weighed),
        adopt=adopt(),
    )
    assert "hidden-weights" in claim.standings["medium"].gaps


def test_a_scale_far_wider_than_the_scores_is_a_reservation():
    settings = {"keys": {"metrics": {"score": {"scale": [0, 100]}}}}
    claim = judged(settings=settings, recorded=recorded(), leads=leads({"check": "precision"}))
    assert "within 0 to 1" in claim.reservations[0]


def test_data_for_a_set_that_does_not_exist_are_refused(tmp_path):
    simulated().to_csv(path := tmp_path / "r.csv", index=False)
    content = {"format": 1, "title": "T", "data": {"main": {"results": str(path)}}}
    content["claims"] = {"c": {"stage": "score", "says": "It is so."}}
    assert "`main`" in refusal(validity.audit, content, data={"mian": path})
    assert "`cluster`" in refusal(validity.audit, path, data={"cluster": "topic"})


@pytest.mark.parametrize("word", ["off", "0", "N", "null", "?"])
def test_a_word_for_no_accepts_nothing(word):
    claims = {"c": {"stage": "score", "evidence": [{"check": "failures", "accepted": word}]}}
    assert "is no reason" in refusal(argue, claims, simulated())
