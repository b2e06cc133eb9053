"""Inspect AI writes a sample again when its log is edited, retried, extended or merged."""

import shlex
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from functools import cached_property
from typing import Any

from validity.data.logs.log import Log, Noted, Row, dig, text
from validity.problems import counted, listed


@dataclass
class Sample(Row):
    uuid: str = ""
    changes: list[str] = field(default_factory=list)
    """The times at which it was scored or edited."""
    sent: dict[str, Any] | None = None


@dataclass(eq=False)
class Attempt(Log):
    run_id: str = ""
    eval_set_id: str = ""
    sharded: bool = False
    edits: tuple[str, int] = ("", 0)
    """The time of the last change, and the number of changes."""

    @cached_property
    def uuids(self) -> set[str]:
        return {row.uuid for row in self.rows if isinstance(row, Sample) and row.uuid}


def instant(written: Any) -> str:
    """A time in a form that sorts. A log that is saved again has its times put in UTC."""
    try:
        time = datetime.fromisoformat(written)
        return (time if time.tzinfo else time.replace(tzinfo=UTC)).astimezone(UTC).isoformat()
    except (TypeError, ValueError, OverflowError):
        return text(written or "")


def edits(header: Any, samples: Sequence[Sample]) -> tuple[str, int]:
    updates = header.get("log_updates") or []
    times = [instant(dig(update, "provenance", "timestamp")) for update in updates]
    times += [time for sample in samples for time in sample.changes]
    return max(times, default=""), len(times)


def latest_only(logs: list[Attempt]) -> Noted:
    """Each sample counts once, as its latest log has it."""
    later: dict[tuple[str, str], list[Attempt]] = defaultdict(list)
    kept: dict[Attempt, Attempt] = {}
    replaced: dict[str, list[str]] = defaultdict(list)
    for log in sorted(logs, key=_recency, reverse=True):
        rivals = later[log.system, log.task]
        if why := next(filter(None, (_why_replaced(log, rival) for rival in rivals)), None):
            replaced[why].append(log.source.name)
        elif rest := _not_carried_over(log, [rival for rival in rivals if _continues(rival, log)]):
            kept[log] = rest
            rivals.append(log)
        else:
            replaced["a later log holds its samples"].append(log.source.name)
    notes = [f"Left out, as {why}: {listed(sorted(names), 3)}." for why, names in replaced.items()]
    return [kept[log] for log in logs if log in kept], notes


def _recency(log: Attempt) -> tuple[Any, ...]:
    return log.complete, log.stamp, log.edits, len(log.rows), len(log.metrics), log.identity


def _why_replaced(log: Attempt, later: Attempt) -> str | None:
    same_task = log.attempt_at == later.attempt_at
    same_run = same_task and (log.run_id, log.stamp) == (later.run_id, later.stamp)
    same_run = same_run and _alike(log, later)
    if same_run and log.edits < later.edits:
        return f"it was edited or scored again in {later.source.name}"
    if same_task and log.attempt_at and not log.complete:
        return "the task was retried in another log"
    if not same_run:
        return None
    rows = {(row.item, row.run): row for row in later.rows}
    if log.complete and any(
        _differ(row, rows[key]) for row in log.rows if (key := (row.item, row.run)) in rows
    ):
        hidden = log.source.name.removesuffix(log.source.path.name) + f".{log.source.path.name}"
        raise log.source.error(
            f"It holds the same run as {later.source.name} with other results, and neither says "
            "that it is the later edit.",
            "Name only the one that counts, or hide the other, as with "
            f"`{shlex.join(['mv', '--', log.source.name, hidden])}`.",
        )
    held = all((row.item, row.run) in rows for row in log.rows)
    return "another file holds the same run" if held else None


def _alike(log: Attempt, other: Attempt) -> bool:
    return (log.options, log.judge) == (other.options, other.judge)


def _differ(row: Row, other: Row) -> bool:
    shared = row.scores.keys() & other.scores.keys()
    return any(repr(row.scores[name]) != repr(other.scores[name]) for name in shared)


def _continues(later: Attempt, log: Attempt) -> bool:
    """`task_id` alone does not show it, as R's vitals gives one to every run of a task."""
    if not _alike(log, later):
        return False
    if log.attempt_at and log.attempt_at == later.attempt_at:
        return bool(log.eval_set_id or later.eval_set_id) or not log.uuids.isdisjoint(later.uuids)
    return (log.sharded or later.sharded) and not log.uuids.isdisjoint(later.uuids)


def _not_carried_over(log: Attempt, later: list[Attempt]) -> Attempt | None:
    held = {(row.item, row.run) for other in later for row in other.rows}
    rows = [row for row in log.rows if (row.item, row.run) not in held]
    if not rows or len(rows) == len(log.rows):
        return log if rows else None
    metrics = {name: replace(metric, recorded=None) for name, metric in log.metrics.items()}
    note = f"Left out {counted(len(log.rows) - len(rows), 'sample')} that a later log holds."
    return replace(log, rows=rows, metrics=metrics, notes=[*log.notes, note])
