"""A case, and the widths and coverage of the two intervals on its samples."""

import pkgutil
import zlib
from collections.abc import Callable
from dataclasses import dataclass
from importlib import import_module
from operator import attrgetter
from pathlib import Path

import numpy as np

from tests.benchmarks.accuracy.cases import DESIGNS, Case, error_rates
from tests.benchmarks.accuracy.replicate import judged

REPLICATIONS = 400
WIDEST = 1.3
# Two standard errors of the simulation under 95%.
COVERS = 0.93


@dataclass(frozen=True)
class Pairing:
    method: str
    usual: Callable
    case: Case
    ours: Callable


@dataclass(frozen=True)
class Width:
    check: str
    method: str
    note: str
    design: str
    replications: int
    ratio: float  # of the mean widths
    coverage: float
    usual_coverage: float

    @property
    def counts(self):
        """An interval that does not cover is no yardstick."""
        return self.usual_coverage >= COVERS

    @property
    def met(self):
        return not self.counts or round(self.ratio, 2) <= WIDEST


def beside(method, usual, note, draw, designs=DESIGNS, ours=attrgetter("statistic")):
    return [Pairing(method, usual, case, ours) for case in error_rates(note, draw, designs)]


def checks_with_peers():
    modules = pkgutil.iter_modules([str(Path(__file__).parent / "peers")])
    return [module.name.replace("_", "-") for module in modules if module.name[0] != "_"]


def pairings(check):
    return import_module(f"{__package__}.peers.{check.replace('-', '_')}").CASES


def width(check, pairing, replications=REPLICATIONS):
    case, limits, truths = pairing.case, [], []
    for index in range(replications):
        rng = np.random.default_rng([zlib.crc32(f"{check} width".encode()), index])
        sample = case.draw(case.design, rng)
        both = pairing.ours(judged(check, sample).outcome), pairing.usual(sample)
        limits.append([(each.low, each.high) for each in both])
        truths.append(sample.truth)
    low, high = np.array(limits, dtype=float).T  # each is methods × replications
    covered = ((low <= truths) & (high >= truths)).mean(axis=1).round(4).tolist()
    limited = ~np.isinf(high - low).any(axis=0)
    ours, usual = np.nan_to_num(high - low)[:, limited].mean(axis=1)
    ratio = round(float(ours / usual), 3)
    return Width(check, pairing.method, case.note, case.design_name, replications, ratio, *covered)
