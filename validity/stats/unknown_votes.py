"""How far votes with no verdict could move each system's chance of winning."""

from dataclasses import replace

import numpy as np
from scipy import sparse, special

from validity.stats.arrays import Floats, Mask, compact
from validity.stats.bradley_terry import Figures, Fit, chances
from validity.stats.pairwise_logit import Contests, maximum_likelihood
from validity.stats.votes import Votes


def at_ends(fit: Fit, unknown: Votes, wanted: Mask, favoured: Mask) -> Figures:
    """The `wanted` systems' scores, each refitted with every unknown vote for it or against it.

    That includes votes between two others, on which its own place in the field also rests.
    """
    scores, size = fit.scores, fit.votes.systems
    if not len(unknown):
        return scores
    low, high = np.minimum(unknown.first, unknown.second), np.maximum(unknown.first, unknown.second)
    pair, pairs = compact(low.astype(np.intp) * size + high)
    known = fit.votes.tallied()[0]
    open_ = replace(unknown, outcome=np.zeros(len(unknown))).tallied()[0]
    both = Contests(
        size,
        np.append(known.first, open_.first),
        np.append(known.second, open_.second),
        np.append(known.votes, open_.votes),
        known.wins,
    )
    chance = special.expit(both.log_odds(fit.log_odds))
    information = both.information(both.votes * chance * (1 - chance))
    moves = np.linalg.solve(information, scores.terms[0].gradient.T).T
    chance = chance[len(known.votes) :]
    draw = unknown.prompt if unknown.clusters is None else unknown.clusters[unknown.prompt]
    draws = fit.prompts if unknown.clusters is None else len(np.unique(unknown.clusters))
    draw, held = compact(draw)
    by_draw = sparse.csr_array((np.ones(len(draw)), (draw, pair)), shape=(held, pairs))
    estimate, slack = scores.estimate.copy(), np.zeros(size)
    for at in np.flatnonzero(wanted):
        gain = (1 if favoured[at] else -1) * (moves[at, open_.first] - moves[at, open_.second])
        wins = np.append(known.wins, open_.votes * (gain > 0))
        estimate[at] = chances(maximum_likelihood(replace(both, wins=wins), fit.log_odds))[at]
        # Which votes are unknown is also a matter of chance.
        shares = by_draw @ (gain * ((gain > 0) - chance))
        slack[at] = abs(estimate[at] - scores.estimate[at]) * _relative_error(shares, draws)
    return replace(scores, estimate=estimate, slack=slack)


def _relative_error(shares: Floats, draws: int) -> float:
    """Of their sum, where the other draws add nothing to it."""
    total = shares.sum()
    return float(np.sqrt(max(shares @ shares / total**2 - 1 / draws, 0))) if total > 0 else 0.0
