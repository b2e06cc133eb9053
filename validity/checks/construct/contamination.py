"""Do the items appear in text that the systems may have been trained on?"""

from pathlib import Path
from typing import Annotated, Self

import numpy as np
from pydantic import AfterValidator, Field, PrivateAttr, ValidationInfo, model_validator

from validity.checks.common.item_texts import item_texts
from validity.checks.construct import contamination_text as text
from validity.checks.construct.contamination_text import Facts
from validity.checks.core import needs
from validity.checks.core.check import Check
from validity.checks.core.exhibits import ordered_table, systems_scatter
from validity.checks.core.measurement import Bar, Condition, Measurement, Table
from validity.checks.core.options import Column, Options, setting_of
from validity.checks.core.unknowns import NO_OUTCOMES
from validity.data.corpus import corpus_files, pieces
from validity.data.scope import Scope
from validity.data.sources import shown
from validity.data.spec import Some, Text
from validity.scoring import scores_of
from validity.stats.arrays import Floats, Mask, row_means
from validity.stats.effects import Interval
from validity.stats.phrases import Phrases
from validity.stats.words import words

_NGRAM = 13
_FEWEST_WORDS = 5  # a shorter text turns up anywhere by chance


def _found(written: str, info: ValidationInfo) -> str:
    corpus_files(written, setting_of(info).base)
    return written


class ContaminationOptions(Options):
    text: Column | None = None
    """The column of each item's text, without instructions that all share. By default a column of
    `items` with a usual name, such as `text` or `question`."""
    corpus: Some[Annotated[Text, AfterValidator(_found)]] = []
    """Files, folders or globs of UTF-8 text, CSV or JSON Lines, gzipped or not."""
    ngram: int = Field(_NGRAM, ge=1, le=200)
    """How many words in a row make a match."""
    _files: dict[str, Path] = PrivateAttr(default_factory=dict)

    @property
    def files(self) -> dict[str, Path]:
        """By the name that the record gives them."""
        return self._files

    @model_validator(mode="after")
    def _resolve(self, info: ValidationInfo) -> Self:
        setting = setting_of(info)
        paths = [path for written in self.corpus for path in corpus_files(written, setting.base)]
        self._files = dict(sorted((shown(path, setting.base), path) for path in paths))
        setting.files.extend(self._files.values())
        return self


def measure(scope: Scope, options: ContaminationOptions) -> Measurement[Facts]:
    if not options.files:
        raise text.no_corpus()
    column, texts = item_texts(scope, options.text)
    tokens = list(map(words, texts))
    phrases = Phrases(tokens, options.ngram, _FEWEST_WORDS)
    searched = phrases.sizes > 0
    if not searched.any():
        raise text.texts_too_short(column)
    found, lines = np.zeros(len(phrases.text), dtype=bool), []
    source = np.empty(len(found), dtype=object)
    for name, path in options.files.items():
        here, count = phrases.search(map(words, pieces(path, name)))
        source[here & ~found] = name
        found |= here
        lines.append((name, count, len(np.unique(phrases.text[here]))))
    files, counts, hits = zip(*lines, strict=True)
    if max(counts) < phrases.sizes.max() and not found.any():
        raise text.empty_corpus()
    items, first = np.unique(phrases.text[found], return_index=True)
    overlapping = np.isin(np.arange(len(texts)), items)
    tables = {"files": Table(text.FILES, {"file": files, "words": counts, "items found": hits})}
    charts, gaps = [], np.zeros(0)
    if len(items):
        shares = np.bincount(phrases.text, found)[items] / np.bincount(phrases.text)[items]
        order = np.argsort(-shares, kind="stable")
        items, runs = items[order], np.flatnonzero(found)[first[order]]
        columns = {
            "item": np.array(scope.items, dtype=object)[items],
            "phrases found": shares[order],
            "file": source[runs],
            "phrase": [
                " ".join(tokens[item][start : start + phrases.sizes[item]])
                for item, start in zip(items, phrases.start[runs], strict=True)
            ],
        }
        tables["items"] = Table(text.ITEMS, columns, {"phrases found": "share"}, ["phrase"])
    if overlapping.any() and (clean := searched & ~overlapping).any():
        tables["scores"], gaps = _scores(scope, clean, overlapping)
        charts.append(systems_scatter(text.SCORES_CHART, "scores", "clean", "overlapping"))
    reservations = [text.lenient(options.ngram, _NGRAM)] if options.ngram > _NGRAM else []
    if sum(counts) < sum(map(len, tokens)):
        reservations.append(text.small_corpus(sum(counts)))
    return Measurement(
        Interval(float(overlapping[searched].mean())),
        Facts(column, int(searched.sum()), len(items), int((~searched).sum()), sum(counts), gaps),
        tables,
        charts,
        {"unsearched": Condition(Interval(float((overlapping | ~searched).mean())), refutes=False)},
        reservations=reservations,
        read=[column],
    )


def _scores(scope: Scope, clean: Mask, overlapping: Mask) -> tuple[Table, Floats]:
    scores = {
        "score": row_means(scope.matrix),
        "clean": row_means(scope.matrix[:, clean]),
        "overlapping": row_means(scope.matrix[:, overlapping]),
    }
    gaps = scores["gap"] = scores["overlapping"] - scores["clean"]
    table = ordered_table(text.SCORES, scores_of(scope).order, {"system": scope.systems}, scores)
    return table, gaps[~np.isnan(gaps)]


CHECK = Check(
    name="contamination",
    stage="construct",
    answers=["contamination"],
    options=ContaminationOptions,
    needs=[needs.items, needs.item_means, needs.second_item],
    measure=measure,
    unit="share",
    bar=Bar("at_most", (0.05, 0.02, 0.01)),
    exposure=NO_OUTCOMES,
    **text.WORDS,
)
