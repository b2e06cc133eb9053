"""Are the items really different from each other?"""

from dataclasses import dataclass
from os.path import commonprefix
from typing import Any

import numpy as np
import pandas as pd
from pydantic import Field

from validity.checks.common.item_texts import item_texts, usual_column
from validity.checks.core import needs
from validity.checks.core.check import Check
from validity.checks.core.measurement import Bar, Measurement, Table, Untested
from validity.checks.core.options import Column, Options
from validity.checks.core.wording import Remedy, Result, Wording
from validity.data.cells import Labels, constant, names_of, used
from validity.data.scope import Scope
from validity.problems import counted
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


@dataclass(frozen=True)
class Facts:
    column: str
    items: int
    copies: int
    looping: int
    textless: int
    templated: bool


def measure(scope: Scope, options: DiversityOptions) -> Measurement[Facts]:
    column, texts = item_texts(scope, options.text)
    has = np.array([bool(text) for text in texts])
    texts, names = list(filter(None, texts)), np.array(scope.items, dtype=object)[has]
    if len(texts) < 2:
        raise Untested("Only one item has a text.", f"Add items with texts (column `{column}`).")
    if (characters := sum(map(len, texts))) > min(_MOST_CHARACTERS, _MOST_WORK / len(texts)):
        raise Untested(
            f"{len(texts):,} texts of {characters:,} characters in all are too many to compare.",
            "Check one part of the items at a time, with `where`.",
        )
    author = used(scope.item_labels(options.by)[has]) if options.by else constant("all", len(texts))
    same = pd.factorize(np.array([folded(text) for text in texts], dtype=object))[0]
    near = neighbours(texts, options.k, options.similar, author.codes, same)
    tokens = [words(text) for text in texts]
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
            "Each item and the one most like it, the closest first",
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
            "A more diverse subset: no repeats, and the most distinct items first",
            {"item": names[subset], "chrF": likeness[subset]}
            | ({"author": author[subset]} if options.by else {}),
        ),
    }
    if not kept.all():
        tables["repeats"] = _repeats(names, near.group, kept, looping)
    title = "How like each item is to its nearest"
    lenient = f"`diversity` counts duplicates from a chrF of {options.similar:g}, not {_SIMILAR}."
    copies, loopy = int((~kept & ~looping).sum()), int(looping.sum())
    return Measurement(
        Interval(float((~kept).mean())),
        Facts(column, len(texts), copies, loopy, int((~has).sum()), _templated(texts)),
        tables,
        [Chart(kind="bars", title=title, table="likeness", x="items", y="chrF")],
        at_best=Verdict.SUPPORTED if has.all() else Verdict.UNTESTED,
        reservations=[lenient] if options.similar > _SIMILAR else [],
        read=[column],
    )


def _authors(
    author: Labels, tokens: list[list[str]], near: Neighbours, kept: Mask, k: int
) -> Table:
    size = len(author.categories)
    types: list[set[str]] = [set() for _ in range(size)]
    for code, text in zip(author.codes, tokens, strict=True):
        types[code].update(text)
    counts = np.bincount(author.codes, [len(text) for text in tokens]).astype(int)
    columns = {
        "author": [name or "(blank)" for name in names_of(author)],
        "items": np.bincount(author.codes),
        "repeats": group_means(author.codes, (~kept).astype(float), size),
        "words": counts,
        "type-token ratio": ratio(np.array([len(held) for held in types]), counts),
        "chrF within": group_means(author.codes, row_means(near.within.chrf), size),
    }
    if size > 1:
        columns["chrF between"] = group_means(author.codes, row_means(near.between.chrf), size)
    title = f"Variety of words, and likeness to the {k} nearest texts (chrF, from 0 to 1)"
    return Table(title, columns, {"repeats": "share"})


