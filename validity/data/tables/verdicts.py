"""A vote's verdict, however arenas spell it → the outcome for the first system."""

import math
import re
from collections.abc import Mapping, Sequence

import numpy as np

from validity.data.cells import Labels, as_numbers, folded, names_of
from validity.data.pasting import paste_values
from validity.data.spec import MetricSpec
from validity.data.tables.input_table import InputTable
from validity.problems import InputError, counted, quoted
from validity.stats.arrays import Floats, Mask

_WHO = "(model|system|response|answer|output|assistant|option|player|agent)?"
_WINS = "(wins?|won|(is)?(much|slightly)?better|vote)?"
# Of text without case, spaces or punctuation.
_MEANINGS = {
    f"{_WHO}(a|x|left|first){_WINS}|(?=\\D){_WHO}1{_WINS}|a>+b|b<+a": 1.0,
    f"{_WHO}(b|y|right|second){_WINS}|(?=\\D){_WHO}2{_WINS}|b>+a|a<+b": 0.0,
    "(tie|tied|draw)(bothbad|bothgood|inconsistent)?(vote)?|both(are)?(bad|good)?(vote)?|neither"
    "|equal|same|nopreference|a=b|b=a|=": 0.5,
    "|na|nan|null|none|error|unknown|invalid|unparse?able|skip(ped)?|abstain(ed)?": math.nan,
}


def plain(text: str) -> str:
    return re.sub(r"[^\w<>=]|_", "", folded(text))


def meaning(text: str) -> float | None:
    """NaN where it says that there is no verdict, and None where it is no word for one."""
    return next((n for words, n in _MEANINGS.items() if re.fullmatch(words, plain(text))), None)


def outcomes(
    table: InputTable, column: str, sides: tuple[str, str], values: Mapping[str, float | None]
) -> Floats:
    """A verdict names a side or a system. `values` says what any other text stands for."""
    verdicts, written = table.labels(column), table.headers[column]
    given = {folded(text): math.nan if n is None else n for text, n in values.items()}
    if sides[0].endswith("1") and sides[1].endswith("2"):
        given = {"1": 1.0, "2": 0.0} | given
    # The columns may have been mapped crosswise, and then `a` is the second side.
    elif [meaning(side) for side in sides] == [0, 1]:
        sided = ((folded(text), meaning(text)) for text in names_of(verdicts))
        given = {text: 1 - n for text, n in sided if n is not None} | given
    texts = [re.sub(r"^(-?\d+)\.0$", r"\1", folded(text)) for text in names_of(verdicts)]
    meant = [given.get(text, meaning(text)) for text in texts]
    by_side = np.array(meant, dtype=float)[verdicts.codes]
    read = np.array([n is not None for n in meant])[verdicts.codes]
    first, second = (_names(verdicts, table.labels(side)) for side in sides)
    by_name, decided = first != second, np.isin(by_side, (0, 1))
    clash = by_name & decided & (by_side != first)
    if by_name[decided].all() and not any(folded(text) in texts for text in values):
        if clash.any() and read.all():
            raise _either(table, column, int(clash.argmax()))
    elif not (by_name & ~read).any() or not clash.any():
        by_name &= ~read
    else:
        raise _either(table, column, int(clash.argmax()))
    if (unread := ~(read | by_name)).any():
        at, strange = int(unread.argmax()), list(dict.fromkeys(verdicts[unread]))
        met = " or ".join(f"`{table.labels(side)[at]}`" for side in sides)
        cause = f"The {written} `{str(verdicts[at])[:60]}` names no side, and is not {met}"
        cause += (
            f", as in {counted(int(unread.sum()) - 1, 'other row')}." if unread.sum() > 1 else "."
        )
        mend = "Write `a`, `b`, `tie` or the winner's name, or leave it blank."
        if len(strange) <= 9 and max(map(len, strange)) <= 60:
            line = paste_values(
                "score", MetricSpec(values=values), dict.fromkeys(strange, "NUMBER")
            )
            mend += (
                f" Or say what each text stands for, with 1 where `{table.headers[sides[0]]}` won, "
                f"0 where it lost and 0.5 for a tie: {line}."
            )
        raise InputError(table.problem(cause, mend, at))
    return np.where(by_name, first, by_side)


def one_hot(table: InputTable, columns: list[str]) -> Floats:
    """From a flag for the first side, one for the second, and any for ties."""
    found = [as_numbers(table.frame[name]) for name in columns]
    flags = np.nan_to_num([numbers.values for numbers in found])
    wrong = ~np.isin(flags, (0, 1)).all(axis=0) | (flags.sum(axis=0) > 1)
    wrong[[at for numbers in found for at in numbers.unread.values()]] = True
    if wrong.any():
        cause = f"The row does not mark just one of {quoted(table.headers[c] for c in columns)}."
        mend = "Write 1 under the verdict, and 0 under the others."
        raise InputError(table.problem(cause, mend, int(wrong.argmax())))
    return np.where(flags.any(axis=0), flags[0] + flags[2:].sum(axis=0) / 2, np.nan)


def won(table: InputTable, ties: Sequence[str]) -> Floats:
    """The first side wins, unless one of these flags says that it was a tie."""
    results = np.ones(len(table.frame))
    for name in ties:
        flags = as_numbers(table.frame[name])
        wrong = ~np.isin(np.nan_to_num(flags.values), (0, 1))
        wrong[list(flags.unread.values())] = True
        if wrong.any():
            cause = f"`{table.headers[name]}` does not say whether the vote was a tie."
            mend = "Write 1 for a tie and 0 for a win, or rename the column."
            raise InputError(table.problem(cause, mend, int(wrong.argmax())))
        results[flags.values == 1] = 0.5
    return results


def _names(verdicts: Labels, systems: Labels) -> Mask:
    """Where the verdict is this system's name: as written or, failing that, in any case."""
    names = names_of(systems)
    place = {folded(name): at for at, name in enumerate(names)}
    place |= {name: at for at, name in enumerate(names)}
    named = [place.get(text, place.get(folded(text), -1)) for text in names_of(verdicts)]
    return np.asarray(np.array(named)[verdicts.codes] == systems.codes)


def _either(table: InputTable, column: str, at: int) -> InputError:
    cause = (
        f"The {table.headers[column]} `{table.labels(column)[at]}` could be a side, or the system "
        "of that name, which is on the other side."
    )
    mend = "Write the sides as `left` and `right`, or give the systems other names."
    return InputError(table.problem(cause, mend, at))
