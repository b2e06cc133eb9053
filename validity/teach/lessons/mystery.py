"""A benchmark that hides one defect, and whose files look the same whichever it is."""

from pathlib import Path

import numpy as np

from validity.teach.layout import Tables
from validity.teach.simulate import simulate
from validity.teach.simulate import workspace as simulated

# Harmless doses. Without them, one failed run or one queried item would name the defect.
_DECOYS = {"outages": 0.005, "wrong-keys": 0.005, "leak": 0.002, "shortcut": 0.005}
_MARKED_AGAIN = 0.6


def evidence(defect: str, seed: int) -> tuple[Tables, dict[Path, str]]:
    """The tables, and the other files by their paths."""
    sizes: dict[str, float | None] = {**_DECOYS, defect: None}
    benchmark = simulate(simulated.DESIGN, seed, sizes)
    tables = simulated.tables_of(benchmark)
    results, items = tables["results"], tables["items"]
    # A simulation knows what each answer deserved. A benchmark's authors know it for a sample.
    sample = items.loc[benchmark.some_items("marked again", _MARKED_AGAIN), "item"]
    results["human"] = results.pop("gold").where(results["item"].isin(sample))
    results["status"] = np.where(results["status"] == "ok", "ok", "error")
    items["review"] = np.where(items["review"] == "sound", "sound", "queried")
    return tables, {Path("evidence/corpus.txt"): benchmark.corpus}


def whole_argument() -> str:
    """With every check that could expose a defect: for the teacher, and not in the handout."""
    return simulated.whole_argument().replace("against: gold", "against: human")
