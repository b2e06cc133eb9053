"""What every reader returns, and the small conversions that they share."""

import hashlib
import json
import math
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

from validity.data.logs.source import Source

NOT_SET = "not set"
SHARE = (0.0, 1.0)
MOST_ATTRIBUTES = 20

# Options that are secret, or that say how a run was carried out and not what was run.
_INCIDENTAL = re.compile(
    r"(^|_)(seed|api_?key|secret|password|auth|authorization|headers?|device|cache)$"
    r"|(^|hf_|api_|access_|auth_|bearer_)token$|batch|concurren|connections|retries|timeout"
    r"|parallel(ize|_size)|gpu_memory|device_map|cache_dir|trust_remote_code",
    re.IGNORECASE,
)


class ModelName(str):
    """An option that names a model within the system, such as the target of an attack."""


@dataclass(frozen=True)
class Metric:
    scale: tuple[float, float] | None = None
    higher_is_better: bool | None = None
    recorded: float | None = None
    """The log's own mean of this metric, on the scale of the rows."""


@dataclass
class Row:
    item: str
    scores: dict[str, float | str]
    """By metric. Text is a grade that stands for no known number."""
    status: str | None = None
    run: int = 1
    columns: dict[str, Any] = field(default_factory=dict)
    """Columns whose meaning we define, such as `cost` and `response`."""
    attributes: dict[str, Any] = field(default_factory=dict)
    """Columns that the benchmark's author named."""
    design: dict[str, str] = field(default_factory=dict)
    weights: dict[str, float] = field(default_factory=dict)
    """By metric, where the harness counts some items more than others."""


@dataclass(eq=False)
class Log:
    """One system on one task, at one sitting."""

    source: Source
    system: str
    task: str
    rows: list[Row]
    metrics: dict[str, Metric]
    """The headline comes first."""
    has_headline: bool = True
    why_ask: str = ""
    """Why no metric may stand in for the headline, even if it is the only one."""
    scored_by_split: bool = False
    """A metric covers only some items, such as one split, and the rest are no part of its score."""
    variant: str | None = None
    judge: str | None = None
    settings: dict[str, Any] = field(default_factory=dict)
    """Conditions that systems should share. They become columns, and tell systems apart."""
    options: dict[str, Any] = field(default_factory=dict)
    """Whatever else tells two systems of one name apart."""
    stamp: str = ""
    """Puts runs in order."""
    identity: str = ""
    """Equal for copies of one run. By default, they are known by their content."""
    first_of: float | None = None
    """The size of the task, where a limit cut the run to its first items."""
    complete: bool = True
    attempt_at: str = ""
    """Equal for a run that failed and its retry."""
    notes: list[str] = field(default_factory=list)
    harness: str = ""


Noted = tuple[list[Log], list[str]]
"""What a step makes of some logs, and its notes."""


@dataclass(frozen=True)
class Reader:
    harness: str
    marks: tuple[str, ...]
    """Sets of keys, any of which identifies a file. Files are read in the order of their marks."""
    read: Callable[[Source], list[Log]]
    combine: Callable[[list[Any]], Noted] = lambda logs: (logs, [])
    """What can be settled only once all of the harness's logs are read."""
    own_failures: tuple[str, ...] = ()


def dig(value: Any, *keys: str | int) -> Any:
    """An optional field, or None."""
    for key in keys:
        if isinstance(value, dict):
            value = value.get(key)
        elif isinstance(value, list) and isinstance(key, int) and -len(value) <= key < len(value):
            value = value[key]
        else:
            return None
    return value


def number(value: Any) -> float | None:
    """A finite number, or None for anything else."""
    found = grade(value) if isinstance(value, int | float | str) else ""
    return None if isinstance(found, str) or math.isnan(found) else found


def grade(value: Any) -> float | str:
    """A score as a number, NaN where there is none, and text where it is something else."""
    try:
        found = math.nan if value is None else float(value)
    except (TypeError, ValueError):
        return text(value)
    return found if math.isfinite(found) else math.nan


def ratio(part: Any, whole: Any) -> float | None:
    part, whole = number(part), number(whole)
    return part / whole if part is not None and whole else None


