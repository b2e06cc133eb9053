"""Every Eval Ever: an aggregate record, and a file with a line for each item and metric."""

import hashlib
import math
from collections import Counter, defaultdict
from dataclasses import replace
from pathlib import PurePosixPath
from statistics import fmean
from typing import Any

from validity.data.logs.helm_schema import main_metrics, why_no_main
from validity.data.logs.log import (
    Log,
    Metric,
    Reader,
    Row,
    all_input_tokens,
    content,
    dig,
    digest,
    essential,
    first_of,
    grade,
    identifier,
    metric_names,
    number,
    number_runs,
    single,
    text,
)
from validity.data.logs.source import Source
from validity.problems import quoted

_UNNAMED = "score"
_GENERATION = ("temperature", "top_p", "max_tokens")


def _from_aggregate(source: Source) -> list[Log]:
    aggregate = source.json()
    stated = dig(aggregate, "detailed_evaluation_results", "file_path")
    path = PurePosixPath(text(stated or f"{source.stem}_samples.jsonl").replace("\\", "/"))
    samples = source.beside(path.name) or source.beside(f"{source.stem}_samples.jsonl")
    if samples is None and not path.is_absolute() and ".." not in path.parts:
        # The path starts at the root of the datastore, which is some folder above.
        places = (folder / path for folder in source.path.parents)
        samples = next(source.sources.among(places), None)
    if samples is None:
        raise source.no_items(
            "It holds Every Eval Ever totals, and no file of samples lies beside it.",
            f"Put `{path.name}` beside it, or use the harness's own log.",
        )
    return _read(samples, aggregate)


def _from_samples(source: Source) -> list[Log]:
    aggregate = source.beside(f"{source.stem.removesuffix('_samples')}.json")
    return _read(source, aggregate.json() if aggregate and aggregate is not source else {})


def _read(samples: Source, aggregate: Any) -> list[Log]:
    by_task: dict[tuple[str, str], list[Any]] = defaultdict(list)
    with samples.taken_as(READER.harness):
        for line in samples.records():
            name = identifier(line["evaluation_name"], "evaluation_name")
            # Each answer filter of lm-evaluation-harness is converted as a task of its own.
            task = name.removesuffix(f"/{dig(line, 'metadata', 'filter')}")
            by_task[identifier(line["model_id"], "model_id"), task].append(line)
    if not by_task:
        raise samples.error("It holds no samples.")
    logs = [
        _task(samples, aggregate, *key, lines, len(by_task) == 1) for key, lines in by_task.items()
    ]

    details = aggregate.get("detailed_evaluation_results") or {}
    held, total = sum(map(len, by_task.values())), number(details.get("total_rows"))
    algorithm = details.get("hash_algorithm") or "sha256"
    if total is not None and total != held:
        logs[0].notes.append(f"It holds {held:,} lines, where {total:,.0f} are recorded.")
    elif details.get("checksum") and algorithm in ("sha256", "md5"):
        found = hashlib.new(algorithm, samples.content(), usedforsecurity=False).hexdigest()
        if found != details["checksum"]:
            logs[0].notes.append("It has changed since its checksum was recorded.")
    return logs


def _task(
    samples: Source, aggregate: Any, model: str, task: str, lines: list[Any], alone: bool
) -> Log:
    library = text(dig(aggregate, "eval_library", "name") or "").lower()
    names = {line["evaluation_name"] for line in lines}
    results = aggregate.get("evaluation_results") or []
    results = [each for each in results if each["evaluation_name"] in names] or results * alone
    with samples.taken_as(READER.harness):
        rows = _rows(lines)
    held = metric_names(rows)
    by_id = {text(each.get("evaluation_result_id") or _UNNAMED): each for each in results}
    if held == [_UNNAMED]:
        # Older lines do not say which result they belong to.
        by_id = {_UNNAMED: results[0]} if len(results) == 1 else {}
    metrics = {name: _metric(by_id.get(name), name, rows) for name in held}
    preferred = list(by_id)
    why_ask = ""
    if library == "helm" and held != [_UNNAMED]:
        main = main_metrics(task.partition(":")[0], [])
        ids = (f"{name}{part}" for name, split in main for part in (f":{split}", ":test", ""))
        preferred = [name for name in ids if name in held]
        why_ask = "" if preferred else why_no_main(task, main)
    for row in rows:
        if not row.scores:
            row.scores = dict.fromkeys(held, math.nan)

    generation = dig(results, 0, "generation_config", "generation_args") or {}
    log = Log(
        samples,
        model,
        task,
        rows,
        first_of(preferred, metrics),
        why_ask=why_ask,
        scored_by_split=library == "helm",
        settings={
            **{key: generation.get(key) for key in _GENERATION},
            **{
                key: dig(generation, "eval_limits", key) for key in ("token_limit", "message_limit")
            },
            "few_shot": dig(results, 0, "generation_config", "additional_details", "num_fewshot"),
            "harness_version": dig(aggregate, "eval_library", "version"),
        },
        options=essential(generation),
        stamp=text(aggregate.get("evaluation_timestamp") or lines[0].get("evaluation_id")),
    )
    if any(dig(line, "metadata", "epoch") for line in lines):
        log = _without_copied_epochs(log)
    elif any(row.run > 1 for row in rows):
        log.notes.append("Lines that repeat an item and metric count as further runs.")
    if library.startswith("lm") and all(row.status == "ok" for row in rows):
        # lm-evaluation-harness records no errors, so none could show.
        log = replace(log, rows=[replace(row, status=None) for row in log.rows])
    if totals := [name for name in by_id if name not in held]:
        log.notes.append(f"No score per item is kept for {quoted(totals, 3)}.")
    return log


