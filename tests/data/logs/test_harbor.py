import shutil

import pytest
from pytest import approx

from tests.data.logs.agent_logs import job, trial
from tests.data.logs.helpers import (
    load,
    read,
    refusal,
    reported,
    said,
    score,
    scores,
    statuses,
    write,
)

BIG = "terminus-2 + big"


def mixed(**config):
    return [
        trial("a", 1.0, **config),
        trial("b", 1.0, "AgentTimeoutError", **config),
        trial("c", 0.0, **config),
        trial("d", None, "VerifierTimeoutError", **config),
        trial("e", None, "DaytonaError", **config),
    ]


def only_summary(folder):
    for path in list(folder.glob("*/")):
        shutil.rmtree(path)
    return folder


def test_a_trial_with_no_reward_scores_zero_and_a_timeout_keeps_its_reward(tmp_path):
    logs = read(job(tmp_path / "j", mixed(), 0.4))
    assert scores(logs) == reported(logs) == {BIG: approx(2 / 5)}
    assert statuses(logs) == {"ok": 2, "agent_timeout": 1, "verifier_timeout": 1, "error": 1}
    assert logs.own_failures == ["agent_timeout"]
    first = logs.results.iloc[0]
    assert list(first[["item", "cost", "latency", "input_tokens"]]) == ["tb/a", 0.25, 90, 900]
    assert not said(logs, "Not read")


@pytest.mark.parametrize("folders", [True, False])
def test_later_versions_leave_invalid_rewards_out(tmp_path, folders):
    trials = [*mixed(), trial("f", 0.0, "ApiRateLimitError")]
    trials = [each | {"reward_valid": n < 3} for n, each in enumerate(trials)]
    folder = job(tmp_path / "j", trials, 2 / 3, schema_version=1)
    logs = read(folder if folders else only_summary(folder))
    assert scores(logs) == reported(logs) == {BIG: approx(2 / 3)}
    assert logs.results["score"].isna().sum() == 3


def test_a_wrong_figure_is_noted(tmp_path):
    assert said(read(job(tmp_path / "j", mixed(), 0.6)), "records 0.6, but the items give 0.4")


def test_a_mean_of_uneven_trials_is_not_taken_for_misreporting(tmp_path):
    logs = read(job(tmp_path / "j", [trial("a", 1), trial("a", 1), trial("b", 0)], 2 / 3))
    assert score(logs) == 0.5
    assert logs.systems["reported"].isna().all()
    assert said(logs, "records 0.666667, and its rows give 0.666667")


def test_agents_models_and_data_sets_in_one_job(tmp_path):
    trials = [
        *(trial("a", 1), trial("a", 0), trial("a", 1, source="org/other")),
        *(trial("a", 0, model="small"), trial("a", 1, agent="oracle", model=None)),
    ]
    logs = read(job(tmp_path / "j", trials, 0.5, 1, 0, 1))
    assert scores(logs) == reported(logs) == {BIG: 0.75, "terminus-2 + small": 0, "oracle": 1}
    assert set(logs.results["item"]) == {"tb/a", "org/other/a"}


def test_reruns_are_runs_whatever_their_keys(tmp_path):
    for name, reward in (("one", 1), ("two", 0)):
        secrets = {"env": {"AWS_SECRET_ACCESS_KEY": name}, "kwargs": {"accessToken": name}}
        job(tmp_path / name, [trial("a", reward, **secrets)], reward)
    logs = read(tmp_path)
    assert scores(logs) == reported(logs) == {BIG: 0.5}
    assert list(logs.results["run"]) == ["1", "2"]


@pytest.mark.parametrize(
    "change",
    [
        {"timeout_multiplier": 2.0},
        {"kwargs": {"reasoning_effort": "high"}},
        {"kwargs": {"parser_name": "xml"}},
        {"kwargs": {"api_base": "https://me:hunter2@models.example"}},
        {"env": {"MAX_THINKING_TOKENS": "9000"}},
    ],
)
@pytest.mark.parametrize("one_job", [True, False])
def test_other_settings_make_another_system(tmp_path, change, one_job):
    trials = [trial("a", 1), trial("a", 0, **change)]
    for n, own in enumerate([trials] if one_job else [trials[:1], trials[1:]]):
        job(tmp_path / f"j{n}", own, 0.5 if one_job else 1 - n)
    logs = read(tmp_path)
    assert sorted(scores(logs).values()) == [0, 1]
    assert not said(logs, "but the items give")
    assert "hunter2" not in logs.results.to_csv() + str(logs.notes)


def test_jobs_that_name_no_model_stay_apart(tmp_path):
    for name, reward in (("one", 1), ("two", 0)):
        job(tmp_path / name, [trial("a", reward, agent="mine", model=None)], reward)
    assert scores(read(tmp_path)) == {"mine (job=one)": 1, "mine (job=two)": 0}


def test_an_agent_that_failed_to_install_is_the_same_system(tmp_path):
    broken = trial("b", None, "AgentSetupTimeoutError")
    broken["agent_info"]["version"] = "unknown"
    assert scores(read(job(tmp_path / "j", [trial("a", 1), broken], 0.5))) == {BIG: 0.5}


