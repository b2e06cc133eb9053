# Everything here is simulated: the systems, the items and the outside measures.
format: 1
title: "Simulated field: what does this maths test measure?"
author: The Validity simulator
use:
  purpose: Study a test on 800 simulated systems. No real model, task or person is behind the data.
  stakes: low
construct:
  name: simulated skill at maths
  definition: The chance of solving a problem, averaged over four kinds of problem.
  facets: [algebra, geometry, counting, word problems]
data_dir: ../evidence
data:
  main:
    results: results.csv
    items: items.csv
    systems: systems.csv
    families: family
    sampling: Drawn at random by the simulator.
claims:
  recorded:
    stage: score
    says: The scores are a fair record of what each system did.
    evidence:
      - check: completeness
  skill:
    stage: construct
    says: The scores reflect skill at maths, and not general ability alone.
    rests_on: [recorded]
    evidence:
      - check: coverage
      - check: convergence
        same: other maths test
        beyond: general ability
      - check: item-bias
        by: group
  order:
    stage: generalization
    says: The differences between systems would recur on other items like these.
    rests_on: [recorded]
    evidence:
      - check: dependability
  parts:
    stage: generalization
    says: The score on each kind of problem says something that the total does not.
    rests_on: [order]
    evidence:
      - check: subscores
  shorter:
    stage: generalization
    says: Half the items or fewer would give the same scores and order.
    rests_on: [order]
    evidence:
      - check: short-form
        by: facet
