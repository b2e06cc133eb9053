"""A forecast from a pilot, beside what a simulated benchmark four times its size really gives."""

import zlib
from dataclasses import dataclass, field

import numpy as np

from tests.benchmarks.accuracy import AWKWARD, USUAL, Design, Sample, simulate
from tests.benchmarks.accuracy.replicate import judged

GROWTH = 4
PILOT = USUAL.but(items=240).spread(0.7, 0.5, systems=6)
TOPICS = PILOT.but(clusters=(1,) * 12)
UNEQUAL = PILOT.but(clusters=AWKWARD.clusters)
OPTIONS = {"comparison": {"better": "A", "than": "B"}}


@dataclass(frozen=True)
class Growth:
    check: str
    note: str
    pilot: Design
    larger: Design
    same_clusters: bool = False
    options: dict = field(default_factory=dict)
    defects: dict = field(default_factory=dict)


@dataclass(frozen=True)
class Forecast:
    check: str
    note: str
    replications: int
    ratio: float  # of the mean doubt that was forecast to the mean doubt that was found


def _growths(check):
    def more(design, **changes):
        return design.but(items=design.items * GROWTH, **changes)

    if check == "reruns":
        repeated = PILOT.but(runs=3)
        yield Growth(check, "items, with three runs", repeated, more(repeated))
        yield Growth(check, "runs, from three", repeated, repeated.but(runs=3 * GROWTH))
        shocks = {"noise": 0.1}
        larger = repeated.but(runs=3 * GROWTH)
        yield Growth(check, "runs, from three with shocks", repeated, larger, defects=shocks)
        return
    if check == "dependability":
        yield Growth(check, "independent items, Φ", PILOT, more(PILOT), options={"absolute": True})
        judges = PILOT.but(judges=3, judge_error=0.1)
        yield Growth(check, "items, with three judges", judges, more(judges))
    yield Growth(check, "independent items", PILOT, more(PILOT))
    yield Growth(check, "runs, from three", PILOT.but(runs=3), PILOT.but(runs=3 * GROWTH))
    for kind, design in (("equal", TOPICS), ("unequal", UNEQUAL)):
        wider = more(design, clusters=design.clusters * GROWTH)
        yield Growth(check, f"items and clusters, from 12 {kind} ones", design, wider)
        yield Growth(check, f"items in the same 12 {kind} clusters", design, more(design), True)


CHECKS = ("comparison", "dependability", "precision", "reruns")
GROWTHS = [growth for check in CHECKS for growth in _growths(check)]


def _doubt(check, statistic):
    """What more data should shrink."""
    if check == "comparison":
        return statistic.high - statistic.low
    if check == "dependability":
        return 1 - statistic.low
    return statistic.high or statistic.estimate


def forecast(growth, replications):
    check, doubts = growth.check, []
    options = OPTIONS.get(check, {}) | growth.options
    for index in range(replications):
        rng = np.random.default_rng([zlib.crc32(f"{check} forecast".encode()), index])
        pilot, larger = (
            judged(check, Sample(simulate(design, rng, growth.defects).data(), options)).outcome
            for design in (growth.pilot, growth.larger)
        )
        if (outlook := pilot.outlook) is None:  # whole runs seemed to differ
            continue
        project = outlook.in_same_clusters if growth.same_clusters else outlook.project
        foreseen = project(growth.larger.items / growth.pilot.items, growth.larger.runs)
        doubts.append([_doubt(check, foreseen), _doubt(check, larger.statistic)])
    foreseen, found = np.mean(doubts, axis=0)
    return Forecast(check, growth.note, len(doubts), round(float(foreseen / found), 3))
