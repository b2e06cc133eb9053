"""One question under several ids, each of which counts as an item."""

import numpy as np

from validity.checks.core.usual_columns import CHOICES, QUESTION, question_columns
from validity.checks.core.wording import between
from validity.checks.score.signs.sign import Sighting, Sign, Survey, stated
from validity.data.cells import labelled, names_of
from validity.data.pasting import flag, paste
from validity.problems import counted
from validity.record import amount
from validity.scoring import scores_of
from validity.stats.arrays import Codes, Mask, combine, group_sums, per_group, ratio
from validity.stats.means import Means, Sampling, differences
from validity.stats.words import folded

# A stem such as "Which is true?" makes another question with other options, or another picture.
_REST = rf"{CHOICES}|context|passage|document|article|story|table|(image|audio|video).*"
_IDS = r"(question|problem|prompt)(id|hash)"
_MANY, _FEWEST = 0.05, 3
_FEWEST_QUESTIONS = 6  # fewer are templates or criteria


def look(survey: Survey) -> Sighting | None:
    if not survey.scope.has("item") or not (columns := _asking(survey)):
        return None
    scope, rows = survey.scope, survey.rows
    texts = [rows.labels(name) for name in _columns(survey)]
    texts = [labelled(text.codes, [*map(folded, names_of(text))]) for text in texts]
    known = np.logical_or.reduce([stated(text) for text in texts[: len(columns)]])
    if combine([text.codes for text in texts[: len(columns)]])[1] < _FEWEST_QUESTIONS:
        return None
    question, _ = combine([text.codes for text in texts])
    # Within each system, since ids that mean other questions to each are another sign.
    asked, size = combine([rows.system, question])
    drawn, pairs = combine([asked, scope.draws[rows.item]])
    ids = group_sums(per_group(drawn, asked, pairs), per_group(drawn, known, pairs), size)
    owner = per_group(asked, rows.system, size)
    questions = group_sums(owner, ids > 0, len(scope.systems))
    extra = group_sums(owner, ids, len(scope.systems)) - questions
    shares = np.nan_to_num(ratio(extra, extra + questions))
    shares[(questions < _FEWEST_QUESTIONS) | (extra < _FEWEST)] = 0
    if shares.max() < _MANY:
        return None
    at = int(shares.argmax())
    counts = int(questions[at]), int(questions[at] + extra[at])
    return _sighting(survey, columns[0], *counts, ids[asked] > 1)


def _asking(survey: Survey) -> list[str]:
    return question_columns(survey.scope) or survey.named(_IDS)


def _columns(survey: Survey) -> list[str]:
    asking = _asking(survey)
    return asking and [*asking, *survey.named(_REST), *filter(None, survey.answer_columns[1:])]


def _clusters(survey: Survey, column: str) -> Codes | None:
    """Each item's question, if the column could serve as the data set's `cluster`."""
    rows, labels = survey.scope.all_rows, survey.scope.all_rows.labels(column)
    own = per_group(rows.item, labels.codes, len(survey.scope.items))
    fits = stated(labels).all() and (own[rows.item] == labels.codes).all()
    return own if fits and not survey.scope.dataset.spec.cluster else None


def _sighting(survey: Survey, column: str, questions: int, ids: int, rows: Mask) -> Sighting:
    scope, remedy = survey.scope, "Give each question one id, and number its repeats as `run`s."
    detail = f"By `{column}`, repeats count as new items, so every interval is too narrow."
    if (clusters := _clusters(survey, column)) is not None:
        lines = paste({"cluster": column}, flag("cluster", column))
        remedy = f"Count each question once: {lines}."
        if len(survey.scores) > 1 and scores_of(scope).is_mean:
            first, second = scores_of(scope).order[:2]
            by_item = scope.sign * (scope.matrix[first] - scope.matrix[second])
            lead = Means.of(by_item, differences(scope.scale), Sampling(clusters))[0]
            detail += (
                (
                    f" Over {counted(questions, 'question')}, the lead of {scope.systems[first]}, "
                    f"{amount(lead.estimate, scope.unit)}, "
                    f"{'stands' if (lead.low or 0) > 0 else 'is inconclusive'} (95% interval "
                    f"{between(lead, scope.unit)})."
                )
                if not np.isnan(lead.estimate)
                else ""
            )
    return Sighting(
        f"The same questions are repeated under several ids: {ids:,} items are only "
        f"{counted(questions, 'question')}.",
        detail,
        remedy,
        rows,
        certain=column in survey.named(QUESTION),
    )


SIGN = Sign(
    "repeated-questions",
    "One in twenty of the items repeats another's question, options and key, and no `cluster` "
    "holds them together.",
    look,
    _columns,
)
