"""The defects that can be planted. At size zero each is absent, and a larger size is worse."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from validity.problems import InputError, Problem, nearest
from validity.teach.simulate.benchmark import Benchmark
from validity.teach.simulate.field import Field

TRANSLATED, REWORDED = "translated", "reworded"
Plant = Callable[[Any, float], None]


@dataclass(frozen=True)
class Defect:
    name: str
    check: str  # the one that should find it
    story: str  # `{}` stands for the size, out of 100
    usual: float
    most: float
    plant: Plant
    of_field: bool  # it is planted in a `Field` of many systems, and not in a `Benchmark`

    def checked(self, size: float | None) -> float:
        if size is not None and not 0 <= size <= self.most:
            raise InputError(
                Problem(
                    f"The size of `{self.name}` is {size:g}, outside 0 to {self.most:g}.",
                    f"At its usual size of {self.usual:g}: {self.told()}",
                )
            )
        return self.usual if size is None else size

    def told(self, size: float | None = None) -> str:
        return self.story.format(f"{100 * self.checked(size):.4g}")


DEFECTS: dict[str, Defect] = {}


def find_defect(name: str) -> Defect:
    if name not in DEFECTS:
        hint = f"Did you mean `{match}`? " if (match := nearest(name, DEFECTS)) else ""
        mend = f"{hint}The defects are {', '.join(DEFECTS)}."
        raise InputError(Problem(f"Unknown defect `{name}`.", mend))
    return DEFECTS[name]


def _defect(
    name: str, check: str, story: str, usual: float, most: float = 1.0, *, of_field: bool = False
) -> Callable[[Plant], Plant]:
    def register(plant: Plant) -> Plant:
        DEFECTS[name] = Defect(name, check, story, usual, most, plant, of_field)
        return plant

    return register


@_defect("missing-facet", "coverage", "{}% of the last facet's items test other facets.", 1.0)
def _missing_facet(benchmark: Benchmark, size: float) -> None:
    last = len(benchmark.design.facets) - 1
    own = np.flatnonzero(benchmark.facet == last)
    moved = own[: round(size * len(own))]
    benchmark.facet[moved] = np.arange(len(moved)) % last


@_defect("outages", "failures", "{}% of the second system's runs broke, and scored zero.", 0.2)
def _outages(benchmark: Benchmark, size: float) -> None:
    benchmark.outage[1] = benchmark.stream("outages").random(benchmark.shape[1:]) < size


@_defect("length-bias", "length-bias", "The judge marks {}% of the answers by length alone.", 0.4)
def _length_bias(benchmark: Benchmark, size: float) -> None:
    benchmark.likes_length = size


@_defect(
    "position-bias",
    "position-bias",
    "The judge picks the answer shown first {} points more often than half the time.",
    0.2,
    most=0.5,
)
def _position_bias(benchmark: Benchmark, size: float) -> None:
    benchmark.likes_first = size


@_defect("self-bias", "self-bias", "As a judge, each system gives itself {} points more.", 0.15)
def _self_bias(benchmark: Benchmark, size: float) -> None:
    benchmark.likes_itself = size


@_defect("mistranslation", "invariance", "Translation made {}% of the items unanswerable.", 0.25)
def _mistranslation(benchmark: Benchmark, size: float) -> None:
    garbled = benchmark.some_items("mistranslation", size)
    benchmark.level[:, garbled, :, benchmark.variants.index(TRANSLATED)] = 0


@_defect(
    "prompt-fit",
    "invariance",
    "The prompt suits the first system, which loses {} points when it is reworded.",
    0.15,
    most=0.5,
)
def _prompt_fit(benchmark: Benchmark, size: float) -> None:
    benchmark.level[0, :, :, benchmark.variants.index(REWORDED)] -= size


@_defect("wrong-keys", "item-quality", "{}% of the items have the wrong answer as their key.", 0.15)
def _wrong_keys(benchmark: Benchmark, size: float) -> None:
    benchmark.wrong_key = benchmark.some_items("wrong keys", size)


@_defect("shortcut", "baseline", "{}% of the items accept a constant answer.", 0.3)
def _shortcut(benchmark: Benchmark, size: float) -> None:
    benchmark.shortcut = benchmark.some_items("shortcut", size)


@_defect("leak", "contamination", "The first system was trained on {}% of the items.", 0.2)
def _leak(benchmark: Benchmark, size: float) -> None:
    benchmark.leaked = benchmark.some_items("leak", size)
    benchmark.level[0, benchmark.leaked] = 1


@_defect("floor", "headroom", "{}% of the items are too hard for any system.", 0.98)
def _floor(benchmark: Benchmark, size: float) -> None:
    benchmark.level[:, benchmark.some_items("floor", size)] = 0


@_defect("ceiling", "headroom", "{}% of the items are so easy that every system passes.", 0.98)
def _ceiling(benchmark: Benchmark, size: float) -> None:
    benchmark.level[:, benchmark.some_items("ceiling", size)] = 1


@_defect("noise", "reruns", "Whole runs go well or badly, with an SD of {} points.", 0.15, most=0.3)
def _noise(benchmark: Benchmark, size: float) -> None:
    systems, _, runs, _ = benchmark.shape
    benchmark.level += benchmark.stream("noise").normal(0, size, (systems, 1, runs, 1))


@_defect(
    "one-ability", "subscores", "{}% of what set the facets apart is gone.", 1.0, of_field=True
)
def _one_ability(field: Field, size: float) -> None:
    field.facet_share *= 1 - size


@_defect(
    "general-only",
    "convergence",
    "General ability does {}% of the work of the skill that is meant.",
    1.0,
    of_field=True,
)
def _general_only(field: Field, size: float) -> None:
    field.general_share += size * (1 - field.general_share)


@_defect("guesswork", "short-form", "{}% of the results are coin tosses.", 0.9, of_field=True)
def _guesswork(field: Field, size: float) -> None:
    field.guessed = size


@_defect(
    "group-bias",
    "item-bias",
    "{}% of the items are harder for one group of systems than for others as able.",
    0.2,
    most=0.5,
    of_field=True,
)
def _group_bias(field: Field, size: float) -> None:
    items = field.design.items
    field.biased = field.stream("biased").permutation(items) < round(size * items)
