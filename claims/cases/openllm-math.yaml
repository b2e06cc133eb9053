# Run with: validity audit claims/cases/openllm-math.yaml --data-dir ../shared/data
format: 1
title: What does the Open LLM Leaderboard's MATH measure?
author: The Validity project
interests: None. The claims are ours, not those of the leaderboard or of the data's compilers.
use:
  purpose: >-
    Ask a reviewer's three questions of MATH. Do the sub-scores mean anything? Is this more than
    general ability? Which items are broken? The data are per-problem results of 428 open models from
    Hugging Face's Open LLM Leaderboard (version 2), as compiled by Guanhua Zhang and Moritz Hardt.
    The subjects were inferred from the order of the problems, and a model's family is the
    organisation that published it.
  stakes: low
construct:
  name: competition mathematics
  definition: Solving the hardest level of school competition problems, in five subjects.
  facets: [prealgebra, intermediate_algebra, geometry, number_theory, precalculus]
data:
  main:
    results: openllm_math/results.csv.gz
    items: openllm_math/items.csv
    systems: openllm_math/systems.csv
    families: family
    sampling: The leaderboard's level 5 problems, in the five subjects that the compilation holds.
  algebra:
    results: openllm_math/results.csv.gz
    items: openllm_math/items.csv
    systems: openllm_math/systems.csv
    families: family
    where: {category: [prealgebra, intermediate_algebra]}
  IFEval:
    results: openllm_ifeval/results.csv.gz
    items: openllm_ifeval/items.csv
    systems: openllm_ifeval/systems.csv
    families: family
claims:
  recorded:
    stage: score
    says: Every model has a result on every problem.
    evidence:
      - check: completeness
  order:
    stage: generalization
    says: The differences between models would recur on other problems like these.
    rests_on: [recorded]
    evidence:
      - check: dependability
  sub-scores:
    stage: generalization
    says: "The sub-scores mean something: each subject's score says more than the total does."
    rests_on: [order]
    evidence:
      - check: subscores
        by: category
  one-ability:
    stage: construct
    says: MATH orders the models as IFEval does, as it would if both measured only general ability.
    warrant: IFEval, a test of following instructions, is the one outside measure at hand.
    rests_on: [recorded]
    evidence:
      - check: coverage
        by: category
      - check: convergence
        same: IFEval
      - answers: irrelevant-variance
        waived: The data hold one prompt for each problem, and no responses.
  its-own:
    stage: construct
    says: MATH measures something of its own, beyond the general ability that it shares with IFEval.
    warrant: Otherwise algebra would stop agreeing with the other subjects once IFEval was held fixed.
    rests_on: [recorded]
    evidence:
      - check: coverage
        by: category
      - check: convergence
        where: {category: [geometry, number_theory, precalculus]}
        same: algebra
        beyond: IFEval
      - answers: irrelevant-variance
        waived: The data hold one prompt for each problem, and no responses.
  mathematics:
    stage: construct
    says: "MATH is more than general ability: what it measures of its own is mathematics."
    rests_on: [its-own]
    rebuttals:
      - says: >-
          It may be the rest of general ability, which IFEval measures only roughly, or the habit of
          writing an answer as the scorer expects: Qwen2.5-32B-Instruct scores zero, while its
          sibling for code leads. A second test of mathematics, with another scorer, would tell.
        by: The Validity project
  items:
    stage: score
    says: No item is broken.
    rests_on: [recorded]
    evidence:
      - check: item-quality
  shorter:
    stage: generalization
    says: Half the problems or fewer would give the same scores and order.
    rests_on: [order]
    evidence:
      - check: short-form
        by: category
