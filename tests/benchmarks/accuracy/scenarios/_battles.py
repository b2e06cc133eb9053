"""Votes between pairs of systems. A true score is the fit to endless votes on the same schedule."""

from itertools import combinations

import numpy as np
import pandas as pd
from scipy import special

from tests.arenas import Arena, lost_by, won_by
from tests.benchmarks.accuracy.cases import Sample, error_rates

SMALL = Arena((1.0, 0.5, -0.5), prompts=13, votes=20)
USUAL = Arena((1.5, 1.2, *np.linspace(0, -1.5, 8).tolist()))
AWKWARD = Arena(
    (3.0, 2.5, 0.5, 0.0, -0.5, -1.0),
    prompts=150,
    votes=6,
    clusters=tuple(0.65**k for k in range(12)),
    uneven=True,
)
DESIGNS = {"small": SMALL, "usual": USUAL, "awkward": AWKWARD}
# One vote on each prompt, and so few that a system is often unbeaten.
FEW = {"small": Arena((3.0, 2.0, 0.0), prompts=25, votes=1, ties=0)}
TWO = {"small": Arena((2.5, 0.0), prompts=30, votes=1, ties=0)}
FOUR = {"usual": Arena((1.0, 0.5, 0.0, -1.0), votes=4)}
CHAIN = {"awkward": AWKWARD.but(clusters=(), prompts=300)}


def cases(note, draw, designs=DESIGNS):
    return error_rates(f"`bradley-terry`: {note}", draw, designs)


def blanked(votes, lost, rng, share=0.3):
    return votes.assign(winner=votes["winner"].mask(lost & (rng.random(len(votes)) < share)))


def lead(spoil=lambda votes, rng: votes):
    def draw(arena, rng):
        data = arena.data(spoil(arena.draw(rng)[0], rng))
        return Sample(data, {"better": "A", "than": "B"}, arena.truth[0] - arena.truth[1])

    return draw


def level(at=0, spoil=lambda votes, rng: votes):
    def draw(arena, rng):
        options = {"system": arena.systems[at], "at_least": 0.5}
        return Sample(arena.data(spoil(arena.draw(rng)[0], rng)), options, arena.truth[at])

    return draw


def losses_blank(votes, rng):
    return blanked(votes, lost_by(votes, "A"), rng)


def rivals_wins_blank(votes, rng):
    return blanked(votes, won_by(votes, "B"), rng)


def tied(arena):
    return arena.but(strengths=(0.0,) * len(arena.strengths))


