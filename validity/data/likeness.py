"""What a column seems to be, going by its name and its values."""

from collections.abc import Sequence

from validity.data.cells import Labels, names_of
from validity.stats.arrays import combine


def is_prose(labels: Labels) -> bool:
    """Free text, such as a question, and no id."""
    texts = [text for text in names_of(labels)[:: max(1, len(labels.categories) // 200)] if text]
    prose = [
        len(text.split()) > 2 or text[-1] in "?？。" or (len(text) > 15 and not text.isascii())
        for text in texts
    ]
    return 2 * sum(prose) > len(prose)


def is_shared(labels: Labels, systems: Sequence[Labels]) -> bool:
    """Whether some value occurs under two systems. `systems` are the columns that name them."""
    codes = [labels.codes, *(column.codes for column in systems)]
    return combine(codes)[1] > combine(codes[:1])[1]
