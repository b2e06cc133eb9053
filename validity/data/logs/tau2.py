"""tau2-bench: one file of simulations, or `results.json` with a folder of them."""

import math
from collections import Counter
from dataclasses import dataclass, replace
from typing import Any

from validity.data.logs.log import (
    SHARE,
    Log,
    Metric,
    Noted,
    Reader,
    Row,
    dig,
    digest,
    grade,
    identifier,
    metric_names,
    number,
    number_runs,
    ratio,
    recomputed,
    text,
)
from validity.data.logs.reported import TOLERANCE
from validity.data.logs.source import Source, listing
from validity.data.logs.trials import (
    SAMPLING,
    Trial,
    each_trial_once,
    not_run,
    public,
    scored,
    shown,
)

_OUTAGE = "infrastructure_error"
_STATUSES = {"timeout": "time_limit", "context_window_exceeded": "context_limit"}
_FULL_REWARD_WITHIN = 1e-6
_DISCARDED = "hallucination_discarded"
_USUAL_AGENTS = {None, "llm_agent", "discrete_time_audio_native_agent"}


@dataclass(eq=False)
class _Run(Log):
    entry: str = ""
    """The figure of a leaderboard submission that it stands behind."""


def read(source: Source) -> list[Log]:
    file = source.json()
    _refuse_parts(source, file)
    info = file["info"]
    simulations = file.get("simulations") or _stored_apart(source, file)
    if not simulations:
        raise source.no_items("This tau2-bench run holds no simulations.", "Resume the run.")
    if source.stem == "results":
        for name in ("artifacts", "tasks", _DISCARDED):
            source.sources.needless.update(listing(source.path.parent / name, "**/*"))

    tasks = {identifier(task["id"], "id"): _task_hash(task) for task in file.get("tasks") or []}
    trials = [_row(simulation, file.get("timestamp")) for simulation in simulations]
    rows: list[Row] = list({row.key: row for row in sorted(trials, key=lambda r: r.run)}.values())
    held = len(rows)
    rows += not_run(rows, tasks, int(info.get("num_trials") or 1))
    number_runs(rows)
    for row in rows:
        row.columns["item_hash"] = tasks.get(row.item)

    log = _log(source, info, rows)
    log.stamp = text(file.get("timestamp") or "")
    if len(trials) > held:
        log.notes.append(f"It holds simulations twice, which count once ({len(trials) - held:,}).")
    if len(rows) > held:
        log.notes.append(
            f"It holds {held:,} of the run's {len(rows):,} simulations. The rest are unscored."
        )
    if file.get("info_history"):
        log.notes.append("It was resumed under other settings. Only the last are columns.")
    _add_submission(log)
    if outages := [row for row in rows if row.status == _OUTAGE]:
        rule = "score 0, as in its submission" if scored(outages, "success") else "are unscored"
        log.notes.append(
            f"Simulations with an infrastructure error {rule} ({len(outages):,} of {held:,})."
        )
    return [log]


def _refuse_parts(source: Source, file: Any) -> None:
    if source.path.parent.name == _DISCARDED:
        cause = "It holds simulations that tau2-bench discarded and ran again."
        raise source.no_items(cause, "Name the run's `results.json`.")
    if "termination_reason" in file:
        cause = "It is one simulation of tau2-bench, which names neither its agent nor its domain."
        raise source.no_items(cause, "Name the folder that holds the run's `results.json`.")
    if "submitting_organization" in file:
        cause = "A submission to tau2-bench's leaderboard holds only averages."
        raise source.no_items(cause, "Name its folder, with the `trajectories` in it.")


def _stored_apart(source: Source, file: Any) -> list[Any]:
    """The files in `simulations/`. The index stands in for those that are absent."""
    parts = (
        source.sources.inside(source.path.parent / "simulations")
        if "results" in source.stem
        else []
    )
    simulations = [_slim(part.json()) for part in parts if ".json" in part.path.suffixes]
    held = {simulation["id"] for simulation in simulations}
    return simulations + [
        {**entry, "reward_info": {"reward": entry.get("reward")}}
        for entry in file.get("simulation_index") or []
        if entry["id"] not in held
    ]


def _slim(simulation: Any) -> Any:
    """The ticks of a spoken run would not all fit in memory."""
    return {**simulation, "ticks": None}


def _row(simulation: Any, run: Any) -> Trial:
    item = identifier(simulation["task_id"], "task_id")
    reason = identifier(simulation["termination_reason"], "termination_reason")
    status = "ok" if reason.endswith("_stop") else _STATUSES.get(reason, shown(reason))
    reward = grade(dig(simulation, "reward_info", "reward"))
    if isinstance(reward, str):
        raise TypeError("`reward` is not a number")
    success = float(abs(reward - 1) <= _FULL_REWARD_WITHIN)
    scores: dict[str, float | str] = {"success": success, "reward": reward}
    for part, value in (dig(simulation, "reward_info", "reward_breakdown") or {}).items():
        scores[text(part).lower()] = grade(value)
    if status == _OUTAGE or (status == "ok" and math.isnan(reward)):
        scores = dict.fromkeys(scores, math.nan)
    own = [m for m in simulation.get("messages") or [] if dig(m, "role") == "assistant"]
    columns = {
        "cost": number(simulation.get("agent_cost")),
        "latency": None if status == _OUTAGE else number(simulation.get("duration")),
        "input_tokens": _tokens(own, "prompt_tokens"),
        "output_tokens": _tokens(own, "completion_tokens"),
    }
    trial = int(simulation.get("trial") or 0)
    key = digest(run, simulation["id"], item, trial, length=32)
    return Trial(item, scores, status, trial, columns, key=key)


