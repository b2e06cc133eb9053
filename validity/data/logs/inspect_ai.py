"""Inspect AI: one JSON file, or a zip archive with a member for each sample."""

import math
import re
from collections.abc import Iterable
from typing import Any

from validity.data.logs.inspect_archive import header_and_samples, is_eval
from validity.data.logs.log import (
    SHARE,
    Log,
    Metric,
    Reader,
    Row,
    attributes,
    content,
    dig,
    digest,
    essential,
    first_of,
    grade,
    identifier,
    metric_names,
    number,
    single,
    text,
)
from validity.data.logs.source import Source
from validity.problems import listed

MOST_PLANNED_SAMPLES = 1_000_000

_LETTERS = {"C": 1.0, "P": 0.5, "I": 0.0, "N": 0.0}
_WORDS = {"yes": 1.0, "true": 1.0, "no": 0.0, "false": 0.0}
_STOPS = {"max_tokens": "max_tokens", "model_length": "context_limit", "content_filter": "filtered"}
_LIMITS = (
    "token_limit",
    "message_limit",
    "turn_limit",
    "time_limit",
    "working_limit",
    "cost_limit",
)
_GENERATION = ("temperature", "top_p", "max_tokens", "reasoning_effort", "reasoning_tokens")


def read(source: Source) -> list[Log]:
    if is_eval(source):
        parts = header_and_samples(source)
        header = next(parts)
        rows = _rows(header, parts)
    else:
        header = source.json()
        rows = _rows(header, header.get("samples") or [])
    spec = header["eval"]
    if not rows:
        raise source.no_items(
            f"This Inspect log holds no samples (its status is `{text(header.get('status'))}`).",
            "Run the task to its end, without `--no-log-samples`.",
        )
    config = _generate_config(header)
    steps = dig(header, "plan", "steps") or []
    log = Log(
        source,
        system=identifier(spec["model"], "model"),
        task=identifier(spec["task"], "task"),
        rows=rows,
        metrics={},
        judge=_judge(header),
        settings={
            **{key: config.get(key) for key in _GENERATION},
            **{key: dig(spec, "config", key) for key in _LIMITS},
            "few_shot": dig(spec, "task_args", "fewshot"),
            "solver": "+".join(text(step.get("solver")) for step in steps) or None,
            "task_version": spec.get("task_version"),
            "harness_version": dig(spec, "packages", "inspect_ai"),
        },
        options={
            **essential(spec.get("model_args")),
            **essential(config),
            **{k: v for k, v in essential(spec.get("task_args")).items() if not _names_judge(k)},
            "plan": digest([essential(step.get("params")) for step in steps]),
        },
        stamp=text(spec.get("created")),
        attempt_at=text(spec.get("task_id") or ""),
    )
    run = [spec.get(key) for key in ("eval_id", "run_id", "task_id", "created")]
    if any(run):
        log.identity = digest(run, log.system, log.task, log.judge, log.settings, log.options)
    log.metrics = _metrics(header, log)
    log.first_of = _first_of(spec, len({row.item for row in rows}))
    _account_for_missing(header, log)
    return [log]


def _first_of(spec: Any, items: int) -> float | None:
    """After a shuffle, the first items are a random sample."""
    config, whole = spec.get("config") or {}, number(dig(spec, "dataset", "samples"))
    # `sample_shuffle` may be a seed, and 0 is one.
    shuffled = dig(spec, "dataset", "shuffled") or str(config.get("sample_shuffle")) not in (
        "None",
        "False",
    )
    return whole if config.get("limit") and not shuffled and whole and whole > items else None


def _generate_config(header: Any) -> dict[str, Any]:
    layers = (dig(header, "eval", "model_generate_config"), dig(header, "plan", "config"))
    return {k: v for layer in layers for k, v in (layer or {}).items() if v is not None}


def _names_judge(option: str) -> bool:
    return "grader" in option or "judge" in option


def _scorer(name: Any) -> tuple[str, str | None]:
    """R's vitals writes this format too, and calls a scorer `name (grading model)`."""
    parts = re.fullmatch(r"(.+?) \(([^()]+)\)", text(name))
    return (parts[1], parts[2]) if parts else (text(name), None)


