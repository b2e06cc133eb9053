"""How the engine tells a caller what it is doing."""

from collections.abc import Callable

Progress = Callable[[str], None]


def silent(activity: str) -> None:
    """For callers that show no progress."""