def _tokens(messages: list[Any], kind: str) -> float | None:
    return sum(number(dig(message, "usage", kind)) or 0 for message in messages) or None


def _task_hash(task: Any) -> str:
    """Tasks have been corrected under their old ids."""
    asked = dig(task, "user_scenario", "instructions")
    actions = dig(task, "evaluation_criteria", "actions") or []
    asked = {k: v for k, v in asked.items() if v} if isinstance(asked, dict) else asked
    return digest(asked, [[dig(action, "name"), dig(action, "arguments")] for action in actions])


def _log(source: Source, info: Any, rows: list[Row]) -> _Run:
    agent, user, voice = info["agent_info"], info["user_info"], info.get("audio_native_config")
    model = dig(voice, "model") or agent.get("llm")
    scaffold = agent.get("implementation")
    names = [scaffold if scaffold not in _USUAL_AGENTS or not model else None, model]
    arguments = public(agent.get("llm_args"))
    policy = dig(info, "environment_info", "policy")
    commit = info.get("git_commit")
    settings = {
        **{key: arguments.pop(key, dig(voice, key)) for key in SAMPLING},
        "scaffold": scaffold,
        "user_simulator": "none" if user.get("implementation") == "dummy_user" else user.get("llm"),
        **{key: info.get(key) for key in ("max_steps", "max_errors")},
        **{key: info.get(key) for key in ("retrieval_config", "speech_complexity")},
        "prompt_template": digest(policy) if policy else None,
        "harness_version": text(commit)[:12] if commit not in (None, "unknown") else None,
    }
    options = {
        "user": {key: user.get(key) for key in ("implementation", "llm_args", "persona_config")},
        "user_guidelines": user.get("global_simulation_guidelines"),
        "voice": voice,
        "retrieval": info.get("retrieval_config_kwargs"),
    }
    return _Run(
        source,
        system=" + ".join(text(name) for name in names if name) or source.label,
        task=identifier(info["environment_info"]["domain_name"], "domain_name"),
        rows=rows,
        metrics={name: Metric(SHARE, True) for name in metric_names(rows)},
        settings={key: shown(value) for key, value in settings.items()},
        options=arguments | public(options),
        # Copies are known simulation by simulation, once all logs are read.
        identity=str(source.path),
    )


def _add_submission(log: _Run) -> None:
    """A run records no average. A leaderboard's `submission.json` gives its pass^1, in percent."""
    folders = [folder.name for folder in log.source.path.parents][:2]
    up = "../" * (folders.index("trajectories") + 1) if "trajectories" in folders else ""
    file = log.source.beside(f"{up}submission.json")
    if not file or dig(file.summary, "submitting_organization") is None:
        return
    # Submissions often differ in an agent's code, of which the run records nothing.
    log.options["submission"] = file.path.parent.name
    named = dig(file.summary, "trajectory_files", log.task)
    if named and text(named).rstrip("/") not in (f"{log.source.stem}.json", folders[0]):
        return
    recorded = ratio(dig(file.summary, "results", log.task, "pass_1"), 100)
    log.metrics["success"] = Metric(SHARE, True, recorded)
    log.entry = f"{file.path} {log.task}"
    # tau2-bench leaves outages out of pass^1, but some submissions count them as failures.
    outages = [row for row in log.rows if row.status == _OUTAGE]
    failed = [Row(row.item, {"success": 0.0}) for row in outages]
    means = [recomputed(rows, "success") for rows in (log.rows, log.rows + failed)]
    if [recorded is not None and abs(m - recorded) <= TOLERANCE for m in means] == [False, True]:
        for row in outages:
            row.scores["success"] = 0.0


def combine(runs: list[_Run]) -> Noted:
    runs, notes = each_trial_once(runs)
    sharing = Counter(run.entry for run in runs if run.entry)
    return [_without_figure(run) if sharing[run.entry] > 1 else run for run in runs], notes


def _without_figure(log: Log) -> Log:
    note = "Its submission has several runs of the domain and one figure, which is not compared."
    metrics = log.metrics | {"success": Metric(SHARE, True)}
    return replace(log, metrics=metrics, notes=[*log.notes, note])


READER = Reader(
    "tau2-bench",
    (
        "info.agent_info info.user_info",
        "id task_id start_time end_time termination_reason reward_info",
        "model_name submitting_organization results",
    ),
    read,
    combine,
    own_failures=("max_steps", "too_many_errors", "agent_error", *_STATUSES.values()),
)
