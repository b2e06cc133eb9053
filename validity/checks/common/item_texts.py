"""The items' texts, for the checks that read them."""

import numpy as np

from validity.checks.common import item_texts_text as text
from validity.data.dataset import Filter
from validity.data.scope import Scope

USUAL = ("text", "question", "prompt", "instruction", "input")


def usual_column(scope: Scope) -> str | None:
    """Only the `items` table is trusted: in results, `prompt` may be a setting."""
    return next((n for n in USUAL if scope.has(n) and scope.dataset.level(n) == "item"), None)


def item_texts(scope: Scope, column: str | None) -> tuple[str, list[str]]:
    """The column, and the text of each of `scope.items` in the form that enters the score."""
    column = column or usual_column(scope)
    if column is None:
        raise text.no_column()
    own = scope
    if scope.reference is not None and scope.dataset.level(column) == "row":
        own = scope.narrowed(Filter("variant", frozenset([scope.reference])))
    texts = dict(zip(own.items, np.asarray(own.item_labels(column)), strict=True))
    if not any(texts.values()):
        raise text.all_blank(column)
    return column, [texts.get(item, "") for item in scope.items]
