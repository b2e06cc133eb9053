import re

import pytest
from pytest import approx
from ruamel.yaml import YAML

from tests.data.logs.helpers import (
    SAMPLES,
    copy_sample,
    load,
    read,
    reported,
    said,
    scores,
    statuses,
    write,
)
from validity.data.load import load_dataset
from validity.data.scope import Scope
from validity.data.spec import DataSpec
from validity.scoring import scores_of


@pytest.fixture
def file(tmp_path):
    return load(copy_sample("promptfoo", tmp_path) / "repeats.json")


def shape(logs):
    return logs.results[["system", "item", "variant", "run"]].nunique().tolist()


def test_repeats_are_runs_and_prompts_are_variants():
    logs = read(SAMPLES / "promptfoo")
    assert shape(logs) == [2, 5, 2, 3]
    assert logs.results["score"].sum() == 42
    assert statuses(logs) == {"ok": 46, "assertion_error": 12, "error": 2}
    assert reported(logs) == approx({"strong": 0.8, "weak": 0.6})


def test_the_weighted_score_is_another_metric():
    logs = read(SAMPLES / "promptfoo", metric="score")
    assert reported(logs) == approx({"strong": 12 / 15, "weak": 9.5 / 15})
    assert scores(logs) == approx(reported(logs))


@pytest.mark.parametrize(
    "newer",
    [
        ["repeatGroupId", "repeatIndex"],
        ["failureReason"],
        ["repeatGroupId", "testCase", "testIdx", "promptIdx"],
    ],
)
def test_older_versions_give_the_same_rows(tmp_path, file, newer):
    for result in file["results"]["results"]:
        for key in newer:
            del result[key]
    logs = read(write(tmp_path / "old.json", file))
    assert shape(logs) == [2, 5, 2, 3]
    assert statuses(logs) == {"ok": 46, "assertion_error": 12, "error": 2}


@pytest.mark.parametrize("name", ["out.jsonl", "OUT.JSONL"])
def test_json_lines(tmp_path, file, name):
    logs = read(write(tmp_path / "saved.jsonl", file["results"]["results"]).rename(tmp_path / name))
    assert scores(logs) == approx({"strong": 0.8, "weak": 0.6})


def test_version_1_has_no_provider(tmp_path):
    prompt = {"raw": "Say 1", "display": "Say {{a}}"}
    results = [{"prompt": prompt, "vars": {"a": a}, "success": a > 0} for a in range(4)]
    path = write(
        tmp_path / "bot.json",
        {"version": 1, "results": results, "stats": {"successes": 3, "failures": 1}},
    )
    assert scores(read(path)) == reported(read(path)) == {"bot": 0.75}


def test_a_grader_that_failed_leaves_its_result_unscored(tmp_path, file):
    result = file["results"]["results"][0]
    result |= {"success": False, "score": 0, "failureReason": 1}
    result["gradingResult"]["componentResults"][0]["metadata"] = {"graderError": True}
    logs = read(write(tmp_path / "a.json", file))
    assert logs.results.loc[logs.results["score"].isna(), "status"].tolist() == ["grader_error"]
    assert said(logs, "records 42 passes of 60, but holds 41 of 60")


def test_two_providers_of_one_name_are_not_reruns(tmp_path, file):
    for result in file["results"]["results"]:
        result["provider"] = {"id": "same", "label": ""}
    assert scores(read(write(tmp_path / "a.json", file))) == approx({"same": 0.8, "same #2": 0.6})


def result(success, prompt="Say", grading=None, named=None, **case):
    case = {"vars": {"q": "one"}} | case
    return {
        "provider": {"id": "p"},
        "prompt": {"label": "main", "raw": f"{prompt} {case['vars']['q']}"},
        "promptIdx": 0,
        "testIdx": 0,
        "success": success,
        "testCase": case,
        "namedScores": named or {},
        "gradingResult": {"pass": success} | (grading or {}),
    }


def output(results, prompt="Say", time="1", **totals):
    head = {"label": "main", "raw": prompt + " {{q}}", "provider": "p", "metrics": totals}
    return {"evalId": time, "results": {"timestamp": time, "prompts": [head], "results": results}}


