"""Each segment's counts, and the corpus's score, are sacrebleu's on any text."""

import pandas as pd
import pytest
import sacrebleu
from hypothesis import given, settings
from hypothesis import strategies as st
from sacrebleu.metrics import BLEU, CHRF

import validity
from tests.support import scope_of
from validity.scoring import scores_of

PIECES = [*"aab  .,-1(&\n\t\u00a0語é😀", "&amp;", "<skipped>", "-\n", " a b ", "3.5"]
TEXTS = st.lists(st.sampled_from(PIECES), max_size=25).map("".join)
PAIRS = st.lists(st.tuples(TEXTS, TEXTS | st.just("a b a b a.")), min_size=1, max_size=6)
PEERS = {"chrf": ("chrf", CHRF())} | {
    name: ({"method": "bleu", "tokenize": name}, BLEU(tokenize=name))
    for name in ("13a", "intl", "zh", "char", "none")
}


@pytest.mark.parametrize(("scoring", "peer"), PEERS.values(), ids=PEERS)
def test_counts_and_scores(scoring, peer):
    table = pd.DataFrame({"item": [1, 2], "response": "a", "expected": "b"})
    method = scores_of(scope_of(table, scoring=scoring))

    @settings(max_examples=80)
    @given(PAIRS)
    def same(pairs):
        said, due = map(list, zip(*pairs, strict=True))
        counts = method.counts(said, due)
        assert counts.tolist() == peer._extract_corpus_statistics(said, [due])
        whole = peer.corpus_score(said, [due]).score / 100
        assert method.value(counts.sum(axis=0)) == pytest.approx(whole)

    same()


def test_an_unknown_reply_may_have_been_empty():
    references = [" ".join(f"w{item}x{n}" for n in range(15)) for item in range(4000)]
    responses = [""] * 1200 + references[1200:]
    assert sacrebleu.corpus_bleu(responses, [references]).score < 67
    results = pd.DataFrame({"system": "A", "item": range(4000), "expected": references})
    results = results.assign(response=responses, status=["error"] * 1200 + ["ok"] * 2800)
    found = validity.check("requirement", {"results": results, "scoring": "bleu"}, at_least=0.67)
    assert found.verdict == "inconclusive"
