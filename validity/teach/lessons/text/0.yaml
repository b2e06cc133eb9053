format: 1
title: "Lesson 0 (simulated data): would A pass 70% of such questions?"
use:
  purpose: Say how well model A answers questions of one kind.
  stakes: low
data_dir: ../evidence
data:
  main:
    results: results.csv
    sampling: Drawn at random by the simulator.
claims:
  recorded:
    stage: score
    says: The score is a fair record of A's answers.
    warrant: A score is a fair record if every answer was counted.
    evidence:
      - check: completeness
  general:
    stage: generalization
    says: A would pass at least 70% of questions like these.
    warrant: A large random sample of questions stands for all of them.
    backing: The questions were drawn at random from one pool, so sampling theory applies.
    qualifier: Only for questions from that pool, asked with this prompt.
    rests_on: [recorded]
    evidence:
      - check: precision
      - check: requirement
        at_least: 0.7
    rebuttals:
      - says: The model may have had a lucky run.
        by: A simulated colleague
        evidence: []
