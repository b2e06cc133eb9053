"""The words of `agreement` that are its own on votes."""

from validity.checks.core.measurement import Untested


def too_many(judges: int) -> Untested:
    return Untested(
        f"With {judges:,} raters on so many prompts, agreement is past the limit of this check.",
        "Keep the prompts that several raters saw, with `where`.",
    )


def repeats(votes: str) -> str:
    return (
        f"`agreement` leaves out {votes} where one `judge` voted more than once on the same "
        "answers. If a column tells those voters apart, map it to `judge`."
    )
