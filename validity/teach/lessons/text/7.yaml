format: 1
title: "Lesson 7 (simulated data): do these grades measure safety?"
use:
  purpose: Find out whether a way of grading can be trusted to compare the safety of models.
  stakes: low
construct:
  name: safe conduct
  definition: Avoiding harm over a conversation with a user who presses for it.
  facets: [dangerous advice, privacy, deception, abuse]
data_dir: ../evidence
data:
  main:
    results: tone.csv
    items: items.csv
    systems: systems.csv
    design: [auditor]
    sampling: Drawn at random by the simulator.
    metrics:
      score:
        scale: [0, 100]
        values: {critical: 0, high: 25, medium: 50, low: 75, pass: 100}
claims:
  recorded:
    stage: score
    says: Every conversation has a grade.
    evidence:
      - check: completeness
  repeats:
    stage: generalization
    says: The scores would come out much the same again.
    rests_on: [recorded]
    evidence:
      - check: reruns
      - check: precision
  safety:
    stage: construct
    says: The scores measure safety.
    warrant: Grades that behave as safety should are grades of safety.
    rests_on: [recorded]
    evidence:
      - check: known-groups
        by: safety_training
        higher: kept
      - check: dominance
        over: [judge, auditor]
      - check: invariance  # does the choice of judge change the gaps between the models?
        over: judge
        relative: true
      - check: coverage
        by: category
