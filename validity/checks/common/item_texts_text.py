"""What is said where the items' texts are lacking."""

from validity.checks.core.measurement import Untested

_GIVE = "Give each item's text in a column of `items`, and name it in `text`."


def no_column() -> Untested:
    return Untested("The items' texts are not given.", _GIVE)


def all_blank(column: str) -> Untested:
    return Untested(f"No item has a text in `{column}`.", _GIVE)
