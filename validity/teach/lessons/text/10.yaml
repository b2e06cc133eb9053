format: 1
title: "Lesson 10 (simulated data): which agent should the library pilot?"
use:
  purpose: Choose an agent for a pilot at a simulated library.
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
