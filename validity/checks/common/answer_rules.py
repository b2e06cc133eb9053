"""Rules that score a response against what was expected, from 0 to 1.

Each is a pure function of two texts. Where `expected` is a JSON list, as harnesses write several
accepted answers, the response gets its best score against any of them. A blank key accepts nothing.
"""

import json
import math
import re
import unicodedata
from collections import Counter
from collections.abc import Callable

import numpy as np
from rapidfuzz.distance import LCSseq

from validity.data.cells import Labels
from validity.stats.arrays import Floats, combine, per_group
from validity.stats.words import folded, words

COSINE_WEIGHT, SEQUENCE_WEIGHT, GATE = 0.6, 0.4, 0.75

# A lower-case letter is a choice only where no sentence goes on from it: "the answer is a mystery".
_LETTER = r"[\s*_$`\"'(\[{:：]*([A-HJ-Z](?![\w'’])|I(?!['’\w]| [a-z])|[a-z](?= *(?:[.)\]}*\n]|$)))"
_ANNOUNCED = re.compile(
    rf"(?i:\banswer\b\**(?: is| would be)?(?: option)?|\\boxed|정답은?){_LETTER}"
)
_LEADING = re.compile(
    r"[\s*_(\[]*(?i:option |choice )?([A-Za-z])(?:[*_]*\s*$|[)\]:]|\.(?!\w)|\**\n)"
)
_BRACKETED = re.compile(r"\(([A-Z])\)")
_NUMBER = re.compile(
    r"((?<![\w)])-[$€£]?)?((?:\d{1,3}(?:,\d{3})+(?!\d)|\d+)(?:\.\d+)?|(?<![\w.])\.\d+)"
    r"([eE][+-]?\d+)?(?:/(\d+))?"
)
_LATEX_FRACTION = re.compile(r"\\[dt]?frac\{(-?\d+)\}\{(\d+)\}")
# A key with words or working ends in its answer. Any other, such as `(7, 2)`, is all answer.
_WORKING = re.compile(r"[=#]|(?<![\\\w])[^\W\d]{2}")


def keys_of(expected: str) -> list[str]:
    """The accepted answers."""
    keys = [expected]
    if expected.lstrip().startswith('["'):  # a list of numbers is more likely the answer itself
        try:
            keys = [str(key) for key in json.loads(expected)]
        except ValueError:
            keys = [expected]
    return [key for key in keys if key.strip()]


def letter_of(text: str) -> str | None:
    """The option that a text picks: the last announced, the one it opens with, or a lone `(B)`."""
    if announced := _ANNOUNCED.findall(text):
        return str(announced[-1]).upper()
    if leading := _LEADING.match(text):
        return leading[1].upper()
    bracketed = set(_BRACKETED.findall(text))
    return bracketed.pop() if len(bracketed) == 1 else None


def numbers_of(text: str) -> list[float]:
    """Commas mark thousands, and `3/4` is a fraction, as it is in LaTeX. NaN for one over zero."""
    text = unicodedata.normalize("NFKC", text).replace("−", "-").replace("⁄", "/")
    return [
        (-1 if sign else 1)
        * float(digits.replace(",", "") + exponent)
        / (float(below or 1) or math.nan)
        for sign, digits, exponent, below in _NUMBER.findall(_LATEX_FRACTION.sub(r"\1/\2", text))
    ]


def number_of(text: str) -> float | None:
    """The last number in a text."""
    found = numbers_of(text)
    return found[-1] if found and not math.isnan(found[-1]) else None


def exact(response: str, expected: str) -> float:
    """The same text, but for case, spacing and a final full stop."""
    return float(_plain(response) in map(_plain, keys_of(expected)))


def contains(response: str, expected: str) -> float:
    """The expected text occurs in the response, and not as part of a longer word or number."""
    text = folded(response)
    return float(any(_occurs(_plain(key), text) for key in keys_of(expected)))


def choice(response: str, expected: str) -> float:
    """The response picks the expected letter. A key that is no letter must be matched exactly."""
    picked = letter_of(response)
    lettered = picked is not None and picked in map(letter_of, keys_of(expected))
    return float(lettered or exact(response, expected))


def numeric(response: str, expected: str, *, tolerance: float = 1e-6) -> float:
    """The response ends in the expected number, or numbers, within a relative tolerance."""
    given = numbers_of(response)

    def ends_in(key: str) -> bool:
        wanted = numbers_of(key)[-1:] if _WORKING.search(key) else numbers_of(key)
        pairs = zip(reversed(given), reversed(wanted), strict=False)
        return 0 < len(wanted) <= len(given) and all(
            math.isclose(*pair, rel_tol=tolerance) for pair in pairs
        )

    return float(any(map(ends_in, keys_of(expected))))


def token_similarity(
    response: str,
    expected: str,
    *,
    cosine_weight: float = COSINE_WEIGHT,
    sequence_weight: float = SEQUENCE_WEIGHT,
) -> float:
    """A weighted mean of the cosine of the word counts, and the longest common subsequence of
    words as a share of the longer text."""
    given, best = words(response), 0.0
    counts = Counter(given)
    for wanted in filter(None, map(words, keys_of(expected) if given else [])):
        others = Counter(wanted)
        cosine = sum(count * others[word] for word, count in counts.items()) / math.sqrt(
            sum(n * n for n in counts.values()) * sum(n * n for n in others.values())
        )
        sequence = LCSseq.normalized_similarity(given, wanted)
        best = max(best, cosine_weight * cosine + sequence_weight * sequence)
    return best / (cosine_weight + sequence_weight)


def token_recall(response: str, expected: str) -> float:
    """The share of the distinct expected words that the response has."""
    given = set(words(response))
    wanted = (set(words(key)) for key in keys_of(expected))
    return max((len(key & given) / len(key) for key in wanted if key), default=0.0)


def token_gate(
    response: str,
    expected: str,
    *,
    gate: float = GATE,
    cosine_weight: float = COSINE_WEIGHT,
    sequence_weight: float = SEQUENCE_WEIGHT,
) -> float:
    """1 where `token-similarity` reaches the gate, and else 0."""
    similarity = token_similarity(
        response, expected, cosine_weight=cosine_weight, sequence_weight=sequence_weight
    )
    return float(similarity >= gate - 1e-12)


def scored_by(scorer: Callable[[str, str], float], responses: Labels, keys: Labels) -> Floats:
    """Row by row. Each distinct pair of texts is scored once."""
    pair, size = combine([responses.codes, keys.codes])
    texts = (side.categories[per_group(pair, side.codes, size)] for side in (responses, keys))
    return np.array(list(map(scorer, *texts)))[pair]


def _plain(text: str) -> str:
    return folded(text).removesuffix(".") or folded(text)


def _occurs(key: str, text: str) -> bool:
    """Only cased letters bound a word: Korean and Chinese attach other words to theirs."""
    letters = "a-zß-öø-ɏα-ωа-џ"
    before = r"(?<![\d.])(?<!\d,)(?<!(?<![\w)])[-−])" if key[0].isdigit() else ""
    after = r"(?![.,]?\d)" if key[-1].isdigit() else ""
    if re.match(f"[{letters}\\d]", key[0]):
        before += f"(?<![{letters}])"
    if re.match(f"[{letters}]", key[-1]):
        after += f"(?![{letters}\\d])"
    return re.search(before + re.escape(key) + after, text) is not None


SCORERS: dict[str, Callable[..., float]] = {
    "exact": exact,
    "contains": contains,
    "choice": choice,
    "numeric": numeric,
    "token-similarity": token_similarity,
    "token-recall": token_recall,
    "token-gate": token_gate,
}
