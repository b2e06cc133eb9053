format: 1
title: "Lesson 4 (simulated data): where does the spread come from?"
use:
  stakes: low
data_dir: ../evidence
data:
  main:
    results: 5-runs.csv
claims:
  signal:
    stage: generalization
    says: Most of the spread in the scores belongs to the models.
    evidence:
      - check: completeness
      - check: dependability
