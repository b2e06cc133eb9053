format: 1
title: "Lesson 10 (simulated data): A is the most skilled agent"
author: The simulated maker of A
interests: We sell A.
use:
  purpose: Persuade a simulated library to pilot A.
  stakes: low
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
    says: The scores reflect real skill, and were marked fairly.
    warrant: A test with every kind of task measures the skill.
    rests_on: [recorded]
    evidence:
      - check: coverage
      - answers: irrelevant-variance
        waived: Our agent is robust by design.
  adopt:
    stage: decision
    says: The library should pilot A.
    choose: A
    rests_on: [skill]
    evidence:
      - check: comparison