def _judge(header: Any) -> str | None:
    spec = header["eval"]
    models = [dig(scorer, "options", "model") for scorer in spec.get("scorers") or []]
    models += [role for name, role in (spec.get("model_roles") or {}).items() if _names_judge(name)]
    models += [_scorer(entry["name"])[1] for entry in dig(header, "results", "scores") or []]
    names = {text(dig(model, "model") or model) for model in models if model}
    if not names:
        options = essential(spec.get("task_args"))
        names = {text(value) for name, value in options.items() if _names_judge(name)}
    return " + ".join(sorted(names)) or None


def _rows(header: Any, samples: Iterable[Any]) -> list[Row]:
    max_tokens = number(_generate_config(header).get("max_tokens"))
    model = text(dig(header, "eval", "model"))
    return [_row(sample, model, max_tokens) for sample in samples]


def _row(sample: Any, model: str, max_tokens: float | None) -> Row:
    def resolved(value: Any) -> Any:
        if isinstance(value, str) and value.startswith("attachment://"):
            return dig(sample, "attachments", value.removeprefix("attachment://"))
        return value

    output = sample.get("output")
    response = dig(output, "completion") or content(dig(output, "choices", 0, "message"))
    # Other models' usage is the graders', and `output.usage` is only the last call's.
    usage = dig(sample, "model_usage", model) or dig(output, "usage")
    question = sample.get("input")
    if isinstance(question, list):
        question = [resolved(content(m)) for m in question if dig(m, "role") != "system"]
    epoch = int(sample.get("epoch", 1))
    if not 0 < epoch <= MOST_PLANNED_SAMPLES:
        raise ValueError(f"epoch {epoch}")
    return Row(
        identifier(sample["id"], "id"),
        _scores(sample),
        _status(sample, max_tokens),
        run=epoch,
        columns={
            "response": resolved(response),
            "expected": single(sample.get("target")) or None,
            "input_tokens": number(dig(usage, "input_tokens")),
            "output_tokens": number(dig(usage, "output_tokens")),
            "cost": number(dig(usage, "total_cost")),
            "latency": number(sample.get("working_time") or sample.get("total_time")),
            "cached": _cached(sample, model),
            "item_hash": digest(resolved(single(question))),
        },
        attributes=attributes(sample.get("metadata")),
    )


def _cached(sample: Any, model: str) -> bool | None:
    calls = [
        event.get("cache") == "read"
        for event in sample.get("events") or []
        if dig(event, "event") == "model" and event.get("model") == model
    ]
    return calls[0] if calls else None


def _scores(sample: Any) -> dict[str, float | str]:
    # The first logs had one unnamed scorer.
    given = sample.get("scores") or ({"score": sample["score"]} if sample.get("score") else {})
    scores: dict[str, float | str] = {}
    for written, score in given.items():
        scorer, value = _scorer(written)[0], score["value"]
        if value == "I" and text(score.get("explanation")).startswith("Grade not found in model"):
            value = None  # older versions score a judge's unreadable reply as wrong
        parts = {f"{scorer}:{k}": v for k, v in value.items()} if isinstance(value, dict) else None
        for name, part in (parts or {scorer: single(value)}).items():
            known = _LETTERS.get(part, _WORDS.get(part.lower())) if isinstance(part, str) else None
            scores[text(name)] = grade(part) if known is None else known
    return scores


def _status(sample: Any, max_tokens: float | None) -> str:
    if sample.get("error"):
        return "error"
    if sample.get("invalidation"):
        return "invalidated"
    if sample.get("limit"):
        return f"{text(sample['limit']['type'])}_limit"
    stop = dig(sample, "output", "choices", 0, "stop_reason")
    used = number(dig(sample, "output", "usage", "output_tokens"))
    # Local models do not say why they stopped.
    if stop == "unknown" and used and max_tokens and used >= max_tokens:
        return "max_tokens"
    return _STOPS.get(stop, "ok")


