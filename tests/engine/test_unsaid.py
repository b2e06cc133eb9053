"""What a supported claim left unexamined, and what nothing read."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

import validity
from tests.support import argue, simulated
from validity.record import figure
from validity.report import render

WAIVED = {"waived": "Out of scope here.", "answers": ["underrepresentation", "irrelevant-variance"]}
CLAIMS = {
    "recorded": {"stage": "score", "evidence": [{"check": "completeness"}]},
    "adopt": {
        "stage": "decision",
        "choose": "A",
        "rests_on": "recorded",
        "evidence": [{"check": "comparison"}, WAIVED],
    },
}


def test_a_low_stakes_decision_says_that_real_work_was_not_examined():
    audit = argue(CLAIMS, simulated())
    assert audit.claim("adopt").verdict == "supported"
    assert audit.claim("adopt").unexamined[0] == "transfer"
    assert audit.claim("recorded").reservations == []
    for page in render(audit, ["html", "md"]).values():
        assert "Not examined at low stakes: carry-over to real work" in page


def test_what_is_answered_or_owed_is_not_unexamined():
    claims = {"recorded": {"stage": "score", "evidence": [{"check": "failures"}]}}
    frame = simulated().assign(status="ok")
    assert argue(claims, frame, stakes="medium").claims[0].unexamined == [
        "flawed-items",
        "misreporting",
    ]
    assert "execution-failures" not in argue(claims, frame).claims[0].unexamined
    assert argue(claims, frame, stakes="high").claims[0].unexamined == []


def test_a_column_is_read_or_listed():
    frame = simulated().assign(Mood="calm", temperature=0, human=lambda f: f.score, region="north")
    audit = validity.audit(frame)
    assert audit.data[0].unread == ["Mood", "region"]
    assert all("Mood" in page for page in render(audit, ["html", "md"]).values())
    narrowed = {"recorded": CLAIMS["recorded"] | {"where": {"region": "north"}}}
    assert argue(narrowed, frame).data[0].unread == ["Mood"]


@pytest.mark.parametrize(("value", "shown"), [(0.4925, "49.2"), (0.5875, "58.8"), (-1e-9, "0.0")])
def test_a_half_goes_to_the_even_digit(value, shown):
    assert figure(value, "points") == shown


@given(st.integers(1, 40_000), st.sampled_from(["points", "share", "number"]))
def test_the_noise_of_arithmetic_never_changes_a_figure(count, unit):
    exact = count / 4000
    assert len({figure(exact * (1 + noise), unit) for noise in (-1e-14, 0, 1e-14)}) == 1
