"""Replies that are empty, and were scored all the same."""

import re

import numpy as np

from validity.checks.core.usual_columns import numbers_in
from validity.checks.score.signs.sign import Sighting, Sign, Survey, stated
from validity.data.cells import Labels, among, names_of
from validity.problems import counted, listed
from validity.record import figure
from validity.stats.arrays import Floats, Mask, ratio

_LENGTH = r"(response|output|completion|reply)(tokens|length|chars)|length"
_ERROR = re.compile(r"(?i)[\[<]?(api[ _])?(error|exception)[:\]>]|\$error\$")
_MANY, _FEWEST = 0.05, 5


def look(survey: Survey) -> Sighting | None:
    if not (columns := _columns(survey)) or not survey.scope.has("item"):
        return None
    rows, responses = survey.rows, survey.responses
    blank = numbers_in(rows, columns[0]) == 0 if responses is None else _no_reply(responses)
    # A status that says why there is no reply is for `failures` to weigh.
    counting = ~(rows.failed | rows.own_failure | np.isnan(rows.score))
    empty = blank & counting
    if not (counting & ~blank).any():
        return None
    counts = survey.count(empty)
    shares = np.nan_to_num(ratio(counts, survey.count(counting)))
    found = [
        int(at)
        for at in np.flatnonzero((shares >= _MANY) & (counts >= _FEWEST) & survey.contenders)
        if responses is None
        or _were_empty(rows.score, empty & survey.of_systems([int(at)]), counting & ~blank)
        or (shares[at] < 1 and shares[list(survey.scores)].min() < 0.01)
    ]
    if not found:
        return None
    found.sort(key=lambda at: -shares[at])
    names, first = survey.names(found), empty & survey.of_systems(found[:1])
    detail = (
        f"Its {counted(int(first.sum()), 'empty reply', 'empty replies')} were scored like any "
        f"other, at {figure(rows.score[first].mean(), survey.scope.unit)} on average."
    )
    kind = "empty" if responses is None or not stated(responses)[first].any() else "only an error"
    return Sighting(
        f"{figure(shares[found[0]], 'share')} of the replies of {names[0]} are {kind}.",
        f"{detail} Likewise for {listed(names[1:], 3)}." if names[1:] else detail,
        "Run those items again, with room for a reply. Or give the rows a `status` such as "
        "`empty`, so that no claim can rest on them.",
        empty & survey.of_systems(found),
    )


def _no_reply(responses: Labels) -> Mask:
    """Some harnesses write the error where the reply would be."""
    return among(responses, ["", *filter(_ERROR.match, names_of(responses))])


def _were_empty(scores: Floats, empty: Mask, written: Mask) -> bool:
    """Replies that merely were not kept score as the rest do. Empty ones all score alike."""
    values, counts = np.unique(scores[empty], return_counts=True)
    usual = (scores[written] == values[counts.argmax()]).mean()
    return bool(counts.max() >= 0.95 * counts.sum() and usual ** counts.max() < 0.01)


def _columns(survey: Survey) -> list[str]:
    response = survey.answer_columns[0]
    return [response] if response else survey.named(_LENGTH)[:1]


SIGN = Sign(
    "empty-replies",
    "One in twenty of a system's replies is empty, with no status to say why. Replies that were "
    "only not kept are told apart by their scores.",
    look,
    _columns,
)
