"""Tables as people save them give the clean file's result, or a message that names the cause."""

import gzip
import json
import re
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from tests.support import refusal, scope_of
from validity.data.tables import csv_cells
from validity.data.tables.writing import table_content

CLEAN = "system,item,score\n모델,007,0.85\n모델,NA,1\nB,007,0\nB,NA,0.5\n"
EXPECTED = (["B", "모델"], ["007", "NA"], [[0, 0.5], [0.85, 1]])
FRAME = pd.DataFrame(
    {"system": ["모델", "모델", "B", "B"], "item": ["007", "NA"] * 2, "score": [0.85, 1, 0, 0.5]}
)


@pytest.fixture
def read(tmp_path):
    def read(content, name="results.csv", **keys):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return scope_of(path, **keys)

    return read


def seen(scope):
    return scope.systems, scope.items, scope.matrix.tolist()


SAVED = {
    "clean": CLEAN,
    "semicolons and decimal commas": CLEAN.replace(",", ";").replace(".", ","),
    "quoted decimal commas": CLEAN.replace("0.85", '"0,85"').replace("0.5", '"0,5"'),
    "tabs": CLEAN.replace(",", "\t"),
    "pipes": CLEAN.replace(",", "|"),
    "windows": ("\ufeff" + CLEAN.replace("\n", "\r\n")),
    "old mac": CLEAN.replace("\n", "\r"),
    "utf-16": CLEAN.replace(",", "\t").encode("utf-16"),
    "a title": '"Results, by model"\nExported 3 May,,\n\n' + CLEAN,
    "a separator line": "sep=;\n" + CLEAN.replace(",", ";"),
    "blank rows": CLEAN.replace("\nB,007", "\n\n,,\n  \nB,007") + "\n\n",
    "spaces and case": CLEAN.replace("system,item,score", "System,ITEM,Score ").replace(",", " , "),
    "aliases": CLEAN.replace("system,item,score", "model,Task ID,reward"),
    "percent": CLEAN.replace("0.85", "85%").replace("0.5", "50 %"),
    "words": CLEAN.replace(",1\n", ",TRUE\n").replace(",0\n", ",fail\n"),
    "stray separators": CLEAN.replace("0.5\n", "0.5,\n"),
    "a code block": f"```csv\n{CLEAN}```\n",
    "a totals row": CLEAN + "Total,,2.35\n",
    "a mean for each system": CLEAN + "모델,Average,0.925\nB,Average,0.25\n",
    "a repeated header": CLEAN.replace("B,007", "system,item,score\nB,007"),
    "invisible marks": CLEAN.replace("B,NA", "\u200bB\u00a0,NA\ufeff"),
    "full-width digits": CLEAN.replace("0.85", "０．８５"),
    "decomposed letters": CLEAN.replace("모델", "\u1106\u1169\u1103\u1166\u11af", 1),
}


@pytest.mark.parametrize("form", SAVED)
def test_saved_forms_of_a_csv_file(read, form):
    assert seen(read(SAVED[form])) == EXPECTED


def test_whatever_is_left_out_or_reread_is_noted(read):
    notes = " ".join(read("A title\n" + SAVED["percent"] + "Total,,2.35\n").dataset.notes)
    for said in ("1 row above the header", "1 row of totals left out (7)", "`50 %` as 0.5"):
        assert said in notes


@pytest.mark.parametrize(
    "name", ["r.csv", "r.tsv.gz", "r.json", "r.jsonl", "r.jsonl.gz", "r.parquet"]
)
def test_other_formats(read, name):
    assert seen(read(table_content(FRAME, Path(name)), name)) == EXPECTED


def test_a_workbook_with_a_title_and_other_sheets(tmp_path):
    path = tmp_path / "results.xlsx"
    with pd.ExcelWriter(path) as book:
        pd.DataFrame({"About": ["Some notes"]}).to_excel(book, sheet_name="Read me", index=False)
        FRAME.to_excel(book, sheet_name="May", index=False, startrow=3, startcol=1)
    assert seen(scope_of(path)) == EXPECTED
    with pd.ExcelWriter(path, mode="a") as book:
        FRAME.assign(score="good").to_excel(book, sheet_name="June", index=False, startrow=3)
    assert "May and June" in refusal(scope_of, path)
    assert seen(scope_of(path, sheet="may")) == EXPECTED
    assert "row 5: The score `good`" in refusal(scope_of, path, sheet="June")


def test_json_ids_stay_as_written(read):
    lines = (
        '{"item": 1.10, "score": true}\n\n{"item": 1.1, "score": null}\n{"item": 7, "score": 0}\n'
    )
    scope = read(lines, "A.jsonl")
    assert (scope.systems, scope.items) == (["A"], ["1.1", "1.10", "7"])
    np.testing.assert_equal(scope.matrix, [[np.nan, 1, 0]])


def test_a_column_for_each_system(read):
    wide = "item,모델,B,topic,Mean\n007,0.85,0,x,0.425\nNA,1,0.5,y,0.75\nAverage,0.925,0.25,,0.59\n"
    assert "--layout wide" in refusal(read, wide)
    assert seen(read(wide, layout="wide")) == EXPECTED


def test_other_encodings_are_noted_or_asked_for(read):
    western = read("system,item,score\nmodèle élevé,1,1\n".encode("cp1252"))
    assert western.systems == ["modèle élevé"]
    assert "Windows-1252" in western.dataset.notes[0]
    assert seen(read(CLEAN.encode("cp949"), encoding="cp949")) == EXPECTED
    assert "encoding" in refusal(read, CLEAN.encode("cp949"), encoding="utf-8")


