"""A damaged log of an agent or application harness gives a sound table or a clear message."""

import random

import pytest

from tests.data.logs import agent_logs as made
from tests.data.logs.helpers import write
from tests.data.logs.test_fuzz import TRIALS, check, damage_bytes, damage_structure


def harbor(folder):
    trials = [made.trial("a", 1, kwargs={"temperature": 1}), made.trial("b", None, "OSError")]
    config = {
        "n_attempts": 2,
        "agents": [{"name": "terminus-2", "model_name": "acme/big"}],
        "datasets": [{"name": "tb", "version": "2.0"}],
        "metrics": [{"type": "mean"}],
    }
    made.job(folder / "j", trials, 0.5, total=6, config=config)
    lock = {"harbor": {"version": "0.9.0"}, "trials": [{"task": {"name": "c", "source": "tb"}}]}
    write(folder / "j/lock.json", lock)
    made.job(folder / "k", [made.trial("a", {"reward": 1, "style": 0})], 1, config=config)
    (folder / "k/a__k000/result.json").rename(folder / "trial.json")


def tau2(folder):
    write(folder / "trajectories/r.json", made.tau_run([[1, "infrastructure_error"], [0]]))
    made.tau_folder(folder / "trajectories/air", made.tau_run([["max_steps"]], "airline", top_p=1))
    made.submission(folder, retail=50, airline=0)


def deepeval(folder):
    trace = {"llmSpans": [{"metricsData": [made.graded("Recall", 1)]}]}
    cases = [
        made.case("a?", made.graded("F", 0.9), metadata={"topic": "x"}, tokenCost=1),
        made.case("b?", made.graded("F", None), trace=trace),
    ]
    talk = made.case(None, made.graded("Role", 0), turns=[{"role": "user", "content": "Hi"}])
    run = made.deepeval_run(cases, [talk], hyperparameters={"model": "big"}, identifier="x")
    write(folder / "run.json", run | {"datasetAlias": "faq"})


@pytest.mark.parametrize("make", [harbor, tau2, deepeval])
def test_damaged_logs(tmp_path, make):
    make(tmp_path)
    files = sorted(tmp_path.rglob("*.json"))
    rng = random.Random(make.__name__)
    for _ in range(TRIALS):
        path = rng.choice(files)
        original = path.read_bytes()
        (damage_structure if rng.random() < 0.8 else damage_bytes)(path, rng)
        check(tmp_path)
        path.write_bytes(original)
