"""One trial of Harbor, from its own `result.json` or from its job's summary."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from validity.data.logs.log import dig, grade, identifier, number, text
from validity.data.logs.trials import SAMPLING, Trial, public, shown

# Exceptions after which Harbor still grades the agent's work, and holds it to the result.
_AGENT_FAULTS = {
    "AgentTimeoutError": "agent_timeout",
    "NonZeroAgentExitCodeError": "agent_error",
    "ContextWindowExceededError": "context_limit",
    "ContextLengthExceededError": "context_limit",
    "OutputTokenExceededError": "output_limit",
    "OutputLengthExceededError": "output_limit",
    "AgentSafetyRefusalError": "refused",
    "ContentPolicyViolationError": "refused",
}
_STATUSES = _AGENT_FAULTS | {
    "AgentSetupTimeoutError": "setup_timeout",
    "EnvironmentStartTimeoutError": "setup_timeout",
    "VerifierTimeoutError": "verifier_timeout",
    "RewardFileNotFoundError": "no_reward",
    "RewardFileEmptyError": "no_reward",
    "VerifierOutputParseError": "no_reward",
    "CancelledError": "cancelled",
}
OWN_FAILURES = tuple(dict.fromkeys(_AGENT_FAULTS.values()))

_USAGE = {"cost": "cost_usd", "input_tokens": "n_input_tokens", "output_tokens": "n_output_tokens"}
_AGENT_OPTIONS = (
    *("model_name", "import_path", "base_url", "env", "skills", "mcp_servers"),
    *("extra_allowed_hosts", "resume_trajectory", "load_trajectory"),
)


@dataclass
class Result:
    name: str
    row: Trial
    agent: str
    model: str | None
    dataset: str
    job: str | None
    rewarded: bool
    counts: bool
    """Whether it enters Harbor's mean. Before 0.26 every trial did, with 0 for no reward."""
    whole: bool = False
    version: str | None = None
    config: Any = None
    started: str = ""

    @property
    def group(self) -> str:
        """Its key in the job's summary, where early versions replace slashes."""
        return "__".join(filter(None, [self.agent, self.model, self.dataset])).replace("/", "-")

    def take_system_of(self, peer: "Result") -> None:
        self.agent, self.model, self.dataset = peer.agent, peer.model, peer.dataset
        self.job, self.version, self.config = peer.job, peer.version, peer.config


def from_trial(trial: Any) -> Result:
    name = identifier(trial["trial_name"], "trial_name")
    config, steps = trial.get("config"), trial.get("step_results") or []
    job = text(dig(config, "job_id")) if dig(config, "job_id") else None
    rewards = dig(trial, "verifier_result", "rewards") or {}
    raised = [dig(part, "exception_info", "exception_type") for part in [trial, *steps]]
    # A registry's task is `organisation/name`, and the same task elsewhere is `name`.
    item = identifier(trial["task_name"], "task_name").rpartition("/")[2]
    row = _row(item, f"{job or trial.get('id')} {name}", rewards, [text(e) for e in raised if e])
    parts = [trial] if trial.get("agent_result") or not steps else steps
    for column, key in _USAGE.items():
        row.columns[column] = _total([number(dig(part, "agent_result", key)) for part in parts])
    row.columns["latency"] = _total([_seconds(part.get("agent_execution")) for part in parts])
    row.columns["item_hash"] = shown(trial.get("task_checksum"))
    counts = bool(trial.get("reward_valid", True))
    model = dig(trial, "agent_info", "model_info", "name")
    version = dig(trial, "agent_info", "version")
    return Result(
        name,
        row,
        agent=identifier(trial["agent_info"]["name"], "agent_info.name"),
        model=text(model) if model else None,
        dataset=text(trial.get("source") or "adhoc"),
        job=job,
        rewarded=counts and bool(rewards),
        counts=counts,
        whole=True,
        version=None if version in (None, "", "unknown") else text(version),
        config=config,
        started=text(trial.get("started_at") or ""),
    )


