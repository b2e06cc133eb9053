"""Do the items appear in text that the systems may have been trained on?"""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Self

import numpy as np
from pydantic import AfterValidator, Field, PrivateAttr, ValidationInfo, model_validator

from validity.checks.common.item_texts import item_texts
from validity.checks.core import needs
from validity.checks.core.check import Check
from validity.checks.core.exhibits import ordered_table
from validity.checks.core.measurement import Bar, Condition, Measurement, Table, Untested
from validity.checks.core.options import Column, Options, setting_of
from validity.checks.core.wording import Result, Wording
from validity.data.corpus import corpus_files, pieces
from validity.data.scope import Scope
from validity.data.sources import shown
from validity.data.spec import Some, Text
from validity.problems import counted, quoted
from validity.record import Chart, Verdict, amount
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


@dataclass(frozen=True)
class Facts:
    column: str
    searched: int
    overlapping: int
    unsearched: int  # items with too little text
    words: int
    gaps: Floats  # each system's score on overlapping items, minus that on clean ones


def measure(scope: Scope, options: ContaminationOptions) -> Measurement[Facts]:
    if not options.files:
        raise Untested(
            "No training text is given to search.",
            "Name files of the text that the systems were trained on, in `corpus`.",
        )
    column, texts = item_texts(scope, options.text)
    tokens = [words(text) for text in texts]
    phrases = Phrases(tokens, options.ngram, _FEWEST_WORDS)
    searched = phrases.sizes > 0
    if not searched.any():
        raise Untested(
            f"Every text in `{column}` is too short to search for.",
            "Name the column of the items' full texts in `text`, or lower `ngram`.",
        )
    found, lines = np.zeros(len(phrases.text), dtype=bool), []
    source = np.empty(len(found), dtype=object)
    for name, path in options.files.items():
        here, count = phrases.search(map(words, pieces(path, name)))
        source[here & ~found] = name
        found |= here
        lines.append((name, count, len(np.unique(phrases.text[here]))))
    files, counts, hits = zip(*lines, strict=True)
    if max(counts) < phrases.sizes.max() and not found.any():
        raise Untested("The corpus holds next to no text.", "Check the files in `corpus`.")
    items, first = np.unique(phrases.text[found], return_index=True)
    overlapping = np.isin(np.arange(len(texts)), items)
    tables = {"files": Table("The corpus", {"file": files, "words": counts, "items found": hits})}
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
        title = "Items found in the corpus"
        tables["items"] = Table(title, columns, {"phrases found": "share"}, ["phrase"])
    if overlapping.any() and (clean := searched & ~overlapping).any():
        tables["scores"], gaps = _scores(scope, clean, overlapping)
        title = "Scores on clean and on overlapping items"
        charts.append(
            Chart(
                kind="scatter",
                title=title,
                table="scores",
                x="clean",
                y="overlapping",
                series="system",
            )
        )
    return Measurement(
        Interval(float(overlapping[searched].mean())),
        Facts(column, int(searched.sum()), len(items), int((~searched).sum()), sum(counts), gaps),
        tables,
        charts,
        {"unsearched": Condition(Interval(float((overlapping | ~searched).mean())), refutes=False)},
        reservations=_reservations(options.ngram, sum(counts), sum(map(len, tokens))),
        read=[column],
    )


def _reservations(ngram: int, in_corpus: int, in_items: int) -> list[str]:
    found = []
    if ngram > _NGRAM:
        found.append(f"`contamination` needs {ngram} words in a row, not the usual {_NGRAM}.")
    if in_corpus < in_items:
        found.append(f"The corpus has only {counted(in_corpus, 'word')}, fewer than the items.")
    return found


def _scores(scope: Scope, clean: Mask, overlapping: Mask) -> tuple[Table, Floats]:
    scores = {
        "score": row_means(scope.matrix),
        "clean": row_means(scope.matrix[:, clean]),
        "overlapping": row_means(scope.matrix[:, overlapping]),
    }
    gaps = scores["gap"] = scores["overlapping"] - scores["clean"]
    title = "Scores on clean and on overlapping items, which may also differ in difficulty"
    table = ordered_table(title, scores_of(scope).order, {"system": scope.systems}, scores)
    return table, gaps[~np.isnan(gaps)]


def describe(result: Result[ContaminationOptions, Facts]) -> Wording:
    facts, items = result.facts, counted(result.facts.searched, "item")
    corpus = f"the corpus of {counted(facts.words, 'word')}"
    summary = (
        f"The wording of {facts.overlapping:,} of the {items} ({result.found}) turns up in "
        f"{corpus}; the limit is {result.limit}."
        if facts.overlapping
        else f"None of the {items} turns up in {corpus}."
    )
    if facts.unsearched:
        summary += (
            f" There is too little text to search for {counted(facts.unsearched, 'more item')}."
        )
    if result.main is Verdict.SUPPORTED:
        return Wording(
            f"{summary} Other training text was not searched.",
            f"This corpus is no concern for the {items} that could be searched for.",
            f"Give every item's full text (column `{facts.column}`), or lower `ngram`.",
        )
    if len(facts.gaps):
        gap = float(facts.gaps.mean().round(12))
        summary += (
            f" On average, systems score {amount(abs(gap), result.scope.unit)} "
            f"{'higher' if gap >= 0 else 'lower'} on the items found than on the rest."
        )
    clean = facts.searched - facts.overlapping
    return Wording(
        summary,
        f"Only the scores on the {counted(clean, 'clean item')} are free of this corpus."
        if clean
        else "The scores may show recall of this corpus, and not ability.",
        f"Drop or replace the {counted(facts.overlapping, 'item')} found, unless the table shows "
        "that only stock phrases match.",
    )


CHECK = Check(
    name="contamination",
    stage="construct",
    question="Do the items appear in text that the systems may have been trained on?",
    assumes=lambda options: (
        f"Few items appear in {quoted(options.corpus, 3) or 'the training text'}."
    ),
    answers=["contamination"],
    options=ContaminationOptions,
    needs=[needs.items, needs.second_item],
    measure=measure,
    describe=describe,
    statistic="share of items that share a run of words with the corpus",
    unit="share",
    bar=Bar("at_most", (0.05, 0.02, 0.01)),
    method="A count of the items that share `ngram` words in a row with the corpus (13 by "
    "default), whatever the case and punctuation. A shorter item must appear whole. Support must "
    "survive counting items of under five words as found. It speaks of this corpus only, and "
    "misses paraphrases and translations.",
)
