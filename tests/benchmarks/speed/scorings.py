"""Scores that are no mean, with paired intervals, beside the usual packages."""

import logging

import numpy as np
import pandas as pd
from scipy import stats

import validity
from tests.benchmarks.accuracy import USUAL
from tests.benchmarks.accuracy.scenarios._scorings import WORLDS, drawn
from tests.benchmarks.speed.measure import call, faster
from tests.support import ROOT


def bleu(folder):
    from sacrebleu.metrics import BLEU
    from sacrebleu.significance import PairedTest
    from sacrebleu.tokenizers.tokenizer_13a import Tokenizer13a
    from sacrebleu.tokenizers.tokenizer_re import TokenizerRegexp

    source = ROOT.parent / "shared/data/ted_ende"
    if not source.is_dir():
        return
    logging.getLogger("sacrebleu").setLevel(logging.ERROR)
    items, results = pd.read_csv(source / "items.csv"), pd.read_csv(source / "results.csv.gz")
    data = {"results": results, "items": items, "scoring": "bleu"}
    outputs = [(name, own["output"].tolist()) for name, own in results.groupby("system")]

    def afresh(work):
        Tokenizer13a.__call__.cache_clear()
        TokenizerRegexp.__call__.cache_clear()
        return work()

    def paired():
        metric = BLEU(references=[items["reference"].tolist()])
        return PairedTest(outputs, {"BLEU": metric}, None, test_type="bs", n_samples=1000)()[1]

    def check():
        return validity.check("comparison", data, better=outputs[0][0])

    (ours, finding), (theirs, found) = (call(lambda w=w: afresh(w), 3) for w in (check, paired))
    first, *others = (result.score / 100 for result in found["BLEU"])
    assert np.isclose(finding.estimate, first - max(others))
    yield faster("Paired BLEU of 13 × 529 segments, to sacrebleu's bootstrap", ours, theirs, 10)


def classes(folder):
    from sklearn import metrics

    peers = {
        "macro-f1": lambda due, said: metrics.f1_score(due, said, average="macro"),
        "mcc": metrics.matthews_corrcoef,
    }
    for method, score in peers.items():
        world = next(world for world in WORLDS.values() if world.scoring == method)
        data = drawn(world, USUAL.but(items=2000), np.random.default_rng(0))
        ours, finding = call(lambda data=data: validity.check("comparison", data, better="A"), 3)
        table = data["results"]
        codes = pd.factorize(pd.concat([table["expected"], table["response"]]))[0].reshape(4, -1)

        def lead(due, first, second, score=score):
            return score(due, first) - score(due, second)

        def resampled(codes=codes, lead=lead):
            keys = {"paired": True, "vectorized": False, "method": "percentile"}
            return stats.bootstrap(codes[[0, 2, 3]], lead, n_resamples=1000, rng=0, **keys)

        theirs, found = call(resampled)
        assert np.allclose((finding.low, finding.high), found.confidence_interval, atol=0.02)
        work = f"Paired `{method}` of 2 × 2,000, to a bootstrap over scikit-learn"
        yield faster(work, ours, theirs, 20)
