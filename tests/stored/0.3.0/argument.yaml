format: 1
title: The keys of 0.3.0, on simulated data
use: {stakes: low}
references:
  kane2013: {type: article, author: "Kane, Michael T.", title: Validating the interpretations and uses of test scores, year: 2013}
  notes: The simulated team's notes.
data:
  main:
    results: results.csv
    systems: systems.csv
    families: family
    scoring: {method: pass@k, k: 2}
    ok_statuses: [done]
  sheet:
    results: sheet.csv
    layout: by-system
  rubric:
    results: rubric.csv
    metrics: {score: {mean_of: [right, kind], scale: [1, 5]}}
  votes:
    results: votes.csv
    layout: battles
  brochure:
    suite: benchmark
    results:
      - {system: A, benchmark: first, score: 0.8, n: 500}
      - {system: B, benchmark: first, score: 0.6, n: 500}
      - {system: A, benchmark: second, score: 0.7, se: 0.02}
      - {system: B, benchmark: second, score: 0.5, se: 0.02}
  later:
    planned: true
claims:
  recorded:
    stage: score
    says: The scores are a fair record.
    warrant: Whole results are a fair record.
    backing: It is the usual rule.
    qualifier: Only for these runs.
    cites: [kane2013]
    evidence:
      - check: screening
      - check: completeness
        cites: notes
      - attested: {by: A simulated reviewer, date: 2026-12-01, checklist: [abc-II.4]}
    rebuttals:
      - says: Some runs may have failed.
        evidence: [{check: failures}]
  elsewhere:
    stage: generalization
    says: A leads on other kinds of evidence too.
    rests_on: [recorded]
    evidence:
      - {check: comparison, better: A, data: votes}
      - {check: comparison, better: A, data: brochure}
      - {check: precision, data: rubric}
      - {check: dependability, data: sheet}
      - {check: precision, data: later}
  buy:
    stage: decision
    says: Shortlist those that are good enough.
    rule: shortlist
    rests_on: [recorded]
    evidence:
      - check: requirement
        at_least: 0.5
