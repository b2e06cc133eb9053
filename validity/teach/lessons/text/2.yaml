format: 1
title: "Lesson 2 (simulated data): does this test measure reasoning?"
use:
  purpose: Compare how well two models reason.
  stakes: low
construct:
  name: reasoning
  definition: Drawing a sound conclusion from facts that are given.
  facets: [arithmetic, deduction, spatial, causal, analogy]
data_dir: ../evidence/first
data:
  main:
    results: results.csv
    items: items.csv
claims:
  recorded:
    stage: score
    says: Both models have a score on every item.
    evidence:
      - check: completeness
  reasoning:
    stage: construct
    says: The scores measure reasoning as a whole.
    warrant: Items that sample every part of an ability measure it.
    rests_on: [recorded]
    evidence:
      - check: coverage
      - check: invariance  # do the scores stay put when the items are reworded?
