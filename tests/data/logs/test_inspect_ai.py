import copy
import json
import math
import re
import shlex
import zipfile

import pytest
from pytest import approx

from tests.data.logs.helpers import (
    SAMPLES,
    inspect_log,
    read,
    refusal,
    reported,
    said,
    score,
    scores,
    statuses,
    write,
)
from validity.data.logs import inspect_archive, source

TINY = SAMPLES / "inspect/tiny-epochs.eval"


def archive(path, members):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as file:
        for name, content in members:
            file.writestr(name, json.dumps(content))
    return path


@pytest.mark.parametrize(
    ("metric", "figure"),
    [(None, 0.733333), ("graded", 0.766667), ("right", 0.733333), ("rubric:chars", 1.266667)],
)
def test_epochs_are_averaged_within_items_first(metric, figure):
    logs = read(TINY, metric=metric)
    assert score(logs) == approx(figure, abs=1e-6)
    assert reported(logs) == {"mockllm/model": approx(figure, abs=1e-6)}


def test_errors_limits_and_unscored_samples_stay_apart():
    logs = read(TINY, metric="graded")
    assert statuses(logs) == {
        "ok": 11,
        "error": 4,
        "max_tokens": 1,
        "token_limit": 1,
        "unscored": 1,
    }
    assert logs.own_failures == ["token_limit"]
    first = logs.results.iloc[0]
    assert first[["item", "run", "response", "expected", "parity"]].tolist() == [
        "tiny/1",
        "1",
        "2",
        "2",
        "odd",
    ]


def test_errors_leave_the_denominator_with_a_note(tmp_path):
    logs = read(write(tmp_path / "a.json", inspect_log(["C"] * 80 + ["I"] * 10 + [None] * 10)))
    assert score(logs) == approx(80 / 90)
    assert said(logs, "No score is recorded for 10 of 100 rows")


def test_a_judge_s_unreadable_reply_is_not_a_wrong_answer(tmp_path):
    log = inspect_log(["C"] * 7 + ["I"] * 3, accuracy=0.7)
    for sample in log["samples"][7:]:
        sample["scores"]["match"]["explanation"] = "Grade not found in model output: hm"
    logs = read(write(tmp_path / "a.json", log))
    assert statuses(logs) == {"ok": 7, "unscored": 3}
    assert said(logs, "records 0.7, but the items give 1")


def test_a_grade_in_words_is_refused_until_it_is_given_a_number(tmp_path):
    path = write(tmp_path / "a.json", inspect_log(["good", "C", "Yes", "0.5", False]))
    assert "`good`" in refusal(path)
    assert "`values`" in refusal(path)
    assert read(path, values={"good": 0.75}).results["score"].tolist() == [0.75, 1, 1, 0.5, 0]


def test_the_declared_headline_wins_over_the_first_scorer(tmp_path):
    log = inspect_log(["C"])
    log["samples"][0]["scores"]["strict"] = {"value": "I"}
    log["results"]["headline"] = {"scorer": "strict", "score": "strict"}
    assert score(read(write(tmp_path / "a.json", log))) == 0


def test_another_reducer_is_not_taken_for_misreporting(tmp_path):
    log = inspect_log(["C", "I"], accuracy=1, config={"epochs_reducer": ["max"]})
    log["samples"][1] |= {"id": 1, "epoch": 2}
    logs = read(write(tmp_path / "a.json", log))
    assert score(logs) == 0.5
    assert math.isnan(reported(logs)["m"])
    assert said(logs, "reduced epochs by `max`")


def test_vitals_gives_percentages_and_names_the_judge_in_the_scorer(tmp_path):
    for model in "ab":
        log = inspect_log(["C", "I"], model, scorer=f"graded() ({model})", accuracy=50)
        write(tmp_path / f"{model}.json", log)
    logs = read(tmp_path)
    assert reported(logs) == scores(logs) == {"a": 0.5, "b": 0.5}
    assert logs.results["judge"].tolist() == list("aabb")


