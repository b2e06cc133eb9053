"""What people would give, from a judge's score on every row and people's on a random few.

People's labels are regressed on the judge's scores, system by system, since a judge errs
differently on each. On passes and fails that is to stratify by the judge's verdict.
"""

import math
from functools import cached_property

import numpy as np

from validity.data.columns import LABEL
from validity.problems import counted
from validity.scoring.by_influence import ByInfluence, Fit, Lack
from validity.stats.arrays import Codes, Floats, Mask, group_means
from validity.stats.corrected import corrected, looks_chosen
from validity.stats.linearised import Linear

_FEWEST = 10  # labelled items, and clusters that hold some


class Corrected(ByInfluence):
    @property
    def name(self) -> str:
        return "human-corrected score"

    @property
    def method(self) -> str:
        return (
            f"The score estimates what people (`{self.options.against}`) would give on all items. "
            "Each system's labels are regressed on the judge's scores, and the interval is the "
            "bounded-mean interval of each item's influence. The labelled rows must be a random "
            "sample."
        )

    @property
    def notes(self) -> list[str]:
        least, most = int(self.labelled.min()), int(self.labelled.max())
        span = f"{least:,} to " * (least < most) + counted(most, "item")
        return [f"People labelled {span} of each system, which are taken to be a random sample."]

    @cached_property
    def labels(self) -> Floats:
        return self.scored.of(self.scope.dataset.frame[LABEL].to_numpy())

    @cached_property
    def labelled(self) -> Floats:
        """How many of each system's items have a label."""
        return np.asarray((~np.isnan(self.scored.matrix(self.labels))).sum(axis=1), dtype=float)

    def fit(self, rows: Codes, weights: Floats) -> Fit:
        # A result that was put at an end of the scale stands for what people would give.
        judged, filled = self.scored.score[rows], self.scored.filled[rows]
        labels = np.where(filled, np.nan, self.labels[rows])
        lack = self._lack(rows[~filled], ~np.isnan(labels[~filled]))
        if not weights[~np.isnan(labels)].sum() > 0:
            return Fit(Linear(np.nan, judged * np.nan), lack)
        known = corrected(judged[~filled], labels[~filled], weights[~filled], self.scope.scale)
        values = judged.copy()
        values[~filled] = known.values
        estimate = float(weights @ values / weights.sum())
        return Fit(Linear(estimate, values, known.fall, known.rise), lack)

    def labels_needed(self, growth: float) -> int | None:
        """Labels shrink only the part of the variance that is the judge's errors."""
        needed = []
        for at, (score, _) in enumerate(self._whole):
            rows, items, labelled = self._rows_of(at), self.count[at], self.labelled[at]
            people = group_means(self.scored.item[rows], self.labels[rows], len(self.scope.items))
            if not 1 < labelled < items:
                return None
            of_items = min(float(np.nanvar(people) / (np.nanvar(score.values) or np.nan)), 1.0)
            room = (1 / growth - of_items) / (1 - of_items) if of_items < 1 else -1
            if not room >= 0:
                return None
            needed.append(items / (1 + room * (items / labelled - 1)) - labelled)
        return max(math.ceil(max(needed)), 1)

    def _lack(self, rows: Codes, labelled: Mask) -> Lack | None:
        column, item = self.options.against, self.scored.item[rows]
        more = f"Have people label more of its answers, drawn at random (column `{column}`)."
        if len(np.unique(item[labelled])) < _FEWEST:
            return Lack(f"has no interval, since people labelled under {_FEWEST} items", more)
        if (clusters := self.sampling.clusters) is not None:
            held, every = (len(np.unique(clusters[own])) for own in (item[labelled], item))
            if held < min(_FEWEST, every / 2):
                cluster = self.scope.dataset.spec.cluster
                return Lack(
                    f"has no interval, since the labels miss most values of `{cluster}`", more
                )
        if looks_chosen(self.scored.score[rows], labelled, item):
            return Lack(
                "has no interval, since the judge scored the labelled answers so unlike the rest "
                "that they are no random sample",
                f"Have people label answers that are drawn at random (column `{column}`).",
            )
        return None
