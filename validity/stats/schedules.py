"""The votes that a planned schedule lacks. An arena that draws its pairs at random owes none."""

import numpy as np

from validity.stats.arrays import combine, compact, per_group
from validity.stats.votes import Votes

_FEWEST_PROMPTS = 10


def lacking_from(votes: Votes, prompts: int, *, listed: bool) -> Votes:
    """Votes with no verdict, in the place of each that is lacking.

    A plan shows in a pair that met equally often on every prompt or, where the prompts are
    `listed`, on most. Any pair that met on most then owes them all, and so does every pair that
    met, if most pairs are whole. Such a pair also owes its usual number of votes on each prompt.
    """
    none = votes.select(np.zeros(len(votes), dtype=bool)) if len(votes) else votes
    low, high = np.minimum(votes.first, votes.second), np.maximum(votes.first, votes.second)
    pair, pairs = compact(low.astype(np.int32) * votes.systems + high)
    if prompts < _FEWEST_PROMPTS or 2 * np.bincount(pair).max(initial=0) <= prompts:
        return none
    cell, cells = combine([pair, votes.prompt])
    owner, held = per_group(cell, pair, cells), np.bincount(cell)
    met, most = np.bincount(owner), np.maximum.reduceat(held, np.searchsorted(owner, range(pairs)))
    even, mostly = np.bincount(pair) == met * most, 2 * met > prompts
    whole = even & (met == prompts)
    if not (whole.any() or (listed and (even & mostly).any())):
        return none
    usual = np.minimum(most, most[even & mostly].max())
    owing = np.flatnonzero((mostly | (2 * whole.sum() >= pairs)) & ~whole)
    short = np.repeat(usual[owing], prompts).reshape(len(owing), prompts)
    own = np.isin(owner, owing)
    prompt = per_group(cell, votes.prompt, cells)
    short[np.searchsorted(owing, owner[own]), prompt[own]] -= held[own]
    at, prompt = np.nonzero(short > 0)
    at, prompt = (np.repeat(codes, short[at, prompt]) for codes in (owing[at], prompt))
    first, second = per_group(pair, low, pairs)[at], per_group(pair, high, pairs)[at]
    return Votes(votes.systems, first, second, np.full(len(at), np.nan), prompt, votes.clusters)