@pytest.mark.filterwarnings("ignore:Duplicate name")
def test_an_unfinished_archive_with_repeated_and_chunked_samples(tmp_path):
    log = inspect_log(["I", "C"], dataset={"sample_ids": [1, 2, 3]})
    one, two = log["samples"]
    members = [
        ("_journal/start.json", {"eval": log["eval"], "plan": {}}),
        ("samples/1_epoch_1.json", one),
        ("samples/1_epoch_1.json", one | {"scores": two["scores"]}),
        ("samples/2_epoch_1/sample.json", two),
        ("samples/2_epoch_1/metadata.json", {"topic": "sums"}),
        ("samples/2_epoch_1/events/0.json", []),
    ]
    logs = read(archive(tmp_path / "a.eval", members))
    assert logs.results["status"].tolist() == ["ok", "ok", "not_run"]
    assert score(logs) == score(logs, topic="sums") == 1
    assert said(logs, "did not finish")


def test_attachments_and_local_models_that_were_cut_off(tmp_path):
    log = inspect_log(["I"], model_generate_config={"max_tokens": 4})
    choice = {"message": {"content": "attachment://x"}, "stop_reason": "unknown"}
    output = {"choices": [choice], "usage": {"output_tokens": 4}}
    log["samples"][0] |= {"output": output, "attachments": {"x": "The answer"}}
    row = read(write(tmp_path / "a.json", log)).results.iloc[0]
    assert (row["status"], row["response"]) == ("max_tokens", "The answer")


def test_a_retry_replaces_the_attempt_that_failed(tmp_path):
    write(tmp_path / "a.json", inspect_log(["C", None], task_id="x") | {"status": "error"})
    write(tmp_path / "b.json", inspect_log(["C", "I"], task_id="x", created="2"))
    logs = read(tmp_path)
    assert logs.results["score"].tolist() == [1, 0]
    assert said(logs, "retried in another log: a.json")


def test_a_system_whose_every_sample_broke_stays_in_the_table(tmp_path):
    write(tmp_path / "a.json", inspect_log(["C"], "a"))
    write(tmp_path / "b.json", inspect_log([None], "b"))
    assert read(tmp_path).results["status"].tolist() == ["ok", "error"]


@pytest.mark.parametrize(
    ("module", "limit"), [(source, "MOST_BYTES"), (inspect_archive, "MOST_ARCHIVE_BYTES")]
)
def test_an_archive_past_a_limit_is_refused(monkeypatch, module, limit):
    monkeypatch.setattr(module, limit, 1000)
    assert "past the limit" in refusal(TINY)


def role(model, **more):
    return {"model": model, "config": {}, "args": {}} | more


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ({"model_roles": {"target": role("o/a")}}, {"model_roles": {"target": role("o/b")}}),
        ({"model_roles": {"user": [role("o/a")]}}, {"model_roles": {"user": [role("o/b")]}}),
        ({"model_base_url": "http://a.test/v1"}, {"model_base_url": "http://b.test/v1"}),
        ({"model_base_url": "http://a.test/v1"}, {}),
        (
            {"model_roles": {"target": role("o/a", base_url="http://a.test")}},
            {"model_roles": {"target": role("o/a", base_url="http://b.test")}},
        ),
        (
            {"model_roles": {"target": role("o/a", config={"temperature": 1})}},
            {"model_roles": {"target": role("o/a")}},
        ),
    ],
)
def test_another_role_or_address_is_another_system(tmp_path, one, other):
    write(tmp_path / "a.json", inspect_log(["C"], **one))
    write(tmp_path / "b.json", inspect_log(["I"], **other))
    logs = read(tmp_path)
    assert sorted(scores(logs).values()) == [0, 1]
    assert ".test" not in logs.results.to_csv()


