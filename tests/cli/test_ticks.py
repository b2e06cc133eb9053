"""Simulated files that contradict their own leader. Each is audited as a new user would."""

import json
import re
import shlex
from pathlib import Path

import pytest

from tests.support import ROOT

TICKS = ROOT / "tests" / "cases" / "ticks"
FIRST_SCREEN = {
    "minus-one.jsonl": ["-1 looks like a code", "5.76 with them, and 8.17 without"],
    "mixed-scales.csv": ["two different scales", "old has 0.454, and is last"],
    "all-zero.csv": ["chatty scores zero throughout", "`choice`, chatty has 78.7"],
    "always-d.csv": ["always-d answers D every time", "44.8% of the keys are D"],
    "errors-pass.jsonl": ["flaky 71.4", "258"],
    "cut-off.csv": ["thinker scores between 69.0 and 96.2"],
    "one-question-six-ids.csv": ["only 60 questions", "11.7 points, is inconclusive"],
    "same-id-other-question": ["The same ids stand for different questions"],
    "first-300-of-3000": ["Only the first 300 of 3,000 items were run"],
    "judge-reverses.csv": ["not clearly by people's labels", "A at 50.0", "B at 53.0"],
    "no-shared-items.csv": ["They ran different items, so they cannot be compared."],
    "unequal-shots.csv": ["The conditions differ", "5 for A, 32 for B and 0 for C"],
}


def audited(run, name, *flags):
    said = run("audit", TICKS / name, "--out", "report", "--to", "json", *flags)
    assert said.status == 0
    record = json.loads(Path("report/audit.json").read_text("utf-8"))
    return said.text, record, {claim["id"]: claim for claim in record["claims"]}


def finding(claim, check):
    return next((found for found in claim["findings"] if found["check"] == check), None)


@pytest.mark.parametrize("name", FIRST_SCREEN)
def test_nobody_leads_and_the_first_screen_says_why(run, name):
    text, _, claims = audited(run, name)
    assert claims["leader"]["verdict"] != "supported"
    assert [words for words in FIRST_SCREEN[name] if words not in text] == []
    assert "by more than chance" not in text
    assert "could be first" not in text or name == "errors-pass.jsonl"
    assert run("verify", "report").status == 0


def pasted(run, name):
    remedy = finding(audited(run, name)[2]["recorded"], "screening")["remedy"]
    return audited(run, name, *shlex.split(re.search(r"\(`(--.*?)`\)", remedy)[1]))


def test_the_line_for_a_code_unscores_it(run):
    _, record, claims = pasted(run, "minus-one.jsonl")
    alpha = record["scores"][0]
    assert (alpha["system"], round(alpha["estimate"], 2), alpha["items"]) == ("alpha", 8.17, 118)
    assert finding(claims["recorded"], "screening")["verdict"] == "supported"


def test_the_line_for_repeats_counts_each_question_once(run):
    _, _, claims = pasted(run, "one-question-six-ids.csv")
    lead = finding(claims["leader"], "comparison")
    assert (lead["verdict"], round(lead["estimate"], 3)) == ("inconclusive", 0.117)
    assert claims["recorded"]["verdict"] == "supported"


def test_the_line_for_two_scales_leaves_one(run):
    _, record, claims = pasted(run, "mixed-scales.csv")
    assert [score["system"] for score in record["scores"]] == ["new-large", "new-small"]
    assert claims["recorded"]["verdict"] == "supported"


def test_other_questions_under_one_id_are_not_paired(run):
    _, record, claims = audited(run, "same-id-other-question")
    assert finding(claims["leader"], "comparison") is None
    assert [score["best_rank"] for score in record["scores"]] == [None, None]


def test_a_generous_judge_keeps_its_lead_and_loses_its_level(run):
    _, _, claims = audited(run, "judge-generous.csv")
    assert claims["leader"]["verdict"] == "supported"
    assert claims["scores"]["verdict"] == "inconclusive"
    assert "15.0 points below" in finding(claims["scores"], "precision")["summary"]


def test_a_published_score_beside_the_rows_is_held_to_them(run, shared):
    said = run("audit", shared / "data/swebench_verified", "--out", "report", "--to", "json")
    assert "is listed at 52.8, but its results give 10.2" in said.text
