"""Hold what a user wrote to a model, and say in plain words where it does not fit."""

from collections.abc import Iterable, Iterator
from copy import deepcopy
from types import UnionType
from typing import Annotated, Any, TypeVar, Union, get_args, get_origin

from pydantic import BaseModel, ValidationError
from pydantic.fields import FieldInfo
from pydantic_core import ErrorDetails
from rapidfuzz.distance import OSA

from validity.data.spec import Choice, DataSpec
from validity.problems import InputError, KeyPath, Problem, nearest, suggest

M = TypeVar("M", bound=BaseModel)

_EXPECTED = {
    "string": "text",
    "float": "a number",
    "finite": "a finite number",
    "int": "a whole number",
    "bool": "true or false",
    "date": "a date such as 2026-11-03",
    "list": "a list",
    "tuple": "a list such as [0, 100]",
    "dict": "a mapping of `key: value`",
    "model": "a mapping of `key: value`",
}
UNREAD = "(unreadable)"


def validate(model: type[M], written: Any, context: Any = None, also: Iterable[str] = ()) -> M:
    """The model, or an `InputError`. `also` are further keys to offer for a misspelt one."""
    try:
        return model.model_validate(written, context=context)
    except ValidationError as error:
        found = [_problem(details, written) for details in error.errors()]
    problems, explained = [], set[KeyPath]()
    for kind, value, path in _mappings(model, written, ()):
        known = [*_fields(kind), *(() if path else also)]
        for key in _unknown(kind, value):
            problems.append(_unknown_key(key, known, path))
            explained.update([path, (*path, key)])
            if (meant := nearest(str(key), known)) and meant not in value:
                explained.add((*path, meant))
    # A union fails once for each of its forms, and one message is enough.
    others = {problem.key: problem for problem in reversed(found) if problem.key not in explained}
    raise InputError(*problems, *others.values())


def respell(model: type[BaseModel], written: Any) -> tuple[Any, list[Problem]]:
    """A copy with plain slips mended, so that checking can go on, and a problem for each.

    Any other unknown key stays. Its part then counts as faulty, and is looked into no further.
    """
    written, problems = deepcopy(written), []
    for kind, value, path in _mappings(model, written, ()):
        known = list(_fields(kind))
        while key := next(iter(_unknown(kind, value)), None):
            meant = nearest(str(key), known)
            if meant and _is_slip(kind, value, key, meant):
                value[meant] = value.pop(key)
            elif "check" in known:  # an entry, whose model takes any key
                value.clear()
                value["assumes"] = UNREAD
            else:
                break
            problems.append(_unknown_key(key, known, path))
    return written, problems


def _is_slip(kind: type[BaseModel], value: dict[Any, Any], key: Any, meant: str) -> bool:
    """One letter is wrong, or the value is a whole section, and it suits the key that was meant."""
    # Whether a value suits a data set shows only once its files are read.
    if meant in value or kind is DataSpec:
        return False
    if not (OSA.distance(str(key).casefold(), meant) <= 1 or isinstance(value[key], dict)):
        return False
    try:
        kind.model_validate({meant: value[key]})
    except ValidationError as error:
        return all(details["loc"][:1] != (meant,) for details in error.errors())
    return True


def _mappings(
    kind: Any, value: Any, path: KeyPath
) -> Iterator[tuple[type[BaseModel], dict[Any, Any], KeyPath]]:
    """Each that stands for a model, before those within it."""
    origin, arguments = get_origin(kind), get_args(kind)
    if origin in (Annotated, Union, UnionType):
        yield from _mappings(arguments[0], value, path)
    elif origin is list and isinstance(value, list):
        for place, child in enumerate(value):
            yield from _mappings(arguments[0], child, (*path, place))
    elif origin is dict and isinstance(value, dict):
        for key, child in value.items():
            yield from _mappings(arguments[1], child, (*path, key))
    elif isinstance(kind, type) and issubclass(kind, BaseModel) and isinstance(value, dict):
        if kind is Choice:  # which is not written as its fields
            return
        yield kind, value, path
        for key, info in _fields(kind).items():
            yield from _mappings(info.annotation, value.get(key), (*path, key))


def _fields(kind: type[BaseModel]) -> dict[str, FieldInfo]:
    return {info.alias or name: info for name, info in kind.model_fields.items()}


def _unknown(kind: type[BaseModel], value: dict[Any, Any]) -> list[Any]:
    """Keys beside `check` are its options, which the engine holds to that check's model."""
    fields = _fields(kind)
    return [] if "check" in fields and value.get("check") else [k for k in value if k not in fields]


def _unknown_key(key: Any, known: list[str], path: KeyPath) -> Problem:
    unseen = " It holds a no-break space." * ("\u00a0" in str(key))
    return Problem(f"Unknown key `{key}`.{unseen}", suggest(str(key), known), key=(*path, key))


def _problem(details: ErrorDetails, written: Any) -> Problem:
    key = _written_part(details["loc"], written)
    name = next((f"`{part}`" for part in reversed(key) if isinstance(part, str)), "This")
    kind, given, context = details["type"], details["input"], details.get("ctx", {})
    if kind == "missing" and isinstance(details["loc"][-1], str):
        missing = details["loc"][-1]
        return Problem(f"`{missing}` is missing.", "Add it.", key=(*key, missing))
    if kind == "value_error":
        return Problem(str(context["error"]), key=key)
    if given is None or kind == "string_too_short":
        return Problem(f"{name} is empty.", "Give it a value, or remove it.", key=key)
    if kind == "literal_error":
        known = [part.strip("' ") for part in context["expected"].replace(" or ", ",").split(",")]
        return Problem(f"{name} cannot be `{_short(given)}`.", suggest(str(given), known), key=key)
    if expected := _EXPECTED.get(kind.partition("_")[0]):
        colon = kind == "string_type" and isinstance(given, dict)
        mend = "Put quotes around text with `: ` in it." if colon else f"Write {expected}."
        return Problem(f"{name} is `{_short(given)}`, which is not {expected}.", mend, key=key)
    said = details["msg"].replace("Input should", "It should").replace(" after validation", "")
    return Problem(f"{name} cannot be `{_short(given)}`.", f"{said}.", key=key)


def _written_part(location: KeyPath, written: Any) -> KeyPath:
    """The part of pydantic's path that the user wrote. The rest names types and hidden fields."""
    key: list[str | int] = []
    for step in location:
        in_list = isinstance(written, list) and isinstance(step, int) and step < len(written)
        if in_list or (isinstance(written, dict) and step in written):
            key.append(step)
            written = written[step]
    return tuple(key)


def _short(value: Any) -> str:
    text = str(value)
    return text if len(text) <= 60 else f"{text[:57]}..."
