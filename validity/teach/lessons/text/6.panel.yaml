format: 1
title: "Lesson 6 (simulated data): does it pay to hold the pen?"
use:
  stakes: low
data_dir: ../evidence
data:
  main:
    results: results.csv
    items: items.csv
claims:
  fair:
    stage: score
    says: It makes no difference which model writes or marks the exam.
    evidence:
      - check: completeness
    rebuttals:
      - says: A model marks its own answers up.
        evidence: [{check: self-bias, role: judge}]
      - says: A model writes items that suit it.
        evidence: [{check: self-bias, role: author}]
      - says: A model repeats itself.
        evidence: [{check: diversity, by: author}]
