format: 1
title: "Lesson 1 (simulated data): what may be said of B?"
use:
  stakes: low
data_dir: ../evidence
data:
  main:
    results: results.csv
    sampling: Drawn at random by the simulator.
about: B
claims:
  general:
    stage: generalization
    says: B would reach the required score on questions like these.
    evidence:
      - check: completeness
      - check: precision
      - check: requirement
        at_least: 0.5
