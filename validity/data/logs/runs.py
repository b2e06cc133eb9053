"""Decides which logs are copies, which are further runs, and which are different systems."""

import re
from collections import defaultdict
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from validity.data.logs.log import NOT_SET, Log, ModelName, Noted, Row, digest, short, text
from validity.data.logs.notes import counted_once
from validity.problems import counted, listed, quoted

_MOST_IN_A_NAME = 3
_ADDRESS = re.compile(r"base_?url$|api_?(base|host)$", re.IGNORECASE)


def without_copies(logs: list[Log]) -> Noted:
    """The logs in an order that their content fixes, with a run that is in two files kept once."""
    contents = {log: _content(log) for log in logs}
    kept: list[Log] = []
    copies: set[str] = set()
    owners: dict[str, Log] = {}
    # Of two copies the fuller is kept: one may have been scored again.
    for log in sorted(logs, key=lambda log: (-len(log.metrics), -len(log.rows), -len(log.options))):
        owner = owners.setdefault(log.identity or contents[log], log)
        if owner.source is log.source:
            kept.append(log)
        else:
            copies.add(log.source.name)
    kept.sort(key=lambda log: (log.system, log.task, log.stamp, contents[log]))
    return kept, counted_once(copies)


def _content(log: Log) -> str:
    rows = sorted(repr((row.item, row.run, row.design, row.scores, row.status)) for row in log.rows)
    about = (log.system, log.task, log.variant, log.judge, log.stamp, log.settings)
    return digest(about, {k: v for k, v in log.options.items() if k != "folder"}, rows, length=32)


def name_apart(logs: list[Log]) -> Noted:
    """Rename systems of one name that are not alike, and tasks that share a name."""
    logs, by_parts = _rename(logs, _by_parts)
    logs, by_conditions = _rename(logs, _by_conditions)
    harnesses: dict[str, set[str]] = defaultdict(set)
    for log in logs:
        harnesses[log.task].add(log.harness)
    # Harnesses number the items of one benchmark differently.
    return [
        replace(log, task=f"{log.task} ({log.harness})") if len(harnesses[log.task]) > 1 else log
        for log in logs
    ], by_parts + by_conditions


Naming = tuple[dict[Log, str], list[str]]
"""What to add to the name of each log that needs it, and the conditions that this draws on."""


def _rename(logs: list[Log], naming: Callable[[dict[Log, dict[str, str]]], Naming]) -> Noted:
    by_model: dict[str, dict[Log, dict[str, str]]] = defaultdict(dict)
    for log in logs:
        by_model[log.system][log] = _conditions(log)
    split = {model: found for model, own in by_model.items() if (found := naming(own))[1]}
    if not split:
        return logs, []
    added = {log: words for names, _ in split.values() for log, words in names.items()}
    keys = dict.fromkeys(key for _, telling in split.values() for key in telling)
    note = (
        f"Logs of {listed(split, 3)} differ in {quoted(keys, 3)}, "
        "so they are separate systems and not reruns."
    )
    return [
        replace(log, system=f"{log.system} ({added[log]})") if log in added else log for log in logs
    ], [note]


def _by_parts(conditions: dict[Log, dict[str, str]]) -> Naming:
    """Another model within the system, or another server, makes another system on any task."""
    parts: dict[str, set[str]] = defaultdict(set)
    for log, shown in conditions.items():
        for key, value in log.options.items():
            if value and (isinstance(value, ModelName) or _ADDRESS.search(key)):
                parts[text(key)].add(shown[text(key)])
    telling = sorted(key for key, values in parts.items() if len(values) > 1)
    return {log: _describe(shown, telling) for log, shown in conditions.items()}, telling


def _by_conditions(conditions: dict[Log, dict[str, str]]) -> Naming:
    telling = _telling(conditions)
    names = {log: _describe(shown, telling) for log, shown in conditions.items()}
    by_task: dict[str, set[str]] = defaultdict(set)
    for log, name in names.items():
        by_task[log.task].add(name)
    # A task that was run only one way joins the system that it matches, if there is one.
    needed = {name for rivals in by_task.values() if len(rivals) > 1 for name in rivals}
    return {log: name for log, name in names.items() if name in needed}, telling


def _conditions(log: Log) -> dict[str, str]:
    given = [("harness", log.harness), *log.settings.items(), *log.options.items()]
    shown: dict[str, str] = {}
    for key, value in given:
        if value is not None:
            shown.setdefault(text(key), _shown(value))
    return shown


def _telling(conditions: dict[Log, dict[str, str]]) -> list[str]:
    """Enough conditions to tell apart the logs of each task, from those with fewest values up."""
    keys = dict.fromkeys(key for each in conditions.values() for key in each)
    values = {key: [each.get(key) for each in conditions.values()] for key in keys}
    telling: list[str] = []
    groups: list[Any] = [log.task for log in conditions]
    for key in sorted(keys, key=lambda key: len(set(values[key]))):
        finer = list(zip(groups, values[key], strict=True))
        if len(set(finer)) > len(set(groups)):
            telling.append(key)
            groups = finer
    return telling


def _describe(conditions: dict[str, str], keys: list[str]) -> str:
    parts = [f"{key}={conditions.get(key, NOT_SET)}" for key in keys]
    if len(parts) > _MOST_IN_A_NAME:
        parts[_MOST_IN_A_NAME - 1 :] = [digest(parts, length=6)]
    return ", ".join(parts)


def _shown(value: Any) -> str:
    """Short words as they are. Paths, addresses and prompts are known by a hash."""
    written = text(value)
    if isinstance(value, ModelName):
        return short(written, 64)
    return written if re.fullmatch(r"[\w.+ -]{1,24}", written) else digest(value, length=6)


def number_across(logs: list[Log]) -> Noted:
    """Number a log's runs after those of earlier logs that hold any of its items."""
    last: dict[tuple[Any, ...], int] = {}
    numbered = []
    further: set[str] = set()
    for log in logs:
        keys = [_key(log, row) for row in log.rows]
        seen: set[tuple[Any, ...]] = set()
        offset = max((last.get(key, 0) for key in keys), default=0)
        for key, row in zip(keys, log.rows, strict=True):
            if (key, row.run) in seen:
                raise log.source.error(
                    f"It holds item `{row.item}` twice, with nothing to tell the two apart.",
                    "Use the file as the harness wrote it.",
                )
            seen.add((key, row.run))
            last[key] = max(last.get(key, 0), row.run + offset)
        if offset:
            further.add(log.system)
        rows = [replace(row, run=row.run + offset) for row in log.rows] if offset else log.rows
        numbered.append(replace(log, rows=rows))
    note = (
        f"Logs that repeat a task with the same settings count as further runs, for "
        f"{counted(len(further), 'system')}: {listed(sorted(further), 3)}."
    )
    return numbered, [note] if further else []


def _key(log: Log, row: Row) -> tuple[Any, ...]:
    return (log.system, log.task, log.variant, log.judge, row.item, *row.design.values())
