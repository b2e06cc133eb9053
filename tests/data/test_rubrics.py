"""A score that is the mean of a rubric's columns."""

import numpy as np
import pandas as pd
import pytest

from tests.support import argue, refusal, scope_of, simulated
from validity.scoring import scores_of

PARTS = ["clarity", "reasoning", "format"]
KEYS = {"metrics": {"score": {"mean_of": PARTS, "scale": [1, 5]}}}


def marked(items=30):
    frame = simulated(items=items).drop(columns="score")
    frame[PARTS] = np.random.default_rng(1).integers(1, 6, (len(frame), 3)).astype(float)
    return frame


def test_the_offer_has_every_criterion_and_nothing_else():
    frame = marked().assign(difficulty=[1, 2, 3, 4, 5] * 12, cost=np.linspace(1, 4, 60), overall=3)
    assert "--mean-of clarity,reasoning,format --scale 1,5" in refusal(scope_of, frame)
    scope = scope_of(frame, **KEYS)
    expected = frame.groupby("system")[PARTS].mean().mean(axis=1)
    assert scores_of(scope).estimate == pytest.approx(expected.to_numpy())
    assert scope.dataset.unread([]) == ["difficulty", "cost", "overall"]


@pytest.mark.parametrize("further", [{"turns": [1, 4, 5, 2] * 15}, {"depth": [9, 2, 7, 1] * 15}])
def test_no_line_is_offered_beside_a_column_that_may_be_no_criterion(further):
    assert "--mean-of clarity" not in refusal(scope_of, marked().assign(**further))


def test_a_criterion_with_a_usual_name_is_not_quietly_the_score():
    notes = scope_of(marked().rename(columns={"clarity": "accuracy"})).dataset.notes
    assert any("--mean-of accuracy,reasoning,format" in note for note in notes)


def test_blanking_bad_marks_earns_no_lead():
    frame = marked(300)
    frame[PARTS] = frame[PARTS].mask(frame[PARTS].lt(3).mul(frame["system"] == "A", axis=0))
    claim = {"stage": "generalization", "evidence": [{"check": "comparison", "better": "A"}]}
    finding = argue({"c": claim}, frame, keys=KEYS).claims[0].findings[0]
    assert finding.low > 0 and finding.verdict == "inconclusive"


def test_values_apply_to_the_parts_and_not_again_to_their_mean():
    frame = pd.DataFrame({"item": [1, 2], "a": ["good", "1"], "b": ["0", "-1"]})
    score = {"mean_of": ["a", "b"], "values": {"good": 2, "1": 7, "-1": None}}
    found = scope_of(frame, metrics={"score": score}).rows.score
    assert found[0] == 1 and np.isnan(found[1])


@pytest.mark.parametrize(
    ("cell", "said"), [(7, "The mark 7 for `format` is outside"), ("?", "The format `?` is not")]
)
def test_a_bad_mark_is_named(cell, said):
    frame = marked().astype(object)
    frame.loc[3, PARTS] = [1, 1, cell]
    assert f"row 4: {said}" in refusal(scope_of, frame, **KEYS)


def test_parts_are_real_columns_and_choose_no_rows():
    slip = {"score": {"mean_of": ["clarty", "format"]}}
    assert "Did you mean `clarity`?" in refusal(scope_of, marked(), metrics=slip)
    assert "by their outcome" in refusal(scope_of, marked(), where={"format": 5}, **KEYS)


def test_the_pilot(shared):
    scope = scope_of(
        shared / "cases/scores/pilot.xlsx",
        columns={"system": "업체", "item": "민원번호", "judge": "평가자"},
        metrics={"score": {"mean_of": ["정확성", "완결성", "친절도", "규정준수"], "scale": [1, 5]}},
    )
    assert scores_of(scope).estimate.round(2).tolist() == [4.14, 3.86, 3.63]
