"""Every place where two records of the same audit disagree, beyond a machine's rounding."""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass
from difflib import SequenceMatcher
from typing import Any, Literal, get_args

from validity.engine.review.substance import substance
from validity.record import Audit

Kind = Literal["input", "verdict", "figure", "text"]
# These tell of the machine, or of how the argument came about, and not of what was found.
_UNCOMPARED = {"version", "libraries", "data_dir", "argument_dir", "outside", "advice", "drafted"}
_VERDICTS = {"verdict", "verdicts", "inference", "holds_up_to", "has reservations"}
# The fields that name the entries of each list.
_NAMED_BY = {
    "claims": ("id",),
    "findings": ("id",),
    "uncited": ("id",),
    "inputs": ("path",),
    "scores": ("data", "system"),
    "data": ("name",),
}
_NUMBER = re.compile(r"(-?\d[\d,]*(?:\.\d+)?)")


@dataclass(frozen=True)
class Discrepancy:
    """A value of None stands for one that is absent."""

    kind: Kind
    place: str
    recorded: Any
    recomputed: Any


def discrepancies(recorded: Audit, fresh: Audit) -> list[Discrepancy]:
    """Inputs first, then verdicts, figures and text."""
    old, new = (audit.model_dump(mode="json", exclude=_UNCOMPARED) for audit in (recorded, fresh))
    for data in (*old["data"], *new["data"]):  # files that are no inputs may come and go
        files = data.pop("unread_files")
        data["unread"] = [name for name in data["unread"] if name not in files]
    if recorded.version != fresh.version:
        old, new = substance(old), substance(new)
    found = _compare(old, new, _Place(), [])
    return sorted(found, key=lambda one: get_args(Kind).index(one.kind))


@dataclass(frozen=True)
class _Place:
    owner: str = ""  # the nearest thing that has a name, such as "finding leads.comparison"
    keys: tuple[str, ...] = ()
    in_inputs: bool = False

    def at(self, key: object) -> "_Place":
        return _Place(self.owner, (*self.keys, str(key)), self.in_inputs)

    def differs(self, old: Any, new: Any) -> Discrepancy:
        kind: Kind = "text"
        if self.in_inputs or self.keys[-1:] == ("source_sha256",):
            kind = "input"
        elif _VERDICTS.intersection(self.keys) and "tables" not in self.keys:
            kind = "verdict"
        elif _is_number(old) or _is_number(new):
            kind = "figure"
        return Discrepancy(
            kind, ": ".join(filter(None, [self.owner, ", ".join(self.keys)])), old, new
        )


def _compare(old: Any, new: Any, place: _Place, nearby: list[float]) -> Iterator[Discrepancy]:
    """`nearby` are the recomputed figures that a sentence at this place may quote."""
    if isinstance(old, dict) and isinstance(new, dict):
        if "summary" in new and "tables" in new and old != new:
            nearby = list(_numbers(new))
        for key in {**old, **new}:
            if key in old and key in new:
                yield from _compare(old[key], new[key], place.at(key), nearby)
            else:
                yield place.at(key).differs(old.get(key), new.get(key))
    elif isinstance(old, list) and isinstance(new, list):
        yield from _compare_lists(old, new, place, nearby)
    elif _is_number(old) and _is_number(new):
        whole = isinstance(old, int) and isinstance(new, int)
        if old != new and (whole or not math.isclose(old, new, rel_tol=1e-7, abs_tol=1e-11)):
            yield place.differs(old, new)
    elif isinstance(old, str) and isinstance(new, str):
        if old != new and not _rounded_apart(old, new, nearby):
            yield place.differs(old, new)
    elif old is not new:
        yield place.differs(old, new)


def _compare_lists(
    old: list[Any], new: list[Any], place: _Place, nearby: list[float]
) -> Iterator[Discrepancy]:
    """Entries are lined up first, so that one that was taken out does not shift all the rest."""
    fields = _NAMED_BY.get(place.keys[0]) if len(place.keys) == 1 else None
    if fields and not all(isinstance(entry, dict) for entry in (*old, *new)):
        fields = None

    def name(entry: Any) -> str:
        return " ".join(entry[field] for field in fields) if fields else repr(entry)

    def within(at: int, entry: Any) -> _Place:
        if not fields:
            return place.at(f"{'row' if 'tables' in place.keys else 'entry'} {at + 1}")
        noun = place.keys[0].removesuffix("s").replace("uncited", "finding")
        return _Place(f"{noun} {name(entry)}", in_inputs=noun == "input")

    if len(old) == len(new) and (not fields or [*map(name, old)] == [*map(name, new)]):
        steps = [("equal", 0, len(old), 0, len(new))]
    else:
        steps = [*SequenceMatcher(None, [*map(name, old)], [*map(name, new)]).get_opcodes()]
    for step, start, end, new_start, new_end in steps:
        if step == "equal" or (not fields and end - start == new_end - new_start):
            for at, entry in enumerate(new[new_start:new_end], start):
                yield from _compare(old[at], entry, within(at, old[at]), nearby)
            continue
        for at, entry in enumerate(old[start:end], start):
            yield within(at, entry).differs("present" if fields else entry, None)
        for at, entry in enumerate(new[new_start:new_end], new_start):
            yield within(at, entry).differs(None, "present" if fields else entry)


def _rounded_apart(old: str, new: str, nearby: list[float]) -> bool:
    """Whether two sentences differ only in which way they round a figure that lies half way.

    A score of 0.4925 reads 49.2 on one machine and 49.3 on another. Any other edit counts.
    """
    parts = _NUMBER.split(old), _NUMBER.split(new)
    if parts[0][::2] != parts[1][::2]:
        return False
    for one, other in zip(parts[0][1::2], parts[1][1::2], strict=True):
        if one == other:
            continue
        first, second = (abs(float(text.replace(",", ""))) for text in (one, other))
        step = 10.0 ** -max(len(text.partition(".")[2]) for text in (one, other))
        halfway = any(
            math.isclose(abs(value) * scale, (first + second) / 2, rel_tol=1e-9)
            for value in nearby
            for scale in (1, 100)
        )
        if not (
            halfway
            and math.isclose(abs(first - second), step)
            and (one[0] == "-") == (other[0] == "-")
        ):
            return False
    return True


def _numbers(content: Any) -> Iterator[float]:
    if isinstance(content, dict | list):
        for part in content.values() if isinstance(content, dict) else content:
            yield from _numbers(part)
    elif isinstance(content, float):
        yield content


def _is_number(value: Any) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool)
