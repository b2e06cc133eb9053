"""Keys of a data set, written so that they can be pasted into an argument or a shell."""

import json
import re
import shlex
from collections.abc import Iterable, Mapping
from typing import Any

from validity.data.spec import DataSpec, MetricSpec
from validity.problems import Offer, offered

_KEYWORDS = ("null", "true", "false", "yes", "no", "on", "off")  # of YAML


def flow(value: Any, *, nested: bool = False) -> str:
    """A value as YAML on one line, in quotes wherever it could be misread."""
    if isinstance(value, dict):
        pairs = (f"{_key(k)}: {flow(v, nested=True)}" for k, v in value.items())
        return f"{{{', '.join(pairs)}}}"
    if isinstance(value, list):
        return f"[{', '.join(flow(part, nested=True) for part in value)}]"
    if isinstance(value, str):
        plain = r"[^\W\d]|\.\.?/", r"[\w ./()'-]*" if nested else r"[\w ./()',?-]*"
        if re.fullmatch(f"({plain[0]}){plain[1]}(?<! )", value) and value.lower() not in _KEYWORDS:
            return value
        return "".join(map(_escaped, json.dumps(value, ensure_ascii=False)))
    return json.dumps(int(value) if isinstance(value, float) and value.is_integer() else value)


def flag(name: str, value: str) -> str:
    return f"--{name} {shlex.quote(value)}"


def commas(names: Iterable[str]) -> str:
    """A flag's list of names. One that holds a comma is quoted, as in CSV."""
    names = list(names)
    awkward = any("," in name for name in names) or (len(names) > 1 and '"' in "".join(names))
    return ",".join('"' + name.replace('"', '""') + '"' if awkward else name for name in names)


def paste(keys: Mapping[str, Any], *flags: str) -> str:
    """Keys for an argument and, in brackets, the flags that do the same."""
    lines = " and ".join(f"`{key}: {flow(value)}`" for key, value in keys.items())
    return offered(f"{lines} (`{' '.join(flags)}`)" if flags else lines, Offer(keys))


def paste_values(metric: str, spec: MetricSpec, values: Mapping[str, str | None]) -> str:
    """The metric's whole entry, so that pasting it loses nothing, with further `values`."""
    entry = spec.model_dump(mode="json", exclude_defaults=True)
    entry["values"] = {**spec.values, **values}
    flags = [flag("value", f"{text}={number or 'null'}") for text, number in values.items()]
    return paste({"metrics": {metric: entry}}, *(flags if metric == "score" else []))


def paste_where(spec: DataSpec, column: str, value: str, *, negated: bool = False) -> str:
    """The whole of `where`, with a further part."""
    where = spec.model_dump(mode="json")["where"] | {column: {"not": value} if negated else value}
    flags = [flag("where", f"{column}{'!' * negated}={commas([value])}")]
    return paste({"where": where}, *(flags if "=" not in column else []))


def _key(name: Any) -> str:
    whole = isinstance(name, str) and re.fullmatch("0|-?[1-9][0-9]*", name)
    return str(name) if whole else flow(name, nested=True)


def _escaped(character: str) -> str:
    # JSON would split an emoji into two halves, which YAML does not join again.
    if character.isprintable() and character != "`":
        return character
    code = ord(character)
    return f"\\u{code:04x}" if code < 2**16 else f"\\U{code:08x}"
