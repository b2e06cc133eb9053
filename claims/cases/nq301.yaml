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
    on 60 questions drawn at random. The second has them all, and shows what the first was after.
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
  judge:
    stage: score
    says: GPT-4 judges a single answer as people would, so its scores need no correction.
    rests_on: [recorded]
    evidence:
      - check: completeness
        data: judge_alone
      - check: agreement
        data: judge_alone
        against: human
        threshold: 0.8
  floor:
    stage: generalization
    says: People would accept at least 60% of InstructGPT-fewshot's answers to questions like these.
    warrant: A random few labels show how the judge errs on this system, so the rest can be corrected.
    about: InstructGPT-fewshot
    rests_on: [recorded]
    evidence:
      - check: requirement
        at_least: 0.6
      - check: precision
        threshold: 0.15
  lead:
    stage: generalization
    says: People would accept more of InstructGPT-fewshot's answers than of DPR's.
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
