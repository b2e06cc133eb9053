format: 1
title: "Lesson 8 (simulated data): should we choose A?"
use:
  purpose: Choose one of two assistants for answering customers' requests.
  stakes: low
construct:
  name: resolving requests
  definition: Bringing a customer's request to the right outcome.
  facets: [billing, delivery, returns, accounts]
data_dir: ../evidence
data:
  main:
    results: results.csv
    items: items.csv
    sampling: Drawn at random by the simulator.
claims:
  recorded:
    stage: score
    says: The scores are a fair record of what each assistant did.
    evidence:
      - check: completeness
  skill:
    stage: construct
    says: The scores reflect skill at resolving requests.
    rests_on: [recorded]
    evidence:
      - check: coverage
      - check: invariance
  leads:
    stage: generalization
    says: A is better than B on requests like these, and both scores are known to within the margin.
    rests_on: [recorded]
    evidence:
      - check: comparison
        better: A
      - check: precision
  adopt:
    stage: decision
    says: Choose A.
    warrant: The assistant that is better on the test will be better at the work.
    choose: A
    rests_on: [skill, leads]
