"""One difference between two audits."""

import json
import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any, Literal

Kind = Literal[
    "verdict",
    "reservation",
    "figure",
    "input",
    "stakes",
    "margin",
    "threshold",
    "waiver",
    "accepted",
    "evidence",
    "claim",
    "scope",
    "data",
    "argument",
]


@dataclass(frozen=True)
class Change:
    kind: Kind
    subject: str  # the id of a claim or a finding, a path or a key
    summary: str
    old: Any = None
    new: Any = None
    eases: bool = False  # it asks less of the evidence, or may


def _shown(value: Any) -> str:
    if value is None:
        return "not set"
    return f"{value:g}" if isinstance(value, float) else json.dumps(value, ensure_ascii=False)


def changed(
    kind: Kind, subject: str, what: str, old: Any, new: Any, eases: bool
) -> Iterator[Change]:
    if old != new:
        yield Change(kind, subject, f"{what}: {_shown(old)} → {_shown(new)}.", old, new, eases)


def where_changes(subject: str, old: Mapping[str, Any], new: Mapping[str, Any]) -> Iterator[Change]:
    narrower = any(not keeps_all(old.get(column), choice) for column, choice in new.items())
    what = f"`where` of `{subject}` was {'narrowed' if narrower else 'widened'}"
    yield from changed("scope", subject, what, old or None, new or None, narrower)


def keeps_all(old: Any, new: Any) -> bool:
    """Whether a choice of values keeps every row that an earlier choice kept."""
    if new is None:
        return True
    if isinstance(old, list):
        return set(old) <= set(new) if isinstance(new, list) else set(old).isdisjoint(new["not"])
    return isinstance(old, dict) and isinstance(new, dict) and set(new["not"]) <= set(old["not"])


def moved(old: float | None, new: float | None) -> bool:
    return old is not None and new is not None and not math.isclose(old, new, rel_tol=1e-7)
