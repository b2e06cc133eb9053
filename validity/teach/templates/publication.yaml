# For the authors of a benchmark: what may the paper say?
# The data are simulated. Change the parts marked EDIT. `validity explain NAME` describes any check.
# Write it before you run the models. With no results it audits as a study plan, and `--agreed`
# later shows a reviewer that the claims came first. README.md has the steps.
format: 1
title: "Simulated data: what may we publish about our reasoning benchmark?"  # EDIT
# author: Your team
# interests: We also built system A.

use:
  purpose: Publish a benchmark and its leaderboard, for others to compare models by.  # EDIT
  stakes: medium  # others will rely on it, so an error of over 5 points matters

# EDIT. Take the facets from the theory of the ability, not from the items that you happen to have.
construct:
  name: everyday reasoning
  definition: Drawing a sound conclusion from facts that are given. Recall of facts is no part of it.
  facets: [deduction, arithmetic, spatial, causal]

data_dir: ../evidence
data:
  main:  # EDIT
    planned: true  # until results.csv has rows, the report is the plan of the study
    results: results.csv
    items: items.csv
    systems: systems.csv
    sampling: Simulated, and drawn at random.  # how the items were chosen, and from what
    # cluster: passage  # where items come in groups. Without it, intervals are too narrow

about: {not: [constant answer]}  # EDIT. That is a control, and no contender

claims:
  # First: is the number a true record? Nothing else holds if it is not.
  recorded:
    stage: score
    says: The scores are a fair record of what each model did.
    warrant: A score is a fair record if all ran the same sound items alike, and were marked rightly.
    evidence:
      - check: completeness
      - check: failures
      - check: protocol
        fixed: [temperature]  # EDIT. Add the prompt, the number of shots, the token limit
      - check: agreement  # for marking by rule, use `rescore`
        against: human
      - check: item-quality
        flawed: {review: {not: sound}}
      - check: reported-scores  # the table in the paper, against the rows

  # Does it measure what its name says: all of that, and little else?
  measures:
    stage: construct
    says: The scores reflect everyday reasoning, and little else.  # EDIT
    warrant: Items that sample the whole ability, and cannot be passed without it, measure it.
    rests_on: [recorded]
    evidence:
      - check: coverage
      - check: invariance  # the same items in other words
      - check: baseline
        system: constant answer
      # If you have the training text, measure this with `check: contamination`.
      - answers: contamination
        assumes: The items were written after the models were trained, and have not been published.
        # attested: {by: Your name, date: $today, source: Where a reader can check it}

  # Would it come out the same again? These two rest on the record alone, so they can stand even
  # where the name of the benchmark is in doubt.
  scores:
    stage: generalization
    says: Each score would hold, to within the margin, on other items and runs like these.
    warrant: What survives new items and new runs belongs to the model.
    rests_on: [recorded]
    evidence:
      - check: precision
      - check: reruns
      - check: headroom
  order:
    stage: generalization
    says: The benchmark puts these models in a dependable order.
    warrant: An order means something if the gaps between models are larger than the noise.
    rests_on: [scores]
    evidence:
      - check: ranking
      - check: dependability

  # The sentence in the abstract. It needs both strands: the meaning and the repeatability.
  # It says nothing of real work. For that, add an `extrapolation` claim with `check: criterion`.
  headline:
    stage: generalization
    says: A is better at everyday reasoning than the other models tested.  # EDIT
    warrant: A dependable lead on a measure of the ability is a lead in the ability.
    rests_on: [measures, order]
    evidence:
      - check: comparison
        better: A  # EDIT. The model that you expect to lead, named before the results
    # Record what reviewers object. One without a `reply` keeps the claim open.
    # rebuttals:
    #   - says: The prompt was tuned on A.
    #     reply: The scores hold when the items are reworded.
