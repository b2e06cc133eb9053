"""Corpus chrF. A property test holds each segment's counts to sacrebleu's."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np

from validity.scoring.segments import Signed, end_to_end
from validity.stats.arrays import Floats, ratio, row_means
from validity.stats.chrf import BETA, ORDERS
from validity.stats.ngrams import matches, totals


class Chrf(Signed):
    @property
    def name(self) -> str:
        return "chrF"

    @cached_property
    def _metric(self) -> Any:
        from sacrebleu.metrics.chrf import CHRF

        metric = CHRF()
        metric.num_refs = 1
        return metric

    def counts(self, responses: Sequence[str], references: Sequence[str]) -> Floats:
        texts, reference = end_to_end(responses, references)
        texts = ["".join(text.split()) for text in texts]
        lengths = np.array([*map(len, texts)])
        letters = np.frombuffer("".join(texts).encode("utf-32-le", "surrogatepass"), np.int32)
        said = totals(lengths, ORDERS)
        wanted, shared = said[reference], matches(letters, lengths, reference, ORDERS)
        counts = np.stack([said * (wanted > 0), wanted, shared], axis=-1)
        return counts.reshape(len(texts), -1)[: len(responses)]

    def value(self, sums: Floats) -> Floats:
        """Precision and recall are averaged over the orders that both texts reach."""
        said, wanted, shared = (sums[..., at::3] for at in range(3))
        reached = (said > 0) & (wanted > 0)
        precision, recall = (row_means(ratio(shared, side * reached)) for side in (said, wanted))
        both = (1 + BETA**2) * precision * recall
        return np.nan_to_num(ratio(both, BETA**2 * precision + recall))
