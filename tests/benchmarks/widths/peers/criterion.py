"""Normal scores and outcomes, which is where the usual interval holds, and two cases beyond."""

from tests.benchmarks.accuracy.scenarios._field import DESIGNS, gamed, of_size
from tests.benchmarks.accuracy.scenarios.criterion import outcome, versions
from tests.benchmarks.widths import beside
from tests.benchmarks.widths.peers._correlations import bonett_wright, by_families

USUAL, MANY = ("Bonett and Wright", bonett_wright("use")), {"large": of_size(30)}
CASES = [
    *beside(*USUAL, "a correlation of 0.7", outcome(0.7), DESIGNS),
    *beside(*USUAL, "the same, 100 systems", outcome(0.7), {"large": of_size(100)}),
    *beside(*USUAL, "a correlation of 0.9", outcome(0.9), MANY),
    *beside(*USUAL, "30% of the systems game the benchmark", outcome(0.7, gamed), MANY),
    *beside(
        "bootstrap over families",
        by_families("use"),
        "thirty families of four",
        versions((4,)),
        {"large": of_size(120)},
    ),
]
