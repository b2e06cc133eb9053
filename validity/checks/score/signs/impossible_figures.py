"""Figures in one row that cannot all be true."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise, product

import numpy as np

from validity.checks.core.usual_columns import numbers_in, squeezed
from validity.checks.score.signs.sign import Sighting, Sign, Survey
from validity.problems import counted
from validity.stats.arrays import Floats, Mask

_PART = r"(?:num|n)?(.*?)(?:correct|passed|passes|solved|resolved|successes|right|wins)(?:count)?"
_WHOLE = r"(?:num|n)?(.*?)(?:total|attempted|attempts)(?:count)?|total(.*)"
_SIZE = r"n|(n|num|total)(items|samples|questions|tasks|problems|examples)|total"
_RATE = r"acc|accuracy|(pass|win|success|solve)rate|f1|exactmatch|em|precision|recall"
_LIMITS = r"(ci|ci95)?(low|lower|lo)(ci|bound)?", r"(ci|ci95)?(high|upper|hi)(ci|bound)?"


@dataclass(frozen=True)
class Clash:
    columns: list[str]
    why: str
    rows: Mask
    certain: bool = True


class _Figures:
    """The table's columns as numbers, with the score under the name that the file gave it."""

    def __init__(self, survey: Survey) -> None:
        self.survey, self.score = survey, survey.metric
        self.totals = not survey.scope.has("item")

    def named(self, pattern: str) -> list[str]:
        own = [self.score] if re.fullmatch(pattern, squeezed(self.score)) else []
        return list(dict.fromkeys([*own, *self.survey.named(pattern)]))

    def __getitem__(self, name: str) -> Floats:
        rows = self.survey.rows
        return rows.score if name == self.score else numbers_in(rows, name)

    def share(self, name: str) -> tuple[Floats, float]:
        """As a fraction, with the most that rounding can have moved it."""
        values = self[name]
        unit = 100 if (values > 1).any() else 1
        kept = (d for d in range(9) if np.allclose(values.round(d), values, 0, 1e-12, True))
        return values / unit, 0.5 * 10.0 ** -max(next(kept, 9), 2 * (unit == 1)) / unit + 1e-9


def _parts_of_wholes(figures: _Figures) -> Iterator[Clash]:
    for part, whole in product(figures.named(_PART), figures.named(f"{_SIZE}|{_WHOLE}")):
        counts = [_subject(pattern, name) for pattern, name in ((_PART, part), (_WHOLE, whole))]
        if counts[0] != counts[1] and not (figures.totals and whole in figures.named(_SIZE)):
            continue
        passed, out_of = figures[part], figures[whole]
        if (np.nan_to_num(passed) % 1).any():
            continue
        yield Clash([part, whole], f"`{part}` is more than `{whole}`", passed > out_of)
        if figures.totals and part != figures.score and not counts[0] and _is_share(figures):
            score, slack = figures.share(figures.score)
            off = np.abs(score * out_of - passed) > 2 * slack * out_of
            yield Clash([part, whole], f"`{figures.score}` is not `{part}` over `{whole}`", off)


def _subject(pattern: str, name: str) -> str:
    """What a count is of: `tests` in `tests_passed` and in `total_tests`."""
    found = re.fullmatch(pattern, squeezed(name))
    return "".join(filter(None, found.groups())) if found else ""


def _is_share(figures: _Figures) -> bool:
    low, high = figures.survey.span
    named = figures.score in figures.named(_RATE)
    return low >= 0 and (high <= 1 or (high <= 100 and (named or high > 10)))


def _whole_passes(figures: _Figures) -> Iterator[Clash]:
    """A pass rate on n items is a whole number of passes, over n. Reruns would explain a miss."""
    if figures.totals and figures.survey.scope.has("n") and _is_share(figures):
        (score, slack), items = figures.share(figures.score), figures["n"]
        off = np.abs(score * items - (score * items).round()) > 2 * slack * items
        why = f"no whole number of passes out of `n` gives `{figures.score}`"
        yield Clash(["n"], why, off, certain=False)


def _rates(figures: _Figures) -> Iterator[Clash]:
    if figures.score in figures.named(_RATE):
        score = figures[figures.score]
        top = 1 if np.nanmedian(score) <= 1 and figures.survey.span[1] < 2 else 100
        yield Clash([], f"`{figures.score}` is over 100%", score > top + 1e-6)
    names = [figures.named(name) for name in ("f1(score)?", "precision", "recall")]
    for f1, precision, recall in product(*names):
        (found, slack), parts = figures.share(f1), [figures.share(precision), figures.share(recall)]
        most = sum(share + doubt for share, doubt in parts) / 2
        why = f"`{f1}` is more than `{precision}` and `{recall}` allow"
        yield Clash([f1, precision, recall], why, found - slack > most)


def _more_tries(figures: _Figures) -> Iterator[Clash]:
    for pattern in (r"pass(@|at)\d+", r"top\d+(acc|accuracy)?"):
        tries = {name: int(re.findall(r"\d+", name)[-1]) for name in figures.named(pattern)}
        names = sorted(tries, key=lambda name: (_source(name), tries[name]))
        for few, many in (pair for pair in pairwise(names) if tries[pair[0]] < tries[pair[1]]):
            why = f"`{few}` is more than `{many}`"
            yield Clash([few, many], why, figures[few] > figures[many] + 1e-9)


def _intervals(figures: _Figures) -> Iterator[Clash]:
    for low, high in product(*map(figures.named, _LIMITS)) if figures.totals else ():
        score, ends = figures[figures.score], (figures[low], figures[high])
        if np.nanmax(ends[1], initial=-np.inf) > np.nanmin(score):  # or they are half-widths
            why = f"`{figures.score}` is not between `{low}` and `{high}`"
            yield Clash([low, high], why, (score < ends[0] - 1e-9) | (score > ends[1] + 1e-9))


def _source(column: str) -> str:
    """`mbpp` of `mbpp.pass@1`. The figures of two benchmarks need not fit together."""
    return column.rpartition(".")[0]


def _clashes(survey: Survey) -> Iterator[Clash]:
    for rule in (_parts_of_wholes, _rates, _more_tries, _intervals, _whole_passes):
        for clash in rule(_Figures(survey)):
            if len(set(map(_source, clash.columns)) - {""}) <= 1:
                yield clash


def look(survey: Survey) -> Sighting | None:
    if not (found := [clash for clash in _clashes(survey) if clash.rows.any()]):
        return None
    said = [
        f"For {survey.scope.systems[survey.rows.system[clash.rows.argmax()]]}, {clash.why} "
        f"({counted(int(clash.rows.sum()), 'row')} in all)."
        for clash in found[:3]
    ]
    certain = any(clash.certain for clash in found)
    return Sighting(
        f"Some figures in the table {'cannot all be true' if certain else 'do not fit together'}.",
        " ".join(said),
        "Ask the source for the results behind those figures, and correct the table.",
        np.logical_or.reduce([clash.rows for clash in found]),
        certain,
    )


SIGN = Sign(
    "impossible-figures",
    "More passes than items, a rate over 100% or at odds with its counts, pass@1 above pass@10, "
    "an F1 beyond its precision and recall, or a total outside its own interval. A rate that no "
    "whole number of `n` gives is a suspicion.",
    look,
    lambda survey: [name for clash in _clashes(survey) for name in clash.columns],
)
