"""The words of `contamination`."""

from dataclasses import dataclass

from validity.checks.core.measurement import Untested
from validity.checks.core.wording import Found, Wording, Words
from validity.problems import counted, quoted
from validity.record import Verdict, amount
from validity.stats.arrays import Floats

FILES = "The corpus"
ITEMS = "Items found in the corpus"
SCORES = "Scores on clean and on overlapping items, which may also differ in difficulty"
SCORES_CHART = "Scores on clean and on overlapping items"


@dataclass(frozen=True)
class Facts:
    column: str
    searched: int
    overlapping: int
    unsearched: int  # items with too little text
    words: int
    gaps: Floats  # each system's score on overlapping items, minus that on clean ones


def no_corpus() -> Untested:
    return Untested(
        "No training text is given to search.",
        "Name files of the text that the systems were trained on, in `corpus`.",
    )


def texts_too_short(column: str) -> Untested:
    return Untested(
        f"Every text in `{column}` is too short to search for.",
        "Name the column of the items' full texts in `text`, or lower `ngram`.",
    )


def empty_corpus() -> Untested:
    return Untested("The corpus holds next to no text.", "Check the files in `corpus`.")


def lenient(ngram: int, usual: int) -> str:
    return f"`contamination` needs {ngram} words in a row, not the usual {usual}."


def small_corpus(words: int) -> str:
    return f"The corpus has only {counted(words, 'word')}, fewer than the items."


def describe(result: Found[Facts]) -> Wording:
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


WORDS = Words(
    question="Do the items appear in text that the systems may have been trained on?",
    assumes=lambda options: (
        f"Few items appear in {quoted(options.corpus, 3) or 'the training text'}."
    ),
    statistic="share of items that share a run of words with the corpus",
    method="Items are counted that share `ngram` words in a row with the corpus (13 by default), "
    "whatever the case and punctuation. A shorter item must appear whole. Support must survive "
    "counting items of under five words as found. It speaks of this corpus only, and misses "
    "paraphrases and translations.",
    describe=describe,
)
