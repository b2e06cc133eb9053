"""One id for different questions, on which systems are then paired."""

from validity.checks.core.pairing import mispaired
from validity.checks.core.usual_columns import question_columns
from validity.checks.score.signs.sign import Sighting, Sign, Survey
from validity.problems import counted

_MANY = 0.01


def look(survey: Survey) -> Sighting | None:
    found = mispaired(survey.scope)
    if found is None or found.share < _MANY:
        return None
    items = int(found.items.sum())
    return Sighting(
        "The same ids stand for different questions, so the systems cannot be compared on them.",
        f"For {counted(items, 'id')}, `{found.column}` differs from one system to another.",
        "Run the systems on the same questions, with the same seed if they are shuffled, and give "
        "each question an id of its own.",
        found.items[survey.rows.item],
        found.certain,
    )


SIGN = Sign(
    "shared-ids",
    "Under one id, systems had different questions or keys. Wording that a system has on most "
    "items is its template, and makes no difference.",
    look,
    lambda survey: [*question_columns(survey.scope), *filter(None, survey.answer_columns[1:])],
)
