"""Run the benchmark."""

import argparse
from collections import Counter

from tests.benchmarks.accuracy.table import PAGE, filled, markdown_table
from tests.benchmarks.signs.clean import SHAPES
from tests.benchmarks.signs.planted import FAULTS
from tests.benchmarks.signs.rates import on_clean, on_planted
from validity.files import write_files

CLEAN, PLANTED = 500, 200


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.benchmarks.signs")
    parser.add_argument("--most", type=int, metavar="N", help="replications, for a first look")
    parser.add_argument("--first", type=int, default=0, metavar="N", help="the first seed")
    asked = parser.parse_args()

    def seeds(count):
        return range(asked.first, asked.first + (asked.most or count))

    def percent(count, among):
        return f"{100 * count / among:.1f}"

    clean = {shape: [on_clean(shape, index) for index in seeds(CLEAN)] for shape in SHAPES}
    every = [found for audits in clean.values() for found in audits]
    alarms = Counter(sign for found in every for sign in found)
    by_shape = [
        [shape, percent(sum(map(bool, audits)), len(audits))]
        for shape, audits in (clean | {"**All**": every}).items()
    ]
    by_sign = [
        [
            f"`{sign}`",
            note,
            percent(sum(sign in on_planted(sign, i) for i in seeds(PLANTED)), len(seeds(PLANTED))),
            f"{100 * alarms[sign] / len(every):.2f}",
        ]
        for sign, (note, _) in FAULTS.items()
    ]
    tables = {
        "signs": markdown_table(["Sign", "Planted fault", "Detection", "False alarm"], by_sign),
        "shapes": markdown_table(["Clean benchmark", "Any false alarm"], by_shape),
    }
    print(*tables.values(), sep="\n")
    if not (asked.most or asked.first):
        write_files({PAGE: filled(tables)})


if __name__ == "__main__":
    main()
