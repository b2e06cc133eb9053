"""Inspect AI: one JSON file, or a zip archive with a member for each sample."""

import math
from collections.abc import Iterable
from typing import Any

from validity.data.logs.inspect_archive import header_and_samples, is_eval
from validity.data.logs.inspect_history import Attempt, Sample, edits, instant, latest_only
from validity.data.logs.inspect_metrics import metrics_of, scorer_and_judge
from validity.data.logs.inspect_requests import settings_sent
from validity.data.logs.log import (
    Log,
    ModelName,
    Reader,
    Row,
    all_input_tokens,
    attributes,
    content,
    dig,
    digest,
    essential,
    grade,
    identifier,
    number,
    single,
    text,
)
from validity.data.logs.source import Source
from validity.data.logs.trials import MOST_PLANNED, NOT_RUN
from validity.problems import quoted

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
    dropped = _dropped(_generate_config(header), rows)
    config = {k: v for k, v in _generate_config(header).items() if k not in dropped}
    metrics, why_ask, on_metrics = metrics_of(header, rows)
    missing, on_missing = _missing(header, rows, list(metrics))
    steps = dig(header, "plan", "steps") or []
    log = Attempt(
        source,
        system=_system(spec),
        task=identifier(spec["task"], "task"),
        rows=[*rows, *missing],
        metrics=metrics,
        why_ask=why_ask,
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
            "base_url": spec.get("model_base_url"),
            **_roles(spec),
            **essential(spec.get("model_args")),
            **essential(config),
            **{k: v for k, v in essential(spec.get("task_args")).items() if not _names_judge(k)},
            "plan": digest([essential(step.get("params")) for step in steps]),
        },
        stamp=instant(spec.get("created")),
        complete=header.get("status") == "success",
        notes=[*on_metrics, *on_missing],
        attempt_at=text(spec.get("task_id") or ""),
        run_id=text(spec.get("run_id") or ""),
        eval_set_id=text(spec.get("eval_set_id") or ""),
        sharded=bool(spec.get("shards")) or source.path.parent.parent.name.endswith(".shards"),
        edits=edits(header, rows),
        first_of=_first_of(spec, len({row.item for row in rows})),
    )
    if dropped:
        log.notes.append(f"Inspect did not send {quoted(dropped)}, which the task asked for.")
    about = (log.system, log.task, log.judge, log.settings, log.options, log.stamp, log.edits)
    outcomes = sorted(repr((row.item, row.run, row.scores, row.status)) for row in rows)
    log.identity = digest(log.run_id, log.attempt_at, about, outcomes, length=32)
    return [log]


def _first_of(spec: Any, items: int) -> float | None:
    """After a shuffle, the first items are a random sample."""
    config, whole = spec.get("config") or {}, number(dig(spec, "dataset", "samples"))
    seed = config.get("sample_shuffle")  # 0 is a seed too
    shuffled = dig(spec, "dataset", "shuffled") or not (seed is None or seed is False)
    return whole if config.get("limit") and not shuffled and whole and whole > items else None


def _system(spec: Any) -> str:
    """A task that takes all its models from roles is run with the model `none/none`."""
    target = dig(spec, "model_roles", "target")
    if spec["model"] == "none/none" and target:
        return _names(target)
    return identifier(spec["model"], "model")


def _members(role: Any) -> list[Any]:
    return role if isinstance(role, list) else [role]


def _names(role: Any) -> str:
    return " + ".join(text(dig(model, "model") or model) for model in _members(role))


def _roles(spec: Any) -> dict[str, Any]:
    """The models that take part beside the main one, other than judges."""
    options: dict[str, Any] = {}
    for name, role in (spec.get("model_roles") or {}).items():
        if not _names_judge(name):
            options[name] = ModelName(_names(role))
            options[f"{name}_base_url"] = single([dig(m, "base_url") for m in _members(role)])
            for model in _members(role):
                given = essential(dig(model, "args")) | essential(dig(model, "config"))
                options |= {f"{name}_{key}": value for key, value in given.items()}
    return options


def _dropped(config: dict[str, Any], rows: list[Sample]) -> list[str]:
    """Settings that no recorded request holds, as for several reasoning models."""
    sent = [row.sent for row in rows if row.sent is not None]
    asked = [key for key in ("temperature", "top_p") if key in config]
    return [key for key in asked if sent and not any(key in settings for settings in sent)]


def _generate_config(header: Any) -> dict[str, Any]:
    layers = (dig(header, "eval", "model_generate_config"), dig(header, "plan", "config"))
    return {k: v for layer in layers for k, v in (layer or {}).items() if v is not None}


def _names_judge(option: str) -> bool:
    return "grader" in option or "judge" in option


