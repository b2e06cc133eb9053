"""Frames and JSON of other shapes, and values that programs spell in two ways."""

import json

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest

import validity
from tests.support import refusal, rows, scope_of
from validity.data.dataset import Filter
from validity.data.tables.formats import detected

LONG = rows(A=[1, 0, 1], B=[0, 0, 1])
MATRIX = [[1, 0, 1], [0, 0, 1]]
INDEXED = LONG.set_index(["system", "item"])


@pytest.fixture
def read(tmp_path):
    def read(content, name="r.csv", **keys):
        (tmp_path / name).write_text(content, "utf-8")
        return scope_of(tmp_path / name, **keys)

    return read


@pytest.mark.parametrize(
    "frame",
    [
        INDEXED,
        LONG.set_index(["system", "item"], drop=False),
        LONG.set_index(["system", "item"]).assign(system=list("AAABBB")),
        INDEXED.unstack("system"),
        INDEXED.unstack("system").reset_index(),
        INDEXED.assign(cost=1).unstack("item").swaplevel(axis=1),
        LONG.assign(run=1).pivot(index="item", columns=["system", "run"], values="score"),
        LONG.groupby(["system", "item"]).agg({"score": ["mean"]}),
        LONG.groupby(["system", "item"]).agg({"score": ["mean"]}).reset_index(),
        pa.Table.from_pandas(LONG),
    ],
    ids=range(10),
)
def test_frames_of_any_shape_and_library(frame):
    scores = {score.system: score.estimate for score in validity.audit(frame).scores}
    assert scores == pytest.approx({"A": 2 / 3, "B": 1 / 3}, abs=1e-4)
    assert validity.check("precision", {"results": frame}).scope.items == 3


@pytest.mark.parametrize("orient", ["columns", "index", "split", "table", "records"])
def test_json_as_pandas_writes_it(read, orient):
    assert read(LONG.to_json(orient=orient), "r.json").matrix.tolist() == MATRIX
    wide = INDEXED["score"].unstack("system")
    if orient in ("columns", "split", "table"):
        assert read(wide.to_json(orient=orient), "r.json", layout="wide").matrix.tolist() == MATRIX


def test_json_with_a_list_for_each_column(read):
    assert read(json.dumps(LONG.to_dict("list")), "r.json").matrix.tolist() == MATRIX


def test_dotted_paths_reach_into_objects_and_lists(read, tmp_path):
    records = [{"doc": {"Meta": {"id": n, "kind": "ab"[n]}}, "marks": [0, n]} for n in (0, 1)]
    keys = {"columns": {"item": "doc.meta.id", "score": "marks.1"}, "where": {"doc.meta.kind": "b"}}
    pd.DataFrame(records).to_parquet(tmp_path / "r.parquet")
    for scope in (
        read(json.dumps(records), "r.json", **keys),
        scope_of(pd.DataFrame(records), **keys),
        scope_of(tmp_path / "r.parquet", **keys),
    ):
        assert (scope.items, scope.matrix.tolist()) == (["1"], [[1]])


@pytest.mark.parametrize("first", ["", "#", "No.", "Unnamed: 0", "번호", "row_id"])
def test_a_numbering_is_no_system(read, first):
    scope = read(f"{first},gpt-no-cot,B\n1,1,0\n2,0,0\n", layout="wide")
    assert (scope.systems, scope.items) == (["B", "gpt-no-cot"], ["1", "2"])


@pytest.mark.parametrize("separator", [" ", ",", ";"])
def test_the_row_names_of_r(read, separator):
    text = '"item" "score"\n"3" "q1" 1\n"7" "q2" 0\n'.replace(" ", separator)
    assert read(text).items == ["q1", "q2"]


@pytest.mark.parametrize(
    "text", ["item,score\n1,0,5\n2,0,7\n", '"item","score"\n"1",0,5\n"2",1,0\n']
)
def test_a_decimal_comma_in_every_row_is_no_row_name(read, text):
    assert "more cells" in refusal(read, text)


def test_whole_ids_join_across_tables_and_others_stay_apart(read, tmp_path):
    (tmp_path / "i.csv").write_text("item,facet\n1,x\n2,y\n")
    scope = read("item,score\n1.0,1\n2.0,0\n", items=str(tmp_path / "i.csv"))
    assert list(scope.item_labels("facet")) == ["x", "y"]
    assert read("item,score\n1.0,1\n1.1,0\n1.10,0\n01,1\n").items == ["01", "1.0", "1.1", "1.10"]


def test_where_takes_every_spelling_of_a_setting_and_one_of_an_id(read):
    text = "item,p,split,version,score\na,0.7,test,3.1,1\nb,0.70,Test,3.10,0\nc,1,dev,3.2,0\n"
    assert read(text, where={"p": "0.7"}).items == ["a", "b"]
    assert read(text, where={"split": "test"}).items == ["a", "b"]
    assert read(text, where={"version": "3.1"}).items == ["a"]


def test_a_variant_that_the_user_calls_na_stays_one(read):
    text = "item,variant,score\na,NA,1\na,EU,0\n"
    assert read(text, reference_variant="NA").dataset.reference == "NA"


@pytest.mark.parametrize("marks", ["o x", "○ ×", "Ｏ Ｘ", "⭕ ❌", "✔️ ✗"])
def test_circles_and_crosses(read, marks):
    assert read("item,score\na,{}\nb,{}\n".format(*marks.split())).matrix.tolist() == [[1, 0]]


@pytest.mark.parametrize("other", ["", "0.5"])
def test_a_cross_with_no_circle_is_not_guessed(read, other):
    assert "`x` is not a number" in refusal(read, f"item,score\na,x\nb,{other}\n")


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        *((text, "utf-8") for text in ("item,score\n1,−1\n", "a,b\n1±2,§©\n", "é", "🤗\u200d🔥")),
        ("item,note\n" + "question,some words\n" * 300 + "솔라,1\n", "cp949"),
        ("모델,점수\n똠방,1\n", "cp949"),
        ("system\nGröße, Müller – Bob’s\n", "cp1252"),
    ],
    ids=range(7),
)
def test_text_decodes_as_it_was_encoded(text, encoding):
    assert str(detected(text.encode(encoding))) == text


@pytest.mark.parametrize("status", ["stop", "end_turn"])
def test_a_code_on_a_reply_that_ended_well_is_unscored(status):
    results = rows(A=[3, 5, -1]).assign(status=status)
    scope = scope_of(results, metrics={"score": {"scale": [1, 5]}})
    np.testing.assert_equal(scope.matrix, [[3, 5, np.nan]])
    assert "1 row with `score` outside its scale taken as unscored." in scope.dataset.notes


def test_a_filter_keeps_the_names_of_its_values():
    assert str(Filter("show", frozenset({"Law and Order", "ER"}))) == "show is ER or Law and Order"


def test_reading_a_column_leaves_the_data_set_as_it_was():
    dataset = scope_of(rows(A=[1, 0]).assign(safe=["yes", "no"])).dataset
    before, note = dataset.notes, "Column `safe`: read `no` as 0 and `yes` as 1."
    assert dataset.notes_on("safe") == (note,)
    assert dataset.metric("safe").notes[0] == note
    assert (dataset.notes, note in dataset.notes_with_readings()) == (before, True)
    with pytest.raises(AttributeError):
        dataset.reference = "other"
