"""The words of `position-bias` that are its own on votes."""

from validity.checks.core.measurement import Untested

POOLED = "The raters were taken together, so the leanings of single raters may cancel out."
METHOD = (
    "Only pairs of systems that met on both sides count, and the two orders count alike, so that "
    "strength cancels. A tie is half a pick. The share is a weighted mean over prompts, with a "
    "bounded-mean interval that honours `cluster`. It shows a cause only if sides were drawn at "
    "random. Support needs every judge within the limit, also with unknown verdicts all for one "
    "side. Refutation needs one beyond it after Bonferroni's correction."
)


def crowd(raters: int) -> str:
    return f"The crowd of {raters:,} raters"


def no_sides() -> Untested:
    return Untested(
        "The votes do not say which answer was shown first.",
        "Record the systems in the order shown (`system_a`, `system_b`), and the `winner`.",
    )


def never_both_ways() -> Untested:
    return Untested(
        "No two systems met on both sides, so a lean to one side cannot be told from strength.",
        "Draw the sides at random, or show each pair both ways.",
    )
