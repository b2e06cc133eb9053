"""Word error rate: all the edits over all the words of the references."""

from collections.abc import Sequence

import numpy as np
from rapidfuzz.distance import Levenshtein

from validity.scoring.by_influence import Lack
from validity.scoring.segments import Segments
from validity.stats.arrays import Floats, ratio
from validity.stats.means import Bounds


class Wer(Segments):
    @property
    def name(self) -> str:
        return "word error rate"

    @property
    def method(self) -> str:
        return (
            "The score is the words substituted, deleted or inserted, over the words of all the "
            "references. Its interval is the bounded-mean interval of each segment's influence."
        )

    @property
    def notes(self) -> list[str]:
        return ["Words are split at spaces, and compared with their case and punctuation."]

    @property
    def possible(self) -> Bounds:
        """Insertions can outnumber the words."""
        return 0.0, np.inf

    def counts(self, responses: Sequence[str], references: Sequence[str]) -> Floats:
        pairs = zip(map(str.split, responses), map(str.split, references), strict=True)
        return np.array([(Levenshtein.distance(said, due), len(due)) for said, due in pairs])

    def value(self, sums: Floats) -> Floats:
        return ratio(sums[..., 0], sums[..., 1])

    def lack(self, tallies: Floats, weights: Floats) -> Lack | None:
        if weights @ tallies[:, 1] > 0:
            return None
        return Lack("does not exist, since the references hold no words", "Add the references.")
