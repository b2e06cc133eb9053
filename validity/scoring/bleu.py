"""Corpus BLEU, from sacrebleu's counts of each segment."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np

from validity.scoring.segments import Segments
from validity.stats.arrays import Floats, ratio

_ORDERS = 4


class Bleu(Segments):
    @property
    def name(self) -> str:
        return "BLEU"

    @property
    def method(self) -> str:
        return (
            "The score is corpus BLEU. Its interval is the bounded-mean interval of each "
            f"segment's influence on it. {self.notes[0]}"
        )

    @property
    def notes(self) -> list[str]:
        return [f"sacrebleu's signature: `{self._metric.get_signature()}`."]

    @cached_property
    def _metric(self) -> Any:
        from sacrebleu.metrics.bleu import BLEU

        metric = BLEU(tokenize=self.options.tokenize or "13a", force=True)
        metric.num_refs = 1
        return metric

    def counts(self, responses: Sequence[str], references: Sequence[str]) -> Floats:
        return counts_by(self._metric, responses, references)

    def value(self, sums: Floats) -> Floats:
        """With sacrebleu's default smoothing: each order with no match gets half the last one's."""
        length, wanted = sums[..., 0], sums[..., 1]
        matches, totals = sums[..., 2 : 2 + _ORDERS], sums[..., 2 + _ORDERS :]
        smoothed = np.where(matches > 0, matches, 0.5 ** np.cumsum(matches == 0, axis=-1))
        precision = np.nan_to_num(ratio(smoothed, totals)).prod(axis=-1) ** (1 / _ORDERS)
        brevity = np.exp(np.minimum(1 - np.nan_to_num(ratio(wanted, length)), 0))
        return np.where(matches[..., 0] > 0, brevity * precision, 0.0)


def counts_by(metric: Any, responses: Sequence[str], references: Sequence[str]) -> Floats:
    """The steps of sacrebleu's `corpus_score`, with each reference prepared only once."""
    prepare = metric._preprocess_segment
    known = {text: metric._extract_reference_info([prepare(text)]) for text in set(references)}
    pairs = zip(responses, references, strict=True)
    return np.array([metric._compute_segment_statistics(prepare(a), known[b]) for a, b in pairs])
