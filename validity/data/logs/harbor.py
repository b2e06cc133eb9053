"""Harbor, which runs Terminal-Bench 2: a job's `result.json`, and a folder for each trial."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from validity.data.logs.harbor_trials import (
    OWN_FAILURES,
    Result,
    conditions,
    from_summary,
    from_trial,
    task_stem,
)
from validity.data.logs.log import (
    SHARE,
    Log,
    Metric,
    Noted,
    Reader,
    Row,
    dig,
    digest,
    number_runs,
    text,
)
from validity.data.logs.source import Source, listing
from validity.data.logs.trials import (
    MOST_PLANNED,
    NOT_RUN,
    each_trial_once,
    not_run,
    record_mean,
    scored,
    shown,
)

TRIAL_FOLDERS = {"agent", "user-agent", "verifier", "artifacts", "steps"}
"""Where a trial keeps what its agent and verifier wrote, which may be another harness's log."""

_UNNAMED = "not-run-"
_WITHOUT_A_MODEL = {"oracle", "nop"}
_NAME_CUT_AT = 30


@dataclass
class _Job:
    source: Source
    results: list[Result]
    summary: Any = None
    config: Any = None
    lock: Any = None
    begun: list[Any] = field(default_factory=list)
    """The task of each trial that has no result."""


def read(source: Source) -> list[Log]:
    file = source.json()
    job = _job(source, file) if "n_total_trials" in file else _loose_trials(source, file)
    if not job.results:
        raise source.no_items("No trial of this Harbor job has finished.", "Resume the job.")
    groups: dict[tuple[str, str], list[Result]] = defaultdict(list)
    for result in sorted(job.results, key=lambda result: (result.started, result.name)):
        groups[result.group, _sitting(result)].append(result)
    _score(job)
    logs = {key: _log(job, results) for key, results in groups.items()}
    for (group, _), log in logs.items():
        _record(job, group, log)
    _add_unfinished(job, list(logs.values()))
    for log in logs.values():
        number_runs(log.rows)
    return list(logs.values())


def found(source: Source, path: Path) -> Source | None:
    """The file, if it is among those that the user named."""
    known = source.sources._known
    return known.get(path) or known.get(path.with_name(f"{path.name}.gz"))


def _job(source: Source, summary: Any) -> _Job:
    # Summaries that were gathered in one folder, under other names, have nothing beside them.
    in_place = source.stem == "result"
    config, lock = (source.beside(f"{n}.json") if in_place else None for n in ("config", "lock"))
    job = _Job(source, [], summary, config and config.json(), lock and lock.json())
    source.sources.needless.add(source.path.with_name("job.log"))
    listed = from_summary(summary)
    names = {result.name for result in listed}
    trials = list(summary.get("trial_results") or [])
    for folder in listing(source.path.parent, "[!.]*/") if in_place else ():
        if not (folder.name in names or "__" in folder.name or (folder / "trial.log").exists()):
            continue
        if file := source.beside(f"{folder.name}/result.json"):
            trial = file.json()
            if trial["trial_name"] in names or _of_job(trial.get("config"), summary):
                trials.append(trial)
                _pass_over(file)
            else:
                source.sources.read.discard(file.path)
        elif file := source.beside(f"{folder.name}/config.json"):
            job.begun.append(dig(file.json(), "task"))
            _pass_over(file)
    results = {result.name: result for result in map(from_trial, trials)}
    wanting = [result for result in listed if result.name not in results]
    job.results = list(results.values())
    _stand_in(job, wanting)
    return job


def _of_job(config: Any, summary: Any) -> bool:
    """A trial may be newer than the summary. Once the job has ended, a stranger is another's."""
    return not summary.get("finished_at") or dig(config, "job_id") in (None, summary.get("id"))


def _loose_trials(source: Source, first: Any) -> _Job:
    """This trial, with those beside it that were named too."""
    trials = [first]
    if source.stem == "result":
        _pass_over(source)
        for folder in listing(source.path.parent.parent, "[!.]*/"):
            file = found(source, folder / "result.json")
            if not file or file.path in source.sources.read:
                continue
            if "__" in folder.name and "trial_name" in (trial := file.json()):
                trials.append(trial)
                _pass_over(file)
            else:
                source.sources.read.discard(file.path)
    results = [from_trial(trial) for trial in trials]
    return _Job(source, list({result.row.key: result for result in results}.values()))


def _pass_over(file: Source) -> None:
    """The other files of a trial are not results."""
    folder = file.path.parent
    own = [folder / name for name in ("config.json", "lock.json", "trial.log", "exception.txt")]
    own += [path for name in TRIAL_FOLDERS for path in listing(folder / name, "**/*")]
    file.sources.needless.update(own)


