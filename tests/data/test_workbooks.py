"""A workbook is read as it looks to its author."""

from pathlib import Path

import openpyxl
import pytest

from tests.support import refusal, scope_of
from validity import InputError


@pytest.fixture
def book(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def book(change=None, **sheets):
        workbook = openpyxl.Workbook()
        workbook.remove(workbook.active)
        for title, rows in sheets.items():
            sheet = workbook.create_sheet(title)
            for row in rows:
                sheet.append(row)
        if change:
            change(workbook)
        workbook.save("r.xlsx")
        return "r.xlsx"

    return book


def table(*scores, system=None):
    start = [system] if system else []
    header = [*(["model"] if system else []), "item", "score"]
    return [header, *([*start, f"q{n}", score] for n, score in enumerate(scores))]


def test_sheets_name_their_systems_where_no_column_does(book):
    path = book(X=table(1, 0), Y=table(0, 0), Summary=[["model", "score"], ["X", 0.5]])
    scope = scope_of(path)
    assert (scope.systems, scope.matrix.tolist()) == (["X", "Y"], [[1, 0], [0, 0]])
    assert scope.dataset.unread([]) == ["Summary (a sheet of r.xlsx)"]
    assert "r.xlsx (sheet Y), row 3" in refusal(scope_of, book(X=table(1, 0), Y=table(0, "no?")))


def test_sheets_that_share_a_system_are_not_pooled(book):
    path = book(May=table(1, system="A"), June=table(0, system="A"))
    assert "May and June" in refusal(scope_of, path)


@pytest.mark.parametrize("state", ["hidden", "veryHidden"])
def test_a_hidden_table_behind_a_cover_must_be_named(book, state):
    path = book(lambda b: setattr(b["Old"], "sheet_state", state), Cover=[["Hi"]], Old=table(1))
    assert "Only a hidden sheet" in refusal(scope_of, path)


@pytest.mark.parametrize(
    ("style", "stored"), [("0%", 0.6), ("0.00%", 0.6), ("0.0 %", 0.6), ('0"%"', 60), (r"0\%", 60)]
)
def test_percent_formats_on_a_later_sheet_below_a_title(book, style, stored):
    def shown(workbook):
        workbook["Data"]["C4"].number_format = style

    rows = [["A title"], [], [None, "item", "score"], [None, "a", stored], [None, "b", 85]]
    path = book(shown, Notes=[["Hello"]], Data=rows)
    assert scope_of(path, metrics={"score": {"scale": [0, 100]}}).matrix.tolist() == [[60, 85]]


def test_a_header_of_two_merged_rows(book):
    def merge(workbook):
        workbook["S"].merge_cells("A1:A2")
        workbook["S"].merge_cells("B1:C1")

    path = book(merge, S=[["item", "Marks"], [None, "A", "B"], ["q1", 1, 0], ["q2", 1, 1]])
    scope = scope_of(path, layout="wide")
    assert (scope.systems, scope.matrix.tolist()) == (["A", "B"], [[1, 1], [0, 1]])


def test_sheets_of_attributes(book):
    sheets = {"Data": table(1, system="A"), "Systems": [["model", "family"], ["A", "f"]]}
    path = book(**sheets, Items=[["id", "facet"], ["other", "x"]])
    for keys in ({}, {"systems": path}):
        dataset = scope_of(path, **keys).dataset
        assert list(dataset.labels("family")) == ["f"]
        assert any("sheet `items` is not used" in note for note in dataset.notes)


def test_a_damaged_byte_gives_the_same_scores_or_a_refusal(book):
    path = Path(book(X=table(1, 0, system="A")))
    whole, outcomes = path.read_bytes(), set()
    for at in [*range(0, len(whole), 300), *range(whole.rindex(b"PK\1\2"), len(whole))]:
        path.write_bytes(whole[:at] + bytes([whole[at] ^ 0xE1]) + whole[at + 1 :])
        try:
            outcomes.add(str(scope_of(path).matrix.tolist()))
        except InputError:
            outcomes.add("refused")
    assert outcomes == {"[[1.0, 0.0]]", "refused"}
