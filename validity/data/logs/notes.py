"""Keeps notes few, however many files there are."""

import re
from collections import defaultdict
from collections.abc import Iterable

from validity.problems import counted, listed

_OF_A_KIND = 3


def grouped(notes: Iterable[tuple[str, str]]) -> list[str]:
    """A few notes for each kind among (sentence, file). Names and figures make no new kind."""
    kinds: dict[str, dict[str, list[str]]] = defaultdict(dict)
    for sentence, file in sorted(set(notes)):
        kind = re.sub(r"`[^`]*`(, | and )?|\d[\d.,]*( more)?|s\b", "", sentence)
        kinds[kind].setdefault(sentence, []).append(file)
    lines = []
    for files_of in kinds.values():
        said = sorted(f"{listed(files, 1)}: {sentence}" for sentence, files in files_of.items())
        lines += said[:_OF_A_KIND]
        if rest := len(said[_OF_A_KIND:]):
            lines[-1] += f" {counted(rest, 'more note')} of this kind not shown."
    return lines


def counted_once(copies: Iterable[str]) -> list[str]:
    names = sorted(set(copies))
    note = f"Counted once, as another file holds the same run: {listed(names, 3)}."
    return [note] if names else []
