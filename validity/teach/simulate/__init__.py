"""A seeded simulator of benchmarks, which can plant defects of a chosen size."""

from collections.abc import Mapping
from typing import TypeVar

import numpy as np

from validity.teach.simulate.benchmark import Benchmark
from validity.teach.simulate.defects import DEFECTS, find_defect
from validity.teach.simulate.design import Design
from validity.teach.simulate.field import Field, FieldDesign

__all__ = ["DEFECTS", "Benchmark", "Design", "Field", "FieldDesign", "simulate", "simulate_field"]

Seed = int | np.random.Generator
Sizes = Mapping[str, float | None]
Drawn = TypeVar("Drawn", Benchmark, Field)


def simulate(design: Design, seed: Seed = 0, defects: Sizes | None = None) -> Benchmark:
    """`defects` maps names to sizes. A size of None plants one that nobody would call harmless."""
    return _planted(Benchmark(design, _number(seed)), defects or {})


def simulate_field(design: FieldDesign, seed: Seed = 0, defects: Sizes | None = None) -> Field:
    """As `simulate`, for the defects that only many systems can show."""
    return _planted(Field(design, _number(seed)), defects or {})


def _number(seed: Seed) -> int:
    return seed if isinstance(seed, int) else int(seed.integers(2**62))


def _planted(drawn: Drawn, defects: Sizes) -> Drawn:
    for name, size in defects.items():
        defect = find_defect(name)
        if defect.of_field != isinstance(drawn, Field):
            raise ValueError(f"`{name}` cannot be planted in a {type(drawn).__name__}.")
        defect.plant(drawn, defect.checked(size))
    return drawn