def _judge(header: Any) -> str | None:
    spec = header["eval"]
    models = [dig(scorer, "options", "model") for scorer in spec.get("scorers") or []]
    models += [role for name, role in (spec.get("model_roles") or {}).items() if _names_judge(name)]
    models += [scorer_and_judge(each["name"])[1] for each in dig(header, "results", "scores") or []]
    names = {_judge_name(model) for role in models for model in _members(role) if model}
    if not names:
        options = essential(spec.get("task_args"))
        names = {text(value) for name, value in options.items() if _names_judge(name)}
    return " + ".join(sorted(names)) or None


def _judge_name(model: Any) -> str:
    address = dig(model, "base_url")
    return _names(model) + (f" (base_url={digest(address, length=6)})" if address else "")


def _rows(header: Any, samples: Iterable[Any]) -> list[Sample]:
    max_tokens = number(_generate_config(header).get("max_tokens"))
    model = text(dig(header, "eval", "model"))
    return [_row(sample, model, max_tokens) for sample in samples]


def _row(sample: Any, model: str, max_tokens: float | None) -> Sample:
    def resolved(value: Any) -> Any:
        if isinstance(value, str) and value.startswith("attachment://"):
            return dig(sample, "attachments", value.removeprefix("attachment://"))
        return value

    output = sample.get("output")
    response = dig(output, "completion") or content(dig(output, "choices", 0, "message"))
    # Other models' usage is the graders', and `output.usage` is only the last call's.
    usage = dig(sample, "model_usage", model) or dig(output, "usage")
    usage = dig(sample, "role_usage", "target") or usage
    calls = [
        event
        for event in sample.get("events") or []
        if dig(event, "event") == "model" and event.get("model") == model
    ]
    question = sample.get("input")
    if isinstance(question, list):
        question = [resolved(content(m)) for m in question if dig(m, "role") != "system"]
    epoch = int(sample.get("epoch", 1))
    if not 0 < epoch <= MOST_PLANNED:
        raise ValueError(f"epoch {epoch}")
    return Sample(
        identifier(sample["id"], "id"),
        _scores(sample),
        _status(sample, max_tokens),
        run=epoch,
        columns={
            "response": resolved(response),
            "expected": single(sample.get("target")) or None,
            "input_tokens": all_input_tokens(usage),
            "output_tokens": number(dig(usage, "output_tokens")),
            "cost": number(dig(usage, "total_cost")),
            "latency": number(sample.get("working_time") or sample.get("total_time")),
            "cached": calls[0].get("cache") == "read" if calls else None,
            "item_hash": digest(resolved(single(question))),
        },
        attributes=attributes(sample.get("metadata")),
        uuid=text(sample.get("uuid") or ""),
        changes=_changes(sample),
        sent=settings_sent(model, dig(calls, 0, "call", "request")),
    )


def _changes(sample: Any) -> list[str]:
    """When the sample was scored, and when it was edited or invalidated."""
    events = sample.get("events") or []
    marks = [event for event in events if dig(event, "event") in ("score", "score_edit")]
    for score in (sample.get("scores") or {}).values():
        marks += [dig(edit, "provenance") for edit in dig(score, "history") or []]
    marks += [sample["invalidation"]] if sample.get("invalidation") else []
    return [instant(dig(mark, "timestamp")) for mark in marks]


def _scores(sample: Any) -> dict[str, float | str]:
    # The first logs had one unnamed scorer.
    given = sample.get("scores") or ({"score": sample["score"]} if sample.get("score") else {})
    scores: dict[str, float | str] = {}
    for written, score in given.items():
        scorer, value = scorer_and_judge(written)[0], score["value"]
        unread = text(score.get("explanation")).startswith("Grade not found in model")
        if value == "I" and unread and not score.get("history"):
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


def _missing(header: Any, rows: list[Sample], metrics: list[str]) -> tuple[list[Row], list[str]]:
    """Samples that a run never reached stay in the table, unscored."""
    status = header.get("status", "started")
    if status == "success":
        total = number(dig(header, "results", "total_samples")) or 0
        note = f"It holds {len(rows):,} of the {total:,.0f} samples that were run."
        return [], [note] if total > len(rows) else []
    planned = dig(header, "eval", "dataset", "sample_ids") or []
    epochs = int(dig(header, "eval", "config", "epochs") or 1)
    held = {(row.item, row.run) for row in rows}
    return [
        Row(item, dict.fromkeys(metrics, math.nan), NOT_RUN, epoch)
        for item in dict.fromkeys(map(text, planned))
        if len(planned) * epochs <= MOST_PLANNED
        for epoch in range(1, epochs + 1)
        if (item, epoch) not in held
    ], [f"The run did not finish (its status is `{text(status)}`)."]


READER = Reader(
    "Inspect AI",
    ("eval.task eval.model", "eval plan", "version status eval"),
    read,
    own_failures=(*_LIMITS, "context_limit"),
    combine=latest_only,
)
