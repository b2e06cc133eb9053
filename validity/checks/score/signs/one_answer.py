"""A system that gives the same answer whatever it is asked."""

import numpy as np
from scipy import special

from validity.checks.common.answer_rules import letter_of
from validity.checks.score.signs.sign import Sighting, Sign, Survey, answers, stated
from validity.data.cells import Labels, labelled, names_of
from validity.problems import listed
from validity.record import figure
from validity.stats.arrays import Mask
from validity.stats.words import folded

_ALWAYS = 0.9
_FEWEST = 15  # items
_BY_CHANCE = 1e-4
_SHORT = 40  # characters of an answer that may be an option, and may be shown


def look(survey: Survey) -> Sighting | None:
    if survey.responses is None or not survey.scope.has("item"):
        return None
    rows, responses = survey.rows, _plain(survey.responses)
    given, keys = stated(responses) & ~rows.failed, survey.keys
    keys = None if keys is None else _plain(keys)
    found: dict[int, tuple[Mask, str, float, float | None]] = {}
    for at in np.flatnonzero(survey.contenders):
        span = slice(*np.searchsorted(rows.system, [at, at + 1]))
        own = responses.codes[span][given[span]]
        if len(own) < _FEWEST or (counts := np.bincount(own)).max() < _ALWAYS * len(own):
            continue
        answer, share = responses.categories[int(counts.argmax())], counts.max() / len(own)
        items = len(np.unique(rows.item[span][given[span]]))
        keyed = None if keys is None else float((keys[span][given[span]] == answer).mean())
        # Where most keys are that answer, a good system gives it often too.
        usual = max(0.6, (1 + (keyed or 0)) / 2)
        if special.bdtrc(round(share * items) - 1, items, usual) < _BY_CHANCE:
            found[int(at)] = np.asarray(responses == answer), answer, share, keyed
    return _sighting(survey, found) if found else None


def _plain(texts: Labels) -> Labels:
    """`D`, `d.` and `The answer is D` are one answer."""
    plain = [(len(text) <= _SHORT and letter_of(text)) or folded(text) for text in names_of(texts)]
    return labelled(texts.codes, plain)


def _sighting(survey: Survey, found: dict[int, tuple[Mask, str, float, float | None]]) -> Sighting:
    names, (_, answer, share, keyed) = survey.names(list(found)), next(iter(found.values()))
    # Longer answers are responses, which a shared report may have to leave out.
    what = f"answers {answer}" if keyed and len(answer) <= _SHORT else "gives the same reply"
    when = "every time" if share == 1 else f"{figure(share, 'share')} of the time"
    detail = "Its score is that of a constant answer"
    detail += f", since {figure(keyed, 'share')} of the keys are {answer}." if keyed else "."
    if names[1:]:
        detail += f" Likewise for {listed(names[1:], 3)}."
    rows = [same & survey.of_systems([at]) for at, (same, *_) in found.items()]
    return Sighting(
        f"{names[0]} {what} {when}, whatever the question.",
        detail,
        f"Check the prompt of {listed(names, 3)} and how answers are picked out, and run again.",
        np.logical_or.reduce(rows),
        certain=bool(keyed),
    )


SIGN = Sign(
    "one-answer",
    "Nine in ten of a system's replies are the same, though the keys are not.",
    look,
    answers,
)
