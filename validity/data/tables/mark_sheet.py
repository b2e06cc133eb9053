"""What each column and row of a mark sheet or a leaderboard is: a name, a mark or a summary."""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass

import numpy as np

from validity.data.cells import among, as_numbers, names_of
from validity.data.tables.column_kinds import names, numbers_the_rows, words_of
from validity.data.tables.input_table import InputTable
from validity.stats.arrays import Floats, Mask

_SUMMARY = (
    r"total|subtotal|sum|overall|average|avg|mean|median|rank|ranking|percentile|percent|pct"
    r"|percentage|gpa|\w*합계|\w*평균|총점|소계|\w*석차|순위|등수|백분위|등급"
)
_ATTRIBUTE = (
    r"id|age|gender|sex|year|date|timestamp|attendance|absence|param|parameter|elo|vote|cost|price"
    r"|usd|latency|duration|token|se|sd|std|stderr|ci|temperature|비용|학번|학년|나이|성별"
)
# These say so only as the whole name: `Section 2` and `Time zones` are items.
_SUMMARY_ALONE = r"(final |raw )?(score|grade|mark|point|result)|final|position|place|점수|성적"
_ATTRIBUTE_ALONE = (
    r"class|group|section|cohort|form|room|seat|school|n|shot|num fewshot|version|seed"
    r"|(model )?size( \w+)?|context( length| window)?|time( taken| spent)?( s| sec| min| ms)?"
    r"|minute|second|반|분반|조|\w*시간( \w)?"
)
_NUMBERED = (
    r"(q|qn|question|item|i|task|problem|p|ex|exercise|scenario|문항|문제|문)?\s*\d+\s*([a-z]|번)?"
)
_FULL_MARKS = (
    r"(max|maximum|full|possible|available) (mark|point|score)s?|out of|배점|만점"
    r"|(mark|point)s? (possible|available)"
)
_SUMMARY_ROW = (
    r"((class|grand|item|question) )?(totals?|average|avg|mean|median|sum)|overall|sd|std|stdev"
    r"|std dev|standard deviation|difficulty|facility|(\w+ )?(합계|평균)|표준편차|정답률"
)


@dataclass(frozen=True)
class Columns:
    marks: dict[str, Floats]
    summaries: list[str]
    attributes: list[str]


def is_numbered_item(header: str) -> bool:
    return re.fullmatch(_NUMBERED, " ".join(words_of(header))) is not None


def naming_column(table: InputTable, taken: Collection[str] = ()) -> list[str]:
    """What tells the rows apart: an id or a name, else names together, else a numbering."""
    free = {key: written for key, written in table.headers.items() if key not in taken}
    numberings = [key for key in free if _counts_off(table, key)]
    named = [
        key
        for key, written in free.items()
        if key not in numberings
        and any(names(kind, written) for kind in ("taker", "system", "id"))
        and (_is_text(table, key) or names("id", written) or len(words_of(written)) == 1)
    ]
    first = [key for key in free if key not in numberings][:1]
    candidates = named or [key for key in first if _is_text(table, key)]
    for key in [*candidates, *numberings]:
        filled = table.labels(key)[~among(table.labels(key), [""])]
        if 2 * len(filled) > len(table.frame) and len(filled.unique()) == len(filled):
            return [key]
    return candidates


def columns_of(
    table: InputTable, taken: Collection[str], values: Mapping[str, float | None]
) -> Columns:
    """Of the columns that have no other part. A stray word is reported once marks are read."""
    marks, summaries, attributes = {}, [], []
    for key, written in table.headers.items():
        if key in taken:
            continue
        numbers = as_numbers(table.frame[key], values)
        texts = [text for text in names_of(table.labels(key)) if text]
        # An item that nobody answered is still an item, and so is `64.2 (5-shot)`.
        figures = 2 * sum(text[0].isdigit() for text in texts) > len(texts)
        numeric = figures or _mostly_numbers(table, key, numbers.values)
        if is_numbered_item(written) or (
            numeric and written and not _says_what_it_is(table, key, written)
        ):
            marks[key] = numbers.values
        elif is_summary(written):
            summaries.append(key)
        else:
            attributes.append(key)
    for key in _derived(marks, table.headers):
        summaries.append(key)
        del marks[key]
    return Columns(marks, summaries, attributes)


