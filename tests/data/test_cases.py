"""Ordinary files that were once misread or refused. All are simulated."""

import pytest

import validity
from tests.support import ROOT, refusal, scope_of

FILES = ROOT / "tests" / "cases" / "files"
PERCENT = {"metrics": {"score": {"scale": [0, 100]}}}
WIDE = {"layout": "wide"}


@pytest.fixture(autouse=True)
def among_the_files(monkeypatch):
    monkeypatch.chdir(FILES)


@pytest.mark.parametrize(
    ("name", "keys", "scores", "items"),
    [
        ("percent-cells.xlsx", PERCENT, {"A": 60}, None),
        ("percent-cells.xlsx", {}, {"A": 0.6}, None),
        ("wide-numbered.csv", WIDE, {"A": 0.5, "B": 0}, 2),
        ("wide-from-r.csv", WIDE, {"A": 2 / 3, "B": 1 / 3}, 3),
        ("write-table.tsv", {}, {"A": 0.5, "B": 0.5}, 2),
        ("zero-two-ways.csv", {"where": {"temperature": 0}}, {"A": 0.5}, 4),
        ("zero-two-ways.csv", {"where": {"temperature": "0.00"}}, {"A": 0.5}, 4),
        ("zero-two-ways.csv", {"where": {"temperature": {"not": "0.0"}}}, {"A": 0}, 1),
        ("float-ids.csv", {}, {"A": 0.5, "B": 1}, 2),
        ("na-variant.csv", {}, {"A": 1}, 2),
        ("hidden-sheet.xlsx", {}, {"A": 0}, 2),
        ("hidden-sheet.xlsx", {"sheet": "old"}, {"A": 1}, 2),
        ("two-sheets.xlsx", {}, {"A": 0.5, "B": 1}, 2),
        ("merged-cells.xlsx", {}, {"A": 1}, None),
        ("joined-emoji.csv", {}, {"B": 0, "🤗\u200d🔥 A": 1}, 2),
        ("pandas-default.json", {}, {"A": 0.5}, 2),
        ("o-x.csv", {}, {"A": 0.5}, 2),
        ("folder-per-model", {}, {"A": 0.5, "B": 0.5}, 2),
        ("folder-per-model/*/*.csv", {}, {"A": 0.5, "B": 0.5}, 2),
    ],
)
def test_the_scores_are_right(name, keys, scores, items):
    audit = validity.audit(name, data={"main": keys})
    assert {s.system: s.estimate for s in audit.scores} == pytest.approx(scores, abs=1e-4)
    assert items in (None, len(scope_of(name, **keys).items))


def test_a_stray_quote_is_named_by_its_row():
    assert "row 102: A cell begins with a quote" in refusal(scope_of, "stray-quotes.tsv")


def test_percent_beside_fractions_is_one_error_that_names_both():
    message = refusal(scope_of, "percent-and-fraction", **PERCENT)
    assert "\n" not in message
    for said in ("A.csv", "%`", "B.csv", "fraction"):
        assert said in message
    first, second = scope_of("percent-and-fraction").matrix.mean(axis=1)
    assert (first, second) == pytest.approx((0.5947, 0.92), abs=0.005)


def test_na_is_no_failure():
    assert scope_of("na-status.csv").rows.failed.tolist() == [False, False, True]


def test_merged_cells_hold_for_each_row():
    assert list(scope_of("merged-cells.xlsx").rows.labels("item")) == ["q1", "q2"]


def test_the_sheet_of_items_is_joined():
    scope = scope_of("results-and-items.xlsx")
    assert list(scope.item_labels("facet")) == ["x", "y"]
    assert scope.dataset.unread(["facet"]) == []


def test_a_hidden_sheet_is_listed():
    assert scope_of("hidden-sheet.xlsx").dataset.unread([]) == [
        "old (a sheet of hidden-sheet.xlsx)"
    ]


def test_korean_text_and_marks_are_noted():
    korean = scope_of("korean-excel.csv")
    assert "솔라" in korean.systems
    assert "CP949" in korean.dataset.notes[0]
    assert "`O` as 1 and `X` as 0" in scope_of("o-x.csv").dataset.notes[0]


def test_the_paths_that_are_offered_work():
    flags = "--column score=metrics.acc --column item=doc.id"
    assert f"(`{flags}`)" in refusal(scope_of, "nested.jsonl")
    scope = scope_of("nested.jsonl", columns={"score": "metrics.acc", "item": "doc.id"})
    assert (scope.systems, scope.matrix.mean(axis=1).tolist()) == (["A", "B"], [0.5, 0.5])
    assert scope.dataset.unread([]) == ["doc.subject"]


@pytest.mark.parametrize("name", ["wide-numbered.csv", "wide-from-r.csv"])
def test_a_wide_table_is_offered_its_layout(name):
    assert "set `layout: wide` (`--layout wide`)" in refusal(scope_of, name)
