"""The options of an item, and which of them a key or a reply names."""

import json
import re
from string import ascii_lowercase

from validity.checks.common.answer_rules import keys_of, letter_of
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


def place_of(answer: str, choices: list[str]) -> int | None:
    """The option that a text names, by its words or its letter.

    A bare number names none but by its words, since places are counted from 0 as often as from 1.
    """
    bare = [re.sub(r"^\(?[a-z][.):] ", "", option) for option in choices]
    said = folded(answer)
    for texts in (choices, bare):
        for one in (said, said.removesuffix(".")):
            if one and one in texts:
                return texts.index(one)
    letter = (letter_of(answer) or "").lower()
    lettered = all(re.fullmatch("[a-z]", option) for option in choices)
    letters = choices if lettered else list(ascii_lowercase[: len(choices)])
    return letters.index(letter) if letter in letters else None