def test_a_regrade_is_no_rerun(tmp_path):
    job(tmp_path / "one", [trial("a", 0)], 0)
    again = trial("a", 1)
    again["config"]["source_trial"] = {"action": "regrade"}
    job(tmp_path / "two", [again], 1)
    assert sorted(scores(read(tmp_path)).values()) == [0, 1]


def test_several_rewards(tmp_path):
    trials = [trial("a", {"style": 0.9, "tests": 1}), trial("b", {"tests": 1}), trial("c", None)]
    folder = job(tmp_path / "j", trials, {"style": 0.3, "tests": 2 / 3})
    assert "--metric" in refusal(folder)
    logs = read(folder, metric="style")
    assert scores(logs) == reported(logs) == {BIG: approx(0.3)}
    assert said(logs, "reproduce 2 recorded")


def test_a_maximum_is_not_taken_for_a_mean(tmp_path):
    trials = [trial("a", {"reward": 1, "style": 1}), trial("b", {"reward": 0, "style": 0})]
    config = {"metrics": [{"type": "max"}]}
    logs = read(job(tmp_path / "j", trials, {"reward": 1, "style": 1}, config=config))
    assert logs.systems["reported"].isna().all()


def test_steps_add_up(tmp_path):
    step = {"agent_result": {"cost_usd": 1.5}}
    failed = step | {"exception_info": {"exception_type": "AgentTimeoutError"}}
    steps = trial("a", 0.5) | {"agent_result": None, "step_results": [step, failed]}
    row = read(job(tmp_path / "j", [steps], 0.5)).results.iloc[0]
    assert list(row[["score", "status", "cost"]]) == [0.5, "agent_timeout", 3]


def test_one_trial_or_the_trials_without_their_summary(tmp_path):
    folder = job(tmp_path / "j", mixed(), 0.4)
    assert list(read(folder / "b__j001").results["item"]) == ["tb/b"]
    assert score(read(folder / "result.json")) == approx(0.4)
    (folder / "result.json").unlink()
    assert scores(read(folder)) == {BIG: approx(0.4)}


def test_the_summary_stands_in_for_absent_trials(tmp_path):
    folder = job(tmp_path / "j", mixed(kwargs={"temperature": 0.7}), 0.4)
    shutil.rmtree(folder / "c__j002")
    assert scores(read(folder)) == {BIG: approx(0.4)}
    logs = read(only_summary(folder))
    assert scores(logs) == reported(logs) == {BIG: approx(0.4)}
    assert statuses(logs)["agent_timeout"] == 1


def test_a_summary_that_cuts_two_names_alike_is_refused(tmp_path):
    folder = job(tmp_path / "j", [trial("x" * 40 + end, 1) for end in "ab"], 1)
    assert read(folder).results["item"].nunique() == 2
    assert "whole folder" in refusal(only_summary(folder))


def test_copies_count_once(tmp_path):
    folder = job(tmp_path / "j", mixed(), 0.4)
    shutil.copytree(folder, tmp_path / "backup")
    shutil.copytree(folder / "a__j000", tmp_path / "best/a__j000")
    shutil.copy(folder / "result.json", tmp_path / "summary.json")
    logs = read(tmp_path)
    assert len(logs.results) == 5
    assert reported(logs) == {BIG: 0.4}
    assert logs.results["cost"].notna().all()


def test_an_unfinished_job_keeps_its_unknown_trials(tmp_path):
    trials = [trial("a", 1), trial("b", 0)]
    folder = job(tmp_path / "j", trials, 0.5, total=8, config={"n_attempts": 2})
    write(folder / "c__begun/config.json", trial("c", None)["config"])
    logs = read(folder)
    assert statuses(logs) == {"not_run": 6, "ok": 2}
    assert scores(logs) == reported(logs) == {BIG: 0.5}
    job(tmp_path / "whole", [trial(task, 1, model="small") for task in "abcd"], 1)
    assert set(read(tmp_path).results["item"]) == {"tb/a", "tb/b", "tb/c", "tb/d"}


def test_what_a_verifier_wrote_is_no_log_unless_it_is_named(tmp_path):
    folder = job(tmp_path / "j", mixed(), 0.4)
    report = {"x__y-1": {"resolved": True, "patch_successfully_applied": True}}
    path = write(folder / "a__j000/verifier/report.json", report)
    logs = read(folder)
    assert list(scores(logs)) == [BIG]
    assert not said(logs, "Not read")
    assert set(read(path).results["harness"]) == {"SWE-bench"}


def test_a_damaged_trial_is_named(tmp_path):
    path = job(tmp_path / "j", mixed(), 0.4) / "c__j002/result.json"
    path.write_text(path.read_text()[:40])
    assert "c__j002/result.json" in refusal(tmp_path)


def test_a_job_with_no_trials(tmp_path):
    folder = job(tmp_path / "j", [], total=5)
    assert load(folder / "result.json")["stats"] == {"evals": {}}
    assert "No trial" in refusal(folder)