def _stand_in(job: _Job, wanting: list[Result]) -> None:
    """Take the trials whose folders are absent from the job's summary."""
    tasks = {task_stem(result.name): result.row.item for result in job.results}
    peers: dict[str, dict[str, Result]] = defaultdict(dict)
    for peer in job.results if wanting else ():
        peers[peer.group][digest(conditions(peer.config))] = peer
    for result in wanting:
        if len(alike := list(peers[result.group].values())) > 1:
            raise _folders_needed(job, "which agent ran each trial")
        if alike:
            result.take_system_of(alike[0])
        elif job.config is not None:
            result.config = {**job.config, "agent": _configured_agent(job, result)}
        result.row.item = tasks.get(result.row.item, result.row.item)
    job.results += wanting
    counts = Counter((result.group, result.row.item) for result in wanting)
    attempts = _attempts(job) if job.config is not None else min(counts.values(), default=0)
    if any(len(item) >= _NAME_CUT_AT and n > attempts for (_, item), n in counts.items()):
        raise _folders_needed(job, "which task each trial was, as it cuts long names short")


def _configured_agent(job: _Job, result: Result) -> Any:
    agents = [
        agent
        for agent in job.config.get("agents") or []
        if agent.get("name") in (None, result.agent)
        and text(agent.get("model_name") or "")
        .replace("/", "-")
        .endswith((result.model or "").replace("/", "-"))
    ]
    if len({digest(conditions({"agent": agent})) for agent in agents}) > 1:
        raise _folders_needed(job, "which agent ran each trial")
    return dig(agents, 0)


def _folders_needed(job: _Job, what: str) -> Exception:
    cause = f"The folders of its trials are not all beside it, and it does not say {what}."
    return job.source.error(cause, "Copy the job's whole folder.")


def _attempts(job: _Job) -> int:
    return int(dig(job.config, "n_attempts") or 1)


def _sitting(result: Result) -> str:
    # Within a job the version is no clue: it is unknown wherever the agent failed to install.
    return digest(result.job or result.version, conditions(result.config))


def _score(job: _Job) -> None:
    """Give every trial each reward that its data set has, as Harbor's mean does."""
    by_dataset: dict[str, list[Result]] = defaultdict(list)
    for result in job.results:
        by_dataset[result.dataset].append(result)
    for results in by_dataset.values():
        names = list(dict.fromkeys(name for result in results for name in result.row.scores))
        if len(names) > 1 and all(_recorded(job, result.group, "mean") for result in results):
            # Early versions average each trial's only reward, whatever its name.
            names = ["reward"]
            for row in (result.row for result in results if len(result.row.scores) == 1):
                row.scores = dict(zip(names, row.scores.values(), strict=True))
        if not names and any(result.row.columns["exception"] for result in results):
            names = ["reward"]
        for result in results:
            given = dict.fromkeys(names, 0.0) | result.row.scores
            result.row.scores = given if result.counts else dict.fromkeys(names, float("nan"))


def _log(job: _Job, results: list[Result]) -> Log:
    first = results[0]
    rows: list[Row] = [result.row for result in results]
    names = sorted(first.row.scores, key=lambda name: name != "reward")
    settings, options = conditions(first.config)
    versions = sorted({result.version for result in results if result.version})
    datasets = [d for d in dig(job.config, "datasets") or [] if d.get("name") == first.dataset]
    # Early versions record no model whose name lacks a provider.
    model = first.model or options.get("model_name")
    log = Log(
        job.source,
        system=f"{first.agent} + {text(model)}" if model else first.agent,
        task=first.dataset,
        rows=rows,
        metrics={name: Metric(SHARE, True) if name == "reward" else Metric() for name in names},
        has_headline="reward" in names,
        settings={
            "scaffold": first.agent,
            "scaffold_version": shown(", ".join(versions) or None),
            **settings,
            "task_version": shown(dig(datasets, 0, "version") or dig(datasets, 0, "ref")),
            "harness_version": shown(dig(job.lock, "harbor", "version")),
        },
        options=options,
        stamp=text(dig(job.summary, "started_at") or first.started),
        # Copies are known trial by trial, once all logs are read.
        identity=digest(str(job.source.path), first.group, _sitting(first), length=32),
    )
    folder = job.source.path.parent.name if job.summary else None
    if not model and first.agent not in _WITHOUT_A_MODEL:
        log.options |= {"job": folder, "job_id": first.job}
        log.notes.append("It names no model, so it is not taken for a rerun of any other job.")
    if dig(first.config, "source_trial"):
        log.options |= {"regraded_in": folder, "job_id": first.job}
    if summarised := sum(not result.whole for result in results):
        log.notes.append(
            f"The job's summary stands in for trials whose folders are absent ({summarised:,} of "
            f"{len(rows):,}). It gives no cost or time"
            + ("." if first.config else ", and no settings by which to tell jobs apart.")
        )
    for counts, rule in ((True, "score 0"), (False, "are unscored")):
        if lacking := sum(not r.rewarded and r.counts == counts for r in results):
            log.notes.append(
                f"Trials with no valid reward {rule}, as in the version of Harbor that ran them "
                f"({lacking:,} of {len(rows):,})."
            )
    return log