def all_input_tokens(usage: Any) -> float | None:
    """Inspect counts cached tokens apart, though its older versions did not for every provider."""
    fresh, written, cached, output = (
        number(dig(usage, key))
        for key in (
            "input_tokens",
            "input_tokens_cache_write",
            "input_tokens_cache_read",
            "output_tokens",
        )
    )
    if fresh is None:
        return None
    apart = (written or 0) + (cached or 0)
    included = apart <= fresh and number(dig(usage, "total_tokens")) == fresh + (output or 0)
    return fresh if included else fresh + apart


def mean_of_items(scores: Iterable[tuple[object, float | str, float]]) -> float:
    """Of (item, score, weight): each item's runs are averaged first."""
    by_item: dict[object, list[tuple[float, float]]] = defaultdict(list)
    for item, score, weight in scores:
        if not isinstance(score, str) and not math.isnan(score):
            by_item[item].append((score, weight))
    total = weights = 0.0
    for runs in by_item.values():
        total += sum(score * weight for score, weight in runs) / len(runs)
        weights += sum(weight for _, weight in runs) / len(runs)
    return total / weights if weights else math.nan


def recomputed(rows: Iterable[Row], metric: str) -> float:
    return mean_of_items(
        (row.item, row.scores.get(metric, math.nan), row.weights.get(metric, 1)) for row in rows
    )


def text(value: Any) -> str:
    if isinstance(value, str):
        # JSON allows half of a surrogate pair, which no table or terminal can hold.
        return value if value.isascii() else value.encode(errors="replace").decode()
    if type(value) is int or (isinstance(value, float) and value.is_integer()):
        return str(int(value))
    return text(json.dumps(value, ensure_ascii=False, default=str))


def identifier(value: Any, what: str) -> str:
    if isinstance(value, dict | list) or value is None or not (name := text(value)).strip():
        raise KeyError(what)
    return name


def content(message: Any) -> str | None:
    """The text of a chat message, which is a string or a list of parts."""
    parts = dig(message, "content")
    if isinstance(parts, list):
        return "\n".join(text(part["text"]) for part in parts if dig(part, "text") is not None)
    return None if parts is None else text(parts)


def single(values: Any) -> Any:
    """A list of one stands for its entry."""
    while isinstance(values, list) and len(values) <= 1:
        values = values[0] if values else None
    return values


def digest(*values: Any, length: int = 12) -> str:
    written = json.dumps(values, sort_keys=True, default=str)
    return hashlib.sha256(written.encode()).hexdigest()[:length]


def short(value: Any, most: int = 48) -> str:
    """A name that fits a table. Values that differ keep different names."""
    full = text(value)
    if len(full) <= most and "\n" not in full:
        return full
    return f"{' '.join(full.split())[: most - 8]}… {digest(full, length=6)}"


def essential(options: Any) -> dict[str, Any]:
    """The options that make a system what it is, without secrets."""
    return {
        name: essential(value) if isinstance(value, dict) else value
        for name, value in (options or {}).items()
        if value is not None and not _INCIDENTAL.search(name)
    }


def attributes(metadata: Any) -> dict[str, Any]:
    """Those of an item's own fields that could label it."""
    labels = [
        (name, value)
        for name, value in (metadata.items() if isinstance(metadata, dict) else ())
        if isinstance(value, str | int | float) and len(str(value)) <= 80 and name[:1] != "_"
    ]
    return dict(sorted(labels)[:MOST_ATTRIBUTES])


def metric_names(rows: Iterable[Row]) -> list[str]:
    return list(dict.fromkeys(name for row in rows for name in row.scores))


def first_of(preferred: Iterable[Any], metrics: Mapping[str, Metric]) -> dict[str, Metric]:
    """The same metrics, with the preferred ones in front."""
    return {name: metrics[name] for name in [*preferred, *metrics] if name in metrics}


def number_runs(rows: Iterable[Row]) -> None:
    """Count each return of an item as a further run."""
    seen: Counter[str] = Counter()
    for row in rows:
        seen[row.item] += 1
        row.run = seen[row.item]


def number_namesakes(rows: Iterable[Row]) -> None:
    """Keep different items of one name apart."""
    seen: Counter[str] = Counter()
    for row in rows:
        seen[row.item] += 1
        if seen[row.item] > 1:
            row.item += f" #{seen[row.item]}"
