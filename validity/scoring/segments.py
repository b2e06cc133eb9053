"""What methods share that count how a text matches its reference, segment by segment."""

from abc import abstractmethod
from collections.abc import Sequence

import numpy as np

from validity.data.columns import EXPECTED, RESPONSE
from validity.scoring.tallied import Tallied
from validity.stats.arrays import Codes, Floats


class Segments(Tallied):
    @abstractmethod
    def counts(self, responses: Sequence[str], references: Sequence[str]) -> Floats:
        """Segments × counts."""

    @property
    def known_tallies(self) -> Floats:
        return self._counted(self._texts(RESPONSE).tolist(), self._texts(EXPECTED).tolist())

    def at_end(self, rows: Codes) -> Floats:
        """The reference itself, or as many words of which none is right."""
        known = self._texts(EXPECTED)
        references = [text or max(known, key=len) for text in known[rows]]
        best = self.scored.score[rows] == self.scope.ends[1]
        responses = [
            text if right else " ".join("\ue000" * len(word) for word in text.split())
            for text, right in zip(references, best, strict=True)
        ]
        return self._counted(responses, references)

    def _texts(self, column: str) -> np.ndarray:
        return np.asarray(self.scored.labels(column), dtype=object)

    def _counted(self, responses: list[str], references: list[str]) -> Floats:
        """Each pair of texts is counted once, for every scope and every retest."""
        pairs = list(zip(responses, references, strict=True))
        kept = self.scope.dataset.lasting.setdefault(self.options.method, {})
        if new := [pair for pair in dict.fromkeys(pairs) if pair not in kept]:
            kept.update(zip(new, self.counts(*zip(*new, strict=True)), strict=True))
        return np.array([kept[pair] for pair in pairs], dtype=float)