def _recorded(job: _Job, group: str, name: str) -> list[Any]:
    evals = dig(job.summary, "stats", "evals") or {}
    stats = next((value for key, value in evals.items() if key.replace("/", "-") == group), None)
    return [figures[name] for figures in dig(stats, "metrics") or [] if name in figures]


def _record(job: _Job, group: str, log: Log) -> None:
    rows = [result.row for result in job.results if result.group == group]
    kinds = [metric.get("type", "mean") for metric in dig(job.config, "metrics") or []] or ["mean"]
    for name in log.metrics:
        figures = _recorded(job, group, "mean") if len(log.metrics) == 1 else []
        # With several rewards, a mean and a maximum are both named after the reward.
        by_name = _recorded(job, group, name)
        if not figures and len(by_name) == len(kinds) and "mean" in kinds:
            figures = [by_name[kinds.index("mean")]]
        if len(rows) == len(log.rows):
            record_mean(log, name, dig(figures, 0), scored(rows, name))
    if len(rows) > len(log.rows):
        log.notes.append(
            "Harbor records one mean for agents that differ only in their settings, so it is not "
            "compared."
        )


def _add_unfinished(job: _Job, logs: list[Log]) -> None:
    total = int(dig(job.summary, "n_total_trials") or 0)
    if total <= len(job.results):
        return
    if total > MOST_PLANNED:
        raise ValueError(f"it plans more than the limit of {MOST_PLANNED:,} trials")
    logs[0].notes.append(
        f"It holds {len(job.results):,} of the job's {total:,} trials. The rest are unscored."
    )
    tasks: dict[str, dict[str, None]] = defaultdict(dict)
    for result in job.results:
        tasks[result.dataset][result.row.item] = None
    for task in [*job.begun, *(dig(trial, "task") for trial in dig(job.lock, "trials") or [])]:
        if name := dig(task, "name") or dig(task, "path"):
            item = text(name).replace("\\", "/").rpartition("/")[2]
            tasks[text(dig(task, "source") or "adhoc")][item] = None
    tried = max(max(Counter(row.item for row in log.rows).values()) for log in logs)
    attempts = _attempts(job) if job.config is not None else tried
    agents = max(len(dig(job.config, "agents") or ()), *Counter(log.task for log in logs).values())
    unnamed = total // (agents * attempts) - sum(map(len, tasks.values()))
    for log in logs:
        rest = [f"{_UNNAMED}{n + 1}" for n in range(unnamed // len(tasks))]
        log.rows += not_run(log.rows, [*tasks[log.task], *rest], attempts)


def combine(logs: list[Log]) -> Noted:
    logs, notes = each_trial_once(logs)
    known: dict[str, set[str]] = defaultdict(set)
    for log in logs:
        known[log.task].update(row.item for row in log.rows if not _is_unnamed(row))
    return [_with_named_tasks(log, known[log.task]) for log in logs], notes


def _is_unnamed(row: Row) -> bool:
    return row.status == NOT_RUN and row.item.startswith(_UNNAMED)


def _with_named_tasks(log: Log, known: set[str]) -> Log:
    """Tasks that a job never began take their names from other jobs, lest they count twice."""
    unnamed = list(dict.fromkeys(row.item for row in log.rows if _is_unnamed(row)))
    others = sorted(known - {row.item for row in log.rows})
    names = dict(zip(reversed(unnamed), others, strict=False))
    return replace(log, rows=[replace(row, item=names.get(row.item, row.item)) for row in log.rows])


READER = Reader(
    "Harbor",
    (
        "n_total_trials stats.evals",
        "task_name trial_name trial_uri",
        "task_name trial_name agent_info",
    ),
    read,
    combine,
    own_failures=OWN_FAILURES,
)
