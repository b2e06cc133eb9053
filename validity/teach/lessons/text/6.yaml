format: 1
title: "Lesson 6 (simulated data): is A better than B?"
use:
  purpose: Compare two models on an exam that a model wrote and marked.
  stakes: low
data_dir: ../evidence
data:
  main:
    results: results.csv
    items: items.csv
    where: {author: A, judge: A}
    sampling: Written by a simulated model.
about: [A, B]
claims:
  recorded:
    stage: score
    says: Both models have a score on every item.
    evidence:
      - check: completeness
  leads:
    stage: generalization
    says: A scores higher than B, on exams written and marked like this one.
    qualifier: Only for an exam with this author and this marker.
    warrant: A lead that survives new items of one kind belongs to the model.
    rests_on: [recorded]
    evidence:
      - check: comparison
        better: A
