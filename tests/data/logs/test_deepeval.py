import json
import re
import sqlite3
from contextlib import closing

import pytest
from pytest import approx

from tests.data.logs.agent_logs import case, deepeval_run, graded
from tests.data.logs.helpers import read, refusal, reported, said, score, scores, statuses, write


def cases():
    return [
        case("a?", graded("Faithfulness", 0.9), graded("Bias", 0.1, lower=True)),
        case("b?", graded("Faithfulness", 0.6), graded("Bias", 0.8, lower=True)),
        case("c?", graded("Faithfulness", None), graded("Bias", 0.0, lower=True)),
        case("d?", graded("Bias", 0.3, lower=True)),
    ]


def single(value, threshold=0.5, **hyperparameters):
    given = [case("a?", graded("Faithfulness", value, threshold))]
    return deepeval_run(given, hyperparameters=hyperparameters)


def test_the_pass_rate_and_each_metric(tmp_path):
    run = deepeval_run(cases(), hyperparameters={"model": "big"})
    path = write(tmp_path / ".deepeval/.latest_test_run.json", {"testRunData": run})
    logs = read(path)
    assert scores(logs) == reported(logs) == {"big": 0.5}
    assert statuses(logs) == {"ok": 3, "grader_error": 1}
    assert said(logs, "reproduce 3 recorded")
    assert set(logs.results["judge"]) == {"judge-1"}
    assert set(logs.results["thresholds"]) == {"Bias 0.5, Faithfulness 0.5"}
    faithfulness, bias = read(path, metric="faithfulness"), read(path, metric="Bias")
    assert scores(faithfulness) == reported(faithfulness) == {"big": 0.75}
    assert statuses(faithfulness) == {"ok": 2, "grader_error": 1, "unscored": 1}
    assert score(bias) == approx(0.3)
    assert (faithfulness.higher_is_better, bias.higher_is_better) == (True, False)


def test_a_wrong_total_is_noted(tmp_path):
    run = deepeval_run(cases(), testPassed=3, testFailed=1)
    assert said(read(write(tmp_path / "a.json", run)), "records 0.75, but the items give 0.5")


def test_cases_match_by_content_in_any_order(tmp_path):
    for model, own in (("big", cases()), ("small", cases()[::-1])):
        own = [each | {"name": f"test_case_{n}"} for n, each in enumerate(own)]
        write(tmp_path / f"{model}.json", deepeval_run(own, hyperparameters={"Model": model}))
    by_item = read(tmp_path).results.groupby("item")["score"]
    assert list(by_item.size()) == [2] * 4
    assert list(by_item.nunique()) == [1] * 4


def test_a_repeat_is_a_run_and_another_context_is_another_item(tmp_path):
    own = [case("a?", graded("F", n % 2), context=[c]) for n, c in enumerate("xxyy")]
    results = read(write(tmp_path / "a.json", deepeval_run(own))).results
    assert (results["item"].nunique(), results["run"].nunique()) == (2, 2)


def test_conversations(tmp_path):
    def talk(words, value, **fields):
        turns = [{"role": "user", "content": words}, {"role": "assistant", "content": str(value)}]
        return case(None, graded("Role", value), turns=turns, **fields)

    for model, value in (("big", 1), ("small", 0)):
        talks = [talk("Hello", value), talk(f"Hi {model}", 1, scenario="A refund")]
        run = deepeval_run(cases()[1:2], talks, hyperparameters={"model": model})
        write(tmp_path / f"{model}.json", run)
    logs = read(tmp_path)
    assert scores(logs) == reported(logs) == {"big": approx(2 / 3), "small": approx(1 / 3)}
    assert logs.results["item"].nunique() == 3


def test_metrics_of_components(tmp_path):
    spans = [{"metricsData": [graded("Recall", value)]} for value in (0.5, 1)]
    run = deepeval_run([case("a?", trace={"retrieverSpans": spans})])
    run["metricsScores"] = [{"metric": "Recall", "scores": [0.5, 1]}]
    logs = read(write(tmp_path / "app.json", run), metric="Recall")
    assert scores(logs) == reported(logs) == {"app": 0.75}


