"""The words of `bradley-terry`."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from validity.data.pasting import flow
from validity.problems import counted, listed
from validity.scoring.scores import Obstacle
from validity.stats.arrays import Codes, Floats, Mask
from validity.stats.votes import Links

NAME = "chance of winning (Bradley-Terry)"
METHOD = (
    "A score is the chance of beating another system, drawn at random, under Bradley-Terry "
    "strengths fitted to all the votes, with a tie as half a win. Its interval is a bounded-mean "
    "interval whose spread is the jackknife's over prompts, so votes on one prompt count as one "
    "draw."
)
# Past this share of its votes on one side, a lean to that side would show in a system's score.
_LOPSIDED = 0.75


def obstacles(links: Links, systems: list[str]) -> Iterator[Obstacle]:
    """For every system outside the core."""
    names, wins = np.array(systems, dtype=object), links.wins
    voted = np.asarray((wins + wins.T).any(axis=1))
    if not voted.all():
        reason = "does not exist, since it has no vote with a verdict"
        yield Obstacle(list(names[~voted]), reason, _mend("Collect votes on", names, ~voted))
    for group in np.unique(links.groups[voted & ~links.placed]):
        own = links.groups == group
        if (others := voted & ~own).any():
            rest = listed(names[others], 3, conjunction="or")
            reason = f"does not exist, since it never met {rest}, directly or by way of others"
            mend = "Collect votes between the groups, or audit each by itself with `where`."
        else:
            reason = "does not exist, since most of the other systems have no vote with a verdict"
            mend = _mend("Collect votes on", names, ~voted)
        yield Obstacle(list(names[own]), reason, mend)
    outside, alone = links.placed & ~links.core, np.bincount(links.sets)[links.sets] == 1
    unbeaten = outside & alone & ~wins.any(axis=0)
    winless = outside & alone & ~wins.any(axis=1)
    for own, reason in (
        (unbeaten, "it is unbeaten, and so could be of any strength"),
        (winless, "it lost every vote, and so could be of any weakness"),
        (outside & ~unbeaten & ~winless, "every vote between its group and the rest went one way"),
    ):
        if own.any():
            mend = _mend("Collect votes against closer rivals for", names, own)
            yield Obstacle(list(names[own]), f"has no interval, since {reason}", mend)


def _mend(action: str, names: NDArray[Any], these: Mask) -> str:
    own = list(names[these])
    if (~these).sum() < 2:
        return f"{action} {listed(own, 3)}."
    where = f"where: {flow({'system': {'not': own}})}" if len(own) < 6 else "where"
    them = "them" if own[1:] else "it"
    return f"{action} {listed(own, 3)}, or leave {them} out of the data set with `{where}`."


def on_the_field(names: NDArray[Any], shown: Codes, core: Mask) -> list[str]:
    rivals = f"one of the {len(names) - 1:,} other systems, drawn at random"
    notes = [
        f"A score is the chance of beating {'the other system' if len(names) == 2 else rivals}, "
        "with a tie as half a win."
    ]
    if len(shown) < len(names):
        notes.append("The fit takes in every system that has votes, shown here or not.")
    if core.any() and not core.all():
        notes.append(
            f"The votes do not fix the strength of {listed(names[~core], 3)}, so the other "
            "intervals allow for any chance against them."
        )
    return notes


def on_sides(names: NDArray[Any], first: Floats, votes: Floats) -> list[str]:
    off = np.abs(first - votes / 2)
    lopsided = (off > (_LOPSIDED - 0.5) * votes) & (off > 2 * np.sqrt(votes))
    if not lopsided.any():
        return []
    return [
        f"{listed(names[lopsided], 3)} stood mostly on one side, so any lean of the voters to a "
        "side counts in the scores."
    ]


def lacking(votes: int) -> str:
    return (
        f"Pairs seem meant to meet on every prompt, and the {counted(votes, 'vote')} lacking from "
        "that plan count as unknown."
    )


def on_one_prompt(names: NDArray[Any]) -> str:
    return (
        f"Over a third of the votes on {listed(names, 3)} fall on a single prompt, which widens "
        "their intervals. Spread further votes evenly."
    )
