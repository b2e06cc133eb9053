"""New content for an argument's text, written by changing only the parts that differ.

Loading and dumping the file would rewrap and reindent what its author typed.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from copy import deepcopy
from typing import Any, NamedTuple

from ruamel.yaml import YAML
from ruamel.yaml.nodes import MappingNode, Node, ScalarNode, SequenceNode

from validity.argument.document import parse_document
from validity.data.pasting import flow
from validity.problems import InputError, KeyPath, Problem

Change = tuple[KeyPath, Any]  # None removes what is there
_BARE = re.compile(
    r"-?\d[\d.-]*|\.\.|true|false|yes|no"
)  # read back as typed, so in no need of quotes
_ON_ONE_LINE = 70


class _Splice(NamedTuple):
    start: int
    end: int
    text: str


def changed(content: Any, changes: Iterable[Change]) -> Any:
    """A copy. In a list, a place past the end adds an entry."""
    content = deepcopy(content)
    for path, value in changes:
        content = _put(content, path, value)
    return content


def _put(holder: Any, path: KeyPath, value: Any) -> Any:
    if not path:
        return value
    step, rest = path[0], path[1:]
    if isinstance(step, int):
        entries = holder if isinstance(holder, list) else []
        new = _put(entries[step] if step < len(entries) else None, rest, value)
        return [*entries[:step], *[new] * (new is not None), *entries[step + 1 :]] or None
    keys = holder if isinstance(holder, dict) else {}
    if (new := _put(keys.get(step), rest, value)) is not None:
        return {**keys, step: new}
    return {key: kept for key, kept in keys.items() if key != step} or None


def rewritten(text: str, content: Any) -> str:
    """Comments stay, but for those within an entry that is removed."""
    ending = "\r\n" if "\r\n" in text else "\n"
    plain = text.replace("\r\n", "\n").removesuffix("\n") + "\n"
    old, wanted = parse_document(plain).content, parse_document(_inline(content)).content
    if not (isinstance(old, dict) and isinstance(wanted, dict)):
        raise InputError(Problem("An argument is a mapping of `key: value`.", "Begin a new one."))
    root = YAML(typ="safe", pure=True).compose(plain)
    splices = sorted(_Splicer(plain).within(root, old, wanted), key=lambda splice: splice[:2])
    for start, end, new in reversed(splices):
        plain = plain[:start] + new + plain[end:]
    try:
        sound = parse_document(plain).content == wanted
    except InputError:
        sound = False
    if not sound:
        cause = (
            "This part of the file is written in a way, such as with an alias, that an edit here"
        )
        raise InputError(Problem(f"{cause} would spoil.", "Make this change in a text editor."))
    return plain.replace("\n", ending)


class _Splicer:
    def __init__(self, text: str) -> None:
        self.text = text

    def within(self, node: Any, old: Any, new: Any) -> Iterator[_Splice]:
        """`old` and `new` are collections of one kind."""
        if old == new:
            return
        if node.flow_style:
            yield from self._in_flow(node, old, new)
        elif isinstance(node, MappingNode):
            yield from self._mapping(node, old, new)
        else:
            yield from self._sequence(node, old, new)

    def _in_flow(self, node: Node, old: Any, new: Any) -> Iterator[_Splice]:
        alike = type(old) is type(new) and isinstance(old, dict | list) and len(old) == len(new)
        if alike and isinstance(old, dict) and list(old) == list(new):
            for (_, child), key in zip(node.value, old, strict=False):
                yield from self._in_flow(child, old[key], new[key])
        elif old != new:
            yield _Splice(node.start_mark.index, node.end_mark.index, _inline(new, nested=True))

    def _mapping(self, node: Node, old: dict[str, Any], new: dict[str, Any]) -> Iterator[_Splice]:
        pairs = dict(zip(old, node.value, strict=False))
        first, column = node.value[0][0].start_mark.index, node.value[0][0].start_mark.column
        after_dash = bool(self.text[self._line_start(first) : first].strip())
        place = self._line_after(*node.value[0][::-1]) if after_dash else self._line_start(first)
        for key, value in new.items():
            if key in pairs:
                yield from self._value(pairs[key][0], pairs[key][1], old[key], value)
                place = self._line_after(*pairs[key][::-1])
            else:
                yield _Splice(place, place, _pair(key, value, column))
        for key, (name, child) in pairs.items():
            if key in new:
                continue
            start, end = name.start_mark.index, self._line_after(child, name)
            if after_dash and start == first:  # the dash stays, on a line of its own
                yield _Splice(start - 1, end, "\n")
            else:
                yield _Splice(self._line_start(start), end, "")

    def _value(self, name: Node, node: Any, old: Any, new: Any) -> Iterator[_Splice]:
        if old == new:
            return
        is_block = not (isinstance(node, ScalarNode) or node.flow_style)
        if type(old) is type(new) and new and not isinstance(node, ScalarNode) and old:
            yield from self.within(node, old, new)
            return
        colon = self.text.index(":", name.end_mark.index) + 1
        end, below = self._end(node, name), ""
        after = self.text.index("\n", end) + 1
        if _needs_lines(new):
            below = _lines(new, name.start_mark.column + 2)
            yield _Splice(after, after, below)
        if is_block:  # a comment after the key stays
            yield _Splice(self.text.index("\n", colon) + 1, after, "")
        yield _Splice(colon, colon if is_block else end, "" if below else f" {_inline(new)}")

    def _sequence(self, node: Node, old: list[Any], new: list[Any]) -> Iterator[_Splice]:
        head = _alike_at_first(old, new)
        tail = _alike_at_first(old[head:][::-1], new[head:][::-1])
        gone, come = range(head, len(old) - tail), new[head : len(new) - tail]
        children = node.value
        if len(gone) == len(come) and all(
            isinstance(old[at], dict) and isinstance(new[at], dict) and set(old[at]) & set(new[at])
            for at in gone
        ):
            for at in gone:
                yield from self.within(children[at], old[at], new[at])
            return
        dashes = [self.text.rindex("-", 0, child.start_mark.index) for child in children]
        place = self._line_after(children[head - 1]) if head else self._line_start(dashes[0])
        yield _Splice(place, place, _lines(come, dashes[0] - self._line_start(dashes[0])))
        for at in gone:
            yield _Splice(self._line_start(dashes[at]), self._line_after(children[at]), "")

    def _end(self, node: Node, name: Node | None = None) -> int:
        """Of its last character. The mark of a block, or of nothing, lies past any comments."""
        if isinstance(node, MappingNode | SequenceNode) and not node.flow_style:
            last = node.value[-1]
            return self._end(*last[::-1]) if isinstance(node, MappingNode) else self._end(last)
        start, end = node.start_mark.index, node.end_mark.index
        if name and start == end:
            return self.text.index(":", name.end_mark.index) + 1
        return int(start + len(self.text[start:end].rstrip()))

    def _line_after(self, node: Node, name: Node | None = None) -> int:
        return self.text.index("\n", self._end(node, name)) + 1

    def _line_start(self, index: int) -> int:
        return self.text.rfind("\n", 0, index) + 1


def _alike_at_first(one: Sequence[Any], other: Sequence[Any]) -> int:
    pairs = list(zip(one, other, strict=False))
    return next((at for at, (a, b) in enumerate(pairs) if a != b), len(pairs))


def _inline(value: Any, *, nested: bool = False) -> str:
    if isinstance(value, dict):
        pairs = (f"{_inline(k, nested=True)}: {_inline(v, nested=True)}" for k, v in value.items())
        return f"{{{', '.join(pairs)}}}"
    if isinstance(value, list | tuple):
        return f"[{', '.join(_inline(part, nested=True) for part in value)}]"
    return (
        value if isinstance(value, str) and _BARE.fullmatch(value) else flow(value, nested=nested)
    )


def _needs_lines(value: Any) -> bool:
    if isinstance(value, list):
        return any(isinstance(part, dict) and part for part in value)
    nests = isinstance(value, dict) and any(map(_needs_lines, value.values()))
    return nests or (isinstance(value, dict) and len(_inline(value)) > _ON_ONE_LINE)


def _pair(key: str, value: Any, column: int) -> str:
    name = f"{' ' * column}{_inline(key, nested=True)}:"
    as_lines = _needs_lines(value) or (isinstance(value, dict) and value and column < 4)
    return f"{name}\n{_lines(value, column + 2)}" if as_lines else f"{name} {_inline(value)}\n"


def _lines(value: Any, column: int) -> str:
    if isinstance(value, dict):
        return "".join(_pair(key, part, column) for key, part in value.items())
    entries = (
        _lines(part, column + 2).lstrip()
        if isinstance(part, dict) and part
        else f"{_inline(part)}\n"
        for part in value
    )
    return "".join(f"{' ' * column}- {entry}" for entry in entries)
