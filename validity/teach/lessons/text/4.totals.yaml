format: 1
title: "Lesson 4 (simulated data): is the mean of five runs good to within 2 points?"
use:
  stakes: low
  margin: 0.02
data_dir: ../evidence
data:
  main:
    results: totals.csv
    metrics: {score: {scale: [0, 100]}}
claims:
  repeats:
    stage: generalization
    says: Five more runs would give a mean within 2 points of this one.
    evidence:
      - check: reruns
