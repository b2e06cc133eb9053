"""Replications of clean and of faulty benchmarks, and the signs that each shows."""

import zlib

import numpy as np

import validity
from tests.benchmarks.signs.clean import SHAPES, size
from tests.benchmarks.signs.planted import FAULTS


def signs_in(data):
    return [row["sign"] for row in validity.check("screening", data).tables.get("signs", [])]


def _generator(name, index):
    return np.random.default_rng([zlib.crc32(name.encode()), index])


def on_clean(shape, index, **spans):
    rng = _generator(shape, index)
    return signs_in(SHAPES[shape](rng, *size(rng, **spans)))


def on_planted(sign, index):
    rng = _generator(sign, index)
    return signs_in(FAULTS[sign][1](rng, *size(rng, systems=(2, 20), items=(50, 1000))))
