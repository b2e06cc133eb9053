import sys
from statistics import median

from tests.benchmarks.size.cases import CASES, LEAST, MOST

STUDIES = 400


def main(text=""):
    shares = []
    print("| Case | Items advised | Runs | Supported |\n|---|---|---|---|")
    for name, case in CASES.items():
        if text in name:
            share, designs = case.measure(STUDIES)
            items, runs = (median(getattr(d, key) for d in designs) for key in ("items", "runs"))
            print(f"| {name} | {items:,.0f} | {runs:g} | {share:.1%} |", flush=True)
            shares.append(share)
    return int(not all(LEAST <= share <= MOST for share in shares))


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
