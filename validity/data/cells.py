"""Cells as labels or as numbers.

A column of text is held as a categorical with sorted names and "" for a blank, so that tidying
and parsing cost one step per distinct value, and no result depends on the order of the rows.
"""

import json
import math
import re
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from validity.stats.arrays import Codes, Floats, Mask, compact, occurring

Labels = pd.Categorical

_WORDS = {
    **dict.fromkeys(["true", "yes", "pass", "passed", "correct"], 1.0),
    **dict.fromkeys(["false", "no", "fail", "failed", "incorrect"], 0.0),
    **dict.fromkeys(["", "na", "n/a", "#n/a", "nan", "null", "none", "-", "–", "—"], math.nan),
    **dict.fromkeys(["not applicable", "해당없음", "해당 없음"], math.nan),
}
# In Korea and Japan, a circle marks a right answer and a cross a wrong one.
_MARKS = {**dict.fromkeys("o○◯〇⭕✓✔✅", 1.0), **dict.fromkeys("x×✕✖✗✘❌", 0.0)}
_INVISIBLE = {"\u00a0": " ", "\u202f": " ", "\u200b": "", "\ufeff": ""}
_GROUPED = re.compile(r"[+-]?[1-9]\d{0,2}(([ ']\d{3})+([.,]\d+)?|(\.\d{3})+,\d+)")
_POINTED_THOUSAND = re.compile(r"[+-]?[1-9]\d{0,2}\.\d{3}")
_POINTS = re.compile(r"(?<=\d) ?(점|点|points?|pts?)$")
_PLAIN = re.compile(r"[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?")
_COMMA = re.compile(r"[+-]?\d*,\d+(e[+-]?\d+)?")
_THOUSANDS = re.compile(r"[+-]?[1-9]\d{0,2}(,\d{3})+(\.\d+)?")


def text_of(value: Any) -> str:
    if isinstance(value, str):
        if value.isascii():
            return value.strip()
        for character, plain in _INVISIBLE.items():  # far quicker than `translate`
            value = value.replace(character, plain)
        return unicodedata.normalize("NFC", value.strip())
    if isinstance(value, bool | np.bool_):
        return str(value).lower()
    if isinstance(value, list | tuple | dict | np.ndarray):
        return json.dumps(
            value if isinstance(value, dict) else list(value), ensure_ascii=False, default=str
        )
    if pd.isna(value):
        return ""
    # An id of 7 turns into 7.0 wherever its column has a gap.
    return str(int(value)) if isinstance(value, float) and value.is_integer() else str(value)


def column_key(name: object) -> str:
    return text_of(name).casefold()


def folded(text: str) -> str:
    """The same for any letter case, and for full-width forms."""
    return unicodedata.normalize("NFKC", text).casefold()


def labelled(codes: Codes, names: Sequence[Any]) -> Labels:
    """Labels from codes into `names`, which may repeat. A code of -1 is a blank."""
    texts = [*map(text_of, names), *([""] if len(codes) and codes.min() < 0 else [])]
    order, unique = pd.factorize(np.array(texts, dtype=object), sort=True)
    narrow = order.astype(np.min_scalar_type(-len(unique) - 1))
    return _labels(narrow[codes], unique)


def as_labels(column: "pd.Series[Any]") -> Labels:
    """The column of a table that has been read, as text."""
    if isinstance(column.array, pd.Categorical):
        return column.array
    codes, unique = pd.factorize(column)
    return labelled(codes, unique.tolist())


def constant(name: str, size: int) -> Labels:
    return labelled(np.zeros(size, dtype=np.int8), [name])


def names_of(labels: Labels) -> list[str]:
    return list(labels.categories)


def used(labels: Labels) -> Labels:
    """Without the names that no row has."""
    seen = occurring(labels.codes, len(labels.categories))
    return labels if seen.all() else _labels(compact(labels.codes)[0], labels.categories[seen])


def among(labels: Labels, names: Any) -> Mask:
    wanted = np.flatnonzero(labels.categories.isin(list(names)))
    if len(wanted) in (0, len(labels.categories)):
        return np.full(len(labels), bool(len(wanted)))
    found: Mask = np.isin(labels.codes, wanted.astype(labels.codes.dtype))
    return found


def stacked(parts: Sequence[Labels]) -> Labels:
    """One column after another."""
    if len(parts) == 1:
        return parts[0]
    names = pd.Index(sorted(set().union(*(part.categories for part in parts))), dtype=object)
    narrow = np.min_scalar_type(-len(names) - 1)
    codes = [names.get_indexer(part.categories).astype(narrow)[part.codes] for part in parts]
    return _labels(np.concatenate(codes), names)


def _labels(codes: Codes, names: Any) -> Labels:
    kind = pd.CategoricalDtype(pd.Index(names, dtype=object))
    return pd.Categorical.from_codes(codes, dtype=kind, validate=False)