def _metrics(header: Any, log: Log) -> dict[str, Metric]:
    names = metric_names(log.rows)
    # An unscored sample of a scorer with several parts is one bare NaN.
    names = [name for name in names if not any(other.startswith(f"{name}:") for other in names)]
    metrics = dict.fromkeys(names, Metric())
    results = header.get("results") or {}
    entries = results.get("scores") or []
    if not entries and results.get("scorer"):
        entries = [{"name": dig(results, "scorer", "name"), "metrics": results.get("metrics")}]

    def name_of(scorer: Any, part: Any) -> str | None:
        scorer, part = _scorer(scorer)[0], _scorer(part)[0]
        choices = (f"{scorer}:{part}", part, scorer, "score")
        return next((name for name in choices if name in metrics), None)

    reducers = dig(header, "eval", "config", "epochs_reducer") or ["mean"]
    repeated = any(row.run > 1 for row in log.rows)
    for entry in entries:
        if (name := name_of(entry.get("scorer"), entry["name"])) is None:
            continue
        figures = {k.split("/")[-1]: v for k, v in (entry.get("metrics") or {}).items()}
        kind = next((kind for kind in ("accuracy", "mean") if kind in figures), None)
        recorded = number(dig(figures, kind or "", "value"))
        reducer = entry.get("reducer") or reducers[0]
        if repeated and reducer != "mean":
            log.notes.append(
                f"Inspect reduced epochs by `{text(reducer)}`; here they are averaged."
            )
            recorded = None
        elif figures and kind is None:
            log.notes.append(
                f"Inspect's figure for `{name}` is not a plain mean, so is not compared."
            )
        shares = all(
            not isinstance(v := row.scores.get(name, 0), str) and not v > 1 for row in log.rows
        )
        # vitals gives accuracy in percent.
        by_vitals = "numeric_scores" in text(dig(figures, "accuracy", "params"))
        if recorded and kind == "accuracy" and shares and (recorded > 1 or by_vitals):
            recorded /= 100
        if metrics[name].recorded is None:
            graded = kind == "accuracy" and shares
            metrics[name] = Metric(SHARE if graded else None, True if graded else None, recorded)
    declared = results.get("headline") or dig(header, "eval", "headline_metric") or {}
    preferred = [name_of(declared.get("scorer"), declared.get("score"))] if declared else []
    preferred += [name_of(entry.get("scorer"), entry["name"]) for entry in entries]
    return first_of(preferred, metrics)


def _account_for_missing(header: Any, log: Log) -> None:
    """Samples that a run never reached stay in the table, unscored."""
    status = header.get("status", "started")
    if status == "success":
        total = number(dig(header, "results", "total_samples"))
        if total and total > len(log.rows):
            log.notes.append(
                f"It holds {len(log.rows):,} of the {total:,.0f} samples that were run."
            )
        return
    log.complete = False
    log.notes.append(f"The run did not finish (its status is `{text(status)}`).")
    planned = dig(header, "eval", "dataset", "sample_ids") or []
    epochs = int(dig(header, "eval", "config", "epochs") or 1)
    if planned and len(planned) * epochs <= MOST_PLANNED_SAMPLES:
        held = {(row.item, row.run) for row in log.rows}
        log.rows += [
            Row(item, dict.fromkeys(log.metrics, math.nan), "not_run", epoch)
            for item in dict.fromkeys(map(text, planned))
            for epoch in range(1, epochs + 1)
            if (item, epoch) not in held
        ]


def without_retried(logs: list[Log], notes: list[str]) -> list[Log]:
    """A retry copies the samples that its failed attempt completed, so only the retry counts."""
    latest = {
        (log.attempt_at, log.system, log.task): log
        for log in sorted(logs, key=lambda log: (log.complete, log.stamp))
    }
    retried = [
        log
        for log in logs
        if log.attempt_at
        and not log.complete
        and latest[log.attempt_at, log.system, log.task] is not log
    ]
    if retried:
        names = listed(sorted(log.source.name for log in retried), 3)
        notes.append(f"Left out, as the task was retried in another log: {names}.")
    return [log for log in logs if log not in retried]


READER = Reader(
    "Inspect AI",
    ("eval.task eval.model", "eval plan", "version status eval"),
    read,
    without_retried,
    own_failures=(*_LIMITS, "context_limit"),
)