@pytest.mark.parametrize(
    ("model", "names"), [("m", ["m (target=o/a)", "m (target=o/b)"]), ("none/none", ["o/a", "o/b"])]
)
def test_targets_are_named_and_stay_apart_across_tasks(tmp_path, model, names):
    for name, value in (("a", "C"), ("b", "I")):
        log = inspect_log([value], model, name, model_roles={"target": role(f"o/{name}")})
        write(tmp_path / f"{name}.json", log)
    assert scores(read(tmp_path)) == dict(zip(names, [1, 0], strict=True))


def test_another_grader_is_another_judge_of_one_system(tmp_path):
    write(tmp_path / "a.json", inspect_log(["C"], model_roles={"grader": [role("x"), role("y")]}))
    write(tmp_path / "b.json", inspect_log(["I"], model_roles={"grader": role("z")}))
    rows = read(tmp_path).results
    assert rows[["system", "judge"]].to_numpy().tolist() == [["m", "x + y"], ["m", "z"]]


def regraded(log, *values):
    log = copy.deepcopy(log)
    for day, value in enumerate(values, 2):
        score = log["samples"][0]["scores"]["match"]
        history = score.setdefault("history", [{"value": score["value"]}])
        history.append({"value": value, "provenance": {"timestamp": f"2025-01-0{day}T00:00:00Z"}})
        score["value"] = value
    return log


@pytest.mark.parametrize("names", ["abc", "cba", "bca"])
def test_the_last_edit_replaces_the_original(tmp_path, names):
    log = inspect_log(["I", "C"], created="2025-01-01T01:00:00+01:00", run_id="r", task_id="t")
    saved = copy.deepcopy(log)
    saved["eval"] |= {"created": "2025-01-01T00:00:00+00:00", "eval_id": "added on saving"}
    for name, each in zip(
        names, [log, regraded(saved, "C"), regraded(saved, "C", "P")], strict=True
    ):
        write(tmp_path / f"{name}.json", each)
    logs = read(tmp_path)
    assert logs.results["score"].tolist() == [0.5, 1]
    assert said(logs, f"edited or scored again in {names[2]}.json")


def test_a_log_with_an_invalidated_sample_replaces_the_original(tmp_path):
    log = inspect_log(["C", "C"], run_id="r")
    write(tmp_path / "a.json", log)
    log["samples"][0]["invalidation"] = {"timestamp": "2025-01-02T00:00:00Z", "author": "a"}
    write(tmp_path / "b.json", log)
    assert statuses(read(tmp_path)) == {"invalidated": 1, "ok": 1}


def test_an_edit_that_left_no_trace_is_refused_with_a_mend(tmp_path):
    write(tmp_path / "x/a b.json", inspect_log(["C", "C"], run_id="r"))
    write(tmp_path / "x/c d.json", inspect_log(["I", "C"], run_id="r"))
    message = refusal(tmp_path)
    assert "x/a b.json" in message and "x/c d.json" in message
    *_, old, new = shlex.split(re.search("`(.+)`", message)[1])
    (tmp_path / old).rename(tmp_path / new)
    assert len(read(tmp_path).results) == 2


def with_uuids(log):
    for sample in log["samples"]:
        sample["uuid"] = f"u{sample['id']}"
    return log


@pytest.mark.parametrize("mark", ["eval_set_id", "uuid"])
def test_an_eval_set_that_grew_counts_each_sample_once(tmp_path, mark):
    for created, values in (("1", ["C", "C"]), ("2", ["C", "C", "I", "I"])):
        log = inspect_log(values, created=created, task_id="t", run_id=created)
        log["eval"]["eval_set_id"] = "s" if mark == "eval_set_id" else None
        write(tmp_path / f"{created}.json", with_uuids(log) if mark == "uuid" else log)
    logs = read(tmp_path)
    assert logs.results["score"].tolist() == [1, 1, 0, 0]
    assert "run" not in logs.results


