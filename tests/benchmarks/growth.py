"""How the time of each check, scoring method, reader and writer grows with ten times the input.

Run from the root of the checkout: python -m tests.benchmarks.growth
It prints every part that grows over twelve times, in CPU seconds, and each audit's peak memory.
"""

import tempfile
import tracemalloc
from contextlib import suppress
from pathlib import Path

import numpy as np
import pandas as pd

import validity
from tests.arenas import Arena
from tests.benchmarks.speed.measure import call
from tests.benchmarks.speed.shapes import argument, made_up_texts
from validity.checks.registry import built_in
from validity.report import render
from validity.report.formats import FORMATS

USUAL = {"items": 300, "systems": 12, "runs": 2, "raters": 2}
OPTIONS = {
    "agreement": {"against": "human"},
    "rescore": {"scorer": "exact"},
    "protocol": {"fixed": "temperature"},
    "item-quality": {"flawed": {"review": "flawed"}},
    "coverage": {"facets": ["f0", "f1", "f2"]},
    "invariance": {"over": "judge"},
    "item-bias": {"by": "facet"},
    "baseline": {"system": "s0", "chance": 0},
    "contamination": {"corpus": "corpus.txt"},
    "convergence": {"same": "outside"},
    "dominance": {"over": "judge"},
    "known-groups": {"by": "kind", "higher": "k1"},
    "comparison": {"better": "s1"},
    "criterion": {"outcome": "outside"},
    "workload": {"by": "facet", "mix": "equal"},
    "requirement": {"at_least": 0.2},
    "aggregation": {"weights": {"score": 1, "confidence": 1}},
    "matrix": {"by": "facet"},
    "parity": {"by": "facet"},
    "position-bias": {"order": "order"},
    "self-bias": {"role": "author"},
}
SCORINGS = ["pass@2", "macro-f1", "mcc", "bleu", "chrf", "wer"]
SCORINGS += [{"method": "ratio", "of": "length", "to": "score"}]
SCORINGS += [{"method": "corrected", "against": "human"}]
SAVED = {"csv": "to_csv", "parquet": "to_parquet", "xlsx": "to_excel"}


def data(items, systems, runs, raters):
    rng = np.random.default_rng(0)
    system, item, run, judge = np.indices((systems, items, runs, raters)).reshape(4, -1)
    ability, hardness = np.linspace(-1, 1, systems), rng.normal(size=items)
    chance = 1 / (1 + np.exp(hardness[item] - ability[system]))
    score = (rng.random(len(item)) < chance).astype(float)
    replies = np.array(["the first answer is this", "the second one is that"], dtype=object)

    def named(prefix, codes):
        return np.char.add(prefix, codes.astype(str)).astype(object)

    results = {"system": named("s", system), "item": named("i", item), "run": run}
    results |= {"judge": named("j", judge), "score": score, "status": "ok", "confidence": chance}
    results |= {
        "human": np.where(item % 3, np.nan, score),
        "length": rng.integers(9, 99, len(item)),
    }
    results |= {
        "expected": replies[item % 2],
        "response": replies[(item + 1 + score.astype(int)) % 2],
    }
    results |= {"chose_first": rng.integers(2, size=len(item)), "order": run % 2}
    every, each = np.arange(items), np.arange(systems)
    attributes = {"item": named("i", every), "facet": named("f", every % 3), "review": "sound"}
    attributes |= {"text": made_up_texts(items), "author": named("s", every % systems)}
    about = {"system": named("s", each), "temperature": 0, "outside": ability, "reported": 0.5}
    return {
        "results": pd.DataFrame(results),
        "items": pd.DataFrame(attributes),
        "systems": pd.DataFrame(about | {"kind": named("k", each * 2 // systems)}),
        "metrics": {"score": {}, "confidence": {"scale": [0, 1], "higher_is_better": True}},
    }


def parts(sizes, folder):
    """Each part by name, as a call."""
    keys, options = data(**sizes), OPTIONS | {"contamination": {"corpus": str(folder / "c.txt")}}
    (folder / "c.txt").write_text("\n".join(made_up_texts(50)))
    for name in built_in():
        yield name, lambda name=name: validity.check(name, keys, **options.get(name, {}))
    for scoring in SCORINGS:
        own = {"results": keys["results"], "scoring": scoring}
        if scoring in ("macro-f1", "mcc", "bleu", "chrf", "wer"):
            own["results"] = keys["results"].drop(columns=["score", "human"])
        yield f"scoring: {scoring}", lambda own=own: validity.check("ranking", own)
    arena = Arena(
        tuple(np.linspace(-1, 1, min(sizes["systems"], 26))), sizes["items"], 9 * sizes["runs"]
    )
    [votes] = arena.draw(np.random.default_rng(0))
    yield "scoring: bradley-terry", lambda: validity.check("ranking", votes)
    few = keys["results"][["system", "item", "run", "judge", "score"]]
    for suffix, save in SAVED.items():
        getattr(few, save)(folder / f"r.{suffix}", index=False)
    few.to_json(folder / "r.jsonl", orient="records", lines=True)
    for path in folder.glob("r.*"):
        yield f"reading {path.suffix}", lambda path=path: validity.check("completeness", path)
    yield from writers(validity.audit(few))


def writers(audit):
    for name in FORMATS:
        yield f"writing {name}", lambda name=name: render(audit, [name])


def timed(named):
    seconds = {}
    for name, part in named:
        with suppress(validity.InputError):
            seconds[name], _ = call(part, repeats=2)
    return seconds


def peak(sizes):
    keys = data(**sizes)
    tracemalloc.start()
    validity.audit(keys.pop("results"), data={"main": keys})
    most = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return most / 2**20


def of_claims(count):
    table = {"main": data(**USUAL)["results"][["system", "item", "run", "judge", "score"]]}
    yield "the audit", lambda: validity.audit(argument(count), data=table)
    yield from writers(validity.audit(argument(count), data=table))


def show(what, usual, grown):
    ratios = {name: grown[name] / usual[name] for name in usual if name in grown}
    worst = max(ratios, key=ratios.get)
    print(
        f"{what} × 10: {len(ratios)} parts, the worst {worst} at {ratios[worst]:.0f} ×", flush=True
    )
    for name in (name for name in usual if ratios.get(name, np.inf) > 12):
        print(f"  {name}: {usual[name]:.2f} s → {grown.get(name, np.nan):.2f} s")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        usual, least = timed(parts(USUAL, Path(folder))), peak(USUAL)
        for what, count in USUAL.items():
            sizes = USUAL | {what: 10 * count}
            show(what, usual, timed(parts(sizes, Path(folder))))
            print(f"  memory of a drafted audit: {least:.0f} MB → {peak(sizes):.0f} MB", flush=True)
    show("claims", timed(of_claims(20)), timed(of_claims(200)))
