"""Simulated benchmarks, made in another way than `validity size` supposes."""

from dataclasses import dataclass
from string import ascii_uppercase

import numpy as np
import pandas as pd
from scipy import special

SCORING = {
    "corrected": {"method": "corrected", "against": "human"},
    "ratio": {"method": "ratio", "of": "passed parts", "to": "parts"},
}


@dataclass(frozen=True)
class World:
    """A mark passes if its normal draw is under the system's cut-off. Shares split the draw."""

    scores: tuple[float, ...]
    item: float = 0.0
    run: float = 0.0
    grader: float = 0.0
    group: float = 0.0  # how a group of items suits a system
    group_size: int = 10
    graded: bool = False
    judge_agreement: float | None = None  # the marks are then people's, and a judge copies them
    scoring: str = "mean"

    def marks(self, random, items, runs=1, graders=1):
        """Systems × items × runs × graders."""
        systems = len(self.scores)
        own = 1 - self.item - self.run - self.grader - self.group
        groups = random.normal(size=(systems, items // self.group_size + 1, 1, 1))
        draw = (
            self.item**0.5 * random.normal(size=(1, items, 1, 1))
            + self.group**0.5 * groups[:, np.arange(items) // self.group_size]
            + own**0.5 * random.normal(size=(systems, items, 1, 1))
            + self.run**0.5 * random.normal(size=(systems, items, runs, 1))
            + self.grader**0.5 * random.normal(size=(systems, items, runs, graders))
        )
        cut = special.ndtri(self.scores)[:, None, None, None]
        return special.ndtr(cut * 2**0.5 - draw) if self.graded else (draw < cut) * 1.0

    def data(self, random, items, runs=1, graders=1, labels=None):
        """A data set's keys, with its results."""
        marks = self.marks(random, items, runs, graders)
        system, item, run, judge = np.indices(marks.shape).reshape(4, -1)
        columns = {
            "system": pd.Categorical.from_codes(system, list(ascii_uppercase[: len(marks)])),
            "item": item,
            "score": marks.ravel(),
        }
        columns |= {"run": run} if runs > 1 else {}
        columns |= {"judge": judge} if graders > 1 else {}
        columns |= {"group": item // self.group_size} if self.group else {}
        keys = {"scoring": SCORING.get(self.scoring, self.scoring)}
        if self.judge_agreement:
            wrong = random.random(marks.size) > self.judge_agreement
            columns["human"] = np.where(item < labels, columns["score"], np.nan)
            columns["score"] = abs(columns["score"] - wrong)
        if self.scoring == "ratio":  # an item has 1 to 9 parts, which pass or fail together
            columns["parts"] = random.integers(1, 10, items)[item]
            columns["passed parts"] = columns.pop("score") * columns["parts"]
        if self.scoring == "macro-f1":  # with classes alike, it is the accuracy
            key = random.integers(4, size=items)[item]
            miss = (1 - columns.pop("score")).astype(int) * random.integers(1, 4, marks.size)
            columns |= {"expected": key, "response": (key + miss) % 4}
        keys |= {"cluster": "group"} if self.group else {}
        return {"results": pd.DataFrame(columns), **keys}

    def guesses(self):
        """What a person who knew this world would state."""
        marks = self.marks(np.random.default_rng(0), 100_000, 2, 2)

        def alike(other):
            return float(np.clip(np.corrcoef(marks[0, :, 0, 0], other)[0, 1], 0, 1))

        graders, runs = alike(marks[0, :, 0, 1]), alike(marks[0, :, 1, 0])
        return {
            "rate": self.scores[0],
            "systems": len(self.scores),
            "sd": float(marks[0].std()) if self.graded else None,
            "correlation": alike(marks[-1, :, 0, 0]) if self.item and self.scores[1:] else 0.0,
            "run_correlation": min(runs, graders),
            "grader_correlation": graders,
            "judge_agreement": self.judge_agreement,
        }
