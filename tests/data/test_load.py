import gzip

import numpy as np
import pandas as pd
import pytest

from tests.support import refusal, rows, scope_of, simulated
from validity import check
from validity.data.planned import awaited
from validity.data.spec import DataSpec
from validity.scoring import scores_of


def test_repeated_rows_name_the_column_that_tells_them_apart():
    results = pd.concat(
        [rows(A=[1, 0]).assign(filter="strict"), rows(A=[0, 0.5]).assign(filter="loose")]
    )
    message = refusal(scope_of, results)
    assert "row 3: The row repeats row 1" in message
    assert "Column `filter` tells them apart" in message
    assert scores_of(scope_of(results, design=["filter"])).count[0] == 2
    assert scores_of(scope_of(results, columns={"judge": "filter"})).estimate[0] == 0.375
    assert "column `run`" in refusal(scope_of, pd.concat([rows(A=[1])] * 2))


def test_a_list_of_columns_joins_into_an_id_in_both_tables(tmp_path):
    (tmp_path / "r.csv").write_text("llm_name,domain,n,reward\nA,web,1,1\nA,os,1,0\n")
    (tmp_path / "i.csv").write_text("domain,n,level\nweb,1,easy\nos,1,hard\n")
    columns = {"system": "LLM_name", "item": ["domain", "n"], "score": "reward"}
    scope = scope_of(tmp_path / "r.csv", items=str(tmp_path / "i.csv"), columns=columns)
    assert dict(zip(scope.items, scope.item_labels("level"), strict=True)) == {
        "os/1": "hard",
        "web/1": "easy",
    }


@pytest.mark.parametrize("written", ["", "*.csv"])
def test_a_folder_or_glob_of_files_named_for_their_systems(tmp_path, written):
    (tmp_path / "gpt-3.5.csv").write_text("item,score\n1,1\n")
    (tmp_path / "B.csv").write_text("Score,Item,cost\n0,1,3\n")
    (tmp_path / "items.csv").write_text("item,facet\n1,x\n")
    scope = scope_of(tmp_path / written)
    assert (scope.systems, scope.matrix.tolist()) == (["B", "gpt-3.5"], [[0], [1]])


def test_a_missing_file_offers_the_nearest(tmp_path):
    (tmp_path / "results.csv").write_text("item,score\n1,1\n")
    assert "results.csv`?" in refusal(scope_of, tmp_path / "result.csv")


def test_a_score_outside_the_scale_is_an_error_unless_its_row_failed():
    results, metrics = rows(A=[3, 5, -1]), {"score": {"scale": [1, 5]}}
    assert "row 3: The score -1 is outside its scale of 1 to 5" in refusal(
        scope_of, results, metrics=metrics
    )
    scope = scope_of(results.assign(status=["ok", "ok", "crash"]), metrics=metrics)
    assert scores_of(scope).estimate[0] == 4


def test_grades_in_words_take_their_values():
    scope = scope_of(
        rows(A=["Good", "poor", ""]), metrics={"score": {"values": {"good": 1, "poor": 0.25}}}
    )
    np.testing.assert_equal(scope.matrix, [[1, 0.25, np.nan]])


@pytest.mark.parametrize("reference", ["original", "", "Original"])
def test_only_the_reference_variant_enters_the_score(reference):
    results = pd.concat(
        [rows(A=[1, 1]).assign(variant=reference), rows(A=[0, 0]).assign(variant="x")]
    )
    assert scores_of(scope_of(results)).estimate[0] == 1
    assert scores_of(scope_of(results, reference_variant="x")).estimate[0] == 0
    assert scores_of(scope_of(results.replace({"variant": {reference: "y"}}))).estimate[0] == 0.5


@pytest.mark.parametrize("column", ["score", "status", "reward"])
def test_rows_may_not_be_chosen_by_their_outcome(column):
    results = rows(A=[1, 0]).rename(columns={"score": "reward"}).assign(status="ok")
    assert "may not name" in refusal(scope_of, results, where={column: "1"})


