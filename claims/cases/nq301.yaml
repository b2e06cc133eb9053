# Run with: validity audit claims/cases/nq301.yaml --data-dir ../shared/data
format: 1
title: Can a judge and 60 labels stand in for people on open-domain questions?
author: The Validity project
interests: None. This argues the case for a corrected judge as fairly as we can, and is not the makers'.
use:
  purpose: >-
    Publish how often people would accept each system's answers, while paying for few of their
    verdicts. The data are NQ301's, by Kamalloo, Dziri, Clarke and Rafiei, whose annotators judged
    12 systems' answers to 301 questions, as did GPT-4. The first data set keeps people's verdicts
    on 60 questions drawn at random. The second has them all, and the third GPT-4's alone.
  stakes: low
construct:
  name: open-domain question answering
  definition: Giving an answer to a factual question that a person would accept.
data:
  few_labels:
    results: nq301/results.csv
    columns: {score: gpt4}
    scoring:
      method: corrected
      against: human
      where:
        draw: [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20,
               21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31, 32, 33, 34, 35, 36, 37, 38, 39, 40,
               41, 42, 43, 44, 45, 46, 47, 48, 49, 50, 51, 52, 53, 54, 55, 56, 57, 58, 59, 60]
    sampling: 301 questions sampled from Natural Questions.
  all_labels:
    results: nq301/results.csv
    columns: {score: human}
    sampling: 301 questions sampled from Natural Questions.
  judge_alone:
    results: nq301/results.csv
    columns: {score: gpt4}
    sampling: 301 questions sampled from Natural Questions.
claims:
  recorded:
    stage: score
    says: The scores are a fair record of the verdicts that were given.
    evidence:
      - check: completeness
  lead:
    stage: generalization
    says: People would accept more of InstructGPT-fewshot's answers than of DPR's.
    warrant: A random few labels show how the judge errs on each system, so the rest can be corrected.
    about: [InstructGPT-fewshot, DPR]
    rests_on: [recorded]
    evidence:
      - check: comparison
        better: InstructGPT-fewshot
  scores:
    stage: generalization
    says: Sixty labels give every system's score to within ten points.
    rests_on: [recorded]
    evidence:
      - check: precision
  best:
    stage: generalization
    says: EMDR2 is the best of the twelve, as people would judge.
    rests_on: [recorded]
    evidence:
      - check: comparison
        better: EMDR2
