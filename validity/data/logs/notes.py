"""Keeps notes few, however many files there are."""

import re
from collections import defaultdict
from collections.abc import Iterable

from validity.problems import counted, listed


def grouped(notes: Iterable[tuple[str, str]]) -> list[str]:
    """One note for each kind among (sentence, file). Names and figures do not make a new kind."""
    kinds: dict[str, dict[str, str]] = defaultdict(dict)
    for sentence, file in sorted(notes):
        kind = re.sub(r"`[^`]*`(, | and )?|\d[\d.,]*( more)?|s\b", "", sentence)
        kinds[kind].setdefault(file, sentence)
    lines = []
    for by_file in kinds.values():
        file, *others = sorted(by_file)
        if len(set(by_file.values())) == 1:
            lines.append(f"{listed([file, *others], 1)}: {by_file[file]}")
        else:
            rest = counted(len(others), "other file")
            lines.append(f"{file}: {by_file[file]} Likewise for {rest}.")
    return lines


def counted_once(copies: Iterable[str]) -> list[str]:
    names = sorted(set(copies))
    note = f"Counted once, as another file holds the same run: {listed(names, 3)}."
    return [note] if names else []