def test_where_reaches_all_three_tables():
    data = {
        "results": simulated({"A": 1, "B": 0}, items=4, runs=2),
        "items": pd.DataFrame({"item": [f"i{n:05}" for n in range(4)], "hard": [True, False] * 2}),
        "systems": pd.DataFrame({"model": ["A", "B"], "family": ["x", "y"]}),
    }
    scope = check("precision", data, where={"hard": True, "family": {"not": "Y"}, "run": 2}).scope
    assert (scope.systems, scope.items, scope.rows) == (["A"], 2, 2)
    assert "Did you mean `family`?" in refusal(check, "precision", data, where={"famly": "x"})
    assert "No row has `z`" in refusal(check, "precision", data, where={"family": {"not": "z"}})


def test_a_column_named_cluster_does_not_turn_clustering_on():
    results = simulated().assign(cluster="one")
    assert check("precision", results).estimate == check("precision", simulated()).estimate


def test_clusters_and_weights_need_one_group_for_each_item():
    results = rows(A=[1, 0], B=[1, 0]).assign(kind=["x", "y", "x", ""])
    assert "no single `kind`" in refusal(scope_of, results, cluster="kind")
    weights = {"by": "kind", "mix": {"x": 1, "z": 1}}
    assert "No item has `z`" in refusal(
        scope_of, results.assign(kind=list("xyxy")), weights=weights
    )


def test_a_frame_is_left_as_it_was():
    results = simulated().rename(columns={"system": "Model"}).set_index("item")
    before = results.copy()
    assert scope_of(results).matrix.shape == (2, 200)
    pd.testing.assert_frame_equal(results, before)


@pytest.mark.parametrize("own_failures", [[], ["timeout"]])
def test_large_values_on_failed_rows_are_not_taken_for_codes(own_failures):
    results = rows(A=[1] * 100).assign(
        cost=[0.2] * 90 + [20] * 10, status=["ok"] * 90 + ["timeout"] * 10
    )
    finding = check(
        "requirement",
        {"results": results, "own_failures": own_failures},
        metric="cost",
        at_most=0.5,
    )
    assert (finding.estimate, finding.verdict) == (2.18, "refuted")


def test_rows_may_not_be_chosen_by_the_metric_that_a_check_reads():
    results, options = rows(A=[1, 0]).assign(solved=[1, 0]), {"metric": "solved", "at_least": 0.9}
    assert "may not name" in refusal(check, "requirement", results, where={"solved": 1}, **options)
    assert "may not name" in refusal(
        check, "requirement", {"results": results, "where": {"solved": 1}}, **options
    )


def test_a_misspelt_role_is_not_taken_for_a_new_column():
    assert "Did you mean `score`?" in refusal(
        scope_of, rows(A=[1]).assign(human=0), columns={"scores": "human"}
    )


def test_rows_with_no_item_are_told_by_the_column_that_marks_them():
    stacked = rows(A=[1, 0, 1, 0]).assign(item=["a", "b", "", ""], table=["x", "x", "y", "y"])
    assert "`--where 'table!=y'`" in refusal(scope_of, stacked)


def test_rows_cannot_be_chosen_by_what_the_score_is_made_of():
    results = simulated().rename(columns={"score": "edits"}).assign(words=10)
    scoring = {"method": "ratio", "of": "edits", "to": "words"}
    assert "`edits`" in refusal(scope_of, results, scoring=scoring, where={"edits": 0})


@pytest.mark.parametrize(
    ("layout", "text"),
    [
        ("wide", "No,gpt,claude\n1,pass,fail\n2,fail,fail\n3,pass,pass\n"),
        (
            "by-system",
            "Who,Q1,Q2\nann,correct,correct\nbob,incorrect,correct\n",
        ),
    ],
)
def test_a_row_of_marks_in_words_is_no_header(tmp_path, layout, text):
    (tmp_path / "r.csv").write_text(text)
    assert sorted(scope_of(tmp_path / "r.csv", layout=layout).matrix.sum(axis=1)) == [1, 2]


def test_planned_results_are_seen_to_arrive_though_compressed(tmp_path):
    spec = DataSpec(results="r.csv.gz")
    for count in range(20):
        text = simulated().head(count).to_csv(index=False)
        (tmp_path / "r.csv.gz").write_bytes(gzip.compress(text.encode(), mtime=0))
        assert bool(awaited(spec, tmp_path)) == (count == 0)
