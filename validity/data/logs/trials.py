"""What the readers of agent and application harnesses share: repeated trials and free settings."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from statistics import fmean
from typing import Any, TypeVar

from validity.data.logs.log import Log, Row, digest, essential, number, recomputed, text
from validity.data.logs.notes import counted_once

NOT_RUN = "not_run"
MOST_PLANNED = 1_000_000
SAMPLING = ("temperature", "top_p", "max_tokens", "reasoning_effort")

AnyLog = TypeVar("AnyLog", bound=Log)

_SECRET_NAME = re.compile(
    r"^(?!max).*(key|token|cookie|dsn|key.id)$|secret|passw|credential|bearer", re.IGNORECASE
)
_SECRET_VALUE = re.compile(r"(sk|pk|hf|gsk|xai|ghp|nvapi)[-_][\w-]*[^\W_]{16}[\w-]*|Bearer .*")
# Not an address, a password before a host, or a run of letters as long as a key.
_PLAIN = re.compile(r"(?!.*(://|:.*@|[^\W_]{24}))[\w.+ ,()/:@-]{1,96}")


@dataclass
class Trial(Row):
    key: str = ""
    """Equal in every file that holds this trial."""


def public(options: Any) -> dict[str, Any]:
    """The options that are set, without secrets. Users name these freely, as in an environment."""
    kept = {
        name: public(value) if isinstance(value, dict) else value
        for name, value in essential(options).items()
        if not _SECRET_NAME.search(name) and not _SECRET_VALUE.fullmatch(text(value))
    }
    return {name: value for name, value in kept.items() if value not in ({}, [], "")}


def shown(value: Any) -> Any:
    """A setting as a cell. Prompts, and whatever might hold a secret, become a hash."""
    if value is None or isinstance(value, bool):
        return value
    if isinstance(value, int | float):
        return number(value) if isinstance(value, float) else value
    return value if isinstance(value, str) and _PLAIN.fullmatch(value) else digest(value)


def not_run(rows: list[Row], items: Iterable[str], times: int) -> list[Row]:
    """The rows that are wanting, if each item was to be tried so many times."""
    held = Counter(row.item for row in rows)
    planned = dict.fromkeys([*held, *items])
    if times * len(planned) > MOST_PLANNED:
        raise ValueError(f"it plans more than the limit of {MOST_PLANNED:,} trials")
    return [Row(item, {}, NOT_RUN) for item in planned for _ in range(held[item], times)]


def scored(rows: Iterable[Row], name: str) -> list[float]:
    return [score for row in rows if (score := number(row.scores.get(name))) is not None]


def record_mean(log: Log, name: str, recorded: Any, pooled: list[float]) -> None:
    """Keep the harness's mean of `pooled`, if the log's mean of items should equal it."""
    if (recorded := number(recorded)) is None or not pooled:
        return
    if math.isclose(recomputed(log.rows, name), fmean(pooled), abs_tol=1e-9):
        log.metrics[name] = replace(log.metrics[name], recorded=recorded)
    elif name == next(iter(log.metrics)):
        log.notes.append(
            f"For `{name}` the harness records {recorded:.6g}, and its rows give "
            f"{fmean(pooled):.6g}. The score differs, as it weighs items equally and some have "
            "more scored rows than others."
        )


def each_trial_once(logs: list[AnyLog]) -> tuple[list[AnyLog], list[str]]:
    """Drop trials that a fuller log holds too. A copy that was graded anew is kept apart."""
    seen: dict[tuple[str, str, str], Mapping[str, float | str]] = {}
    kept = {log: log for log in logs}
    copies: set[str] = set()
    for log in sorted(logs, key=_fullness, reverse=True):
        trials = {(log.system, log.task, row.key): row for row in _trials(log)}
        new = {key: row for key, row in trials.items() if key not in seen}
        if any(_disagree(row.scores, seen.get(key, {})) for key, row in trials.items()):
            kept[log] = replace(log, options=log.options | {"graded_again": log.source.name})
        elif len(new) < len(trials):
            copies.add(log.source.name)
            metrics = {name: replace(metric, recorded=None) for name, metric in log.metrics.items()}
            kept[log] = replace(log, rows=list(new.values()), metrics=metrics)
        seen |= {key: row.scores for key, row in new.items()}
    return [log for log in kept.values() if log.rows], counted_once(copies)


def _trials(log: Log) -> list[Trial]:
    return [row for row in log.rows if isinstance(row, Trial)]


def _fullness(log: Log) -> tuple[int, int, int]:
    recorded = sum(metric.recorded is not None for metric in log.metrics.values())
    return len(_trials(log)), recorded, sum(value is not None for value in log.settings.values())


def _disagree(ours: Mapping[str, float | str], theirs: Mapping[str, float | str]) -> bool:
    return any(number(ours[name]) != number(theirs[name]) for name in ours.keys() & theirs.keys())
