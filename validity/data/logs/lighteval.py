"""lighteval: a Parquet file of details for each task, and a results file in a parallel folder."""

import re
from contextlib import suppress
from pathlib import Path
from typing import Any

from validity.data.logs.log import (
    SHARE,
    Log,
    Metric,
    Reader,
    Row,
    dig,
    digest,
    essential,
    first_of,
    grade,
    identifier,
    metric_names,
    number,
    number_namesakes,
    single,
    text,
)
from validity.data.logs.source import Source
from validity.data.tables.frames import need_pyarrow
from validity.problems import quoted

_COLUMNS = {"doc", "metric", "model_response"}
# Logits and log-probabilities can be most of a file, and are not read.
_WANTED = [
    *(f"doc.{key}" for key in ("id", "task_name", "query", "choices", "gold_index")),
    *(f"model_response.{key}" for key in ("text", "input_tokens", "output_tokens")),
    *("metric", "metrics", "example", "full_prompt", "predictions", "gold", "choices"),
    *(f"__{name}__" for name in sorted(_COLUMNS)),
]
_SHARES = {"acc", "acc_norm", "em", "qem", "pem", "pqem", "extractive_match"}
# Versions up to 0.7 wrote every value as Python would print it.
_PRINTED = re.compile(r"'([^']+)': (?:np\.\w+\()?([-+.\de]+|nan|True|False)\)?(?=[,}])")


def columns(source: Source) -> set[str]:
    """The columns of a Parquet file. If it cannot be opened, its name speaks for it."""
    need_pyarrow(source.name)
    import pyarrow as pa
    import pyarrow.parquet as pq

    with suppress(pa.ArrowException, OSError, ValueError):
        return {name.strip("_") for name in pq.read_schema(source.path).names}
    return _COLUMNS if source.stem.startswith("details_") else set()


def read(source: Source) -> list[Log]:
    if source.head(4) == b"PAR1":
        folders = [source.path.parent, source.path.parent.parent]
        folders += _mirrors(source.path.parent.parent, "details", "results")
        paths = [folder / f"results_{source.stamp}.json" for folder in folders]
        summary = next(source.sources.among(paths), None)
        return [_read_task(source, summary)]
    tasks = source.summary["results"]
    folders = [source.path.parent, *_mirrors(source.path.parent, "results", "details")]
    logs = [
        _read_task(other, source)
        for folder in dict.fromkeys([*folders, *(folder / source.stamp for folder in folders)])
        for other in source.sources.inside(folder)
        if other.stem.startswith("details_") and other.path.suffix == ".parquet"
        if other.stamp == source.stamp
    ]
    if not logs:
        raise source.no_items(
            "It holds lighteval totals, and its folder of details was not found.",
            "Run lighteval with `--save-details`, and keep `details` beside `results`.",
        )
    named = {_split(key)[1] for key in tasks if key != "all" and ":_average" not in key}
    if absent := sorted(named - {log.task for log in logs}):
        logs[0].notes.append(f"No file of details was found for {quoted(absent, 3)}.")
    return logs


def _mirrors(folder: Path, old: str, new: str) -> list[Path]:
    parts = folder.parts
    return [
        Path(*parts[:at], new, *parts[at + 1 :]) for at, part in enumerate(parts) if part == old
    ]


def _split(key: str) -> tuple[str | None, str, int | None]:
    """The suite, task and number of shots in `suite|task|5`."""
    parts = key.split("|")
    shots = int(parts.pop()) if len(parts) > 1 and parts[-1].isdecimal() else None
    return "|".join(parts[:-1]) or None, parts[-1], shots


def _records(source: Source) -> list[Any]:
    import pyarrow as pa
    import pyarrow.parquet as pq

    with source.reading(pa.ArrowException, ValueError), pq.ParquetFile(source.path) as file:
        groups = map(file.metadata.row_group, range(file.num_row_groups))
        source.check_size(sum(group.total_byte_size for group in groups))
        names = file.schema_arrow.names
        printed = [
            name
            for name in _COLUMNS
            if name in names and pa.types.is_string(file.schema_arrow.field(name).type)
        ]
        batches = file.iter_batches(1024, columns=[*_WANTED, *printed])
        return [{k.strip("_"): v for k, v in row.items()} for b in batches for row in b.to_pylist()]


