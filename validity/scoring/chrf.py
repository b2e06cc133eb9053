"""Corpus chrF, from sacrebleu's counts of each segment."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np

from validity.scoring.bleu import counts_by
from validity.scoring.segments import Segments
from validity.stats.arrays import Floats, ratio, row_means
from validity.stats.chrf import BETA


class Chrf(Segments):
    @property
    def name(self) -> str:
        return "chrF"

    @property
    def method(self) -> str:
        return (
            "The score is corpus chrF. Its interval is the bounded-mean interval of each "
            f"segment's influence on it. {self.notes[0]}"
        )

    @property
    def notes(self) -> list[str]:
        return [f"sacrebleu's signature: `{self._metric.get_signature()}`."]

    @cached_property
    def _metric(self) -> Any:
        from sacrebleu.metrics.chrf import CHRF

        metric = CHRF()
        metric.num_refs = 1
        return metric

    def counts(self, responses: Sequence[str], references: Sequence[str]) -> Floats:
        return counts_by(self._metric, responses, references)

    def value(self, sums: Floats) -> Floats:
        """Precision and recall are averaged over the orders that both texts reach."""
        said, wanted, matches = (sums[..., at::3] for at in range(3))
        reached = (said > 0) & (wanted > 0)
        precision, recall = (row_means(ratio(matches, side * reached)) for side in (said, wanted))
        both = (1 + BETA**2) * precision * recall
        return np.nan_to_num(ratio(both, BETA**2 * precision + recall))