@dataclass(frozen=True)
class Numbers:
    """A column read as numbers. `unread` maps each text that is none to the position of a row."""

    values: Floats
    unread: dict[str, int] = field(default_factory=dict)
    ambiguous: set[str] = field(default_factory=set)  # those that could be either of two numbers
    mixed: tuple[int, int] | None = None  # a row in percent, and one that may be or not
    readings: list[str] = field(default_factory=list)  # how anything but a plain number was read


def as_numbers(
    column: "pd.Series[Any]",
    values: Mapping[str, float | None] | None = None,
    *,
    percent: float = 0.01,
) -> Numbers:
    """Read numbers as people write them. `percent` is what `1%` stands for."""
    given = {
        folded(text).replace("−", "-"): math.nan if number is None else number
        for text, number in (values or {}).items()
    }
    # A code is the same code however it is spelt: -1, -1.0 or -1,0.
    codes = {_number(text, decimal=False, pointed=False)[0]: given[text] for text in given}
    if pd.api.types.is_numeric_dtype(column) and not values:
        numbers = column.to_numpy(dtype=float, na_value=np.nan)
        infinite = np.flatnonzero(np.isinf(numbers))
        return Numbers(numbers, {str(numbers[at]): int(at) for at in infinite[:1]})
    labels = used(as_labels(column))
    texts = [folded(name).replace("−", "-") for name in names_of(labels)]
    digits = [_POINTS.sub("", text.removesuffix("%").strip()) for text in texts]
    # 1,234 could be either, so let the rest of the column tell.
    decimal = any(_COMMA.fullmatch(d) and not _THOUSANDS.fullmatch(d) for d in digits)
    pointed = any("." in d or d.count(",") > 1 for d in digits if d[:1].isdigit())
    words = _WORDS | _marks_among([text for text in texts if text not in given])
    numbers, plainly = np.full(len(texts), np.nan), np.zeros(len(texts), dtype=bool)
    unread: dict[str, int] = {}
    ambiguous: set[str] = set()
    readings: dict[str, str] = {}

    def row(code: int) -> int:
        rows = np.flatnonzero(labels.codes == code)
        return int(rows[column.index[rows].argmin()])

    for code, (name, text, plain) in enumerate(zip(names_of(labels), texts, digits, strict=True)):
        number, kind = _number(plain, decimal=decimal, pointed=pointed)
        if text in given or (number is not None and number in codes and text == plain):
            meant = given[text] if text in given else codes[number]
            number, kind = meant, f"code {plain if number is None else number}"
            kind = kind if math.isnan(meant) else None
        elif text in words:
            number, kind = words[text], text or None
        elif number is not None and text.endswith("%"):
            number, kind = number / (1 / percent), "percent"
        else:
            plainly[code] = True
            kind = kind or ("points" if text != plain else None)
        if number is None or math.isinf(number):
            # Finding a row costs a pass over the column, and only the first few get shown.
            unread[name] = row(code) if len(unread) < 8 else -1
            if kind == "ambiguous":
                ambiguous.add(name)
            continue
        numbers[code] = number
        if kind:
            readings.setdefault(
                kind, f"`{name}` as {'blank' if math.isnan(number) else f'{number:g}'}"
            )
    mixed = None
    if "percent" in readings:
        # 85 beside 90%. Or, on a scale up to 100, nothing but 0.85 and its like.
        sizes = np.where(plainly, np.nan_to_num(np.abs(numbers)), 0)
        if sizes.any() and (sizes.max() > 1) == (percent != 1):
            signed = next(code for code, text in enumerate(texts) if text.endswith("%"))
            mixed = row(signed), row(int(sizes.argmax()))
    return Numbers(numbers[labels.codes], unread, ambiguous, mixed, list(readings.values()))


def _marks_among(texts: list[str]) -> dict[str, float]:
    """Not among other numbers or letters. Nor a cross with no circle, which may be a tick."""
    marks = {text: _MARKS.get(text.removesuffix("\ufe0f")) for text in texts[:40]}
    found = {text: mark for text, mark in marks.items() if mark is not None}
    alone = all(text in found or text in _WORDS or text in ("0", "1") for text in texts)
    return found if alone and any(found.values()) else {}


def _number(text: str, *, decimal: bool, pointed: bool) -> tuple[float | None, str | None]:
    if decimal and _POINTED_THOUSAND.fullmatch(text):
        return None, "ambiguous"
    if _GROUPED.fullmatch(text):
        whole = text.replace(".", "") if "," in text else text
        return float(re.sub("[ ']", "", whole).replace(",", ".")), "thousands"
    if _PLAIN.fullmatch(text):
        return float(text), None
    if _THOUSANDS.fullmatch(text) and pointed and not decimal:
        return float(text.replace(",", "")), "thousands"
    if _COMMA.fullmatch(text):
        sure = not _THOUSANDS.fullmatch(text) or (decimal and not pointed)
        return (float(text.replace(",", ".")), "comma") if sure else (None, "ambiguous")
    return None, None