def crossed_with_losses_deleted(arena, rng):
    """Each pair is meant to meet once on every prompt."""
    pairs = np.array(list(combinations(arena.systems, 2)), dtype=object).repeat(arena.prompts, 0)
    item = np.tile(np.arange(arena.prompts), len(pairs) // arena.prompts)
    votes = pd.DataFrame(pairs, columns=["system_a", "system_b"])
    votes = votes.assign(item=item, winner=rng.choice(["left", "right"], len(item)))
    kept = ~lost_by(votes, "A") | (rng.random(len(votes)) > 0.3)
    return Sample({"results": votes[kept]}, {"better": "A", "than": "B"}, truth=0)


def shocked_tie(arena, rng):
    arena = tied(arena)
    runs = arena.draw(rng, rng.normal(0, 0.3, (3, len(arena.strengths))))
    votes = pd.concat([own.assign(run=at) for at, own in enumerate(runs)], ignore_index=True)
    return Sample(arena.data(votes), {"better": "A", "than": "B"}, truth=0)


def all_tied(arena, rng):
    return Sample(arena.data(tied(arena).draw(rng)[0]), truth=0.001)


def tie_with_losses_blank(arena, rng):
    return Sample(arena.data(losses_blank(tied(arena).draw(rng)[0], rng)), truth=0.001)


def weakened(arena, by):
    return arena.but(strengths=(arena.strengths[0] - by, *arena.strengths[1:]))


def second_judge(by, *, relative=False):
    def draw(arena, rng):
        other = weakened(arena, by)
        one, two = arena.draw(rng, [0.0, np.subtract(other.strengths, arena.strengths)])
        votes = pd.concat([one.assign(judge="one"), two.assign(judge="two")], ignore_index=True)
        changes = other.truth - arena.truth
        truth = np.ptp(changes) if relative else np.abs(changes).max()
        return Sample(arena.data(votes), {"over": "judge", "relative": relative}, truth)

    return draw


def second_language(by):
    def draw(arena, rng):
        other = weakened(arena, by)
        one, two = arena.draw(rng)[0], other.draw(rng)[0]
        two = two.assign(
            **{name: two[name] + arena.prompts for name in ("item", "topic") if name in two}
        )
        votes = pd.concat([one.assign(lang="en"), two.assign(lang="ko")], ignore_index=True)
        return Sample(arena.data(votes), {"by": "lang"}, np.abs(other.truth - arena.truth).max())

    return draw


def leaning(arena, rng):
    """All pairs are equally strong, so that the share is the same however they are weighted."""
    arena = tied(arena)
    return Sample(arena.data(arena.draw(rng, lean=1.0)[0]), truth=arena.beats(1.0)[0, 1] - 0.5)


def swayed_by_length(arena, rng):
    """On a third of the votes, the judge's chance of picking a side is linear in its length."""
    votes, size = arena.draw(rng)[0], len(arena.strengths)
    usual = dict(zip(arena.systems, rng.permutation(np.linspace(250, 750, size)), strict=True))
    lengths = {
        f"length_{side}": votes[f"system_{side}"].map(usual) + rng.uniform(-250, 250, len(votes))
        for side in "ab"
    }
    chance = 0.5 + (lengths["length_a"] - lengths["length_b"]) / 2000
    swayed = np.where(rng.random(len(votes)) < chance, "left", "right")
    human = pd.Series(rng.choice(["left", "right"], len(votes)))
    judged = human.mask(rng.random(len(votes)) < 1 / 3, swayed)
    truth = 500 / 2000 / 3 * size / (size - 1)
    return Sample(arena.data(votes.assign(**lengths, human=human, winner=judged)), truth=truth)


def rerun(arena, rng):
    """The same showings, voted on three times. The truth is the spread of the mean of the runs."""
    size, names = len(arena.strengths), np.array(arena.systems, dtype=object)
    first, second = (np.tile(side, arena.prompts) for side in np.triu_indices(size, k=1))
    item = np.arange(len(first)) // (len(first) // arena.prompts)
    quality = rng.normal(0, arena.answer_sd, (arena.prompts, size))
    chance = special.expit(quality[item, first] - quality[item, second])
    votes = pd.DataFrame({"item": item, "system_a": names[first], "system_b": names[second]})
    runs = [
        votes.assign(run=run, winner=np.where(rng.random(len(item)) < chance, "left", "right"))
        for run in range(3)
    ]
    # In a round robin, a score is the system's share of wins.
    variance = sum(np.bincount(side, chance * (1 - chance), size) for side in (first, second))
    truth = 1.96 * np.sqrt(variance.max() / 3) / (arena.prompts * (size - 1))
    return Sample({"results": pd.concat(runs, ignore_index=True)}, truth=truth)


VOTED_LEADS = [
    *cases("a lead", lead()),
    *cases("a lead, on 25 votes", lead(), FEW),
    *cases("30% of the rival's wins have no verdict", lead(rivals_wins_blank), FOUR | CHAIN),
    *cases("a tie, 30% of A's losses deleted from a plan", crossed_with_losses_deleted, FOUR),
    *cases("a tie, three runs shocked", shocked_tie, {"usual": Arena((0.0, 0.0))}),
]
VOTED_LEVELS = [
    *cases("the best score", level()),
    *cases("the worst score", level(-1), {"awkward": AWKWARD}),
    *cases("the second of three, on 25 votes", level(1), FEW),
    *cases("the better of two, on 30 votes", level(), TWO),
    *cases("30% of its losses have no verdict", level(0, losses_blank), FOUR | CHAIN),
]
VOTED_RANKS = [
    *cases("all tied, and any pair told apart", all_tied),
    *cases("all tied, 30% of A's losses have no verdict", tie_with_losses_blank, FOUR),
]
VOTED_CHANGES = [
    *cases("a second judge marks one system down", second_judge(2.5)),
    *cases("the same, `relative`", second_judge(1, relative=True), FOUR),
]
VOTED_GAPS = cases("one system is weaker in a second language", second_language(3.5))
VOTED_SIDES = cases("votes lean to the first side", leaning)
VOTED_LENGTHS = cases("a third of the votes go by length", swayed_by_length, FOUR | CHAIN)
VOTED_RERUNS = cases("three runs of a round robin", rerun, {"usual": Arena((0.0,) * 3, 200)})
