"""lm-evaluation-harness: a results file, and a file of samples for each task."""

import re
from collections import Counter
from typing import Any

from validity.data.logs.log import (
    SHARE,
    Log,
    Metric,
    Reader,
    Row,
    attributes,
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
from validity.problems import quoted

_FIELDS = {"doc_id", "doc", "target", "arguments", "resps", "filtered_resps", "filter", "metrics"}
_MODEL_KEYS = ("peft", "delta", "pretrained", "model", "path", "engine", "model_name")
_SHARES = {"acc", "acc_norm", "acc_mutual_info", "acc_bytes", "exact_match", "em"}
_LABELS = ("subject", "category", "domain", "subdomain", "topic", "level", "type", "language")
_PROMPT = ("description", "doc_to_text", "doc_to_choice", "target_delimiter", "gen_prefix")


def read(source: Source) -> list[Log]:
    if _holds_samples(source) or ".jsonl" in source.suffixes:
        return [_read_task(source, _results_for(source))]
    results = source.summary
    own = [
        each for each in source.siblings() if each.stamp == source.stamp and _holds_samples(each)
    ]
    logs = [_read_task(each, source) for each in own] if _results_for(source) is source else []
    if not logs:
        raise source.no_items(
            "It holds lm-evaluation-harness totals, and no file of samples lies beside it.",
            "Run `lm_eval` with `--log_samples`, and keep the files together under their names.",
        )
    if absent := sorted(set(results.get("configs") or ()) - {log.task for log in logs}):
        logs[0].notes.append(f"No file of samples lies beside it for {quoted(absent, 3)}.")
    return logs


def _holds_samples(source: Source) -> bool:
    if source.stem.startswith("samples_"):
        return ".jsonl" in source.suffixes
    return _first_key(source) in _FIELDS


def _first_key(source: Source) -> str | None:
    is_json = not {".json", ".jsonl"}.isdisjoint(source.suffixes)
    found = is_json and re.match(rb'\W*"(\w+)"', source.head(200).replace(b"\0", b""))
    return found[1].decode() if found else None


def _results_for(source: Source) -> Source | None:
    """The one results file of the same time."""
    found = [
        other
        for other in source.siblings()
        if other.stamp == source.stamp and ".json" in other.suffixes
        if other.stem.startswith("results") or _first_key(other) == "results"
    ]
    return found[0] if len(found) == 1 else None


def _task(samples: Source, results: Any) -> str:
    stem = samples.stem.removesuffix(f"_{samples.stamp}") if samples.stamp else samples.stem
    if stem.startswith("samples_"):
        return stem.removeprefix("samples_")
    # Before 0.4.3 the name was the model's arguments and then the task.
    fitting = [task for task in results.get("results") or () if f"_{stem}".endswith(f"_{task}")]
    return str(max(fitting, key=len, default=stem))


def _read_task(samples: Source, summary: Source | None) -> Log:
    results = summary.summary if summary else {}
    task = _task(samples, results)
    config = dig(results, "configs", task) or {}
    filters = [text(each["name"]) for each in config.get("filter_list") or []]
    with samples.taken_as(READER.harness):
        rows, origins, unusable = _rows(samples, filters or ["none"] * bool(config))
    if not rows:
        raise samples.error("It holds no samples.")

    declared = {text(dig(each, "metric")): each for each in config.get("metric_list") or []}
    system, options = _system(results, samples)
    log = Log(samples, system, task, rows, {}, options=options, stamp=samples.stamp)
    log.settings = _settings(results, task, config)
    log.options |= essential(config.get("generation_kwargs"))

    def is_mean(metric: str) -> bool:
        return dig(declared, metric, "aggregation") in (None, "mean", "nanmean")

    def order(name: str) -> tuple[bool, int, int]:
        metric, used = origins[name]
        return not is_mean(metric), [*declared, metric].index(metric), [*filters, used].index(used)

    for name in sorted(origins, key=order):
        metric, used = origins[name]
        direction = dig(results, "higher_is_better", task, metric)
        recorded = number(dig(results, "results", task, f"{metric},{used}"))
        if metric == "perplexity":
            log.metrics[name] = Metric(None, True)
        else:
            log.metrics[name] = Metric(
                SHARE if metric in _SHARES else None,
                direction if isinstance(direction, bool) else metric in _SHARES or None,
                recorded if is_mean(metric) else None,
            )
        if metric == "perplexity" or not is_mean(metric):
            log.notes.append(f"The harness's `{metric}` is not a plain mean, so is not compared.")
    if lacking := [name for name in filters if name not in {used for _, used in origins.values()}]:
        log.notes.append(f"It holds no scores for the filter {quoted(lacking)}.")
    if unusable:
        log.notes.append(f"No score per item is kept for {quoted(sorted(unusable))}.")
    expected = number(dig(results, "n-samples", task, "effective"))
    if expected and expected != len(rows):
        log.notes.append(f"It holds {len(rows):,} of the {expected:,.0f} items that were run.")
    whole = number(dig(results, "n-samples", task, "original"))
    if dig(results, "config", "limit") and whole and whole > (expected or len(rows)):
        log.first_of = whole
    if summary is None:
        log.notes.append("No results file of the same time lies beside it to name the model.")
    return log


def _rows(
    samples: Source, filters: list[str]
) -> tuple[list[Row], dict[str, tuple[str, str]], set[str]]:
    """One row per item, the (metric, filter) behind each score, and the metrics with no number."""
    rows: dict[str, Row] = {}
    origins: dict[str, tuple[str, str]] = {}
    unusable: set[str] = set()
    seen: Counter[str] = Counter()
    scored: set[tuple[str, str]] = set()
    for line in samples.records():
        item = identifier(line["doc_id"], "doc_id")
        # Older files do not name the filter: an item returns once for each, in their order.
        in_turn = dig(filters, seen[item]) or (
            filters[-1] if filters else f"filter-{seen[item] + 1}"
        )
        used = text(line.get("filter") or in_turn)
        seen[item] += 1
        if (item, used) in scored:
            raise samples.error(
                f"It holds item {item} twice for the filter `{used}`.",
                "Use the file as the harness wrote it, one for each task and run.",
            )
        scored.add((item, used))
        row = rows[item] = rows.get(item) or _row(item, line)
        others = [key for key in line if key not in _FIELDS and not key.endswith("_hash")]
        for metric in map(text, line.get("metrics") or others):
            value = line.get(metric)
            if isinstance(value, list | dict) or metric == "bypass":
                unusable.add(metric)
                continue
            # What is kept for perplexity is each item's log-likelihood.
            name = "log_likelihood" if metric == "perplexity" else metric
            name = name if used == "none" else f"{name},{used}"
            origins[name], row.scores[name] = (metric, used), grade(value)
    # Some producers put text, such as the question, beside the metrics.
    numeric = {k for row in rows.values() for k, v in row.scores.items() if not isinstance(v, str)}
    unusable.update(origins[name][0] for name in origins if name not in numeric)
    return list(rows.values()), {k: v for k, v in origins.items() if k in numeric}, unusable


def _row(item: str, line: Any) -> Row:
    # A multiple-choice task keeps [log-likelihood, is greedy] for each option, and no text.
    response = dig(line, "resps", 0, 0)
    generated = isinstance(response, str)
    columns = {
        "response": response if generated else None,
        "extracted": single(line.get("filtered_resps")) if generated else None,
        "expected": None if line.get("target") is None else text(line["target"]),
        "item_hash": text(line["doc_hash"])[:12] if line.get("doc_hash") else None,
    }
    doc = line.get("doc")
    labels = attributes(isinstance(doc, dict) and {key: doc[key] for key in _LABELS if key in doc})
    return Row(item, {}, columns=columns, attributes=labels)


def _system(results: Any, samples: Source) -> tuple[str, dict[str, Any]]:
    arguments = dig(results, "config", "model_args") or {}
    if isinstance(arguments, str):
        pairs = (pair.partition("=") for pair in arguments.split(","))
        arguments = {key.strip(): value.strip() for key, _, value in pairs if value}
    options = {key: text(value) for key, value in essential(arguments).items()}
    backend = dig(results, "config", "model")
    options["backend"] = backend
    if named := next((options[key] for key in _MODEL_KEYS if options.get(key)), None):
        return named, options
    # With no name to go by, the harness leaves a blank or makes up eight characters.
    given = text(results.get("model_name") or "")
    if given and not re.fullmatch(r"[a-z0-9]{8}", given):
        return given, options
    folder = samples.path.parent.name
    return text(backend or folder or "model"), options | {"folder": folder}


def _settings(results: Any, task: str, config: Any) -> dict[str, Any]:
    if not results:
        return {}
    generation = config.get("generation_kwargs") or {}
    instruction = results.get("system_instruction") or None
    prompt = [config.get(key) or None for key in _PROMPT]
    return {
        "temperature": generation.get("temperature"),
        "top_p": generation.get("top_p"),
        "max_tokens": generation.get("max_gen_toks", generation.get("max_new_tokens")),
        "few_shot": dig(results, "n-shot", task),
        # The template itself belongs to the model; whether one was used is a condition.
        "chat_template": bool(results.get("chat_template")),
        "fewshot_as_multiturn": bool(results.get("fewshot_as_multiturn")) or None,
        "system_prompt": instruction and digest(instruction, length=8),
        "task_version": dig(results, "versions", task),
        "harness_version": results.get("lm_eval_version"),
        # A function is written with its address in memory, which changes from run to run.
        "prompt_template": digest(re.sub(r" at 0x[0-9a-f]+", "", text(prompt)), length=8),
    }


READER = Reader(
    "lm-evaluation-harness",
    (
        "results configs",
        "results n-shot",
        "results group_subtasks",
        "results versions config",
        "doc_id resps",
        "doc_id filtered_resps",
    ),
    read,
)
