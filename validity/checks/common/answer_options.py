"""For `item-quality`: keys that no system could have given."""

import json
import re
from string import ascii_lowercase

from validity.checks.common.answer_rules import keys_of
from validity.stats.words import folded


def choices_in(cell: str) -> list[str]:
    """Options from a JSON list or mapping, `A-D`, `ABCD`, their number, or a separated text."""
    try:
        read = json.loads(cell)
    except (ValueError, RecursionError):
        read = None
    if isinstance(read, dict):
        read = read.get("label", list(read))
    if isinstance(read, list):
        return [folded(str(option)) for option in read]
    text = folded(cell)
    if span := re.fullmatch(r"a ?(?:-|–|to) ?([b-z])", text):
        return list(ascii_lowercase[: ascii_lowercase.index(span[1]) + 1])
    if len(text) > 1 and ascii_lowercase.startswith(text):
        return list(text)
    if isinstance(read, int) and 1 < read <= len(ascii_lowercase):
        return list(ascii_lowercase[:read])
    mark = next((mark for mark in "\n|;" if mark in cell), ",")
    return [folded(part.strip(" []\"'")) for part in cell.split(mark)]


def is_among(expected: str, choices: list[str]) -> bool:
    """As an option's text, its letter, or its place counted from 0 or from 1."""
    letters = ascii_lowercase[: len(choices)]
    lettered = all(re.fullmatch("[a-z]", option) for option in choices)
    known = {*choices, *map(str, range(len(choices) + 1)), *([] if lettered else letters)}
    known |= {re.sub(r"^\(?[a-z][.):] ", "", option) for option in choices}
    return any(
        folded(key) in known or folded(key).strip("().") in known for key in keys_of(expected)
    )
