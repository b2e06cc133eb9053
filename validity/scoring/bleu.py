"""Corpus BLEU. A property test holds each segment's counts to sacrebleu's."""

from collections.abc import Sequence
from functools import cached_property
from itertools import chain
from typing import Any

import numpy as np
import pandas as pd

from validity.scoring.segments import Signed, end_to_end
from validity.stats.arrays import Codes, Floats, ratio
from validity.stats.ngrams import matches, totals

_ORDERS = 4


class Bleu(Signed):
    @property
    def name(self) -> str:
        return "BLEU"

    @cached_property
    def _metric(self) -> Any:
        from sacrebleu.metrics.bleu import BLEU

        metric = BLEU(tokenize=self.options.tokenize or "13a", force=True)
        metric.num_refs = 1
        return metric

    def counts(self, responses: Sequence[str], references: Sequence[str]) -> Floats:
        texts, reference = end_to_end(responses, references)
        tokens, lengths = self._tokens([text.rstrip() for text in texts])
        counts = matches(tokens, lengths, reference, _ORDERS), totals(lengths, _ORDERS)
        return np.column_stack([lengths, lengths[reference], *counts])[: len(responses)]

    def _tokens(self, texts: list[str]) -> tuple[Codes, Codes]:
        """By sacrebleu's tokenizer. No rule of `13a` looks past a space, so a word is cut once."""
        by_word = self.options.tokenize in (None, "13a")
        pieces = [text.split(" ") if by_word else [text] for text in texts]
        piece, distinct = pd.factorize(np.array([*chain(*pieces)], dtype=object))
        cut = [(by_word and _plainly(p)) or self._metric.tokenizer(p).split() for p in distinct]
        sizes = np.array([*map(len, cut)])
        each, ends = sizes[piece], np.cumsum(sizes[piece])
        places = np.repeat(np.cumsum(sizes)[piece] - ends, each) + np.arange(ends[-1])
        tokens = pd.factorize(np.array([*chain(*cut)], dtype=object))[0][places]
        return tokens, np.diff(ends[np.cumsum([*map(len, pieces)]) - 1], prepend=0)

    def tallies_of(self, rows: Codes, weights: Floats) -> Floats:
        """At worst, unknown replies are wrong or empty, whichever costs more."""
        wrong = self.tallies[rows]
        lost = self.scored.filled[rows] & (self.scored.score[rows] == self.scope.ends[0])
        if not lost.any():
            return wrong
        empty = np.where(lost[:, None] & (np.arange(wrong.shape[1]) != 1), 0.0, wrong)
        return min(wrong, empty, key=lambda tallies: float(self.value(weights @ tallies)))

    def value(self, sums: Floats) -> Floats:
        """With sacrebleu's default smoothing: each order with no match gets half the last one's."""
        length, wanted = sums[..., 0], sums[..., 1]
        right, said = sums[..., 2 : 2 + _ORDERS], sums[..., 2 + _ORDERS :]
        smoothed = np.where(right > 0, right, 0.5 ** np.cumsum(right == 0, axis=-1))
        precision = np.nan_to_num(ratio(smoothed, said)).prod(axis=-1) ** (1 / _ORDERS)
        brevity = np.exp(np.minimum(1 - np.nan_to_num(ratio(wanted, length)), 0))
        return np.where(right[..., 0] > 0, brevity * precision, 0.0)


def _plainly(word: str) -> list[str]:
    """Most words are letters and at most a mark, and need no regular expression."""
    if word[:-1].isalpha() and word[-1] in ".,":
        return [word[:-1], word[-1]]
    return [word] if word.isalpha() else []
