"""The n-grams that texts share with their references, for many texts at once."""

import numpy as np
import pandas as pd

from validity.stats.arrays import Codes, Floats


def matches(tokens: Codes, lengths: Codes, reference: Codes, orders: int) -> Floats:
    """Texts × orders: each n-gram counts at most as often as the reference has it.

    `tokens` are those of all the texts, end to end, and `reference` gives each text's own among
    them. A reference is its own.
    """
    size, kinds = len(lengths), int(tokens.max(initial=0)) + 1
    owner = np.repeat(np.arange(size), lengths)
    left = np.cumsum(lengths)[owner] - np.arange(len(tokens))
    start, gram = np.arange(len(tokens)), reference[owner].astype(np.int64)
    found = np.zeros((size, orders))
    for order in range(orders):
        fits = left[start] > order
        start = start[fits]
        gram, distinct = pd.factorize(gram[fits] * kinds + tokens[start + order])
        text = owner[start]
        allowed = np.bincount(gram[reference[text] == text], minlength=len(distinct))
        # What the reference lacks cannot begin a longer match.
        kept = allowed[gram] > 0
        start, gram = start[kept], gram[kept]
        held, counts = np.unique(text[kept] << 32 | gram, return_counts=True)
        found[:, order] = np.bincount(held >> 32, np.minimum(counts, allowed[held % 2**32]), size)
    return found


def totals(lengths: Codes, orders: int) -> Floats:
    """Texts × orders: the n-grams of each."""
    return np.asarray(np.maximum(lengths[:, None] - np.arange(orders), 0), float)
