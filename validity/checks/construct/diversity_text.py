"""The words of `diversity`."""

from dataclasses import dataclass

from validity.checks.core.measurement import Untested
from validity.checks.core.wording import Found, Remedy, Wording, Words
from validity.data.pasting import flow
from validity.problems import counted
from validity.record import Verdict

NEAREST = "Each item and the one most like it, the closest first"
SUBSET = "A more diverse subset: no repeats, and the most distinct items first"
LIKENESS = "Items by their likeness to the nearest"
LIKENESS_CHART = "How like each item is to its nearest"
REPEATS = "Items that add nothing"
LOOPS = "repeats a phrase over and over"


@dataclass(frozen=True)
class Facts:
    column: str
    items: int
    copies: int
    looping: int
    textless: int
    templated: bool


def one_text(column: str) -> Untested:
    return Untested("Only one item has a text.", f"Add items with texts (column `{column}`).")


def too_much_text(texts: int, characters: int) -> Untested:
    return Untested(
        f"{texts:,} texts of {characters:,} characters in all are too many to compare.",
        "Check one part of the items at a time, with `where`.",
    )


def would_mislead(column: str) -> str:
    return (
        f"The draft leaves out `diversity`: the texts in `{column}` follow a template or mostly "
        "repeat, which would pass for duplication."
    )


def would_be_slow(column: str, texts: int) -> str:
    return (
        f"The draft leaves out `diversity`, since comparing every two of {texts:,} texts would "
        f"hold it up. To run it, add `- {{check: diversity, text: {flow(column, nested=True)}}}`."
    )


def authors_title(k: int) -> str:
    return f"Variety of words, and likeness to the {k} nearest texts (chrF, from 0 to 1)"


def duplicate_of(item: str) -> str:
    return f"near duplicate of {item}"


def lenient(similar: float, usual: float) -> str:
    return f"`diversity` counts duplicates from a chrF of {similar:g}, not {usual}."


def describe(result: Found[Facts]) -> Wording:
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


WORDS = Words(
    question="Are the items really different from each other?",
    assumes="Few items are near duplicates of others, or repeat a phrase over and over.",
    statistic="share of items that are near duplicates or degenerate",
    method="Every two texts are compared by chrF (6-grams of characters, β = 2, spaces ignored), "
    "which sees wording and not meaning. Of each group of near duplicates, all but one count. A "
    "text is degenerate where a phrase comes four times in a row and fills half of it, or 60 "
    "words. The type-token ratio falls as words are added, so compare it at like sizes.",
    describe=describe,
)
