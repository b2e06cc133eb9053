"""Are the items really different from each other?"""

from os.path import commonprefix
from typing import Any

import numpy as np
import pandas as pd
from pydantic import Field

from validity.checks.common.item_texts import item_texts, usual_column
from validity.checks.construct import diversity_text as text
from validity.checks.construct.diversity_text import Facts
from validity.checks.core import needs
from validity.checks.core.check import Check
from validity.checks.core.measurement import Bar, Measurement, Table
from validity.checks.core.options import Column, Options
from validity.checks.core.unknowns import NO_OUTCOMES
from validity.checks.core.wording import BLANK
from validity.data.cells import Labels, constant, names_of, used
from validity.data.scope import Scope
from validity.record import Chart, Verdict
from validity.stats.arrays import Codes, Mask, group_means, ratio, row_means
from validity.stats.chrf import Neighbours, neighbours
from validity.stats.effects import Interval
from validity.stats.phrases import loops
from validity.stats.words import folded, words

_SIMILAR = 0.8
# Time grows as items × characters. A draft takes on only what needs a few seconds.
_MOST_WORK, _MOST_DRAFTED = 10**12, 5 * 10**9
_MOST_CHARACTERS = 30_000_000


class DiversityOptions(Options):
    text: Column | None = None
    """The column of each item's text, without instructions that all share. By default a column of
    `items` with a usual name, such as `text` or `question`."""
    by: Column | None = None
    """The column of each item's author or source."""
    k: int = Field(5, ge=1, le=50)
    """How many nearest texts each is compared with."""
    similar: float = Field(_SIMILAR, gt=0, le=1)
    """The chrF, from 0 to 1, at which two texts are near duplicates."""


def measure(scope: Scope, options: DiversityOptions) -> Measurement[Facts]:
    column, texts = item_texts(scope, options.text)
    has = np.array(list(map(bool, texts)))
    texts, names = list(filter(None, texts)), np.array(scope.items, dtype=object)[has]
    if len(texts) < 2:
        raise text.one_text(column)
    if (characters := sum(map(len, texts))) > min(_MOST_CHARACTERS, _MOST_WORK / len(texts)):
        raise text.too_much_text(len(texts), characters)
    author = used(scope.item_labels(options.by)[has]) if options.by else constant("all", len(texts))
    same = pd.factorize(np.array(list(map(folded, texts)), dtype=object))[0]
    near = neighbours(texts, options.k, options.similar, author.codes, same)
    tokens = list(map(words, texts))
    looping, likeness = loops(tokens), row_means(near.overall.chrf)
    # Of each group of near duplicates, the least typical text that does not loop is kept.
    order = np.lexsort((likeness.round(10), looping))
    kept = np.zeros(len(texts), dtype=bool)
    kept[order[np.unique(near.group[order], return_index=True)[1]]] = True
    kept &= ~looping
    closest = np.argsort(-near.overall.chrf[:, 0], kind="stable")
    subset = order[kept[order]]
    tables = {
        "authors": _authors(author, tokens, near, kept, options.k),
        "nearest": Table(
            text.NEAREST,
            {
                "item": names[closest],
                "nearest": names[near.overall.index[closest, 0]],
                "chrF": near.overall.chrf[closest, 0],
                f"chrF to the {options.k} nearest": likeness[closest],
            },
            most=200,
        ),
        "likeness": _histogram(near),
        "subset": Table(
            text.SUBSET,
            {"item": names[subset], "chrF": likeness[subset]}
            | ({"author": author[subset]} if options.by else {}),
        ),
    }
    if not kept.all():
        tables["repeats"] = _repeats(names, near.group, kept, looping)
    copies, loopy = int((~kept & ~looping).sum()), int(looping.sum())
    return Measurement(
        Interval(float((~kept).mean())),
        Facts(column, len(texts), copies, loopy, int((~has).sum()), _templated(texts)),
        tables,
        [Chart(kind="bars", title=text.LIKENESS_CHART, table="likeness", x="items", y="chrF")],
        at_best=Verdict.SUPPORTED if has.all() else Verdict.UNTESTED,
        reservations=[text.lenient(options.similar, _SIMILAR)]
        if options.similar > _SIMILAR
        else [],
        read=[column],
    )


def _authors(
    author: Labels, tokens: list[list[str]], near: Neighbours, kept: Mask, k: int
) -> Table:
    size = len(author.categories)
    types: list[set[str]] = [set() for _ in range(size)]
    for code, written in zip(author.codes, tokens, strict=True):
        types[code].update(written)
    counts = np.bincount(author.codes, list(map(len, tokens))).astype(int)
    columns = {
        "author": [name or BLANK for name in names_of(author)],
        "items": np.bincount(author.codes),
        "repeats": group_means(author.codes, (~kept).astype(float), size),
        "words": counts,
        "type-token ratio": ratio(np.array([len(held) for held in types]), counts),
        "chrF within": group_means(author.codes, row_means(near.within.chrf), size),
    }
    if size > 1:
        columns["chrF between"] = group_means(author.codes, row_means(near.between.chrf), size)
    return Table(text.authors_title(k), columns, {"repeats": "share"})


def _histogram(near: Neighbours) -> Table:
    tenths = np.minimum((near.overall.chrf[:, 0] * 10).round(9).astype(int), 9)
    bands = [f"{tenth / 10:.1f} to {(tenth + 1) / 10:.1f}" for tenth in range(10)]
    counts = np.bincount(tenths, minlength=10)
    return Table(text.LIKENESS, {"chrF": bands, "items": counts})


def _repeats(names: Any, group: Codes, kept: Mask, looping: Mask) -> Table:
    keeper = np.empty(int(group.max()) + 1, dtype=object)
    keeper[group[kept]] = names[kept]
    reasons = [
        text.LOOPS if looping[at] else text.duplicate_of(keeper[group[at]])
        for at in np.flatnonzero(~kept)
    ]
    return Table(text.REPEATS, {"item": names[~kept], "reason": reasons})


def _templated(texts: list[str]) -> bool:
    """Much of a typical text is an opening or an ending that all of them share."""
    ends = commonprefix(texts), commonprefix([each[::-1] for each in texts])  # noqa: RUF071 - text
    typical = np.median(list(map(len, texts)))
    return len(set(texts)) > 1 and bool(sum(map(len, ends)) > typical / 4)


def _undrafted(scope: Scope) -> str:
    if not scope.has("item") or (column := usual_column(scope)) is None:
        return ""
    texts = list(filter(None, names_of(scope.item_labels(column))))
    if len(texts) <= len(scope.items) / 2 or _templated(texts):
        return text.would_mislead(column)
    slow = len(scope.items) * sum(map(len, texts)) > _MOST_DRAFTED
    return text.would_be_slow(column, len(texts)) * slow


def _draft(scope: Scope) -> list[dict[str, Any]]:
    if not scope.has("item") or (column := usual_column(scope)) is None or scope.once(_undrafted):
        return []
    authored = scope.has("author") and scope.dataset.level("author") == "item"
    return [{"text": column} | ({"by": "author"} if authored else {})]


CHECK = Check(
    name="diversity",
    stage="construct",
    options=DiversityOptions,
    needs=[needs.items],
    measure=measure,
    unit="share",
    bar=Bar("at_most", (0.10, 0.05, 0.02)),
    draft=_draft,
    undrafted=lambda scope: scope.once(_undrafted),
    exposure=NO_OUTCOMES,
    **text.WORDS,
)