def test_samples_that_only_the_earlier_log_holds_are_kept(tmp_path):
    write(tmp_path / "a.json", inspect_log(["C", "C"], task_id="t", eval_set_id="s", accuracy=1))
    later = inspect_log(["C", "C", "I"], created="2", task_id="t", eval_set_id="s", accuracy=0.5)
    write(tmp_path / "b.json", later | {"samples": later["samples"][1:]})
    logs = read(tmp_path)
    assert logs.results["score"].tolist() == [1, 1, 0]
    assert said(logs, "Left out 1 sample")


def test_a_merged_log_and_its_shards_count_once(tmp_path):
    merged = with_uuids(inspect_log(["C", "I"], created="3", task_id="m", shards={"ledger": []}))
    write(tmp_path / "t.json", merged)
    for n, sample in enumerate(merged["samples"]):
        shard = inspect_log([], task_id=str(n)) | {"samples": [sample]}
        write(tmp_path / f"t.shards/{n}/a.json", shard)
    assert read(tmp_path).results["score"].tolist() == [1, 0]


def test_runs_that_share_only_a_task_id_are_reruns(tmp_path):
    write(tmp_path / "a.json", inspect_log(["C"], task_id="as vitals makes it"))
    write(tmp_path / "b.json", inspect_log(["I"], created="2", task_id="as vitals makes it"))
    assert read(tmp_path).results["run"].tolist() == ["1", "2"]


def with_headline(metric):
    log = inspect_log(["C"] * 4, accuracy=1, headline_metric={"metric": metric})
    for n, sample in enumerate(log["samples"]):
        sample["scores"]["marks"] = {"value": n}
        sample["scores"]["parts"] = {"value": {"loose": n < 3, "exact": n < 1}}
    for name, figures in (
        ("marks", {"mean": 1.5}),
        ("parts", {"f1": 0.123, "strict_share": 0.25, "loose": 0.75}),
    ):
        metrics = {key: {"value": value} for key, value in figures.items()}
        log["results"]["scores"].append({"name": name, "scorer": name, "metrics": metrics})
    return log


@pytest.mark.parametrize(
    ("metric", "figure"), [("mean", 1.5), ("strict_share", 0.25), ("loose", 0.75), ("stale", 1)]
)
def test_the_headline_s_metric_decides_the_score(tmp_path, metric, figure):
    logs = read(write(tmp_path / "a.json", with_headline(metric)))
    assert scores(logs) == reported(logs) == {"m": figure}


def test_a_headline_that_is_no_mean_is_not_replaced_silently(tmp_path):
    path = write(tmp_path / "a.json", with_headline("f1"))
    assert "a.json: Its headline is `f1`" in refusal(path)
    assert "`--metric parts:loose`" in refusal(path)
    assert score(read(path, metric="parts:loose")) == 0.75


@pytest.mark.parametrize(
    ("usage", "tokens"),
    [
        (
            {"input_tokens_cache_read": 900, "input_tokens_cache_write": 50, "total_tokens": 1055},
            1050,
        ),
        ({"input_tokens_cache_read": 60, "total_tokens": 165}, 160),
        ({"input_tokens_cache_read": 60, "total_tokens": 105}, 100),  # already among them
    ],
)
def test_cached_tokens_are_counted_once(tmp_path, usage, tokens):
    log = inspect_log(["C"])
    log["samples"][0]["model_usage"] = {"m": {"input_tokens": 100, "output_tokens": 5} | usage}
    assert score(read(write(tmp_path / "a.json", log)), "input_tokens") == tokens


def test_a_temperature_that_was_not_sent_is_not_set(tmp_path):
    for model, sent in (("a", {"generation_config": {"temperature": 0}}), ("b", {})):
        log = inspect_log(["C"], model, model_generate_config={"temperature": 0})
        call = {"request": {"model": model} | sent}
        log["samples"][0]["events"] = [{"event": "model", "model": model, "call": call}]
        write(tmp_path / f"{model}.json", log)
    logs = read(tmp_path)
    assert logs.results["temperature"].tolist() == ["0", "not set"]
    assert said(logs, "b.json: Inspect did not send `temperature`")
