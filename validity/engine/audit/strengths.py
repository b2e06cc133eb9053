"""For votes: each system's strength, and the votes behind it."""

import numpy as np

from validity.checks.core.recording import number
from validity.data.scope import Scope
from validity.record import Strength
from validity.scoring import scores_of
from validity.scoring.bradley_terry import BradleyTerry


def strengths_listed(scope: Scope) -> list[Strength]:
    """The best first. Empty under any other scoring method."""
    scores = scores_of(scope)
    if not isinstance(scores, BradleyTerry):
        return []
    arena, votes = scores.arena, scores.arena.votes
    figures = np.full((3, votes.systems), np.nan)
    if arena.fit:
        figures[:, arena.links.core] = arena.fit.log_odds, *arena.fit.strengths.plain
    won, lost = votes.outcome > 0.5, votes.outcome < 0.5
    wins, losses, ties = votes.count(won, lost), votes.count(lost, won), votes.count(~(won | lost))
    return [
        Strength(
            system=scores.field.systems[at],
            estimate=number(figures[0, at]),
            low=number(figures[1, at]),
            high=number(figures[2, at]),
            wins=int(wins[at]),
            ties=int(ties[at]),
            losses=int(losses[at]),
        )
        for at in scores.places[scores.order]
    ]
