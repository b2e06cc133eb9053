"""Columns that nobody declared, known by the names that people usually give them."""

import re

import numpy as np
import pandas as pd

from validity.data.cells import as_numbers, names_of
from validity.data.rows import Rows
from validity.data.scope import Scope
from validity.stats.arrays import Floats, combine
from validity.stats.words import words

# Patterns for a whole name, without its case, spaces and underscores.
QUESTION = r"(question|problem|stem)(text|statement|body)?|질문|문제"
CHOICES = r"(answer)?(choices|options)"
HASH = "item_hash"  # of each item's text, in harness logs
_PROMPT = r"(user|task|item)?(prompt|input|instruction|query|text|sentence|description)(text)?"
_RESPONSE = (
    r"(model|raw|final|llm)?(response|output|completion|reply|generation|pred|prediction|predicted)"
    r"(text|answer|label)?|(model|final|extracted|parsed|given)(answer|choice)|응답|y(pred|hat)"
)
_KEY = (
    r"(expected|target|gold|reference|correct|true|right)(answer|output|label|option|choice)"
    r"|expected|target|gold|reference|(answer)?key|groundtruth|truth|정답|ytrue"
)


def named(scope: Scope, pattern: str) -> list[str]:
    """The columns whose names fit. One that was taken as an id or as the score is none of them."""
    dataset = scope.dataset
    taken = {*dataset.outcomes, *dataset.origins.get("system", ()), *dataset.origins.get("run", ())}
    return [
        name
        for name in dataset.columns
        if name not in taken and re.fullmatch(pattern, squeezed(name))
    ]


def squeezed(name: str) -> str:
    return re.sub(r"[\s_()-]", "", name.rpartition(".")[2].casefold())


def numbers_in(rows: Rows, column: str) -> Floats:
    """NaN where a cell holds none: a column that nobody asked for must not stop the audit."""
    if column in rows.dataset.frame:
        return rows.of(as_numbers(rows.dataset.frame[column]).values)
    return as_numbers(pd.Series(rows.labels(column))).values


def answer_columns(scope: Scope) -> tuple[str | None, str | None]:
    """Those of each system's reply, and of the right answer."""
    replies = [name for name in named(scope, _RESPONSE) if scope.dataset.level(name) == "row"]
    replies.sort(key=lambda name: name != "response")
    keys = sorted(named(scope, _KEY), key=lambda name: name != "expected")
    for name in named(scope, "answer|label"):  # either, until the rest of the table tells
        rows = scope.rows
        per_item = combine([rows.item, rows.labels(name).codes])[1] == combine([rows.item])[1]
        if replies or (per_item and len(scope.systems) > 1):
            keys.append(name)
        elif squeezed(name) == "answer" and (keys or not per_item):
            replies.append(name)
    return next(iter(replies), None), next(iter(keys), None)


def question_columns(scope: Scope) -> list[str]:
    """Those that hold what was asked, the surest first."""

    def holds_text(name: str) -> bool:
        texts = [text for text in names_of(scope.rows.labels(name))[:200] if text]
        return bool(texts) and bool(np.median([len(words(text)) for text in texts]) >= 2)

    prompts = filter(holds_text, named(scope, _PROMPT))
    return [*named(scope, QUESTION), *prompts, *[HASH] * scope.has(HASH)]