def _histogram(near: Neighbours) -> Table:
    tenths = np.minimum((near.overall.chrf[:, 0] * 10).round(9).astype(int), 9)
    bands = [f"{tenth / 10:.1f} to {(tenth + 1) / 10:.1f}" for tenth in range(10)]
    counts = np.bincount(tenths, minlength=10)
    return Table("Items by their likeness to the nearest", {"chrF": bands, "items": counts})


def _repeats(names: Any, group: Codes, kept: Mask, looping: Mask) -> Table:
    keeper = np.empty(int(group.max()) + 1, dtype=object)
    keeper[group[kept]] = names[kept]
    reasons = [
        "repeats a phrase over and over"
        if looping[at]
        else f"near duplicate of {keeper[group[at]]}"
        for at in np.flatnonzero(~kept)
    ]
    return Table("Items that add nothing", {"item": names[~kept], "reason": reasons})


def _templated(texts: list[str]) -> bool:
    """Much of a typical text is an opening or an ending that all of them share."""
    ends = commonprefix(texts), commonprefix([text[::-1] for text in texts])  # noqa: RUF071 - text
    typical = np.median([len(text) for text in texts])
    return len(set(texts)) > 1 and bool(sum(map(len, ends)) > typical / 4)


def _draft(scope: Scope) -> list[dict[str, Any]]:
    """A template, or a text that only names a kind of item, would pass for duplication."""
    if not scope.has("item") or (column := usual_column(scope)) is None:
        return []
    texts = [text for text in names_of(scope.item_labels(column)) if text]
    if len(texts) <= len(scope.items) / 2 or _templated(texts):
        return []
    if len(scope.items) * sum(map(len, texts)) > _MOST_DRAFTED:
        return []
    authored = scope.has("author") and scope.dataset.level("author") == "item"
    return [{"text": column} | ({"by": "author"} if authored else {})]


def describe(result: Result[DiversityOptions, Facts]) -> Wording:
    facts = result.facts
    repeats, items = facts.copies + facts.looping, counted(facts.items, "item")
    kinds = [
        *([counted(facts.copies, "near duplicate")] if facts.copies else []),
        *([f"{facts.looping:,} with a phrase repeated over and over"] if facts.looping else []),
    ]
    summary = (
        f"Of the {items}, {repeats:,} ({result.found}) {'add' if repeats > 1 else 'adds'} nothing "
        f"new: {' and '.join(kinds)}. The limit is {result.limit}."
        if repeats
        else f"None of the {items} is a near duplicate, or repeats a phrase over and over."
    )
    if facts.textless:
        summary += f" There is no text for {counted(facts.textless, 'more item')}."
    if result.main is Verdict.SUPPORTED:
        return Wording(
            summary,
            f"The {items} with a text are varied enough.",
            f"Give every item's text (column `{facts.column}`).",
        )
    remedy = f"Drop or replace the {counted(repeats, 'item')} in the table of repeats."
    if facts.templated:
        remedy = f"Take the wording that all items share out of `{facts.column}`, and check again."
    return Wording(
        summary,
        f"The benchmark has {counted(facts.items - repeats, 'distinct item')}, not "
        f"{facts.items:,}.",
        Remedy(remedy),
    )


CHECK = Check(
    name="diversity",
    stage="construct",
    question="Are the items really different from each other?",
    assumes="Few items are near duplicates of others, or repeat a phrase over and over.",
    options=DiversityOptions,
    needs=[needs.items],
    measure=measure,
    describe=describe,
    statistic="share of items that are near duplicates or degenerate",
    unit="share",
    bar=Bar("at_most", (0.10, 0.05, 0.02)),
    method="A count. Every two texts are compared by chrF (6-grams of characters, β = 2, spaces "
    "ignored), which sees wording and not meaning. Of each group of near duplicates, all but one "
    "count. A text is degenerate where a phrase comes four times in a row and fills half of it, or "
    "60 words. The type-token ratio falls as words are added, so compare it at like sizes.",
    draft=_draft,
)