def test_an_item_may_really_be_called_mean(read):
    scope = read("system,item,score\nA,mean,1\nA,sort,0\nA,max,0\nB,mean,0\nB,sort,0\nB,max,0\n")
    assert scope.items == ["max", "mean", "sort"]


def test_percent_follows_a_scale_of_one_hundred(read):
    assert read(
        "item,score\n1,85%\n2,90\n", metrics={"score": {"scale": [0, 100]}}
    ).matrix.tolist() == [[85, 90]]


@pytest.mark.parametrize(
    ("content", "said"),
    [
        ("", "empty"),
        ("system,item,score\n", "no rows"),
        (CLEAN.replace("0.5", "good"), "row 5: The score `good` is not a number"),
        (CLEAN.replace("0.5", "good"), "values: {good: NUMBER}"),
        (CLEAN.replace("0.5", "inf"), "`inf` is not a number"),
        (CLEAN.replace("0.85", "0,85"), "row 2: The row has more cells"),
        (CLEAN.replace("0.5", "0,5,5"), "does not fit the header"),
        (CLEAN.replace("B,007", '"B,007'), "close every quote"),
        ("item;score\n1;1,234\n", "either of two numbers"),
        ("item;score\n1;1.234\n2;2,5\n", "`1.234` could be either"),
        ("item,score\n1,85%\n2,90\n", "either of two numbers"),
        (CLEAN.replace("B,NA", ",NA"), "row 5: The row has no system"),
        ("system,item,score,Score\nA,1,1,1\n", "Two columns are named `score`"),
        (CLEAN.replace("score", "scoer"), "--column score=scoer"),
        ("model,agent,item,score\nA,B,1,1\n", "Any of `model` and `agent`"),
        ("item,score\n1,1\n2,0\nTotal,0.9\n", "row 4: This looks like a row of totals"),
    ],
)
def test_what_cannot_be_read_is_named(read, content, said):
    assert said in refusal(read, content)


@pytest.mark.parametrize(
    ("name", "content", "said"),
    [
        ("r.jsonl", b'{"score": 1}\n{"score": \n', "line 2"),
        ("r.json", json.dumps({"a": 1}), "neither a table nor a log"),
        ("r.json", "[" * 100_000, "nested too deeply"),
        ("r.csv.gz", gzip.compress(CLEAN.encode())[:-9], "cannot be read"),
        ("r.xlsx", b"not a workbook", "cannot be read"),
        ("r.parquet", b"not a table", "not valid Parquet"),
    ],
    ids=range(6),
)
def test_damaged_files(read, name, content, said):
    assert said in refusal(read, content, name)


def test_parquet_without_pyarrow(read, monkeypatch):
    content = FRAME.to_parquet()
    monkeypatch.setitem(sys.modules, "pyarrow", None)
    assert "needs pyarrow" in refusal(read, content, "r.parquet")


@pytest.mark.parametrize("extra", [",x", ",x,y", ",,y"])
@pytest.mark.parametrize("row", [1, 2, 3, 4])
def test_an_overlong_row_is_caught_wherever_the_chunks_fall(read, monkeypatch, row, extra):
    monkeypatch.setattr(csv_cells, "_CHUNK", 2)
    lines = CLEAN.splitlines()
    assert seen(read(CLEAN)) == EXPECTED
    lines[row] += extra
    assert "header" in refusal(read, "\n".join(lines))


@given(
    st.lists(
        st.text("=+-@' 1.a,\"\n한", min_size=1).map(str.strip).filter(bool), min_size=1, max_size=5
    )
)
def test_written_text_is_no_formula_and_reads_back_whole(tmp_path_factory, texts):
    # A line with a row's cells is refused, as a stray quote's doing.
    assume(not any(re.search("\n.*,.*,", text) for text in texts))
    path = tmp_path_factory.mktemp("written") / "r.csv"
    frame = pd.DataFrame({"item": range(len(texts)), "score": 1, "response": texts})
    path.write_bytes(table_content(frame, path))
    assert list(scope_of(path).rows.labels("response")) == texts
    saved = pd.read_csv(path, dtype=str, keep_default_na=False)["response"]
    assert not saved.str.match(r"[=@+-].*[a=@']").any()


@pytest.mark.parametrize("written", ["1,234.5", "1.234,5", "1 234,5", "1\u202f234.5", "1'234.5"])
def test_marks_between_thousands(read, written):
    assert read(f"item;score\n1;{written}\n2;3\n").matrix.tolist() == [[1234.5, 3]]


@given(
    st.lists(st.text("ab한", min_size=1, max_size=40), min_size=1, max_size=12), st.integers(2, 9)
)
def test_cells_of_any_length_read_as_plain_text_does(tmp_path_factory, texts, chunk):
    path = tmp_path_factory.mktemp("cells") / "r.csv"
    path.write_text("item,text\n" + "".join(f"{n},{t}\n" for n, t in enumerate(texts)), "utf-8")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(csv_cells, "_CHUNK", chunk)
        _, column, _ = csv_cells.read_columns(path, "utf-8", ",", 0, [["item", "text"]])
    assert list(column.labels()) == pd.read_csv(path, dtype=str)["text"].tolist()
