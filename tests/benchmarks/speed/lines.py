"""The lines of the table. Each also holds our result to its peer's."""

import contextlib
import io
import shutil
import subprocess
from dataclasses import replace
from unittest import mock

import numpy as np
import pandas as pd
from scipy import stats

import validity
from tests.benchmarks.speed.battles import battles
from tests.benchmarks.speed.irt import irt
from tests.benchmarks.speed.measure import at_most, call, faster, process
from tests.benchmarks.speed.scorings import bleu, classes
from tests.benchmarks.speed.shapes import claims, clusters, made_up_texts, many_texts, raters
from tests.benchmarks.speed.tables import results
from tests.benchmarks.speed.workbench import edit
from tests.support import ROOT
from validity.checks.registry import built_in, find_check

CHECKS = "completeness failures coverage precision ranking dependability reruns"
LME4 = """
suppressMessages(library(lme4)); d <- read.csv(commandArgs(TRUE)[1])
cat(system.time(lmer(score ~ (1|system) + (1|item) + (1|system:item), d))[["user.self"]])
"""


def write_large(folder, items):
    table = results(30, items, 3)
    broken = np.random.default_rng(1).random(len(table)) < 0.005
    table["score"] = table["score"].astype("Int8").mask(broken)
    table["status"] = pd.Categorical.from_codes(broken.astype(int), ["ok", "error"])
    table["facet"] = pd.Categorical.from_codes(np.tile(np.arange(items) % 5, 90), list("abcde"))
    table.to_csv(folder / "large.csv", index=False)
    entries = "".join(f"      - check: {name}\n" for name in CHECKS.split())
    (folder / "large.yaml").write_text(
        "format: 1\ntitle: Simulated\nconstruct: {definition: Simulated, facets: [a, b, c, d, e]}\n"
        "data: {main: {results: large.csv}}\n"
        "claims:\n  all:\n    stage: generalization\n    says: All is well.\n    evidence:\n"
        f"{entries}      - {{check: comparison, better: model-29}}\n"
    )


def large(folder):
    costs = []
    for items in (18_889, 188_889):
        write_large(folder, items)
        costs.append(
            process(
                "-m",
                "validity",
                "audit",
                folder / "large.yaml",
                "--out",
                folder / "report",
                repeats=2,
            )
        )
    tenth, full = costs
    read = f"import pandas; pandas.read_csv({str(folder / 'large.csv')!r}, engine='pyarrow')"
    peer, name = process("-c", read, repeats=2), "to `read_csv` with the pyarrow engine"
    yield at_most(f"17 million rows: time, {name}", full.seconds, peer.seconds, 3.5)
    yield at_most(f"17 million rows: memory, {name}", full.megabytes, peer.megabytes, 1, "MB")
    yield at_most("17 million rows: time, to a tenth of them", full.seconds, tenth.seconds, 12)
    yield at_most(
        "17 million rows: memory, to a tenth of them", full.megabytes, tenth.megabytes, 12, "MB"
    )


def screening(folder):
    """Its share of a large audit, in which it runs uncited."""
    write_large(folder, 188_889)
    check, spent = find_check("screening"), []

    def timed(scope, options):
        scope.matrix, scope.rows.scored()
        seconds, measured = call(lambda: check.measure(scope, options))
        spent.append(seconds)
        return measured

    with mock.patch.dict(built_in(), screening=replace(check, measure=timed)):
        whole, _ = call(lambda: validity.audit(folder / "large.yaml"))
    yield at_most(
        "17 million rows: time, to that without `screening`", whole, whole - sum(spent), 1.1
    )


def gstudy(folder):
    from generalizit import GeneralizIT

    table = results(20, 10_000, 3)

    def peer():
        with contextlib.redirect_stdout(io.StringIO()):
            study = GeneralizIT(table, "run:(system x item)", "score")
            study.calculate_anova()
            study.calculate_g_coefficients()
        return study.design.anova_table["Variance"].drop("mean", errors="ignore")

    ours, finding = call(lambda: validity.check("dependability", table), repeats=3)
    theirs, components = call(peer)
    found = [row["variance"] for row in finding.tables["components"]]
    np.testing.assert_allclose(sorted(found), sorted(components), atol=1e-4)
    yield faster("G-study of 600,000 rows, to GeneralizIT", ours, theirs, 20)
    if shutil.which("Rscript"):
        table.to_csv(folder / "g.csv", index=False)
        done = subprocess.run(
            ["Rscript", "-e", LME4, folder / "g.csv"], capture_output=True, check=False
        )
        if done.returncode == 0:
            yield faster("The same, to lme4", ours, float(done.stdout))


def ranking(folder):
    table = results(500, 10_000, 1, binary=False)
    matrix = table["score"].to_numpy().reshape(500, -1)
    pairs = np.transpose(np.triu_indices(500, k=1))
    ours, _ = call(lambda: validity.check("ranking", table), repeats=2)
    theirs, _ = call(lambda: [stats.ttest_rel(matrix[a], matrix[b]).pvalue for a, b in pairs])
    yield faster("`ranking` of 500 × 10,000, to a loop of `ttest_rel`", ours, theirs, 20)


def diversity(folder):
    from sacrebleu.metrics import CHRF

    size, sample = 15_000, 2
    texts = made_up_texts(size)
    table = pd.DataFrame({"item": [f"{n:05}" for n in range(size)], "score": 1, "text": texts})
    ours, finding = call(lambda: validity.check("diversity", table, text="text"))
    rows, metric = finding.tables["nearest"][:sample], CHRF()

    def nearest(at):
        scores = [metric.sentence_score(texts[at], [text]).score for text in texts]
        return max((n for n in range(size) if n != at), key=scores.__getitem__)

    theirs, neighbours = call(lambda: [nearest(int(row["item"])) for row in rows])
    assert neighbours == [int(row["nearest"]) for row in rows]
    yield faster(
        "`diversity` of 15,000 items, to sacrebleu on every pair", ours, theirs * size / sample, 500
    )


def small(folder):
    data = ROOT.parent / "shared/data"
    if data.is_dir():
        case = ROOT / "claims/cases/terminal-bench.yaml"
        ours = process(
            "-m",
            "validity",
            "audit",
            case,
            "--data-dir",
            data,
            "--out",
            folder / "small",
            repeats=5,
        )
        peer = process("-c", "import pandas, scipy.stats", repeats=5)
        yield at_most(
            "The Terminal-Bench audit, to importing pandas and `scipy.stats`",
            ours.seconds,
            peer.seconds,
            3,
        )
    ours, peer = (
        process("-m", "validity", "--help", repeats=5),
        process("-c", "import pandas", repeats=5),
    )
    yield at_most("`validity --help`, to importing pandas", ours.seconds, peer.seconds, 0.5)


LINES = {line.__name__: line for line in (large, screening, gstudy, ranking, diversity, irt, small)}
LINES |= {line.__name__: line for line in (raters, clusters, claims, many_texts, edit)}
LINES |= {line.__name__: line for line in (battles, bleu, classes)}
