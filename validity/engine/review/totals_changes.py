"""What changed between two audits in the rows typed into the argument, and in a suite's totals."""

from collections.abc import Iterator
from typing import Any

from validity.data.cells import column_key
from validity.data.columns import ALIASES, KEYS
from validity.data.tables.column_kinds import is_benchmark
from validity.engine.review.changes import Change, moved
from validity.record import Audit, figure


def has_typed_rows(results: Any) -> bool:
    return any(isinstance(entry, dict) for entry in results or [])


def typed_changes(subject: str, old: list[Any] | None, new: list[Any] | None) -> Iterator[Change]:
    """Typed rows are data, so a change in them is one of input. Their order is none."""
    gone = [entry for entry in old or [] if entry not in (new or [])]
    for entry in (entry for entry in new or [] if entry not in (old or [])):
        was = next(
            (other for other in gone if _named(entry) and _named(other) == _named(entry)), None
        )
        if was is None:
            yield Change("input", subject, f"`{subject}` gained {_shown(entry)}.", None, entry)
            continue
        gone.remove(was)
        cells = (
            f"`{key}` {was.get(key) or 'blank'} → {entry.get(key) or 'blank'}"
            for key in {**was, **entry}
            if was.get(key) != entry.get(key)
        )
        text = f"In `{subject}`, the row of {', '.join(_named(entry))} changed: {', '.join(cells)}."
        yield Change("input", subject, text, was, entry)
    for entry in gone:
        yield Change("input", subject, f"`{subject}` lost {_shown(entry)}.", entry, None)


def _named(entry: Any) -> list[str]:
    """The cells that say whose row it is, and of what."""
    if not isinstance(entry, dict):
        return []
    ids = {*ALIASES["system"], *ALIASES["item"], *KEYS}
    cells = {column_key(key): cell for key, cell in entry.items()}
    named = sorted((k for k in cells if k in ids or is_benchmark(k)), key=is_benchmark)
    return [cells[key] for key in named if cells[key]]


def _shown(entry: Any) -> str:
    if not isinstance(entry, dict):
        return f"`{entry}`"
    return f"the row `{', '.join(f'{key}: {cell}' for key, cell in entry.items() if cell)}`"


def suite_changes(old: Audit, new: Audit) -> Iterator[Change]:
    suites = {data.name: data.suite for data in old.data}
    for data in new.data:
        if not (data.suite and (suite := suites.get(data.name))):
            continue
        before, after = (
            {(t.system, t.benchmark): t.estimate for t in own.totals} for own in (suite, data.suite)
        )
        for system, benchmark in {**before, **after}:
            was, now = before.get((system, benchmark)), after.get((system, benchmark))
            if moved(was, now) or (was is None) != (now is None):
                figures = " → ".join(
                    "none" if v is None else figure(v, data.unit) for v in (was, now)
                )
                text = f"The total of {system} on {benchmark}, in `{data.name}`: {figures}."
                yield Change("figure", system, text, was, now)