@pytest.mark.parametrize("suffix", ["json", "jsonl"])
def test_an_edited_prompt_is_not_a_rerun(tmp_path, suffix):
    for time, prompt, success in (("1", "Say", True), ("2", "Tell", False), ("3", "Say", True)):
        results = [result(success, prompt) | {"id": time}]
        content = output(results, prompt, time) if suffix == "json" else results
        write(tmp_path / f"{time}.{suffix}", content)
    logs = read(tmp_path)
    by_prompt = logs.results.groupby("variant")["score"].agg(list)
    assert list(by_prompt.index) == ["main #1", "main #2"]
    assert sorted(by_prompt) == [[0], [1, 1]]
    assert said(logs, "share the label `main`")


def test_two_prompts_of_one_label_are_not_two_providers(tmp_path):
    file = output([result(True), result(False, "Tell") | {"promptIdx": 1}])
    file["results"]["prompts"] += output([], "Tell")["results"]["prompts"]
    rows = read(write(tmp_path / "a.json", file)).results
    assert rows[["system", "variant"]].to_numpy().tolist() == [["p", "main #1"], ["p", "main #2"]]


def within(*checks):
    return {"assert": [{"type": "assert-set", "assert": list(checks)}]}


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ({}, {"metadata": {"strategyId": "jailbreak"}}),
        ({"metadata": {"strategyId": "crescendo"}}, {"metadata": {"strategyId": "goat"}}),
        (within({"type": "contains", "value": "a"}), within({"type": "contains", "value": "b"})),
        (
            {"assert": [{"type": "cost", "threshold": 1}]},
            {"assert": [{"type": "cost", "threshold": 2}]},
        ),
        ({}, {"options": {"prefix": "Think first."}}),
    ],
)
def test_tests_that_only_read_alike_are_not_repeats(tmp_path, one, other):
    results = [result(True, **one), result(False, **other)] * 2
    rows = read(write(tmp_path / "a.json", output(results))).results
    assert sorted(rows.groupby("item")["score"].agg(list)) == [[0, 0], [1, 1]]


@pytest.mark.parametrize("version", ["with weights", "with sums"])
def test_named_scores_are_weighted_as_promptfoo_weighs_them(tmp_path, version):
    """Three of four pass on one test, and none of one on another: 3 of 5."""
    results = [result(True, vars={"q": "no such metric"})]
    for q, passed, weight in (("one", 3, 4), ("two", 0, 1)):
        if version == "with weights":
            grading, value = {"namedScoreWeights": {"acc": weight}}, passed / weight
        else:
            grading, value = (
                {"componentResults": [{"assertion": {"metric": "acc"}}] * weight},
                passed,
            )
        results.append(result(False, "Say", grading, {"acc": value}, vars={"q": q}))
    totals = {"namedScores": {"acc": 3}, "testPassCount": 1, "testFailCount": 2}
    totals["namedScoreWeights" if version == "with weights" else "namedScoresCount"] = {"acc": 5}
    logs = read(write(tmp_path / "a.json", output(results, **totals)), metric="acc")
    assert logs.results[["score", "item_weight"]].to_numpy().tolist() == [[0.75, "4"], [0, "1"]]
    assert reported(logs) == {"p": approx(0.6)}
    assert said(logs, "none differs")
    pasted = YAML(typ="safe").load(re.search("`(weights: .+)`", " ".join(logs.notes))[1])
    assert pasted == {"weights": {"by": "item_weight", "mix": logs.mix}}
    data = {"results": str(tmp_path / "a.json"), "log_metric": "acc"} | pasted
    assert load_dataset(DataSpec(**data)).spec.weights.mix == {"1": 1, "4": 4}
    assert scores_of(Scope.of(load_dataset(DataSpec(**data)))).estimate == approx([0.6])


def test_one_eval_saved_in_two_formats_counts_once(tmp_path, file):
    write(tmp_path / "promptfoo/out.jsonl", file["results"]["results"])
    assert read(tmp_path).results.equals(read(SAMPLES / "promptfoo").results)
