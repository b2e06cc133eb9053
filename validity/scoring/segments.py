"""What methods share that count how a text matches its reference, segment by segment."""

from abc import abstractmethod
from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np

from validity.data.columns import EXPECTED, RESPONSE
from validity.scoring.tallied import Tallied
from validity.stats.arrays import Codes, Floats

_AT_ONCE = 10_000  # segments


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
        longest = max(known, key=len)
        references = [text or longest for text in known[rows]]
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
        new = [pair for pair in dict.fromkeys(pairs) if pair not in kept]
        for some in (new[at : at + _AT_ONCE] for at in range(0, len(new), _AT_ONCE)):
            kept.update(zip(some, self.counts(*zip(*some, strict=True)), strict=True))
        return np.array([kept[pair] for pair in pairs], dtype=float)


class Signed(Segments):
    """A score that sacrebleu defines, and whose settings its signature records."""

    @cached_property
    def _metric(self) -> Any:
        raise NotImplementedError

    @property
    def method(self) -> str:
        return (
            f"The score is corpus {self.name}. Its interval is the bounded-mean interval of each "
            f"segment's influence on it. {self.notes[0]}"
        )

    @property
    def notes(self) -> list[str]:
        return [f"sacrebleu's signature: `{self._metric.get_signature()}`."]


def end_to_end(responses: Sequence[str], references: Sequence[str]) -> tuple[list[str], Codes]:
    """The responses and then each distinct reference, with the place of every one's reference."""
    places = {text: at for at, text in enumerate(dict.fromkeys(references), len(responses))}
    return [*responses, *places], np.array([places[text] for text in (*references, *places)])
