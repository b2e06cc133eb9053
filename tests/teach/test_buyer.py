# ruff: noqa: F811 - the `run` fixture is borrowed
"""From rules with no data to a shortlist and acceptance, on simulated vendors."""

import json
import shlex
from pathlib import Path

import numpy as np
import pandas as pd

from tests.benchmarks.size.worlds import World
from tests.cli.conftest import run  # noqa: F401

RULES = """\
format: 1
title: Which assistant should we try further?
use: {purpose: Draw up a shortlist., stakes: low}
construct: {name: support, definition: Resolving a request unaided., facets: [billing, returns]}
data:
  main:
    planned: true
    results: results.csv
    metrics: {cost: {scale: [0, 20], higher_is_better: false}}
claims:
  recorded:
    stage: score
    says: The scores are a fair record.
    evidence: [{check: completeness}, {check: failures}]
  measures:
    stage: construct
    says: The requests stand for our work.
    rests_on: recorded
    evidence: [{check: coverage}, {check: invariance}]
  shortlist:
    stage: decision
    says: Keep every bidder that may be the best of those good enough.
    rule: shortlist
    rests_on: measures
    evidence:
      - {check: requirement, at_least: 0.6}
      - {check: requirement, answers: cost, metric: cost, at_most: 6}
"""
VENDORS = {"A": "Acme", "B": "Birch", "C": "Cobalt"}


def test_a_buyer_fixes_the_rules_first_and_can_show_it(run):
    Path("tender.yaml").write_text(RULES)
    assert run("audit", "tender.yaml", "--out", "agreed").status == 0
    plan = json.loads(Path("agreed/audit.json").read_text())["plan"]
    assert (plan["data"], bool(plan["sizes"])) == (["main"], True)

    sized = run("size", *shlex.split("--lead 0.15 --rate 0.8 --systems 3 --json"))
    items = json.loads(sized.out)["items"]

    marks = World((0.8, 0.8, 0.5), item=0.4).data(np.random.default_rng(0), items)["results"]
    table = marks.assign(
        system=marks["system"].map(VENDORS),
        cost=np.where(marks["system"] == "A", 3, 4),
        status="ok",
        facet=np.where(marks["item"] % 2, "billing", "returns"),
    )
    table = pd.concat(table.assign(variant=name) for name in ("original", "reworded"))
    for blank in Path("agreed").glob("*-to-fill-in.csv"):
        name, headers = blank.name.replace("-to-fill-in", ""), list(pd.read_csv(blank))
        table[headers].drop_duplicates().to_csv(name, index=False)

    told = run("audit", "tender.yaml", "--agreed", "agreed", "--to", "json")
    audit = json.loads(Path("reports/tender/audit.json").read_text())
    decision = audit["claims"][-1]
    assert decision["verdict"] == "supported", told.out
    assert (sorted(decision["shortlist"]), decision["choose"]) == (["Acme", "Birch"], None)
    assert (
        f"The rules are those agreed on {audit['as_of']}. That record had no results." in told.text
    )
    assert not any(name in json.dumps(audit["argument"]) for name in VENDORS.values())
    assert run("verify", "reports/tender").status == 0

    # A tighter budget asks more of everyone, and yet hands the contract to one of them.
    Path("tender.yaml").write_text(RULES.replace("at_most: 6", "at_most: 3.8"))
    moved = json.loads(run("audit", "tender.yaml", "--agreed", "agreed", "--json").out)
    (change,) = moved["agreed"]["changes"]
    assert (change["turns"], change["helps"]) == (True, ["shortlist"])
    assert "Birch" in change["effect"]