def test_early_versions_and_a_dump_of_what_evaluate_returns(tmp_path):
    given = {"threshold": 0.5, "success": True, "score": 0.7}
    early = {"input": "a?", "success": True, "metricsMetadata": [given | {"metric": "F"}]}
    dumped = {"input": "a?", "success": True, "metrics_data": [given | {"name": "F"}]}
    write(tmp_path / "20240601_120000", {"testCases": [early], "metricsScores": []})
    write(tmp_path / "dump.json", {"test_results": [dumped]})
    logs = read(tmp_path, metric="F")
    assert list(scores(logs).values()) == [0.7, 0.7]
    assert not said(logs, "did not finish")


def test_reruns_and_secrets(tmp_path):
    for value in (0, 1):
        secrets = {"API Key": f"hunter{value}", "gateway": "https://me:hunter2@models.example"}
        run = single(value, model="big", temperature="0.2", system="Be kind", **secrets)
        write(tmp_path / f"test_run_20260101_12000{value}.json", run)
    logs = read(tmp_path)
    assert scores(logs) == reported(logs) == {"big": 0.5}
    assert list(logs.results.iloc[0][["temperature", "hyperparameter_system"]]) == [0.2, "Be kind"]
    assert "hunter" not in logs.results.to_csv() + str(logs.notes)


@pytest.mark.parametrize("model", ["xai-grok-4-fast-reasoning", "vertex/big@2026", "big:8b"])
def test_a_model_keeps_its_name_and_a_key_under_any_name_is_hidden(tmp_path, model):
    run = single(1, model=model, login="sk-proj-" + "Ab1" * 9, subscription="0f" * 16)
    logs = read(write(tmp_path / "a.json", run))
    assert scores(logs) == {model: 1}
    assert not re.search("Ab1Ab1|0f0f0f", logs.results.to_csv())


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ({}, {}),
        ({"model": "big", "chunk size": "500"}, {"model": "big", "chunk size": "900"}),
        ({"model": "big"}, {"model": "big", "threshold": 0.7}),
    ],
)
def test_runs_not_known_to_be_alike_stay_apart(tmp_path, first, second):
    write(tmp_path / "test_run_20260101_120000.json", single(1, **first))
    write(tmp_path / "test_run_20260101_120001.json", single(0, **second))
    assert sorted(scores(read(tmp_path)).values()) == [0, 1]


def test_the_copy_without_totals_is_the_same_run(tmp_path):
    write(tmp_path / "latest.json", {"testRunData": deepeval_run(cases())})
    write(tmp_path / "results/20250101_120000", {"testCases": cases()[::-1], "metricsScores": []})
    assert len(read(tmp_path).results) == 4


def test_a_store_of_several_runs(tmp_path):
    path = tmp_path / "deepeval.db"
    with closing(sqlite3.connect(path)) as store, store:
        store.execute("CREATE TABLE test_runs (id, metrics_scores_json, payload_json)")
        for n, model in enumerate(["small", "big"]):
            run = json.dumps(single(n, model=model))
            store.execute("INSERT INTO test_runs VALUES (?, '', ?)", (n, run))
    assert scores(read(tmp_path)) == {"big": 1, "small": 0}
    path.write_bytes(path.read_bytes()[:4100])
    assert "deepeval.db" in refusal(path)


def test_a_link_says_how_to_save_the_run(tmp_path):
    path = write(tmp_path / ".latest_test_run.json", {"testRunLink": "https://runs.example/1"})
    assert "DEEPEVAL_RESULTS_FOLDER" in refusal(path)


def test_the_hidden_folder_is_read_only_when_it_is_named(tmp_path):
    run = deepeval_run(cases(), hyperparameters={"model": "big"})
    write(tmp_path / ".deepeval/.latest_test_run.json", {"testRunData": run})
    write(tmp_path / ".deepeval/.latest_run_full.json", run)
    write(tmp_path / ".deepeval/.temp_test_run_data.json", single(1))
    logs = read(tmp_path / ".deepeval")
    assert (scores(logs), len(logs.results)) == ({"big": 0.5}, 4)
    assert "empty" in refusal(tmp_path)
