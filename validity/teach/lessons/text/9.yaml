format: 1
title: "Lesson 9 (simulated data): can these marks order the class?"
use:
  purpose: Sort a simulated class into sets.
  stakes: low
data_dir: ../evidence
data:
  main:
    results: quiz.csv
    layout: by-system
    sampling: Drawn at random by the simulator.
claims:
  recorded:
    stage: score
    says: Every student has a mark on every question.
    evidence:
      - check: completeness
  order:
    stage: generalization
    says: The students would come in much the same order on other questions like these.
    warrant: Differences that show on many questions belong to the students.
    rests_on: [recorded]
    evidence:
      - check: dependability
