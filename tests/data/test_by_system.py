"""Mark sheets and leaderboards: a row per system, and a column per item."""

import numpy as np
import pandas as pd
import pytest

from tests.support import refusal, scope_of
from validity.scoring import scores_of

MARKS = pd.DataFrame(
    np.random.default_rng(0).integers(0, 4, (12, 6)), columns=[f"Q{n}" for n in range(1, 7)]
)
NAMES = ["Max", "Min", *(f"Pupil {letter}" for letter in "ABCDEFGHIJ")]
TOTAL = MARKS.sum(axis=1)
OFFER = "(`--layout by-system`)"


def saved(tmp_path, frame):
    frame.to_csv(tmp_path / "sheet.csv", index=False)
    return tmp_path / "sheet.csv"


def sheet(marks=MARKS, **further):
    return marks.assign(**further).assign(Name=NAMES)[["Name", *marks, *further]]


def scores(path, **keys):
    scope = scope_of(path, layout="by-system", **keys)
    return dict(zip(scope.systems, scores_of(scope).estimate, strict=True))


def with_row(frame, first=False, **cells):
    return pd.concat([frame, pd.DataFrame([cells])][:: -1 if first else 1])


@pytest.mark.parametrize("items", [list(MARKS), ["Maths", "Art", "Time zones", "PE", "RE", "IT"]])
@pytest.mark.parametrize(
    "further",
    [
        {},
        {"Total": TOTAL, "Average": TOTAL / 6, "Rank": TOTAL.rank(), "%": TOTAL / 0.18},
        {"Score": TOTAL, "Grade": list("ABC" * 4)},
        {"Grade": list("ABC" * 4), "Group": [1, 2] * 6, "Age": [17, 18, 19] * 4},
        {"Endsumme": TOTAL, "Schnitt": (TOTAL / 6).round(2)},
        {"총점": TOTAL, "석차": TOTAL.rank(), "Resit": ["yes", "no"] * 6},
        {"Params (B)": [1, 2, 3] * 4, "Cost": np.linspace(0.1, 2, 12)},
    ],
)
def test_only_the_items_enter_a_score(tmp_path, further, items):
    path = saved(tmp_path, sheet(MARKS.set_axis(items, axis=1), **further))
    assert OFFER in refusal(scope_of, path)
    assert scores(path) == pytest.approx(dict(zip(NAMES, TOTAL / 6, strict=True)))


@pytest.mark.parametrize("header", ["id", "Student ID", "학번"])
def test_an_id_tells_namesakes_apart(tmp_path, header):
    ids = [str(2026001 + 7 * n) for n in range(12)]
    frame = MARKS.assign(No=range(1, 13), Name="Kim", **{header: ids})
    path = saved(tmp_path, frame[["No", "Name", header, *MARKS]])
    assert OFFER in refusal(scope_of, path)
    assert scores(path) == pytest.approx(dict(zip(ids, TOTAL / 6, strict=True)))


@pytest.mark.parametrize(("label", "first"), [("Max marks", False), ("배점", True), ("MAX", True)])
def test_a_row_of_full_marks_gives_the_scale(tmp_path, label, first):
    frame = with_row(sheet(), Name="Class average", **MARKS.mean())
    full = dict(zip(MARKS, [3, 3, 3, 3, 4, 5], strict=True))
    scope = scope_of(
        saved(tmp_path, with_row(frame, first, Name=label, **full)), layout="by-system"
    )
    assert (scope.systems, scope.scale) == (sorted(NAMES), (0, 5))
    assert any("21 in all" in note for note in scope.dataset.notes)


def test_a_mark_above_the_full_marks_is_named(tmp_path):
    frame = with_row(sheet(), Name="Out of", **dict.fromkeys(MARKS, 3) | {"Q4": 2})
    assert "The mark 3 for `Q4` is above" in refusal(scores, saved(tmp_path, frame))


def test_a_column_on_another_scale_is_not_guessed_at(tmp_path):
    path = saved(tmp_path, sheet(Height=np.arange(160, 184, 2)))
    said = refusal(scores, path)
    assert "`Height` is on another scale" in said and "--column item=Q1,Q2,Q3,Q4,Q5,Q6" in said
    assert list(scores(path, columns={"item": list(MARKS)}).values()) == pytest.approx(
        TOTAL.set_axis(NAMES).sort_index() / 6
    )


def test_a_blank_is_unscored_and_a_word_is_named(tmp_path):
    frame = sheet().astype(object)
    frame.loc[2, "Q2"] = None
    scope = scope_of(saved(tmp_path, frame), layout="by-system")
    assert np.isnan(scope.rows.score).sum() == 1
    frame.loc[2, "Q2"] = "absent"
    assert "row 4: The score `absent`" in refusal(scores, saved(tmp_path, frame))


def test_the_class_and_its_groups(shared):
    folder = shared / "cases/scores"
    marks = pd.read_csv(folder / "class.csv", index_col=0)
    systems = str(folder / "class-students.csv")
    scope = scope_of(folder / "class.csv", layout="by-system", systems=systems)
    assert scope.matrix == pytest.approx(marks[scope.items].to_numpy())
    assert set(scope.system_labels("group")) == {"F", "M"}


def test_no_two_models_of_the_leaderboard_can_be_told_apart(shared):
    scope = scope_of(shared / "cases/scores/leaderboard.csv", layout="by-system")
    assert scope.matrix.shape == (90, 10)
    assert set(scores_of(scope).ranking.ranges()[0]) == {1}