def off_the_scale(marks: Mapping[str, Floats]) -> list[str]:
    """Those whose usual value is far from the others', as an age or a rating among fractions."""
    known = {key: own[~np.isnan(own)] for key, own in marks.items() if not np.isnan(own).all()}
    if len(known) < 2:
        return []
    top = np.quantile([own.max() for own in known.values()], 0.5, method="lower")
    above = [key for key, own in known.items() if np.median(own) > 3 * max(top, 1)]
    below = [key for key, own in known.items() if top > 10 and own.max() <= 1 and (own % 1).any()]
    return [key for key in above + below if not is_numbered_item(key)]


def summary_rows(table: InputTable, marks: Mapping[str, Floats]) -> tuple[Mask, int | None]:
    """The rows of no system, and the place of that which gives each item's full marks."""
    texts = [table.labels(key) for key in table.headers if key not in marks]

    def called(pattern: str) -> Mask:
        found = np.zeros(len(table.frame), dtype=bool)
        for labels in texts:
            fitting = [t for t in names_of(labels) if re.fullmatch(pattern, " ".join(words_of(t)))]
            # An attribute, such as a level `average`, recurs. The name of such a row does not.
            found |= among(labels, [t for t in fitting if (labels == t).sum() == 1])
        return found

    full, summaries = called(_FULL_MARKS), called(_SUMMARY_ROW)
    highest, lowest = called("max|maximum|highest|최고점?"), called("min|minimum|lowest|최저점?")
    grid = np.column_stack(list(marks.values()))
    others = grid[~(full | summaries | highest | lowest)]
    # People are called Max and Min too.
    top, bottom = np.fmax.reduce(others, initial=-np.inf), np.fmin.reduce(others, initial=np.inf)
    lowest &= (grid == bottom).all(axis=1)
    highest &= (grid >= top).all(axis=1)
    # Below the marks, it may be only the highest that anybody got.
    full |= highest & ((grid > top).any(axis=1) | (np.arange(len(grid)) == 0))
    return full | summaries | highest | lowest, int(full.argmax()) if full.any() else None


def is_summary(header: str) -> bool:
    return header.strip() == "%" or _called(header, _SUMMARY, _SUMMARY_ALONE)


def _says_what_it_is(table: InputTable, key: str, header: str) -> bool:
    return (
        is_summary(header)
        or _called(header, _ATTRIBUTE, _ATTRIBUTE_ALONE)
        or names("taker", header)
        or numbers_the_rows(table, key)
    )


def _called(header: str, anywhere: str, alone: str) -> bool:
    words = words_of(header)
    return bool(re.fullmatch(f"({alone})s?", " ".join(words))) or any(
        re.fullmatch(f"({anywhere})s?", word) for word in words
    )


def _mostly_numbers(table: InputTable, key: str, values: Floats) -> bool:
    """A column of `yes` and `no` is more often a fact about the row than an item."""
    labels = table.labels(key)
    flags = {text.casefold() for text in names_of(labels)} <= {"yes", "no", ""}
    known = (~np.isnan(values)).sum()
    words = among(labels, as_numbers(table.frame[key]).unread) & np.isnan(values)
    return bool(known > words.sum()) and not flags


def _is_text(table: InputTable, key: str) -> bool:
    return not _mostly_numbers(table, key, as_numbers(table.frame[key]).values)


def _counts_off(table: InputTable, key: str) -> bool:
    values = as_numbers(table.frame[key]).values
    values = values[~np.isnan(values)]
    in_order = len(values) > 1 and values[0] in (0, 1) and bool((np.diff(values) == 1).all())
    return in_order and numbers_the_rows(table, key)


def _derived(marks: Mapping[str, Floats], headers: Mapping[str, str]) -> list[str]:
    """Those at either end that are the sum, the mean or the percentage of the rest, by any name."""
    keys, found = list(marks), list[str]()
    for ends in (keys[-2:], keys[-1:], keys[:1]):
        rest = [marks[key] for key in keys if key not in (*ends, *found)]
        if len(rest) < 2 or any(is_numbered_item(headers[key]) for key in ends):
            continue
        total = np.nansum(rest, axis=0)
        if all(_in_proportion(marks[key], total, len(rest)) for key in ends):
            found += [key for key in ends if key not in found]
    return found


def _in_proportion(values: Floats, total: Floats, items: int) -> bool:
    known = ~np.isnan(values)
    values, total = values[known], total[known]
    if len(np.unique(total)) < 3:
        return False
    digits = next((d for d in range(4) if np.allclose(values, values.round(d), 0, 1e-9)), 4)
    rounding = 0.51 * 10.0**-digits
    # Where rounding is as large as the differences, any item would pass for a mean.
    return bool(np.ptp(values) > 10 * rounding or np.array_equal(values, total)) and any(
        np.allclose(values, total * by, 0, rounding) for by in (1, 1 / items, 100 / items)
    )
