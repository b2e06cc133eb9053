"""One system's score, by each statistic and each scoring method."""

from functools import partial

import numpy as np
from rapidfuzz.distance import Levenshtein
from scipy import special

from tests.benchmarks.accuracy import SMALL, USUAL
from tests.benchmarks.accuracy.scenarios import _scorings
from tests.benchmarks.accuracy.scenarios.requirement import mean, pass_three, quantile, unbounded
from tests.benchmarks.widths import beside, bootstrap, clusters, matrix, normal, t_interval

PLAIN = ["small", "usual"]


def plain_t(sample):
    return t_interval(matrix(sample, sample.options.get("metric", "score")), clusters(sample))[0]


def _passes(sample):
    return sample.data["results"].groupby("item", observed=True)["score"].sum().to_numpy()


def all_of_three(sample):
    return t_interval(special.comb(_passes(sample), 3) / special.comb(5, 3))[0]


def any_of_five(sample):
    return t_interval(1 - special.comb(10 - _passes(sample), 5) / special.comb(10, 5))[0]


def tenth(sample):
    values = np.sort(matrix(sample)[0])
    return bootstrap(
        lambda times: values[(times.cumsum(axis=1) >= 0.1 * len(values)).argmax(axis=1)],
        len(values),
    )[0]


def _of_sums(score, *counts):
    """Each of `counts` runs along the items."""
    return bootstrap(lambda times: score(*(times @ each for each in counts)), len(counts[0]))[0]


def of_columns(sample):
    results, scoring = sample.data["results"], sample.data["scoring"]
    return _of_sums(np.divide, *(results[scoring[key]].to_numpy() for key in ("of", "to")))


def _texts(sample):
    return (sample.data["results"][name].tolist() for name in ("response", "expected"))


def word_errors(sample):
    said, due = ([text.split() for text in side] for side in _texts(sample))
    edits = list(map(Levenshtein.distance, said, due))
    return _of_sums(np.divide, np.array(edits), np.array(list(map(len, due))))


def bleu(sample):
    from sacrebleu import BLEU

    metric = BLEU(effective_order=True)
    each = [metric.sentence_score(said, [due]) for said, due in zip(*_texts(sample), strict=True)]
    parts = ("counts", "totals", "sys_len", "ref_len")

    def score(matched, total, said, due):
        return np.exp(np.log(matched / total).mean(axis=1) + np.minimum(1 - due / said, 0))

    return _of_sums(score, *(np.array([getattr(one, part) for one in each]) for part in parts))


def of_classes(score):
    def usual(sample):
        given, due = (1.0 * (np.c_[side] == _scorings.CLASSES) for side in _texts(sample))
        return _of_sums(score, given * due, given, due)

    return usual


def macro_f1(right, given, due):
    return np.nanmean(2 * right / (given + due), axis=1)


def mcc(right, given, due):
    n = due.sum(axis=1)
    spreads = (n**2 - (given**2).sum(axis=1)) * (n**2 - (due**2).sum(axis=1))
    return (n * right.sum(axis=1) - (given * due).sum(axis=1)) / np.sqrt(spreads)


def prediction_powered(sample):
    human, judged = sample.data["results"][["human", "score"]].to_numpy().T
    seen = ~np.isnan(human)
    weight = np.cov(human[seen], judged[seen])[0, 1] / judged.var(ddof=1) * (~seen).mean()
    parts = human[seen] - weight * judged[seen], weight * judged[~seen]
    error = np.sqrt(sum(part.var(ddof=1) / len(part) for part in parts))
    return normal(sum(part.mean() for part in parts), error)[0]


def scored(method, usual, start, designs=PLAIN):
    return [
        pairing
        for note, world in _scorings.WORLDS.items()
        if note.startswith(start)
        for pairing in beside(method, usual, note, partial(_scorings._level, world), designs)
    ]


CASES = [
    *beside("t", plain_t, "mean", mean),
    *beside("t", plain_t, "mean of a lognormal cost, no `scale`", unbounded, PLAIN),
    *beside("t", all_of_three, "pass^3 from five runs", pass_three, PLAIN),
    *beside("item bootstrap", tenth, "0.1 quantile", quantile, PLAIN),
    *scored("t", any_of_five, "`pass@k`"),
    *scored("item bootstrap", of_columns, "`ratio`"),
    *scored("item bootstrap", word_errors, "`wer`"),
    *scored("item bootstrap", bleu, "`bleu`", {"small": SMALL, "medium": USUAL.but(items=200)}),
    *scored("item bootstrap", of_classes(macro_f1), "`macro-f1`", ["usual"]),
    *scored("item bootstrap", of_classes(mcc), "`mcc`"),
    *scored("PPI++", prediction_powered, "`corrected`"),
]
