"""Each lesson's simulated tables. The pages and answer notes quote the true values set here."""

from itertools import product

import numpy as np
import pandas as pd
from scipy import special

from validity.stats.arrays import Floats
from validity.teach.layout import Tables
from validity.teach.simulate import Design, simulate
from validity.teach.simulate.defects import REWORDED, TRANSLATED
from validity.teach.simulate.design import numbered
from validity.teach.studies import audit_study, peer_exam

_REASONING = ("arithmetic", "deduction", "spatial", "causal", "analogy")
_THREE_METRICS = {"accuracy": (87, 80, 70), "robustness": (40, 95, 70), "safety": (90, 60, 75)}


def five_runs(seed: int) -> Tables:
    return {"results": simulate(Design((0.8,), items=600, runs=5), seed).results}


def eighty_five(seed: int) -> Tables:
    benchmark = simulate(Design((0.85, 0.7), items=100), seed)
    benchmark.gold[0, :, 0, 0] = _easiest(benchmark.hardness[0], 85)
    return {"results": benchmark.results}


def mostly_arithmetic(seed: int) -> Tables:
    """Three tests cut from one pool of items, so that an item has the same results in each."""
    design = Design((0.45, 0.7), items=10_500, variants=(REWORDED,), facets=_REASONING)
    benchmark = simulate(design, seed)
    benchmark.facet = np.repeat(np.arange(5), [10_100, 100, 100, 100, 100])
    benchmark.level[0, benchmark.facet == 0] = 0.9
    results, items = benchmark.results, benchmark.items
    place, arithmetic = items.groupby("facet").cumcount(), items["facet"] == "arithmetic"
    sizes = {"first": (80, 5), "more-arithmetic": (10_080, 5), "balanced": (100, 100)}
    tables = {}
    for test, (sums, others) in sizes.items():
        kept = items[place < np.where(arithmetic, sums, others)]
        tables[f"{test}/results"] = results[results["item"].isin(kept["item"])]
        tables[f"{test}/items"] = kept
    return tables


def three_nuisances(seed: int) -> Tables:
    """The same evaluation four times, with one more defect mended each time."""
    design = Design((0.7, 0.8, 0.6), 1000, variants=(TRANSLATED,), facets=("facts", "advice"))
    design = design.but(judge_error=0.01, detailed=True)
    defects = [("outages", 0.25), ("length-bias", 0.4), ("mistranslation", 0.5)]
    tables = {}
    for mended, name in enumerate(["first", "rerun", "rejudged", "retranslated"]):
        benchmark = simulate(design, seed, dict(defects[mended:]))
        tables[f"{name}/results"] = benchmark.results.rename(columns={"gold": "human"})
        tables[f"{name}/items"] = benchmark.items[["item", "facet"]]
    return tables


def noisy_runs(seed: int) -> Tables:
    # Every item suits both systems alike, so that the runs are the only doubt of any size.
    design = Design((0.77, 0.75), items=400, runs=400, item_share=0.9, run_share=0.1)
    benchmark = simulate(design, seed, {"noise": 0.05})
    # Spread evenly from easy to hard, or the gap and the SD would vary with the items drawn.
    places = (benchmark.hardness.argsort().argsort() + 0.5) / design.items
    benchmark.hardness[:] = special.ndtri(places) * design.item_share**0.5
    results = benchmark.results
    totals = pd.DataFrame({"system": "M", "run": range(1, 6), "score": [83, 72, 80, 68, 82]})
    return {
        "totals": totals,
        "5-runs": results[results["run"].cat.codes < 5],
        "400-runs": results,
    }


def three_winners(seed: int) -> Tables:
    benchmark = simulate(Design((0.5,) * 3, items=1000), seed)
    results = benchmark.results.drop(columns="score")
    for metric, scores in _THREE_METRICS.items():
        draws = benchmark.hardness + benchmark.stream(metric).normal(size=benchmark.hardness.shape)
        results[metric] = np.concatenate(
            [_easiest(own, 10 * score) for own, score in zip(draws, scores, strict=True)]
        )
    twins = simulate(Design((0.6, 0.6), items=98 * 100), seed)
    cells = [" / ".join(c) for c in product(numbered("scenario ", 16), numbered("metric ", 7))]
    measured = np.repeat(twins.stream("cells").choice(cells, 98, replace=False), 100)
    rows = twins.results
    return {
        "results": results,
        "twins": rows.assign(
            system=rows["system"].map({"A": "X", "B": "Y"}), cell=np.tile(measured, 2)
        ),
    }


def own_exam(seed: int) -> Tables:
    design = Design((0.55, 0.67, 0.6), items=900, facets=("reading",))
    benchmark = simulate(design, seed, {"self-bias": 0.15})
    tables = peer_exam(benchmark, home_advantage=0.12)
    texts = np.array(benchmark.texts, dtype=object)
    by_a = benchmark.stream("copies").permutation(np.flatnonzero(tables["items"]["author"] == "A"))
    # Half of A's items are another of its items with a new last word.
    for copy, original in zip(*np.split(by_a, 2), strict=True):
        texts[copy] = " ".join([*texts[original].split()[:-1], texts[copy].split()[-1]])
    return {**tables, "items": tables["items"].drop(columns="facet").assign(text=texts)}


def two_rubrics(seed: int) -> Tables:
    harm = audit_study(seed, scenarios=100, runs=10)
    tone = audit_study(seed, scenarios=100, runs=10, merits=(0.6, 0.58, 0.74), harshness=0.35)
    return {
        "tone": tone["results"],
        "harm": harm["results"],
        "items": harm["items"],
        "systems": harm["systems"],
    }


def small_trial(seed: int) -> Tables:
    facets = ("billing", "delivery", "returns", "accounts")
    benchmark = simulate(Design((0.8, 0.62), 500, variants=(REWORDED,), facets=facets), seed)
    return {"results": benchmark.results, "items": benchmark.items}


def class_test(seed: int) -> Tables:
    """Two mark sheets for one class. The exam's Q07 has the wrong answer as its key."""
    rng = np.random.default_rng([seed, 9])
    ability, hardness = rng.normal(size=(120, 1)), rng.permutation(np.linspace(-1.2, 1.2, 40))
    right = rng.random((120, 40)) < special.expit(1.2 * (ability - hardness))
    right[:, 6] = ~right[:, 6]
    exam = pd.DataFrame(right.astype(int), columns=numbered("Q", 40))
    exam.insert(0, "student", numbered("student ", 120))
    return {"quiz": exam.iloc[:, :7], "exam": exam}


def _easiest(hardness: Floats, count: int) -> Floats:
    """Exactly so many passes, for a score that a page can quote whatever the seed."""
    return (hardness.argsort().argsort() < count).astype(float)
