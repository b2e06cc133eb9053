# Run with: validity audit claims/cases/llmfao.yaml --data-dir ../shared/data
format: 1
title: What do 8,931 votes on 13 prompts say about 59 models?
author: The Validity project
interests: None. This argues the arena's case as fairly as we can, and is not its maker's.
use:
  purpose: >-
    Publish an order of language models by people's preferences. The votes are LLMFAO's, gathered by
    Dmitry Ustalov from 124 crowd workers, on answers that llmonitor.com collected (CC BY 4.0).
  stakes: low
construct:
  name: helpfulness
  definition: Giving the answer that a reader would rather have.
data:
  main:
    results: llmfao/battles.csv.gz
    where: {judge: crowd}
    sampling: 13 prompts chosen by hand. Each model answered each once, and a pair got about four votes.
claims:
  recorded:
    stage: score
    says: The scores are a fair record of the votes.
    evidence:
      - check: completeness
  preferred:
    stage: construct
    says: The votes follow the answers, and not their side of the screen or their length.
    rests_on: [recorded]
    evidence:
      - check: position-bias
      - check: length-bias
  ends:
    stage: generalization
    says: People prefer GPT 4 to Dolly v2 (3B) on prompts like these.
    about: [GPT 4, Dolly v2 (3B)]
    rests_on: [recorded]
    evidence:
      - check: comparison
        better: GPT 4
  best:
    stage: generalization
    says: GPT 4 is the best of the 59.
    rests_on: [recorded]
    evidence:
      - check: comparison
        better: GPT 4
  order:
    stage: generalization
    says: The leaderboard's order would hold on other prompts like these.
    warrant: Votes on one prompt are on the same answers, so the prompt is the unit of sampling.
    rests_on: [recorded]
    evidence:
      - check: ranking
