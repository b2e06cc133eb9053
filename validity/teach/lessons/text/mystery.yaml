format: 1
title: "A mystery (simulated data): should system A be adopted?"
use:
  purpose: Choose one of three simulated systems.
  stakes: medium
construct:
  name: agent skill
  definition: The chance of passing a task, averaged over four kinds of task.
  facets: [planning, tool use, recovery, reporting]
data_dir: ../evidence
data:
  main:
    results: results.csv
    items: items.csv
    systems: systems.csv
    sampling: Drawn at random by the simulator.
  pairs:
    results: pairs.csv
    design: [order]
  panel:
    results: panel.csv
about: {not: [constant answer]}
claims:
  recorded:
    stage: score
    says: The scores are a fair record of what each system did.
    evidence:
      - check: completeness
  skill:
    stage: construct
    says: The scores reflect the skill, and little else.
    rests_on: [recorded]
  stable:
    stage: generalization
    says: The scores would hold on other items and runs like these.
    rests_on: [recorded]
  adopt:
    stage: decision
    says: Adopt A.
    choose: A
    rests_on: [skill, stable]