def from_summary(job: Any) -> list[Result]:
    """The summary lists its trials' names under each reward and each exception."""
    results = []
    for key, stats in job["stats"]["evals"].items():
        agent, _, rest = key.partition("__")
        model, _, dataset = rest.rpartition("__")
        rewards: dict[str, dict[str, Any]] = defaultdict(dict)
        raised: dict[str, list[str]] = defaultdict(list)
        for reward, by_value in (stats.get("reward_stats") or {}).items():
            for value, names in by_value.items():
                for name in _names(names):
                    rewards[name][reward] = value
        for exception, names in (stats.get("exception_stats") or {}).items():
            for name in _names(names):
                raised[name].append(exception)
        for name in dict.fromkeys([*rewards, *raised]):
            rewarded = name in rewards
            row = _row(task_stem(name), f"{job.get('id')} {name}", rewards[name], raised[name])
            counts = rewarded or "schema_version" not in job
            about = (text(agent), text(model) or None, text(dataset), text(job.get("id")))
            results.append(Result(name, row, *about, rewarded, counts))
    return results


def _names(names: Any) -> list[str]:
    if not isinstance(names, list):
        raise TypeError("trials are not in a list")
    return [identifier(name, "trial_name") for name in names]


def task_stem(trial_name: str) -> str:
    """A trial is named by the first 32 characters of its task, and a random suffix."""
    return trial_name.rpartition("__")[0] or trial_name


def _row(item: str, key: str, rewards: Any, raised: list[str]) -> Trial:
    # An outage outweighs the agent's own fault in another step.
    exception = min(raised, key=_AGENT_FAULTS.__contains__, default=None)
    status = _STATUSES.get(exception, "error") if exception else "ok" if rewards else "no_reward"
    scores = {text(name): grade(value) for name, value in rewards.items()}
    return Trial(item, scores, status, columns={"exception": shown(exception)}, key=key)


def _total(values: list[float | None]) -> float | None:
    given = [value for value in values if value is not None]
    return sum(given) if given else None


def _seconds(timing: Any) -> float | None:
    start, end = dig(timing, "started_at"), dig(timing, "finished_at")
    try:
        return (datetime.fromisoformat(end) - datetime.fromisoformat(start)).total_seconds()
    except (TypeError, ValueError):
        return None


def conditions(config: Any) -> tuple[dict[str, Any], dict[str, Any]]:
    """Settings and options, from a trial's configuration. Later versions omit their defaults."""
    if not config:
        return {}, {}
    agent, sandbox = config.get("agent") or {}, config.get("environment") or {}
    arguments = public(agent.get("kwargs"))
    settings = {
        **{key: arguments.pop(key, None) for key in (*SAMPLING, "max_turns")},
        "timeout_multiplier": number(config.get("timeout_multiplier", 1)),
        "agent_timeout_multiplier": config.get("agent_timeout_multiplier"),
        "verifier_timeout_multiplier": config.get("verifier_timeout_multiplier"),
        "agent_timeout": agent.get("override_timeout_sec"),
        "max_agent_timeout": agent.get("max_timeout_sec"),
        "verifier_timeout": dig(config, "verifier", "override_timeout_sec"),
        "environment": sandbox.get("import_path") or sandbox.get("type") or "docker",
        **{key: sandbox.get(f"override_{key}") for key in ("cpus", "memory_mb", "gpus")},
        "user_simulator": dig(config, "user_agent", "model_name"),
    }
    options = {key: agent.get(key) or None for key in _AGENT_OPTIONS} | {
        "storage_mb": sandbox.get("override_storage_mb"),
        "environment_variables": sandbox.get("env"),
        "verifier": {key: dig(config, "verifier", key) for key in ("import_path", "kwargs", "env")},
        **{key: config.get(key) for key in ("extra_instructions", "extra_instruction_paths")},
    }
    return {key: shown(value) for key, value in settings.items()}, arguments | public(options)