def _read_task(source: Source, summary: Source | None) -> Log:
    records = _records(source)
    if not records:
        raise source.error("It holds no samples.")
    results = summary.summary if summary else {}
    written = source.stem.removeprefix("details_").removesuffix(f"_{source.stamp}")
    # Some file systems allow neither `|` nor `:`, so the name may have been changed.
    alike = [key for key in results.get("results") or () if _plain(key) == _plain(written)]
    key = text(dig(alike, 0) or dig(records, 0, "doc", "task_name") or written)
    suite, task, shots = _split(key)

    config = (
        dig(results, "config_tasks", key)
        or dig(results, "config_tasks", key.rpartition("|")[0])
        or {}
    )
    # `doc.id` starts again in each split, and the details do not name the split.
    ids = [text(given) for record in records if (given := dig(record, "doc", "id"))]
    splits = config.get("evaluation_splits")
    restarts = len(set(ids)) < len(ids) or (isinstance(splits, list) and len(splits) > 1)
    with source.taken_as(READER.harness):
        rows = [_row(record, restarts) for record in records]
    number_namesakes(rows)
    unusable = {
        name for row in rows for name, value in row.scores.items() if isinstance(value, str)
    }
    declared: dict[str, Any] = {}
    for entry in config.get("metrics") or config.get("metric") or []:
        names = dig(entry, "metric_name")
        declared |= dict.fromkeys(names if isinstance(names, list) else [names], entry)
    metrics = {
        name: _metric(name, declared.get(name), dig(results, "results", key, name))
        for name in metric_names(rows)
        if name not in unusable
    }

    general = results.get("config_general") or {}
    generation = (
        dig(general, "model_config", "generation_parameters")
        or general.get("generation_parameters")
        or {}
    )
    parts = source.path.parent.parent.parts
    by_path = (
        "/".join(parts[len(parts) - parts[::-1].index("details") :]) if "details" in parts else ""
    )
    log = Log(
        source,
        system=identifier(
            general.get("model_name") or by_path or source.path.parent.name, "model_name"
        ),
        task=task,
        rows=rows,
        metrics=first_of(declared, metrics),
        settings={
            "temperature": generation.get("temperature"),
            "top_p": generation.get("top_p"),
            "max_tokens": generation.get("max_new_tokens") or config.get("generation_size"),
            "few_shot": shots,
            "task_version": config.get("version", dig(results, "versions", key)),
            "harness_version": None
            if general.get("lighteval_sha") == "?"
            else general.get("lighteval_sha"),
        },
        options={
            "suite": suite,
            "model_sha": general.get("model_sha"),
            "model_dtype": general.get("model_dtype"),
            **essential(general.get("model_config")),
        },
        stamp=source.stamp,
    )
    if unusable:
        log.notes.append(f"No score per item is kept for {quoted(sorted(unusable))}.")
    if summary is None:
        log.notes.append("No results file of the same time was found to name the model.")
    return log


def _plain(name: str) -> str:
    return re.sub(r"[\W_]", "", name)


def _metric(name: str, declared: Any, recorded: Any) -> Metric:
    direction, pooling = dig(declared, "higher_is_better"), dig(declared, "corpus_level_fn")
    if isinstance(direction, dict):
        direction = direction.get(name)
    if isinstance(pooling, dict):
        pooling = pooling.get(name)
    is_mean = pooling is None or bool(re.search(r"\b(nan)?mean\b", text(pooling)))
    return Metric(
        SHARE if name in _SHARES else None,
        direction if isinstance(direction, bool) else name in _SHARES or None,
        number(recorded) if is_mean else None,
    )


def _row(record: Any, ids_restart: bool) -> Row:
    given = record["metric"] if "metric" in record else record["metrics"]
    if isinstance(given, str):
        given = {k: {"True": 1, "False": 0}.get(v, v) for k, v in _PRINTED.findall(given)}
    scores = {text(name): grade(single(value)) for name, value in (given or {}).items()}
    doc, answer = record.get("doc"), record.get("model_response")
    if not isinstance(doc, dict):
        question = record.get("example") or record.get("full_prompt") or doc
        prediction = single(record.get("predictions"))
        columns = {
            "response": prediction if isinstance(prediction, str) else None,
            "expected": single(record.get("gold")),
        }
        return Row(
            digest(identifier(question, "example"), record.get("choices")), scores, columns=columns
        )
    gold: Any = doc.get("gold_index")
    generated = dig(answer, "text", 0)
    columns = {
        "response": generated,
        "expected": single(
            [dig(doc, "choices", at) for at in (gold if isinstance(gold, list) else [gold])]
        ),
        "input_tokens": _tokens(dig(answer, "input_tokens")),
        "output_tokens": _tokens(dig(answer, "output_tokens")) if generated else None,
        "item_hash": digest(doc.get("query")),
    }
    question = digest(doc["query"], doc.get("choices"))
    item = text(doc.get("id") or question)
    if ids_restart and doc.get("id"):
        item += f" {question}"
    return Row(item, scores, columns=columns)


def _tokens(tokens: Any) -> int | None:
    """The length of the first sequence. An empty one was not recorded."""
    first = dig(tokens, 0)
    return len(first if isinstance(first, list) else tokens or ()) or None


READER = Reader(
    "lighteval",
    (
        "config_general results",
        "config_general.lighteval_sha",
        "doc metric model_response",
        "example full_prompt metrics",
    ),
    read,
)
