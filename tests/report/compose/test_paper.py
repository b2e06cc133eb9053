import pandas as pd
import pytest

import validity
from tests.reviewing import argument, results
from tests.support import argue, rows, simulated
from validity.argument.threats import THREATS
from validity.report.compose import evidence_sources, paper, vendors
from validity.report.compose.results import macros, verdict_of
from validity.report.document import Listing, Paragraph
from validity.report.text import plain


@pytest.fixture(scope="module")
def audit():
    written = argument()
    written["claims"]["covers"]["evidence"] += [
        {"answers": "contamination", "waived": "Never *published*."},
        {"check": "headroom"},
    ]
    del written["claims"]["adopt"]["evidence"]
    return validity.audit(written, data={"main": results()})


def test_every_threat_has_its_source():
    rows = evidence_sources._SOURCES | evidence_sources._BESIDE
    placed = [threat for row in rows.values() for threat in row.threats]
    of_a_choice = {"decision-rule", "hidden-weights", "cost", "security", "endurance"}
    assert sorted(placed) == sorted(set(THREATS) - of_a_choice)


def lines(audit, kind):
    blocks = [block for block in paper.paper(audit).blocks if isinstance(block, kind)]
    return [plain(text) for b in blocks for text in (b.entries if kind is Listing else [b.text])]


def test_intervals_and_counts_of_rows_are_none_of_the_five_sources(audit):
    _, five, beside, _ = evidence_sources.evidence_sources(audit)
    rows = (*five.rows, *beside.rows)
    checks = {name: [s.text for s in found if s.code] for name, _, found, _ in rows}
    assert checks == {
        "Test content": ["coverage"],
        "Response processes": [],
        "Internal structure": [],
        "Relations to other variables": [],
        "Consequences": [],
        "Reliability and precision": ["headroom", "comparison"],
        "Fairness": [],
        "Administration and scoring": ["completeness", "rescore"],
        "Rival explanations": [],
    }


def test_what_is_absent_or_only_attested_is_said(audit):
    _, five, beside, _ = evidence_sources.evidence_sources(audit)
    relations, scoring, missing = five.rows[3][2], beside.rows[2][2], beside.rows[3][3]
    assert plain(relations) == "No evidence."
    assert "testimony on unequal conditions: supported" in plain(scoring)
    assert plain(missing) == "leaked items (waived) wording and format"
    limits = " ".join(lines(audit, Listing))
    assert "We did not examine wording and format." in limits
    assert "We take on the word of The team, unmeasured" in limits
    assert "Waived (leaked items)" in limits
    assert "How the items were chosen is not stated" in limits


def test_the_statement_claims_only_what_is_supported(audit):
    paragraphs = lines(audit, Paragraph)
    assert "The evidence supports 2 of them." in paragraphs[0]
    supported = [text for text in paragraphs if "evidence supports the claim" in text]
    assert len(supported) == 2
    assert "Adopt" not in " ".join(supported)
    assert any("Adopt the first system" in text for text in paragraphs)
    assert any("180 results of 3 systems on 60 items" in text for text in paragraphs)


@pytest.mark.parametrize("says", ["Made by Acme Inc.", "Is it so?", "No stop", "It ends..."])
def test_an_authors_words_are_quoted_whole(audit, says):
    claims = [claim.model_copy(update={"says": says}) for claim in audit.claims]
    paragraphs = lines(audit.model_copy(update={"claims": claims}), Paragraph)
    assert " ".join(paragraphs).count(f"the claim “{says}”") == len(claims)


@pytest.mark.parametrize(
    ("frame", "words"),
    [
        (simulated(), "bounded-mean"),
        (rows(A=[300, 150, 220, 900], B=[120, 700, 410, 130]), "approximate t interval"),
        (pd.DataFrame({"system": ["A", "B"], "score": [0.8, 0.7], "se": 0.02}), "of a total"),
    ],
)
def test_the_methods_name_the_interval_that_was_used(frame, words):
    said = [plain(text) for text in paper._methods(argue({"c": {"stage": "score"}}, frame))]
    assert [words in text for text in said if "interval" in text][1:] == [True]


def test_macros_and_tables_keep_a_reservation():
    entry = {"check": "completeness", "threshold": 0.2}
    found = argue({"c": {"stage": "score", "evidence": [entry]}}, simulated())
    verdicts = {macro.text for macro in macros(found) if macro.path[-1] == "verdict"}
    assert verdicts == {plain(verdict_of(found.claims[0].findings[0]))}
    assert verdicts == {"supported, with reservations"}


def test_a_vendor_is_not_asked_about_a_gap_that_is_rounding():
    systems = pd.DataFrame({"system": ["A", "B"], "reported": [0.67, 0.9]})
    claims = {"c": {"stage": "score", "evidence": [{"check": "reported-scores"}]}}
    found = argue(claims, rows(A=[1, 1, 0] * 50, B=[1, 0, 0] * 50), keys={"systems": systems})
    assert set(vendors.questions(found)) - {""} == {"B"}
