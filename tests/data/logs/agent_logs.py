"""Simulated logs of Harbor, tau2-bench and DeepEval, laid out as those harnesses lay them out."""

from tests.data.logs.helpers import write


def trial(task, reward, exception=None, agent="terminus-2", model="big", source="tb", **config):
    """`reward` is a number, several by name, or None."""
    rewards = reward if reward is None or isinstance(reward, dict) else {"reward": reward}
    return {
        "id": "",
        "task_name": task,
        "trial_name": "",
        "trial_uri": "file:///jobs",
        "source": source,
        "task_checksum": f"sum-{task}",
        "config": {
            "task": {"path": task, "source": source},
            "trial_name": "",
            "timeout_multiplier": config.pop("timeout_multiplier", 1.0),
            "agent": {"name": agent, "model_name": model and f"acme/{model}", **config},
            "environment": {"type": "docker"},
        },
        "agent_info": {"name": agent, "version": "2.0.0", "model_info": model and {"name": model}},
        "agent_result": {"n_input_tokens": 900, "n_output_tokens": 40, "cost_usd": 0.25},
        "verifier_result": rewards and {"rewards": rewards},
        "exception_info": exception and {"exception_type": exception},
        "agent_execution": {
            "started_at": "2026-01-01T10:00:00Z",
            "finished_at": "2026-01-01T10:01:30Z",
        },
    }


def job(folder, trials, *figures, total=None, config=None, **summary):
    """`figures` are the recorded means, one for each agent and data set in the order met."""
    evals = {}
    for n, each in enumerate(trials):
        name = f"{each['task_name'].split('/')[-1][:32]}__{folder.name}{n:03}"
        each["id"] = each["trial_name"] = name
        each["config"] |= {"trial_name": name, "job_id": folder.name}
        write(folder / name / "result.json", each)
        write(folder / name / "config.json", each["config"])
        write(folder / name / "agent/trajectory.json", {"steps": []})
        info = each["agent_info"]
        parts = [info["name"], (info["model_info"] or {}).get("name"), each["source"]]
        stats = evals.setdefault(
            "__".join(filter(None, parts)), {"reward_stats": {}, "exception_stats": {}}
        )
        if each["verifier_result"] and each.get("reward_valid", True):
            for key, value in each["verifier_result"]["rewards"].items():
                stats["reward_stats"].setdefault(key, {}).setdefault(value, []).append(name)
        if error := each["exception_info"]:
            stats["exception_stats"].setdefault(error["exception_type"], []).append(name)
    for stats, figure in zip(evals.values(), figures, strict=False):
        stats["metrics"] = [figure if isinstance(figure, dict) else {"mean": figure}]
    summary |= {"id": folder.name, "finished_at": None if total else "2026-01-02"}
    summary |= {"n_total_trials": total or len(trials), "stats": {"evals": evals}}
    write(folder / "result.json", summary)
    write(folder / "config.json", config or {"job_name": folder.name})
    return folder


def tau_run(rewards, domain="retail", llm="big", user="sim", trials=None, at="1", **llm_args):
    """For each task, its trials' rewards. A word stands for a simulation that ended so."""
    simulations = []
    for task, own in enumerate(rewards):
        for n, reward in enumerate(own):
            reason, reward = (reward, 0.0) if isinstance(reward, str) else ("user_stop", reward)
            usage = {"prompt_tokens": 100, "completion_tokens": 7}
            simulations.append(
                {
                    "id": f"{at}-{task}-{n}",
                    "task_id": str(task),
                    "start_time": at,
                    "end_time": at,
                    "duration": 12.5,
                    "termination_reason": reason,
                    "agent_cost": 0.5,
                    "user_cost": 0.1,
                    "reward_info": None if reason == "infrastructure_error" else {"reward": reward},
                    "messages": [
                        {"role": role, "usage": usage} for role in ("assistant", "user") * 2
                    ],
                    "trial": n,
                }
            )
    return {
        "timestamp": at,
        "info": {
            "git_commit": "abc123",
            "num_trials": trials or max(map(len, rewards)),
            "max_steps": 200,
            "user_info": {"implementation": "user_simulator", "llm": user},
            "agent_info": {"implementation": "llm_agent", "llm": llm, "llm_args": llm_args},
            "environment_info": {"domain_name": domain, "policy": "Be kind."},
        },
        "tasks": [
            {"id": str(n), "user_scenario": {"instructions": f"Return parcel {n}."}}
            for n in range(len(rewards))
        ],
        "simulations": simulations,
    }


def tau_folder(folder, run):
    index = []
    for simulation in run["simulations"]:
        write(folder / "simulations" / f"{simulation['id']}.json", simulation)
        entry = {key: simulation[key] for key in ("id", "task_id", "trial", "termination_reason")}
        index.append(entry | {"reward": (simulation["reward_info"] or {}).get("reward")})
    rest = {key: value for key, value in run.items() if key != "simulations"}
    return write(folder / "results.json", rest | {"simulation_index": index})


def submission(folder, **pass_1):
    results = {domain: {"pass_1": figure} for domain, figure in pass_1.items()}
    content = {"model_name": "Big", "submitting_organization": "Acme", "results": results}
    return write(folder / "submission.json", content)


def graded(name, score, threshold=0.5, lower=False):
    """None stands for a metric that broke."""
    given = {"name": name, "threshold": threshold, "evaluationModel": "judge-1"}
    if score is None:
        return given | {"success": False, "error": "429"}
    return given | {"score": score, "success": score <= threshold if lower else score >= threshold}


def case(question, *grades, **fields):
    asked = {"input": question, "actualOutput": "An answer."} if question else {}
    success = all(given["success"] for given in grades)
    return {"name": "test_case_0", **asked, "success": success, "metricsData": [*grades], **fields}


def deepeval_run(cases, conversations=(), **fields):
    every = [*cases, *conversations]
    scores = {}
    for given in (given for each in every for given in each["metricsData"] if "score" in given):
        scores.setdefault(given["name"], []).append(given["score"])
    passed = sum(each["success"] for each in every)
    return {
        "testCases": cases,
        "conversationalTestCases": [*conversations],
        "metricsScores": [{"metric": name, "scores": own} for name, own in scores.items()],
        "testPassed": passed,
        "testFailed": len(every) - passed,
        **fields,
    }
