# For a buyer: does the evidence justify this contract?
# The data are simulated. Change the parts marked EDIT. `validity explain NAME` describes any check.
# Write it before any bid is scored: it names no bidder. With no results it audits as a study plan,
# and `--agreed` later holds the real audit to that plan. README.md has the steps.
format: 1
title: "Simulated data: which assistant should we buy for customer support?"  # EDIT
# author: Your team
# interests: None of us has a tie to a bidder.

use:
  purpose: Award a contract for an assistant that answers customers' requests.  # EDIT
  stakes: high  # hard to undo, so an error of over 3 points matters

# EDIT. Describe your own work, not a vendor's benchmark.
construct:
  name: resolving support requests
  definition: Bringing a customer's request to the outcome that our policy calls for, unaided.
  facets: [billing, delivery, returns, accounts]

data_dir: ../evidence
data:
  main:  # EDIT
    planned: true  # until results.csv has rows, the report is the plan of the trial
    results: results.csv
    items: items.csv
    systems: systems.csv
    sampling: Simulated, and drawn at random within each kind of request.
    metrics:
      score: {definition: The share of requests resolved.}
      cost: {scale: [0, 20], higher_is_better: false, definition: Cents a request. Capped at 20.}

about: {not: [constant answer]}  # EDIT. That is a control, and no bidder

claims:
  # Were the bidders treated alike, and marked rightly? A losing bidder will ask this first.
  recorded:
    stage: score
    says: The scores are a fair record of what each assistant did.
    warrant: A score is a fair record if all ran the same sound items alike, and were marked rightly.
    evidence:
      - check: completeness
      - check: failures
      - check: protocol
        fixed: [temperature]  # EDIT. Add the prompt, the tools, the number of retries
      - check: agreement
        against: human
      - check: item-quality
        flawed: {review: {not: sound}}
      - check: reported-scores  # what the bids state, against the rows

  measures:
    stage: construct
    says: The scores reflect skill at resolving requests, and little else.  # EDIT
    warrant: Items that sample the whole job, and cannot be passed without doing it, measure it.
    rests_on: [recorded]
    evidence:
      - check: coverage
      - check: invariance
      - check: baseline
        system: constant answer
      - answers: contamination
        assumes: The requests are our own, and no bidder saw them before the trial.
        # attested: {by: Your name, date: $today, source: Where a reader can check it}
      # With eight or more systems and a second measure, use `check: convergence`.
      - answers: wrong-construct
        assumes: Staff who do this job read the transcripts, and found that a pass takes the skill.
        # attested: {by: Your name, date: $today, source: Where a reader can check it}

  stable:
    stage: generalization
    says: The scores would hold on other requests and runs like these.
    warrant: What survives new requests and new runs belongs to the assistant.
    rests_on: [recorded]
    evidence:
      - check: precision
      - check: reruns

  # A test rarely has the mix of real work. If this fails, the report gives the `weights` to adopt.
  carries-over:
    stage: extrapolation
    says: The scores would hold on our own mix of work.
    warrant: The trial has enough of each kind of request to stand for our share of it.
    rests_on: [measures, stable]
    evidence:
      - check: workload
        by: facet
        mix: {billing: 0.35, delivery: 0.3, returns: 0.2, accounts: 0.15}  # EDIT

  award:
    stage: decision
    says: Award the contract to the bidder that meets every minimum and leads the rest.
    rule: best  # or `shortlist`, to keep every bidder that cannot be ruled out
    warrant: The contract goes to the best bid on the stated weights, if it meets every minimum.
    rests_on: [carries-over]
    evidence:
      - check: requirement  # each screens every bidder: the best may not be good enough
        at_least: 0.8  # EDIT
      - check: aggregation  # what leading means. The lead must outlast slightly other weights
        weights: {score: 0.7, cost: 0.3}  # EDIT
      - check: requirement
        answers: cost
        metric: cost
        at_most: 6  # EDIT
      - check: parity  # EDIT. Any column that tells groups of users apart
        by: variant
      # No score speaks to these two. Each takes a study of its own.
      - answers: security
        assumes: A security review found that the winner resists injection and keeps data safe.
        # attested: {by: Your name, date: $today, source: Where a reader can check it}
      - answers: endurance
        assumes: In a long trial, the winner kept working and recovered from errors in its tools.
        # attested: {by: Your name, date: $today, source: Where a reader can check it}
    # Record what bidders object. One without a `reply` keeps the claim open.
    # rebuttals:
    #   - says: Our assistant ran during an outage.
    #     by: A bidder
    #     reply: The status of every run was recorded, and none broke.

  # Models change under a contract. On delivery, run the trial's items again, and compare by
  # `validity diff --paired`. Give this attestation an `expires` date, to force a review.
  in-use:
    stage: consequence
    says: If the winner went wrong in use, we would notice and could step in.
    warrant: A trial speaks for the day it was run. Only watching the service speaks for later.
    rests_on: [award]
    evidence:
      - answers: monitoring
        assumes: A named owner reviews a sample of answers each week, and can switch it off.
        # attested: {by: Your name, date: $today, source: Where a reader can check it}
