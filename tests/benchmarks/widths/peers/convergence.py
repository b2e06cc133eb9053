"""One other measure, so that the interval is that of one correlation."""

from tests.benchmarks.accuracy.scenarios._field import DESIGNS, of_size
from tests.benchmarks.accuracy.scenarios.convergence import measures, remaining
from tests.benchmarks.widths import beside
from tests.benchmarks.widths.peers._correlations import bonett_wright

NAME = "Bonett and Wright"
CASES = [
    *beside(NAME, bonett_wright("same 0"), "a correlation of 0.6", measures([0.6]), DESIGNS),
    *beside(
        NAME,
        bonett_wright("other", "general"),
        "with `beyond`",
        remaining(0.5),
        {"usual": of_size(10), "large": of_size(30)},
    ),
]
