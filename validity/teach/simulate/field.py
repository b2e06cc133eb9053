"""A field of many systems, for the checks that take the systems as their sample."""

import zlib
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
import pandas as pd

from validity.stats.arrays import Codes, Floats
from validity.teach.simulate.benchmark import grid
from validity.teach.simulate.design import numbered

# The SD of the error in an outside measure of an ability whose own SD is 1.
_OUTSIDE_NOISE = 0.15
# How much harder a biased item is for the focal group, in SDs of a result's chance part.
_HANDICAP = 1.0


@dataclass(frozen=True)
class FieldDesign:
    """A system passes where its ability times the item's slope, plus chance, tops the difficulty.

    Abilities are standard normal. The items are the same under every seed, and the systems are new.
    """

    systems: int = 200
    items: int = 400
    facets: tuple[str, ...] = ("algebra", "geometry", "counting", "word problems")
    families: tuple[int, ...] = (1,)  # their sizes, repeated until there are enough systems
    family_share: float = 0.7  # of the variance of every ability
    general_share: float = 0.5  # of the skill that the facets have in common
    facet_share: float = 0.3  # of the ability on a facet, the part that is that facet's own
    passage: int = 1  # items in a row that share a passage, which happens to suit some systems
    difficulty: float = 0.0  # the mean; at 2, most systems pass few items
    missing: float = 0.0  # the chance that a system never ran an item

    def but(self, **changes: Any) -> Self:
        return replace(self, **changes)

    def family_of_systems(self) -> Codes:
        return np.repeat(np.arange(self.systems), np.resize(self.families, self.systems))[
            : self.systems
        ]


class Field:
    """One draw of a design. Change the attributes, as defects do, before reading any table."""

    def __init__(self, design: FieldDesign, seed: int) -> None:
        self.design, self.seed, self.family = design, seed, design.family_of_systems()
        self.facet: Codes = np.arange(design.items) * len(design.facets) // design.items
        self.focal = self.family % 2 == 1
        self.facet_share, self.general_share = design.facet_share, design.general_share
        self.guessed = 0.0
        self.biased = np.zeros(design.items, dtype=bool)

    def stream(self, name: str) -> np.random.Generator:
        return np.random.default_rng([self.seed, zlib.crc32(name.encode())])

    def trait(self, name: str, count: int = 1) -> Floats:
        """Systems × `count` standard normal values, alike within a family."""
        shared, own = self.stream(name).normal(size=(2, self.design.systems, count))
        return _mixed(shared[self.family], own, self.design.family_share)

    @cached_property
    def matrix(self) -> Floats:
        """Systems × items, with NaN where a system never ran an item."""
        design, fixed = self.design, np.random.default_rng(0)
        shape = design.systems, design.items
        slope = fixed.uniform(0.4, 1.2, design.items)
        difficulty = fixed.normal(design.difficulty, 0.9, design.items)
        skill = _mixed(self.trait("general"), self.trait("skill"), self.general_share)
        ability = _mixed(self.trait("facets", len(design.facets)), skill, self.facet_share)
        chance = self.stream("chance").normal(size=shape)
        if design.passage > 1:
            suits = self.stream("passages").normal(size=shape)
            chance = _mixed(suits[:, np.arange(design.items) // design.passage], chance, 0.3)
        handicap = _HANDICAP * np.outer(self.focal, self.biased)
        results = (slope * ability[:, self.facet] + chance > difficulty + handicap) * 1.0
        if self.guessed:
            guessed, luck = self.stream("guesses").random((2, *shape))
            results = np.where(guessed < self.guessed, luck < 0.5, results)
        if design.missing:
            results[self.stream("missing").random(shape) < design.missing] = np.nan
        return np.asarray(results)

    @cached_property
    def results(self) -> pd.DataFrame:
        frame = grid(system=self.systems["system"].tolist(), item=self.items["item"].tolist())
        return frame.assign(score=self.matrix.ravel()).dropna(ignore_index=True)

    @cached_property
    def items(self) -> pd.DataFrame:
        design = self.design
        columns = {
            "item": numbered("item ", design.items),
            "facet": np.array(design.facets)[self.facet],
        }
        passages = {"passage": np.arange(design.items) // design.passage + 1}
        return pd.DataFrame(columns | passages if design.passage > 1 else columns)

    @cached_property
    def systems(self) -> pd.DataFrame:
        """With two outside measures: of general ability, and of the skill that is meant."""
        general, count = self.trait("general"), self.design.systems
        meant = _mixed(general, self.trait("skill"), self.design.general_share)
        noise = self.stream("outside").normal(0, _OUTSIDE_NOISE, (2, count))
        return pd.DataFrame(
            {
                "system": numbered("S", count),
                "family": np.array(numbered("family ", self.family.max() + 1))[self.family],
                "group": np.where(self.focal, "focal", "reference"),
                "general ability": (general[:, 0] + noise[0]).round(3),
                "other maths test": (meant[:, 0] + noise[1]).round(3),
            }
        )

    def data(self, **keys: Any) -> dict[str, Any]:
        """The data set as `validity.check` takes it, with any keys added or replaced."""
        tables = {"results": self.results, "items": self.items, "systems": self.systems}
        cluster = {"cluster": "passage"} if self.design.passage > 1 else {}
        return {**tables, "families": "family", **cluster, **keys}


def _mixed(first: Floats, second: Floats, share: float) -> Floats:
    """Of two standard normals, another that has this share of its variance from the first."""
    return np.asarray(share**0.5 * first + (1 - share) ** 0.5 * second)
