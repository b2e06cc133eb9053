"""A form's fields, made from a model's schema, with the data's own names as choices."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal

from validity.checks.core.check import AnyCheck
from validity.checks.core.options import NAMES
from validity.data.cells import names_of
from validity.data.dataset import Dataset
from validity.data.planned import Planned
from validity.problems import KeyPath

Kind = Literal["text", "prose", "number", "date", "choice", "several", "list", "pairs"]
Names = Mapping[str, Sequence[str]]
_NUMERIC = ("number", "integer")


@dataclass(frozen=True)
class Field:
    at: KeyPath  # its place within what the form edits
    label: str
    kind: Kind = "text"
    value: Any = None
    choices: Mapping[str, str] | None = None  # value → label. For `pairs`, suggestions of keys
    hint: str = ""
    required: bool = False
    default: str = ""
    further: bool = False  # folded at first


def as_list(value: Any) -> list[Any]:
    return [] if value is None else value if isinstance(value, list) else [value]


def mapping(value: Any) -> dict[str, Any]:
    """A broken argument may have anything in any place."""
    return value if isinstance(value, dict) else {}


def same(names: Sequence[str]) -> dict[str, str]:
    return {name: name for name in names}


def names_in(dataset: Dataset | None) -> Names:
    """Empty before there are data, so that a name is typed and not chosen."""
    if dataset is None or isinstance(dataset, Planned):
        return {}
    columns = [name for name in dataset.columns if dataset.has(name)]
    variants = names_of(dataset.labels("variant")) if dataset.has("variant") else []
    found = {"column": columns, "system": dataset.systems, "variant": variants}
    return found | {"metric": list(dict.fromkeys([dataset.headline, *dataset.declared, *columns]))}


def of_a_check(check: AnyCheck, entry: Mapping[str, Any], names: Names) -> Iterator[Field]:
    schema = check.options.model_json_schema()
    for name, part in schema.get("properties", {}).items():
        yield _field(name, part, schema, entry.get(name), names)


def _field(
    name: str, part: dict[str, Any], whole: dict[str, Any], value: Any, names: Names
) -> Field:
    forms = [_resolved(form, whole) for form in part.get("anyOf", [part])]
    forms = [form for form in forms if form.get("type") != "null"]
    if not isinstance(value, dict):  # a list is the simpler to fill in, where one will do
        forms.sort(key=lambda form: form.get("type") != "array")
    kind, choices = _control(forms[0], whole, names)
    if forms[1:] and kind in ("number", "choice"):  # such as a number, or else a column
        kind, choices = "text", None
    default = part.get("default")
    return Field(
        (name,),
        name.replace("_", " ").capitalize(),
        kind,
        value,
        choices,
        " ".join(part.get("description", "").split()),
        required=name in whole.get("required", []),
        default="" if default in (None, [], {}) else str(default).lower(),
    )


def _control(
    form: dict[str, Any], whole: dict[str, Any], names: Names
) -> tuple[Kind, Mapping[str, str] | None]:
    if form.get("type") == "array":
        kind, choices = _control(_resolved(form.get("items", {}), whole), whole, names)
        return ("several", choices) if kind == "choice" else ("list", None)
    if form.get("type") == "object":
        return "pairs", same(list(form.get("properties", names.get("column", []))))
    if form.get("type") == "boolean":
        return "choice", {"true": "yes", "false": "no"}
    if known := form.get("enum") or names.get(form.get(NAMES, "")):
        return "choice", same([*map(str, known)])
    return "number" if form.get("type") in _NUMERIC else "text", None


def _resolved(form: dict[str, Any], whole: dict[str, Any]) -> dict[str, Any]:
    return dict(whole["$defs"][form["$ref"].rpartition("/")[2]]) if "$ref" in form else form
