"""Agreement beyond chance: Cohen's κ and Krippendorff's α, with items as the sampling unit.

Both are 1 − observed ÷ expected disagreement. For each rating, `near` is its mean distance from
the other ratings of the same answer, and `far` that from those that chance could pair it with.

The interval allows for one more item, worse than any seen. For categories, the judges differ on all
of its answers. For ranks and amounts, they mark it no more alike than chance would: marks at
opposite ends of the scale would swamp the sample. A gross slip on one answer has a limit apart.
"""

from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from validity.stats.arrays import Codes, Floats, combine
from validity.stats.influence import Influenced
from validity.stats.means import Bounds, Sampling

Level = Literal["nominal", "ordinal", "interval"]

# Squared distances, as multiples of the one that chance gives. Weighted by its size, the distance
# between two unrelated normal marks is three times that. A gross slip is one of four SDs.
_WIDE_MISS, _GROSS_SLIP = 3.0, 8.0


@dataclass(frozen=True)
class Agreement:
    estimate: float
    influence: Floats  # of each rating
    reach: Bounds  # the lowest and highest influence allowed for in an unseen item
    miss: float = 0.0  # the influence of one answer on which a judge is wide of the others
    slip: float = 0.0  # the same, where the judge slips grossly

    def with_one(self, influence: float, answers: float) -> "Agreement":
        """Where one of the unseen item's `answers` may have this influence."""
        return replace(self, reach=(min(self.reach[0], influence / answers), self.reach[1]))

    def over_items(self, item: Codes, items: int, sampling: Sampling) -> Influenced:
        """With its interval. `item` runs along the ratings, and `sampling` along the items."""
        sizes = np.bincount(item, minlength=items)
        mean_size = len(item) / np.count_nonzero(sizes)
        influence = np.where(sizes, np.bincount(item, self.influence, items) / mean_size, np.nan)
        # The unseen item is as large as the item of a typical rating.
        weight = sizes[item].mean() / mean_size
        return Influenced.of(
            np.array([self.estimate]),
            influence[None],
            (np.array([weight * self.reach[0]]), np.array([weight * self.reach[1]])),
            (-1, 1),
            sampling,
        )


def cohen_kappa(first: Floats, second: Floats) -> Agreement | None:
    """Ratings run through `first`, then `second`. None where all of them are the same."""
    levels, codes = np.unique(np.concatenate([first, second]), return_inverse=True)
    if len(levels) < 2:
        return None
    a, b = np.split(codes, 2)
    from_a, from_b = (1 - np.bincount(side, minlength=len(levels)) / len(a) for side in (a, b))
    near, far = np.tile(a != b, 2).astype(float), np.concatenate([from_b[a], from_a[b]])
    return _agreement(near, far, 1 - np.eye(len(levels)), (from_b[:, None] + from_a) / 2)


def krippendorff_alpha(
    values: Floats, answer: Codes, level: Level, scale: Bounds | None = None
) -> Agreement | None:
    """Each answer needs two ratings or more. None where all ratings are the same."""
    if values.min() == values.max():
        return None
    count, size = len(values), np.bincount(answer)[answer]
    if level == "interval":
        return _squared(values, answer, size, scale)
    _, codes, totals = np.unique(values, return_inverse=True, return_counts=True)
    if level == "nominal":
        alike, _ = combine([answer, codes])
        near = (size - np.bincount(alike)[alike]) / (size - 1)
        far = (count - totals) / (count - 1)
        return _agreement(near, far[codes], 1 - np.eye(len(totals)), (far[:, None] + far) / 2)
    # The ordinal distance is the squared difference of mid-ranks, which every rating also shifts.
    ranks = ((np.cumsum(totals) - totals / 2) / count)[codes]
    found = _squared(ranks, answer, size, (ranks.min(), ranks.max()))
    within = size / (size - 1) * (ranks - np.bincount(answer, ranks)[answer] / size) / count
    overall = (ranks - ranks.mean()) / (count - 1)
    slope = np.bincount(codes, (1 - found.estimate) * overall - within) * 2 / ranks.var(ddof=1)
    shift = (slope.sum() - np.cumsum(slope) + slope / 2)[codes]
    return replace(found, influence=found.influence + shift - shift.mean())


def _squared(values: Floats, answer: Codes, size: Codes, scale: Bounds | None) -> Agreement:
    apart = (values - np.bincount(answer, values)[answer] / size) ** 2
    near = (size * apart + np.bincount(answer, apart)[answer]) / (size - 1)
    far = ((values - values.mean()) ** 2 + values.var()) * len(values) / (len(values) - 1)
    left, expected = float(near.mean() / far.mean()), far.mean()
    slip = _GROSS_SLIP
    if scale:
        slip = min(slip, (np.maximum(values - scale[0], scale[1] - values) ** 2).mean() / expected)
    # One rating is in two of every `size` pairs, and a slip adds to the expected distance too.
    each = -(1 - left) * float((2 / size).mean())
    influence = _influence(near, far, near.mean(), expected)
    return Agreement(1 - left, influence, (-1, left), each * min(slip, _WIDE_MISS), each * slip)


def _agreement(near: Floats, far: Floats, pairs_near: Floats, pairs_far: Floats) -> Agreement:
    """`pairs_near` and `pairs_far` are those of the pairs of ratings that an answer could get."""
    observed, expected = near.mean(), far.mean()
    possible = _influence(pairs_near, pairs_far, observed, expected)
    # Where one side never varies and never agrees, no single answer moves κ to first order.
    reach = min(float(possible.min()), -1.0), max(float(possible.max()), float(observed / expected))
    influence = _influence(near, far, observed, expected)
    return Agreement(float(1 - observed / expected), influence, reach)


def _influence(near: Floats, far: Floats, observed: float, expected: float) -> Floats:
    return (2 * observed / expected * (far - expected) - near + observed) / expected


def same_order(first: Floats, second: Floats) -> float:
    """The share of pairs that two sets of scores order alike, where a tie on one side is half."""
    known = ~np.isnan(first + second)
    a, b = np.triu_indices(int(known.sum()), k=1)
    one, other = (np.sign((side[known][a] - side[known][b]).round(10)) for side in (first, second))
    return float(1 - np.abs(one - other).mean() / 2) if len(a) else np.nan
