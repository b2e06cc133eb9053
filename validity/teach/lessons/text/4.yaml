format: 1
title: "Lesson 4 (simulated data): can we see a gap of 2 points?"
use:
  purpose: Find out which of two close models is better.
  stakes: low
  margin: 0.02  # an error of 2 points would be as large as the gap
data_dir: ../evidence
data:
  main:
    results: 5-runs.csv
    sampling: Spread evenly from easy to hard by the simulator.
claims:
  recorded:
    stage: score
    says: Both models have a score on every item of every run.
    evidence:
      - check: completeness
  leads:
    stage: generalization
    says: A is better than B, on items and runs like these.
    warrant: Enough runs and items stand for all others like them.
    rests_on: [recorded]
    evidence:
      - check: reruns
      - check: comparison
        better: A