def _rows(lines: list[Any]) -> list[Row]:
    rows: dict[tuple[str, int, int], Row] = {}
    seen: Counter[tuple[str, int, str]] = Counter()
    questions: dict[str, set[str]] = defaultdict(set)
    for line in lines:
        if not dig(line, "metadata", "epoch"):
            questions[text(line["sample_id"])].add(digest(dig(line, "input", "raw")))
    for line in lines:
        item = identifier(line["sample_id"], "sample_id")
        # Some harnesses start their ids again in each split.
        if len(questions[item]) > 1:
            item += f" {digest(dig(line, 'input', 'raw'))}"
        epoch = int(dig(line, "metadata", "epoch") or 1)
        used = dig(line, "metadata", "filter") or "none"
        name = text(line.get("evaluation_result_id") or (_UNNAMED if used == "none" else used))
        seen[item, epoch, name] += 1
        key = (item, epoch, seen[item, epoch, name])
        row = rows[key] = rows.get(key) or _row(item, line)
        # The schema demands a score, so a line with an error carries an invented one.
        if line.get("error"):
            row.status = "error"
        else:
            row.scores[name] = grade(line["evaluation"]["score"])
    ordered = [rows[key] for key in sorted(rows)]
    number_runs(ordered)
    return ordered


def _row(item: str, line: Any) -> Row:
    turns = [turn for turn in line.get("messages") or [] if dig(turn, "role") == "assistant"]
    raw = dig(line, "output", "raw")
    # The Inspect converter puts only the time spent waiting in `latency_ms`.
    times = [
        number(dig(line, "performance", key)) or 0 for key in ("latency_ms", "generation_time_ms")
    ]
    columns = {
        "response": (raw if isinstance(raw, str) else dig(raw, 0)) or content(dig(turns, -1)),
        "expected": single(dig(line, "input", "reference")),
        "input_tokens": all_input_tokens(line.get("token_usage")),
        "output_tokens": number(dig(line, "token_usage", "output_tokens")),
        "latency": max(times, default=0) / 1000 or None,
    }
    cut_off = dig(line, "metadata", "stop_reason") == "max_tokens"
    return Row(item, {}, "max_tokens" if cut_off else "ok", columns=columns)


def _metric(result: Any, name: str, rows: list[Row]) -> Metric:
    config = dig(result, "metric_config")
    low, high = number(dig(config, "min_score")), number(dig(config, "max_score"))
    recorded = number(dig(result, "score_details", "score"))
    shares = all(row.scores.get(name, 0) in (0, 1) for row in rows)
    if high == 100 and shares and recorded is not None:
        high, recorded = 1.0, recorded / 100
    lower = dig(config, "lower_is_better")
    scale = (low, high) if low is not None and high is not None and low < high else None
    return Metric(scale, not lower if isinstance(lower, bool) else None, recorded)


def _without_copied_epochs(log: Log) -> Log:
    """The Inspect converter writes an item's mean on every epoch, which would hide run noise."""
    by_item: dict[str, list[Row]] = defaultdict(list)
    for row in log.rows:
        by_item[row.item].append(row)
    given: dict[tuple[str, str], set[float | str]] = defaultdict(set)
    for row in log.rows:
        for name, value in row.scores.items():
            if isinstance(value, str) or not math.isnan(value):
                given[row.item, name].add(value)
    if len(by_item) == len(log.rows) or any(len(values) > 1 for values in given.values()):
        return log
    merged = []
    for item, rows in by_item.items():
        sound = [row for row in rows if row.status != "error"]
        columns = {"expected": rows[0].columns["expected"]}
        for name in ("input_tokens", "output_tokens", "latency"):
            values = [row.columns[name] for row in sound if row.columns[name] is not None]
            columns[name] = fmean(values) if values else None
        status = min(
            (row.status for row in rows if row.status and row.status != "ok"), default="ok"
        )
        scores = {name: next(iter(given[item, name]), math.nan) for name in log.metrics}
        merged.append(Row(item, scores, status, columns=columns))
    note = (
        "Every epoch of an item has the same score, as the converter copies their mean onto each. "
        "They count as one run; the original Inspect log keeps them apart."
    )
    return replace(log, rows=merged, notes=[*log.notes, note])


def read(source: Source) -> list[Log]:
    is_samples = ".jsonl" in source.suffixes or source.stem.endswith("_samples")
    return _from_samples(source) if is_samples else _from_aggregate(source)


READER = Reader(
    "Every Eval Ever",
    (
        "evaluation_id model_info",
        "schema_version evaluation_results",
        "schema_version evaluation_id source_metadata",
        "evaluation_name model_id sample_id evaluation.score",
        "schema_version evaluation_id model_id sample_id",
    ),
    read,
)
