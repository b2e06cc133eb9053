"""Two versions of an argument → the edits between them, any of which can be undone."""

from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import suppress
from copy import deepcopy
from dataclasses import dataclass
from typing import Any

from validity.argument.model import LOOSENS
from validity.problems import KeyPath

Written = dict[str, Any]

# Stands for the order of a mapping whose first key is the default.
FIRST = "(first)"
_UNORDERED = {"rests_on", "answers", "about", "where", "own_failures", "ok_statuses", "design"}
_UNORDERED |= {"than", "fixed", "facets", "cites"}
# Under these, `1.10` and `1.1` are two names, and not one number.
_NAMES = {"better", "than", "system", "equivalent", "choose", "about", "where", "columns"}
_MOVABLE = {*LOOSENS, "threshold", "accepted", "attested", "assumes", "reply", "waived"}

# Entries have no names, so each is paired with the most alike of those left.
_LIKENESSES: tuple[Callable[[Written], object], ...] = (
    lambda entry: _meaning(entry),
    lambda entry: (
        (_meaning({k: v for k, v in entry.items() if k not in _MOVABLE}), _limits(entry))
        if entry.keys() - _MOVABLE
        else entry.get("assumes")
    ),
    lambda entry: (_kind(entry), entry.get("metric"), entry.get("answers"), _limits(entry)),
    lambda entry: _kind(entry),
)


@dataclass(frozen=True)
class Edit:
    """None stands for a key that is absent. In `path`, a number is an entry's."""

    path: KeyPath
    old: Any
    new: Any
    holder: Written  # the mapping that has the key, as it now is


@dataclass(frozen=True)
class Versions:
    """Both with their entries numbered, and the same number on those that correspond."""

    old: Written
    new: Written

    @classmethod
    def of(cls, old: Written, new: Written) -> "Versions":
        old, new = deepcopy(old), deepcopy(new)
        for id in old["claims"].keys() & new["claims"].keys():
            _number(old["claims"][id], new["claims"][id], ("evidence", "rebuttals"))
        # A data set that was yet to be described had no name, and a lone one needs none.
        before, after = old.get("data") or {}, new.get("data") or {"main": {"planned": True}}
        if not before or len(before) == len(after) == 1:
            before = {next(iter(after)): next(iter(before.values()), {})}
        old["data"], new["data"] = {name: {} for name in after} | before, after
        for argument, sets in ((old, before), (new, after)):
            argument[FIRST] = {"data": next(iter(sets))}
        for name, keys in after.items():
            if (was := old["data"][name]).get("metrics") and keys.get("metrics"):
                for spec in (was, keys):
                    spec[FIRST] = {"metrics": next(iter(spec["metrics"]))}
        return cls(old, new)

    def edits(self) -> list[Edit]:
        return list(_edits(self.old, self.new, ()))

    def undoing(self, edits: Collection[Edit]) -> Written:
        """The new version, but for these."""
        argument = deepcopy(self.new)
        for edit in edits:
            holder: dict[Any, Any] = argument
            for key in edit.path[:-1]:
                holder = holder.setdefault(key, {})
            holder[edit.path[-1]] = deepcopy(edit.old)
            if edit.old is None:
                del holder[edit.path[-1]]
        plain: Written = _plain(argument)
        return plain


def _kind(entry: Written) -> object:
    return entry.get("check") or entry.get("says") or entry.get("answers") or entry.get("assumes")


def _limits(entry: Written) -> list[str]:
    return [key for key in ("at_least", "at_most") if key in entry]


def _number(old: Written, new: Written, keys: Collection[str]) -> None:
    for key in keys:
        left, now = list(old.get(key, [])), dict(enumerate(new.get(key, [])))
        was: dict[int, Written] = {}
        for likeness in _LIKENESSES:
            for at, entry in now.items():
                alike = (other for other in left if likeness(other) == likeness(entry))
                if at not in was and (other := next(alike, None)) is not None:
                    was[at] = other
                    left.remove(other)
        for at, entry in was.items() if key == "rebuttals" else ():
            _number(entry, now[at], ["evidence"])
        old[key], new[key] = _Entries(was | dict(enumerate(left, len(now)))), _Entries(now)


class _Entries(dict[int, Written]):
    pass


def _plain(value: Any) -> Any:
    if isinstance(value, _Entries):
        return [_plain(value[at]) for at in sorted(value)]
    if not isinstance(value, dict):
        return value
    plain = {key: _plain(part) for key, part in value.items() if key != FIRST}
    for key, first in value.get(FIRST, {}).items():
        if first in plain.get(key, {}):
            plain[key] = {first: None} | plain[key]
    return plain


def _edits(old: Mapping[Any, Any], new: Written, path: KeyPath) -> Iterator[Edit]:
    for key in {**old, **new}:
        was, now, here = old.get(key), new.get(key), (*path, key)
        if _is_divided(here, was, now):
            yield from _edits(was or {}, now or {}, here)
        elif _meaning(was, here) != _meaning(now, here):
            yield Edit(here, was, now, new)


def _is_divided(path: KeyPath, old: Any, new: Any) -> bool:
    """Whether each key within is a rule of its own. A set of weights is one rule."""
    match path:
        case ("claims", _) | ("data", _) | ("claims", *_, int()):
            return old is not None and new is not None
        case ("claims" | "data" | "use" | "construct",):
            return True
        case ("data", _, "metrics" | "columns") | ("data", _, "metrics", _):
            return True
    return isinstance(new, _Entries) or path[-1] == FIRST


def _meaning(value: Any, path: KeyPath = ()) -> Any:
    """Without the spelling: `0.80` is `0.8`, and a lone value is a list of one."""
    keys = set(path[2:] if path[:1] in (("claims",), ("data",)) else path)
    if isinstance(value, dict):
        return {key: _meaning(part, (*path, key)) for key, part in value.items()}
    if isinstance(value, list):
        parts = [_meaning(part, path) for part in value]
        return (
            parts[0] if len(parts) == 1 else sorted(parts, key=str) if keys & _UNORDERED else parts
        )
    if isinstance(value, str) and not keys & _NAMES and any(map(str.isdigit, value)):
        with suppress(ValueError):
            return float(value)
    return value
