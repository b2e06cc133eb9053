"""The mends that messages offer, as changes to the argument that a button can make."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from validity.argument.editing import Change
from validity.data.pasting import flow
from validity.problems import KeyPath, Offer, listed

_PLACEHOLDER = re.compile(r"\b(NAME|COLUMN|NUMBER|LOW|HIGH|FILE|VALUE|YOUR_\w+)\b")
_TO_FILL_IN = re.compile(rf"`\w+: [^`]*{_PLACEHOLDER.pattern}[^`]*`( \(`--[^`]*`\))?")
_MERGED = ("columns", "metrics", "where")
_LABELS = {
    "columns": "use these columns",
    "metrics": "score it this way",
    "scoring": "score it this way",
    "layout": "read it in this layout",
    "where": "keep these rows",
    "suite": "read it as totals on several benchmarks",
    "own_failures": "count these as the system's own failures",
    "cluster": "treat the items as sampled in groups",
}


@dataclass(frozen=True)
class Mend:
    label: str
    changes: list[Change]


def mends_in(
    said: str, offers: Mapping[str, Offer], content: Any, data: str, key: KeyPath = ()
) -> Iterator[Mend]:
    """`key` is the place that the message is about, and `data` the data set that it may mend."""
    offered = [text for text in offers if text in said]
    for text in sorted(offered, key=said.index):
        offer = offers[text]
        if offer.meant:
            yield from _respelt(content, key, *offer.meant)
        elif not any(text in other for other in offered if other != text):
            yield from keyed(offer.keys, data)


def plainly(said: str, offers: Mapping[str, Offer]) -> str:
    """With words in place of each line to paste, which is of no use in a browser."""
    for text in sorted(offers, key=len, reverse=True):
        if (keys := offers[text].keys) and not _PLACEHOLDER.search(text):
            said = said.replace(text, _in_words(keys))
    return _TO_FILL_IN.sub("use the form under Data", said)


def _in_words(value: Any) -> str:
    if isinstance(value, Mapping):
        nested = (
            _in_words(part) if key in _MERGED else f"{key.replace('_', ' ')} {_in_words(part)}"
            for key, part in value.items()
        )
        return "; ".join(nested)
    return listed(map(_in_words, value), 8) if isinstance(value, list) else _typed(value)


def _typed(value: Any) -> str:
    return f"“{value}”" if isinstance(value, str) else flow(value)


def keyed(keys: Mapping[str, Any], data: str) -> Iterator[Mend]:
    """None where the user has a name or a number to fill in, for which there is a form."""
    if not _PLACEHOLDER.search(flow(dict(keys))):
        what = " and ".join(dict.fromkeys(_LABELS.get(k, f"set its {k}") for k in keys))
        changes = [change for k, v in keys.items() for change in _leaves(("data", data, k), v)]
        if len(changes) == 1 and changes[0][0][-1] == "higher_is_better":
            what = f"{'higher' if changes[0][1] else 'lower'} is better"
        simple = [f": {v}" for v in keys.values() if isinstance(v, str)]
        yield Mend(what.capitalize() + "".join(simple[:1]), changes)


def _leaves(path: KeyPath, value: Any) -> Iterator[Change]:
    """A mend to one column or metric keeps the others."""
    if path[2] in _MERGED and len(path) < 4 + (path[2] == "metrics") and isinstance(value, dict):
        for key, part in value.items():
            yield from _leaves((*path, key), part)
    else:
        yield path, value


def _respelt(content: Any, key: KeyPath, typed: str, meant: str) -> Iterator[Mend]:
    for step in key:
        try:
            content = content[step]
        except (LookupError, TypeError):
            return
    if key and key[-1] == typed:
        yield Mend(f"Use “{meant}”", [((*key[:-1], meant), content), (key, None)])
    elif (new := _replaced(content, typed, meant)) != content and key:
        yield Mend(f"Use “{meant}”", [(key, new)])


def _replaced(value: Any, typed: str, meant: str) -> Any:
    if isinstance(value, dict):
        return {_replaced(k, typed, meant): _replaced(v, typed, meant) for k, v in value.items()}
    if isinstance(value, list):
        return [_replaced(part, typed, meant) for part in value]
    return meant if value == typed else value
