"""Fields of candidates in which the first is the true best, if only by a hair, or none is fit."""

import zlib
from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np

from tests.benchmarks.accuracy import Design, simulate
from tests.benchmarks.accuracy.replicate import _assembled
from tests.benchmarks.accuracy.scenarios._gaps import losing_failures
from validity.argument.document import Document
from validity.data.load import load_dataset
from validity.data.spec import DataSpec
from validity.engine.audit.assessor import Assessor
from validity.engine.audit.binding import bind
from validity.engine.audit.reading import Run, read
from validity.engine.audit.rule.claims import decided

ITEMS = 300
RULES = ("best", "shortlist")
COST = {"cost": {"scale": [0, 1], "higher_is_better": False}}
BUDGET = {"check": "requirement", "metric": "cost", "at_most": 0.3}


@dataclass(frozen=True)
class Case:
    note: str
    scores: tuple
    change: Callable = lambda data, rng: data
    evidence: tuple = ()
    design: dict = field(default_factory=dict)

    best: int | None = 0  # None where no candidate is fit

    @property
    def name(self):
        return f"{self.note}, {len(self.scores)}"


def with_costs(*rates):
    """The first candidate's rate, and the others'. Exactly 0.3 stands for a hair either side."""

    def change(data, rng):
        results = data["results"]
        chance = np.where(results["system"] == results["system"].iloc[0], *rates)
        cost = (rng.random(len(results)) < chance) * 1.0
        return data | {"results": results.assign(cost=cost), "metrics": COST}

    return change


def graded(data, rng):
    results = data["results"]
    return data | {"results": results.assign(score=50 + 10 * rng.normal(size=len(results)))}


def as_ratio(data, rng):
    results = data["results"]
    steps = rng.integers(1, 20, len(results))
    results = results.assign(steps=steps, done=rng.binomial(steps, 0.3 + 0.4 * results["score"]))
    scoring = {"method": "ratio", "of": "done", "to": "steps"}
    return data | {"results": results.drop(columns="score"), "scoring": scoring}


def equal(count):
    return (0.7,) * count


WEIGHTS = {"check": "aggregation", "weights": {"score": 0.7, "cost": 0.3}}
CLUSTERS = {"clusters": tuple(0.8**k for k in range(15))}
CASES = [
    *(Case("equal", equal(count)) for count in (2, 3, 5, 10, 20)),
    *(Case("equal, graded with no scale", equal(count), graded) for count in (2, 5)),
    *(Case("equal, in 15 uneven clusters", equal(count), design=CLUSTERS) for count in (2, 5)),
    *(Case("equal, scored as a ratio", equal(count), as_ratio) for count in (2, 5)),
    Case("equal, by weights", equal(2), with_costs(0.3, 0.3), (WEIGHTS,)),
    Case(
        "equal, 40% of one's wrong items deleted",
        equal(3),
        lambda data, rng: losing_failures(data, rng, 0.4),
        best=1,
    ),
    Case("equal, the best just within budget", equal(3), with_costs(0.3, 0.1), (BUDGET,)),
    Case("nine better ones just over budget", (0.5, *equal(9)), with_costs(0.1, 0.3), (BUDGET,)),
    Case("all just over budget", (0.8, 0.6, 0.4), with_costs(0.3, 0.3), (BUDGET,), best=None),
    Case("one leads by 15 points", (0.75, 0.6, 0.6)),
]


def replicate(case, index):
    rng = np.random.default_rng([zlib.crc32(case.name.encode()), index])
    data = case.change(simulate(Design(case.scores, items=ITEMS, **case.design), rng).data(), rng)
    frames = {key: data[key] for key in ("results", "items", "systems") if key in data}
    keys = {key: value for key, value in data.items() if key not in frames}
    dataset = load(DataSpec.model_validate(keys), frames)
    claim = {"stage": "decision", "says": "So.", "evidence": list(case.evidence)}
    claims = {rule: claim | {"rule": rule} for rule in RULES}
    argument = {"format": 1, "title": "Simulated", "data": {"main": keys}, "claims": claims}
    run = Run(loaded={"main": dataset})
    claims = decided(bind(read(Document(argument), run)), run.progress)
    [found] = (a for link, a in Assessor().cited(claims[1:]).items() if link.is_rule)
    best, winner = None if case.best is None else dataset.systems[case.best], claims[0].winner
    return {
        "`best` picks one": winner is not None,
        "A wrong one": winner not in (None, best),
        "`shortlist` keeps the best": None if best is None else best in claims[1].shortlist,
        "It is supported": found.verdict("low") == "supported",
    }


def load(spec, frames):
    plain = spec.scoring.method == "mean"
    return _assembled(spec, frames) if plain else load_dataset(spec, frames=frames)


def rates(case, count):
    found = [replicate(case, index) for index in range(count)]
    return {
        name: None if first is None else sum(one[name] for one in found) / count
        for name, first in found[0].items()
    }
