import argparse

from tests.benchmarks.rule.cases import CASES, rates

parser = argparse.ArgumentParser()
parser.add_argument("--case", default="", help="only those with this text in their name")
parser.add_argument("--most", type=int, default=1000, help="replications of each")
given = parser.parse_args()

for place, case in enumerate(case for case in CASES if given.case in case.name):
    found = rates(case, given.most)
    if not place:
        print(f"| Candidates | How many | {' | '.join(found)} |\n|---{'|--:' * (len(found) + 1)}|")
    shares = ("" if rate is None else f"{rate:.1%}" for rate in found.values())
    print(f"| {case.note} | {len(case.scores)} | {' | '.join(shares)} |", flush=True)
