from pytest import approx

from tests.data.logs.helpers import SAMPLES, copy_sample, load, read, refusal, said, score, write


def test_copied_epochs_are_one_run_and_errors_have_no_score():
    logs = read(SAMPLES / "every-eval-ever")
    assert "run" not in logs.results
    assert logs.results["score"].isna().tolist() == [False, False, False, True, False, False]
    assert (score(logs), score(logs, "graded_accuracy")) == approx((0.733333, 0.766667), abs=1e-6)
    assert said(logs, "They count as one run")
    assert said(logs, "`right:mean` and `chars:mean`")


def test_epochs_that_differ_are_runs_and_the_checksum_shows_the_edit(tmp_path):
    path = next(copy_sample("every-eval-ever", tmp_path).glob("*.jsonl"))
    lines = load(path)
    lines[0]["evaluation"]["score"] = 0
    logs = read(write(path, lines))
    assert logs.results["run"].nunique() == 3
    assert said(logs, "checksum")


def test_older_lines_do_not_name_their_metric(tmp_path):
    folder = copy_sample("every-eval-ever", tmp_path)
    samples, record = next(folder.glob("*.jsonl")), next(folder.glob("*.json"))
    lines = [
        line for line in load(samples) if line.pop("evaluation_result_id", None) == "match:accuracy"
    ]
    write(samples, [line | {"evaluation_id": "other"} for line in lines])
    write(record, load(record) | {"evaluation_results": load(record)["evaluation_results"][:1]})
    logs = read(folder)
    assert score(logs) == approx(logs.systems["reported"].item())
    assert said(logs, "14 lines, where 32 are recorded")


def test_totals_alone_are_refused(tmp_path):
    folder = copy_sample("every-eval-ever", tmp_path)
    next(folder.glob("*.jsonl")).unlink()
    assert "no file of samples" in refusal(folder)


def test_a_missing_score_does_not_turn_copies_into_runs(tmp_path):
    path = next(copy_sample("every-eval-ever", tmp_path).glob("*.jsonl"))
    lines = load(path)
    lines[0]["evaluation"]["score"] = None
    assert read(write(path, lines)).results.equals(read(SAMPLES / "every-eval-ever").results)


def line(item, question, value, task="t", **more):
    given = {"evaluation_name": task, "model_id": "m", "sample_id": item}
    return given | {"input": {"raw": question}, "evaluation": {"score": value}} | more


def test_one_id_for_two_questions_is_two_items_and_cached_tokens_count(tmp_path):
    usage = {"token_usage": {"input_tokens": 1, "input_tokens_cache_read": 9}}
    lines = [line(*each, **usage) for each in (("0", "a", 1), ("1", "b", 1), ("0", "c", 0))]
    rows = read(write(tmp_path / "a_samples.jsonl", lines)).results
    assert rows["item"].nunique() == 3 and set(rows["input_tokens"]) == {10}


def test_a_run_of_helm_takes_its_main_metric_from_the_schema(tmp_path):
    for task in ("narrative_qa", "ours"):
        lines = [
            line("0", "a", value, task, evaluation_result_id=f"{name}:test")
            for name, value in (("exact_match", 0), ("f1_score", 0.5))
        ]
        write(tmp_path / task / "a_samples.jsonl", lines)
        record = {"evaluation_id": "e", "model_info": {}, "eval_library": {"name": "helm"}}
        write(tmp_path / task / "a.json", record)
    assert read(tmp_path / "narrative_qa").results["score"].tolist() == [0.5]
    assert "No schema" in refusal(tmp_path / "ours")
