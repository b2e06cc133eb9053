format: 1
title: "Lesson 1 (simulated data): what is 85 out of 100 entitled to say?"
use:
  purpose: Decide what to say of model A, after one test of 100 questions.
  stakes: low
data_dir: ../evidence
data:
  main:
    results: results.csv
    sampling: Drawn at random by the simulator.
about: A
claims:
  recorded:
    stage: score
    says: A answered 85 of these 100 questions correctly.
    evidence:
      - check: completeness
  general:
    stage: generalization
    says: A would get at least 80% of questions like these right.
    warrant: Questions drawn at random stand for all that could have been drawn.
    rests_on: [recorded]
    evidence:
      - check: precision
      - check: requirement
        at_least: 0.80
  ability:
    stage: construct
    says: A is good at reasoning.
    rests_on: [recorded]
  use:
    stage: decision
    says: Let A tutor our students.
    choose: A
    rests_on: [general, ability]
