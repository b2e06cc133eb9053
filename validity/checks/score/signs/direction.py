"""A metric whose name says that less is better, ranked upwards."""

import re

import numpy as np

from validity.checks.core.usual_columns import numbers_in
from validity.checks.score.signs.sign import Sighting, Sign, Survey
from validity.data.cells import among, names_of
from validity.data.pasting import paste

_LOWER = {"wer", "cer", "ter", "der", "loss", "perplexity", "ppl", "nll", "bpb", "bpc", "logloss"}
_LOWER |= {"mse", "rmse", "mae", "mape", "fid", "brier", "ece"}
_OFTEN_LOWER = {"error", "errors", "err", "latency", "cost", "distance", "hallucination"}
# With these, a name means the opposite, or something else again.
_TURNED = {"neg", "negative", "negated", "inv", "inverse", "minus", "1", "reduction", "no", "non"}
_TURNED |= {"acc", "accuracy", "f1", "improvement", "gain", "win", "free", "detection", "saved"}
_TURNED |= {"efficiency", "savings", "pass", "correct", "handling", "recovery", "correction"}


def look(survey: Survey) -> Sighting | None:
    scope, rows = survey.scope, survey.rows
    if scope.metric.higher_is_better is not True:
        return None
    shown = np.ones(len(rows), dtype=bool)
    names = [survey.metric, *_copies(survey)]
    if not any(map(_lower_words, names)) and (columns := _naming(survey)):
        labels = rows.labels(columns[0])
        names = [name for name in names_of(labels) if _lower_words(name)]
        shown = among(labels, names)
    if not (name := next(filter(_lower_words, names), None)):
        return None
    entry = survey.declared.model_dump(mode="json", exclude_defaults=True)
    lines = paste(
        {"metrics": {scope.metric.name: entry | {"higher_is_better": False}}}, "--lower-is-better"
    )
    return Sighting(
        f"Lower is better for `{name}`, going by its name, but the highest is ranked first.",
        "The order of the systems would then be upside down.",
        f"Rank it downwards: {lines}."
        if shown.all()
        else "Audit each metric by itself, in its own direction.",
        shown,
        certain=bool(_lower_words(name) & _LOWER),
    )


def _lower_words(name: str) -> set[str]:
    parts = set(re.findall(r"[a-z0-9]+", re.sub("(?<=[a-z])(?=[A-Z])", " ", name).casefold()))
    return set() if parts & _TURNED else parts & (_LOWER | _OFTEN_LOWER)


def _copies(survey: Survey) -> list[str]:
    """Columns that hold the score over again, under its real name."""
    rows, names = survey.rows, filter(_lower_words, survey.named(".*"))
    return [
        name
        for name in names
        if survey.span[0] < survey.span[1]
        and np.allclose(numbers_in(rows, name), rows.score, equal_nan=True)
    ]


def _naming(survey: Survey) -> list[str]:
    """A column that says which metric each row is of."""
    return survey.named("(metric|measure)(name)?")[:1]


SIGN = Sign(
    "direction",
    "The score is named like `wer`, `loss` or `perplexity`, and higher counts as better.",
    look,
    _naming,
    of_any_metric=True,
    of_row_scores=True,
)
