"""Text as LaTeX that any engine sets with no package, and in which nothing runs."""

import re
import unicodedata
from collections.abc import Sequence
from itertools import groupby

from validity.report.text import visible
from validity.report.writers.pictures import Typesetter

_MOST_PICTURES = 400
# BibTeX counts braces even behind a backslash, so those of a user are spelt as commands.
_SPECIAL = {
    **{character: f"\\{character}" for character in "#$%&"},
    **{character: f"{{{character}}}" for character in "[]*"},
    "_": r"\_\allowbreak{}",
    "/": r"/\allowbreak{}",
    "\\": r"\textbackslash{}",
    "{": r"\textbraceleft{}",
    "}": r"\textbraceright{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "`": r"\texttt{\char18}",
    '"': r"\texttt{\char34}",
    "“": "{``}",
    "”": "{''}",
    "‘": "{`}",
    "’": "{'}",
    "–": "{--}",
    "—": "{---}",
    "…": r"\dots{}",
    "£": r"\pounds{}",
    "²": r"\textsuperscript{2}",
    **{
        character: f"{{\\{name}}}"
        for character, name in zip(
            "ßøØæÆœŒłŁ", ["ss", "o", "O", "ae", "AE", "oe", "OE", "l", "L"], strict=True
        )
    },
    **{
        character: f"\\ensuremath{{{symbol}}}"
        for character, symbol in {
            "−": "-",
            "×": r"\times",
            "·": r"\cdot",
            "•": r"\bullet",
            "±": r"\pm",
            "≤": r"\le",
            "≥": r"\ge",
            "→": r"\rightarrow",
            "α": r"\alpha",
            "β": r"\beta",
            "η": r"\eta",
            "κ": r"\kappa",
            "χ": r"\chi",
            "Φ": r"\Phi",
        }.items()
    },
}
_ACCENTS = dict(
    zip(
        "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327",
        "`'^~=u.\"rHvc",
        strict=True,
    )
)


class Escaper:
    """pdfLaTeX stops at a letter that its fonts lack, so a Korean word becomes a picture."""

    def __init__(self, typesetter: Typesetter) -> None:
        self._typesetter = typesetter
        self._words: dict[str, str] = {}
        self.pictures: dict[str, bytes] = {}

    def __call__(self, text: str) -> str:
        text = unicodedata.normalize("NFC", visible(text))
        text = re.sub(r"(?<![^\s(])-(?=\d)", "−", text)
        # An unbroken run, such as a hash, would leave its column.
        parts = re.sub(r"[!-~]{20}(?=[!-~]{8})", "\\g<0>\0", text).split("\0")
        return r"\allowbreak{}".join(map(self._part, parts))

    def _part(self, text: str) -> str:
        written = []
        for known, run in groupby(text, lambda character: _spelt(character) is not None):
            given = "".join(run)
            if known:
                spelt = "".join(_spelt(character) or "" for character in given)
                written.append(re.sub(r"(?<!\{)(?<!\{-)([-',])(?=\1)", r"\1{}", spelt))
            else:
                written += [self._word(given[at : at + 8]) for at in range(0, len(given), 8)]
        return "".join(written)

    def _word(self, word: str) -> str:
        if word not in self._words:
            room = len(self._words) < _MOST_PICTURES
            if room and (picture := self._typesetter.word(word)):
                name = f"word-{len(self.pictures) + 1}"
                self.pictures[name] = picture
                self._words[word] = f"\\validityword{{{name}}}{{{word}}}"
            else:
                self._words[word] = "".join(
                    f"{{[}}U+{ord(c):04X}{{]}}\\allowbreak{{}}" for c in word
                )
        return self._words[word]


def _spelt(character: str) -> str | None:
    if character in _SPECIAL or character.isascii():
        return _SPECIAL.get(character, character)
    letter, *marks = list(unicodedata.normalize("NFD", character))
    if letter.isascii() and letter.isalpha() and len(marks) == 1 and marks[0] in _ACCENTS:
        return f"{{\\{_ACCENTS[marks[0]]}{{{letter}}}}}"
    return None


def names(given: Sequence[str]) -> dict[str, str]:
    """Each as a key that LaTeX and BibTeX take, and that differs from the rest in any case."""
    keys, taken = {}, set()
    for name in dict.fromkeys(given):
        stem = re.sub(r"[^A-Za-z0-9.:+]+", "-", name).strip("-") or "x"
        key, repeat = stem, 1
        while key.casefold() in taken:
            repeat += 1
            key = f"{stem}-{repeat}"
        taken.add(key.casefold())
        keys[name] = key
    return keys
