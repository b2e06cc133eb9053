"""A simulated benchmark as the files of a workspace. Its argument does not depend on the defect."""

from importlib.resources import files
from pathlib import Path

import pandas as pd

from validity.problems import listed
from validity.teach.layout import laid_out
from validity.teach.simulate import simulate, simulate_field
from validity.teach.simulate.benchmark import Benchmark
from validity.teach.simulate.defects import REWORDED, TRANSLATED, find_defect
from validity.teach.simulate.design import Design
from validity.teach.simulate.field import Field, FieldDesign

ARGUMENT = Path("claims/simulated.yaml")
# Large enough that, without a defect, every check of the argument is settled.
DESIGN = Design(
    scores=(0.72, 0.62, 0.5),
    items=1000,
    runs=5,
    variants=(REWORDED, TRANSLATED),
    judge_error=0.01,
    detailed=True,
)

FIELD = FieldDesign(systems=800, items=120, families=(2, 1, 1), facet_share=0.5)

_README = """\
# Simulated data

Made by `validity simulate`, with the seed {seed}. No real model, task or person is behind them.

{planted}

Without any defect, the true pass rates are {scores}.

| File | Holds |
|---|---|
| `results.csv` | The judge's `score` for each system, item, run and variant. `gold` is what the \
answer deserved, which only a simulation can know. `constant answer` tests for shortcuts. |
| `items.csv` | Each item's facet, its text in made-up words, and whether its key is right. |
| `systems.csv` | The setting that each system ran with. |
| `pairs.csv` | The judge's picks between the answers of A and B, shown in both orders. |
| `panel.csv` | Every system's marks for every system's answers. |
| `corpus.txt` | The text that the systems were trained on. |
"""


_FIELD_README = """\
# Simulated data

Made by `validity simulate`, with the seed {seed}. No real model, task or person is behind them.

{planted}

| File | Holds |
|---|---|
| `results.csv` | Whether each system passed each item. |
| `items.csv` | Each item's facet. |
| `systems.csv` | Each system's family and group, and two outside measures: of general ability, \
and of the skill that is meant. |
"""


def with_defect(name: str | None, size: float | None, seed: int) -> tuple[dict[Path, str], str]:
    """The workspace in which this defect shows, and what its reader is told."""
    if name is None:
        planted = "No defect was planted."
        return workspace(simulate(DESIGN, seed), planted), planted
    defect = find_defect(name)
    planted = f"Planted: {defect.told(size)} The check to watch is `{defect.check}`."
    if defect.of_field:
        return _field_workspace(simulate_field(FIELD, seed, {name: size}), planted), planted
    return workspace(simulate(DESIGN, seed, {name: size}), planted), planted


def _field_workspace(field: Field, planted: str) -> dict[Path, str]:
    argument = (files(__package__) / "field.yaml").read_text(encoding="utf-8")
    tables = {"results": field.results, "items": field.items, "systems": field.systems}
    readme = _FIELD_README.format(seed=field.seed, planted=planted)
    return {**laid_out({ARGUMENT: argument}, tables), Path("evidence/README.md"): readme}


def tables_of(benchmark: Benchmark) -> dict[str, pd.DataFrame]:
    constant = benchmark.constant_answer.assign(run="1", variant="original", status="ok")
    results = pd.concat([benchmark.results, constant], ignore_index=True)
    return {
        "results": results,
        "items": benchmark.items,
        "systems": pd.DataFrame({"system": results["system"].unique(), "temperature": 0.7}),
        "pairs": benchmark.pairs,
        "panel": benchmark.panel,
    }


def whole_argument() -> str:
    return (files(__package__) / "argument.yaml").read_text(encoding="utf-8")


def workspace(benchmark: Benchmark, planted: str) -> dict[Path, str]:
    """Contents by relative path. `planted` is what the reader is told of the defect."""
    design = benchmark.design
    scores = (f"{s:.0%} for {name}" for name, s in zip(design.systems, design.scores, strict=True))
    return {
        **laid_out({ARGUMENT: whole_argument()}, tables_of(benchmark)),
        Path("evidence/README.md"): _README.format(
            seed=benchmark.seed, planted=planted, scores=listed(scores)
        ),
        Path("evidence/corpus.txt"): benchmark.corpus,
    }
