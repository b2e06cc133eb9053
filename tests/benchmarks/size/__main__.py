import sys
from statistics import median

from tests.benchmarks.size.cases import CASES, LEAST, MOST


def main(text="", studies="400"):
    shares = []
    print("| Case | Items advised | Runs | Labels | Supported |\n|---|---|---|---|---|")
    for name, case in CASES.items():
        if text in name:
            share, designs = case.measure(int(studies))
            sizes = ([getattr(d, key) or 0 for d in designs] for key in ("items", "runs", "labels"))
            cells = " | ".join(f"{median(size):,.0f}" for size in sizes)
            print(f"| {name} | {cells} | {share:.1%} |", flush=True)
            shares.append(share)
    return int(not all(LEAST <= share <= MOST for share in shares))


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
