"""How often each lesson's change turns its verdict, over the seeds 0 to 19.

Run from the root of the checkout: python -m tests.benchmarks.lessons
"""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from validity.files import write_files
from validity.teach.lessons import LESSONS, Handout
from validity.teach.lessons.answers import before_and_after

SEEDS, NEEDED = range(20), 19
# In these the change takes support away. In the others it gains it.
STARTS_SUPPORTED = {6, 8}


def turned(number, before, after):
    starts = number in STARTS_SUPPORTED
    return (before == "supported", after == "supported") == (starts, not starts)


def turns(lesson, seed):
    handout = Handout(lesson, seed)
    with TemporaryDirectory() as folder:
        write_files({folder / Path(path): text for path, text in handout.workspace().items()})
        audits = before_and_after(handout, Path(folder))
    return turned(lesson.number, *(audit.claim(lesson.claim).verdict for audit in audits))


def main():
    counts = []
    for lesson in (lesson for lesson in LESSONS if lesson.claim):
        counts.append(sum(turns(lesson, seed) for seed in SEEDS))
        print(f"{counts[-1]} of {len(SEEDS)}  {lesson.number}. {lesson.title}", flush=True)
    return int(min(counts) < NEEDED)


if __name__ == "__main__":
    sys.exit(main())
