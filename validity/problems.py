"""Bad input, described so that its author can mend it."""

import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field, replace
from difflib import SequenceMatcher, get_close_matches
from typing import Any

KeyPath = tuple[str | int, ...]
# A name with one of these words is another quantity than the name without it.
_QUALIFIERS = {"not", "non", "norm", "std", "stderr", "se", "sd", "min", "max", "human", "baseline"}


@dataclass(frozen=True)
class Problem:
    """One fault. Code that cannot know the line gives the `key`, and its caller looks that up."""

    cause: str
    mend: str = ""
    file: str | None = None
    line: int | None = None
    row: int | None = None
    key: KeyPath = ()

    def __str__(self) -> str:
        place = [self.file] if self.file else []
        if self.line is not None:
            place.append(f"line {self.line}")
        elif self.row is not None:
            place.append(f"row {self.row}")
        elif self.key and not self.file:
            place.append(".".join(map(str, self.key)))
        text = f"{self.cause} {self.mend}".strip()
        return f"{', '.join(place)}: {text}" if place else text


class InputError(ValueError):
    """The input cannot be audited. `problems` lists everything that was found wrong with it."""

    def __init__(self, *problems: Problem) -> None:
        super().__init__(*problems)
        self.problems = list(dict.fromkeys(problems))

    def __str__(self) -> str:
        return "\n".join(map(str, self.problems))


class Problems(list[Problem]):
    """Gathers faults, so that one run names them all."""

    def add(self, cause: str, mend: str = "", *, key: KeyPath = ()) -> None:
        self.append(Problem(cause, mend, key=key))

    @contextmanager
    def gather(self, *under: str | int) -> Iterator[None]:
        """Keep the problems that the block raises, with their keys placed `under` a prefix."""
        try:
            yield
        except InputError as error:
            self.extend(replace(found, key=(*under, *found.key)) for found in error.problems)

    def raise_any(self) -> None:
        if self:
            raise InputError(*self)


@dataclass(frozen=True)
class Offer:
    """A mend as data: keys of a data set to set, or else a name as typed and as meant."""

    keys: Mapping[str, Any] = field(default_factory=dict)
    meant: tuple[str, str] | None = None


_OFFERS: ContextVar[dict[str, Offer] | None] = ContextVar("offers", default=None)


@contextmanager
def offers_made(into: dict[str, Offer]) -> Iterator[None]:
    """Keep each mend that is put into words during the block, by those words."""
    token = _OFFERS.set(into)
    try:
        yield
    finally:
        _OFFERS.reset(token)


def offered(words: str, offer: Offer) -> str:
    if (kept := _OFFERS.get()) is not None:
        kept[words] = offer
    return words


def nearest(name: str, known: Iterable[str]) -> str | None:
    """The known name that `name` is most likely a misspelling of, and never another quantity."""
    by_folded = {candidate.casefold(): candidate for candidate in known}
    matches = get_close_matches(name.casefold(), by_folded, n=10)
    return next((by_folded[m] for m in matches if _may_be_slip(name.casefold(), m)), None)


def suggest(name: str, known: Iterable[str]) -> str:
    """A mend for an unknown name: the nearest known one, or else what there is."""
    known = list(known)
    if (match := nearest(name, known)) is not None:
        return offered(f"Did you mean `{match}`?", Offer(meant=(name, match)))
    choose = f"Choose from {quoted(known, most=12)}." if known else ""
    if "pass^k" in known and re.fullmatch(r"pass[\W_]*(@|at)[\W_]*(k|\d+)", name.casefold()):
        return f"pass@k (any of k runs passes) is not pass^k (all of them pass). {choose}"
    return choose


def _may_be_slip(name: str, known: str) -> bool:
    """Not where they differ in a sign, a number or a whole word: pass@1, pass@10, at_most."""
    signs, numbers, words = (
        [re.findall(pattern, text) for text in (name, known)]
        for pattern in (r"[@^]", r"0*(\d+)", r"[^\W\d_]+")
    )
    if (signs[0] != signs[1] and ("^" in name + known or all(signs))) or (
        all(numbers) and numbers[0] != numbers[1]
    ):
        return False
    typed, meant = ([w for w in own if w not in other] for own, other in (words, words[::-1]))
    short, long = sorted(["".join(typed), "".join(meant)], key=len)
    if not short:
        return _QUALIFIERS.isdisjoint([*typed, *meant])
    if long.removesuffix(short) in ("in", "un", "non", "not", "dis"):
        return False
    alike = SequenceMatcher(None, short, long).ratio() >= 0.7
    one_letter = len(short) == len(long) > 3 and sum(map(str.__ne__, short, long)) == 1
    return alike or one_letter or long.startswith(short) or sorted(short) == sorted(long)


def listed(names: Iterable[object], most: int = 5, *, conjunction: str = "and") -> str:
    """`a, b and c`, counting whatever goes beyond `most`."""
    words = [str(name) for name in names]
    if len(words) > most + 1:
        words = [*words[:most], f"{len(words) - most:,} more"]
    return f" {conjunction} ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def quoted(names: Iterable[object], most: int = 5) -> str:
    """As `listed`, for names of columns, keys and the like."""
    return listed((f"`{name}`" for name in names), most)


def counted(number: int, noun: str, plural: str | None = None) -> str:
    """`1 item`, `1,200 items`."""
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"
