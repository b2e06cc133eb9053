format: 1
title: "Lesson 9 (simulated data): is any question broken?"
use:
  stakes: low
data_dir: ../evidence
data:
  main:
    results: exam.csv
    layout: by-system
claims:
  sound:
    stage: score
    says: No question of the exam is broken.
    evidence:
      - check: completeness
      - check: item-quality
