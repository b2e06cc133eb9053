import shutil

import pytest
from pytest import approx

from tests.data.logs.agent_logs import submission, tau_folder, tau_run
from tests.data.logs.helpers import read, refusal, reported, said, score, scores, statuses, write

REWARDS = [[1, 1], [0, "max_steps"], [1, "infrastructure_error"], ["user_error", 0.5]]


def test_the_score_is_pass_1_without_outages(tmp_path):
    path = write(tmp_path / "run.json", tau_run(REWARDS, temperature=0.0))
    logs = read(path)
    assert scores(logs) == {"big": (1 + 0 + 1 + 0) / 4}
    assert score(read(path, metric="reward")) == (1 + 0 + 1 + 0.25) / 4
    assert statuses(logs) == {"ok": 5, "max_steps": 1, "infrastructure_error": 1, "user_error": 1}
    assert logs.own_failures == ["max_steps"]
    columns = ["item", "cost", "input_tokens", "user_simulator", "temperature"]
    assert list(logs.results.iloc[0][columns]) == ["retail/0", 0.5, 200, "sim", 0]


def test_a_submission_gives_the_recorded_figure_of_each_domain(tmp_path):
    write(tmp_path / "trajectories/r.json", tau_run(REWARDS))
    tau_folder(tmp_path / "trajectories/air", tau_run([[1], [0], [1]], "airline"))
    path = submission(tmp_path, retail=50.0, airline=66.67, telecom=99)
    logs = read(tmp_path)
    assert score(logs) == approx(4 / 7)
    assert reported(logs) == {"big": approx(4 / 7, abs=1e-4)}
    assert said(logs, "reproduce 2 recorded")
    assert "only averages" in refusal(path)
    submission(tmp_path, retail=80.0)
    assert said(read(tmp_path), "records 0.8, but the items give 0.5")


def test_a_submission_may_count_outages_as_failures(tmp_path):
    write(tmp_path / "trajectories/r.json", tau_run(REWARDS))
    submission(tmp_path, retail=37.5)
    logs = read(tmp_path)
    assert scores(logs) == reported(logs) == {"big": 0.375}
    assert statuses(logs)["infrastructure_error"] == 1


def test_submissions_of_one_model_stay_apart(tmp_path):
    for name, reward in (("one", 1), ("two", 0)):
        write(tmp_path / name / "trajectories/r.json", tau_run([[reward]], at=name))
        submission(tmp_path / name, retail=100 * reward)
    assert scores(read(tmp_path)) == {"big (submission=one)": 1, "big (submission=two)": 0}


def test_a_folder_of_simulations_or_its_index(tmp_path):
    path = tau_folder(tmp_path, tau_run(REWARDS))
    write(tmp_path / "artifacts/task_0/llm_debug/call.json", {"request": {}})
    discarded = tau_run([[0, 0]], at="discarded")
    write(tmp_path / "hallucination_discarded/results_user_hallucination.json", discarded)
    for logs in (read(tmp_path), read(path)):
        assert (score(logs), len(logs.results)) == (0.5, 8)
        assert not said(logs, "Not read")
    assert "results.json" in refusal(tmp_path / "simulations/1-0-0.json")
    shutil.rmtree(tmp_path / "simulations")
    assert score(read(path)) == 0.5


def test_an_unfinished_run(tmp_path):
    logs = read(write(tmp_path / "run.json", tau_run([[1], [0], []], trials=2)))
    assert statuses(logs) == {"not_run": 4, "ok": 2}
    assert score(logs) == 0.5


def test_reruns_are_runs_whatever_their_keys(tmp_path):
    for name, reward in (("one", 1), ("two", 0)):
        write(tmp_path / f"{name}.json", tau_run([[reward]], at=name, api_key=name, seed=reward))
    assert scores(read(tmp_path)) == {"big": 0.5}


@pytest.mark.parametrize("change", [{"user": "other"}, {"temperature": 1}, {"thinking": {"n": 1}}])
def test_other_settings_make_another_system(tmp_path, change):
    write(tmp_path / "a.json", tau_run([[1]]))
    write(tmp_path / "b.json", tau_run([[0]], at="2", **change))
    assert sorted(scores(read(tmp_path)).values()) == [0, 1]


def test_an_agent_given_the_answer_is_another_system_on_any_domain(tmp_path):
    write(tmp_path / "a.json", tau_run([[0]]))
    helped = tau_run([[1]], "telecom", at="2")
    helped["info"]["agent_info"]["implementation"] = "llm_agent_gt"
    write(tmp_path / "b.json", helped)
    assert scores(read(tmp_path)) == {"big": 0, "llm_agent_gt + big": 1}


def test_an_earlier_copy_counts_once_and_a_regraded_one_stays_apart(tmp_path):
    write(tmp_path / "a.json", tau_run([[1], []], trials=2))
    write(tmp_path / "b.json", tau_run([[1, 0], [0, 0]]))
    logs = read(tmp_path)
    assert (score(logs), len(logs.results)) == (0.25, 4)
    write(tmp_path / "updated_b.json", tau_run([[1, 1], [0, 0]]))
    assert sorted(scores(read(tmp_path)).values()) == [0.25, 0.5]


def test_a_corrected_task_is_noted(tmp_path):
    write(tmp_path / "a.json", tau_run([[1]]))
    later = tau_run([[1]], llm="small")
    later["tasks"][0]["user_scenario"]["instructions"] = "Keep the parcel."
    write(tmp_path / "b.json", later)
    assert said(read(tmp_path), "The text of 1 item differs")
