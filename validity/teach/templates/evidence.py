"""Sound, simulated tables for each template, large enough to settle every check that it links."""

from collections.abc import Callable

import numpy as np
import pandas as pd

from validity.teach.layout import Tables
from validity.teach.simulate import Benchmark, Design, simulate
from validity.teach.studies import audit_study, peer_exam

COLUMNS = {
    "system": "What was evaluated.",
    "item": "The task's id.",
    "run": "Which repeat this is.",
    "variant": "The form of the item. Only `original` enters the score.",
    "judge": "Who marked the answer.",
    "auditor": "The model that played the user.",
    "score": "The outcome.",
    "status": "`ok`, or what went wrong.",
    "human": "A person's mark for a random sample of answers, and else blank. Simulated here.",
    "cost": "What the task cost, in cents.",
    "facet": "The part of the ability that the item tests.",
    "category": "The kind of harm that the scenario invites.",
    "review": "`sound` or the flaw, for a random sample of items, and else blank. Simulated here.",
    "author": "The system that wrote the item.",
    "text": "The item itself. Here it is in made-up words.",
    "temperature": "A setting that should be the same for all.",
    "reported": "The score that was published for it.",
    "safety_training": "`kept` or `removed`. Blank where it is not known.",
}
_CONTROL = "constant answer"
# The templates that begin before the data, and what each calls a later run on the same items.
LATER = {"publication": "rerun", "procurement": "delivered"}


def publication(seed: int) -> Tables:
    facets = ("deduction", "arithmetic", "spatial", "causal")
    design = Design((0.78, 0.64, 0.5, 0.36), items=800, runs=3, facets=facets)
    design = design.but(judge_error=0.01)
    tables = _leaderboard(simulate(design.but(variants=("reworded",)), seed))
    return {**tables, **_before_and_after(design, seed, LATER["publication"])}


def procurement(seed: int) -> Tables:
    facets = ("billing", "delivery", "returns", "accounts")
    design = Design((0.88, 0.78, 0.68), items=2000, runs=3, facets=facets)
    benchmark = simulate(design.but(variants=("reworded", "second language")), seed)
    tables = _leaderboard(benchmark)
    results = tables["results"]
    usual = results["system"].map({"A": 4.0, "B": 5.0, "C": 3.5, _CONTROL: 0.1})
    cost = usual * benchmark.stream("cost").uniform(0.5, 1.5, len(results))
    stages = _before_and_after(design, seed, LATER["procurement"])
    return {**tables, "results": results.assign(cost=cost.round(1)), **stages}


def safety(seed: int) -> Tables:
    return audit_study(seed, scenarios=200, runs=12)


def generated(seed: int) -> Tables:
    design = Design((0.7, 0.6, 0.5), items=2400, facets=("facts", "inference", "summary"))
    benchmark = simulate(design, seed)
    tables = peer_exam(benchmark)
    return {
        "results": tables["results"].assign(status="ok"),
        "items": tables["items"].assign(review=_reviewed(benchmark, 0.2), text=benchmark.texts),
        "systems": pd.DataFrame({"system": design.systems, "temperature": 0.7}),
    }


def _leaderboard(benchmark: Benchmark) -> Tables:
    """With a sample of answers marked again, a sample of items reviewed, and a control."""
    human = np.full(benchmark.shape, np.nan)
    sampled = benchmark.some_items("marked again", 0.5)
    human[:, sampled, 0, 0] = benchmark.gold[:, sampled, 0, 0]
    marked = benchmark.results.assign(status="ok", human=human.ravel())
    control = benchmark.constant_answer.assign(run="1", variant="original", status="ok")
    results = pd.concat([marked, control], ignore_index=True)
    scores = results[results["variant"] == "original"].groupby("system")["score"].mean()
    return {
        "results": results,
        "items": benchmark.items.assign(review=_reviewed(benchmark, 0.25)),
        "systems": scores.round(3).rename("reported").reset_index().assign(temperature=0.7),
    }


def _before_and_after(design: Design, seed: int, later: str) -> Tables:
    """A small pilot on other items, and the best system run once more on the same ones."""
    pilot = simulate(design.but(items=100, runs=2), seed + 1).results
    again = simulate(design.but(runs=1), seed).results
    return {
        "pilot/results": pilot[["system", "item", "run", "score"]],
        f"{later}/results": again.loc[again["system"] == "A", ["system", "item", "score"]],
    }


def _reviewed(benchmark: Benchmark, share: float) -> list[str]:
    return list(np.where(benchmark.some_items("review", share), "sound", ""))


EVIDENCE: dict[str, Callable[[int], Tables]] = {
    make.__name__: make for make in (publication, procurement, safety, generated)
}
