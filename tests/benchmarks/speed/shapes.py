"""Data and arguments of other shapes, each beside a plain one of its size."""

import json

import numpy as np
import pandas as pd

import validity
from tests.benchmarks.speed.measure import at_most, call, process
from tests.benchmarks.speed.tables import results
from tests.support import ROOT
from validity.record import findings_of


def drafted(table, **keys):
    return lambda: validity.audit(table, data={"main": keys})


def long_votes():
    """LLMFAO's crowd votes, with a row for each side."""
    votes = pd.read_csv(ROOT.parent / "shared/data/llmfao/battles.csv.gz").query("judge == 'crowd'")
    won = votes["winner"].map({"a": 1.0, "b": 0.0, "tie": 0.5})
    sides = (("system_a", "system_b", won), ("system_b", "system_a", 1 - won))
    common = {"item": votes["item"], "judge": votes["rater"].astype(int).astype(str)}
    return pd.concat(
        [
            pd.DataFrame({"system": votes[own], "opponent": votes[other], **common, "score": score})
            for own, other, score in sides
        ],
        ignore_index=True,
    )


def raters(folder):
    if (ROOT.parent / "shared/data/llmfao").is_dir():
        table = long_votes()
        ours, _ = call(drafted(table, design=["opponent"]), repeats=3)
        plain, _ = call(drafted(results(59, len(table) // 59, 1)), repeats=3)
        yield at_most("LLMFAO as a long table, to a plain one of as many rows", ours, plain, 2)


def clustered():
    table = results(300, 2000, 1)
    return table.assign(topic=table["item"].str[5:].astype(int) % 400)


def clusters(folder):
    table = clustered()
    ours, _ = call(drafted(table, cluster="topic"), repeats=2)
    plain, _ = call(drafted(table), repeats=2)
    yield at_most("300 × 2,000 in 400 clusters, to the same with none", ours, plain, 1.3)


def argument(count):
    """Each claim has a check of its own, and rests on two earlier ones."""
    rng, written = np.random.default_rng(0), {}
    for at in range(count):
        written[f"c{at}"] = {
            "stage": "generalization" if at else "score",
            "says": f"The simulated claim number {at}.",
            "rests_on": [f"c{lower}" for lower in set(rng.integers(at, size=2))] if at else [],
            "evidence": [
                {"check": "requirement", "at_least": at / 2000} if at else {"check": "completeness"}
            ],
        }
    return {"format": 1, "title": "Simulated", "use": {"stakes": "low"}, "claims": written}


def claims(folder):
    results(5, 500, 1).to_csv(folder / "small.csv", index=False)
    seconds = []
    for count in (10, 200):
        path = folder / f"claims-{count}.yaml"
        path.write_text(json.dumps(argument(count) | {"data": {"main": {"results": "small.csv"}}}))
        seconds.append(
            process("-m", "validity", "audit", path, "--out", folder / "claims", repeats=2).seconds
        )
    yield at_most("An audit of 200 claims with its report, to one of 10", *seconds[::-1], 5)


def made_up_texts(count):
    rng = np.random.default_rng(2)
    letters = np.array(list("etaoinshrdlcumwfgypbvk"))
    often = 1 / np.arange(3, len(letters) + 3)
    words = [
        "".join(rng.choice(letters, rng.integers(2, 9), p=often / often.sum())) for _ in range(5000)
    ]
    zipf = 1 / np.arange(1, len(words) + 1)
    drawn = rng.choice(len(words), (count, 20), p=zipf / zipf.sum())
    return [" ".join(words[at] for at in row) for row in drawn]


def many_texts(folder):
    """Not a ratio: the draft must run `diversity`, or say why it does not."""
    table = results(2, 20_000, 1)
    items = pd.DataFrame({"item": table["item"].unique(), "text": made_up_texts(20_000)})
    audit = drafted(table, items=items)()
    ran = any(finding.check == "diversity" for finding in findings_of(audit))
    said = any("diversity" in note for note in audit.notes)
    outcome = "runs it" if ran else "says why not" if said else "drops it"
    met = "yes" if ran or said else "**no**"
    yield f"| `diversity` in a draft on 20,000 texts | {outcome} | | | either | {met} |"
