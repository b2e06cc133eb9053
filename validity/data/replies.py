"""Each system's reply and the right answer: which columns hold them, and how they compare."""

import re
from collections import Counter
from collections.abc import Sequence

import numpy as np
from rapidfuzz import process
from rapidfuzz.distance import Indel

from validity.data.cells import Labels, column_key, folded, names_of
from validity.data.columns import usually_named
from validity.data.dataset import Dataset
from validity.problems import InputError, Problem, quoted, suggest
from validity.stats.arrays import Floats, combine, per_group


def column_for(dataset: Dataset, ours: str) -> tuple[str, list[str]]:
    """The column that holds `response` or `expected`, and a note if it was found by its name."""
    mapped = {column_key(key): theirs for key, theirs in dataset.spec.columns.items()}.get(ours)
    if mapped and ours not in dataset.frame:  # a column of the items table
        if not dataset.has(mapped[0]):
            cause = f"There is no column `{mapped[0]}`."
            mend = suggest(mapped[0], dataset.columns)
            raise InputError(Problem(cause, mend, key=("columns", ours)))
        return column_key(mapped[0]), []
    if dataset.has(ours):
        return ours, []
    found = usually_named(ours, dataset.columns)
    if len(found) == 1:
        return found[0], [f"Column `{found[0]}` taken as `{ours}`."]
    method = dataset.spec.scoring.method
    cause = f"`{method}` needs a column `{ours}`, and "
    cause += f"it could be any of {quoted(found)}." if found else "there is none."
    mend = f"Name it: `columns: {{{ours}: NAME}}` (`--column {ours}=NAME`)."
    mend += " It may stand in the `items` table." * (ours == "expected" and not found)
    raise InputError(Problem(cause, mend, key=("scoring",)))


def as_classes(classes: Sequence[str], texts: Sequence[str]) -> list[str]:
    """Each text as the one class that it spells, whatever its case, or else as it is."""
    exact, counts = set(classes), Counter(map(_plain, set(classes)))
    spelt = {_plain(name): name for name in classes if counts[_plain(name)] == 1}
    return [text if text in exact else spelt.get(_plain(text), text) for text in texts]


def spelt_alike(classes: Sequence[str]) -> list[str]:
    """One spelling for each class. Single letters keep their case, as in reading characters."""
    first = {_plain(name): name for name in reversed(classes)}
    return [first[_plain(name)] if len(name) > 1 else name for name in classes]


def likeness(responses: Labels, references: Labels) -> Floats:
    """From 0 to 1, by the characters that two texts share in order."""
    pair, size = combine([responses.codes, references.codes])
    said, due = (
        np.array(names_of(side), dtype=object)[per_group(pair, side.codes, size)].tolist()
        for side in (responses, references)
    )
    shares = process.cpdist(said, due, scorer=Indel.normalized_similarity, dtype=np.float64)
    return np.asarray(shares, dtype=float)[pair]


def _plain(text: str) -> str:
    text = re.sub(r"(?<=\d)[.,]0+$", "", folded(text))
    return {"true": "1", "false": "0"}.get(text, text)
