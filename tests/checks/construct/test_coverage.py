import numpy as np
import pytest

from tests.support import rows
from validity import check

FACETS = ["arithmetic", "deduction", "analogy", "causes", "space"]


def labelled(labels):
    return rows(A=[1] * len(labels)).assign(facet=labels)


@pytest.mark.parametrize(("items", "ratio"), [(100, 0), (10_000, 0.25)])
def test_more_arithmetic_does_not_make_a_reasoning_test(items, ratio):
    counts = np.array([80, 5, 5, 5, 5]) * items // 100
    even = dict.fromkeys(FACETS, 1)
    finding = check("coverage", labelled(np.repeat(FACETS, counts)), facets=even)
    assert (finding.estimate, finding.verdict) == (ratio, "refuted")
    assert finding.instead == "The score speaks for arithmetic only."
    counts[1:] += finding.more["items"] // 4
    larger = labelled(np.repeat(FACETS, counts))
    assert check("coverage", larger, facets=even).verdict == "supported"


@pytest.mark.parametrize(
    ("counts", "verdict"),
    [
        ([350, 100, 50], "supported"),
        ([100, 10], "supported"),
        ([100, 9], "refuted"),
        ([8000, 500, 500, 500, 500], "inconclusive"),
        ([500, 500, 500, 10], "inconclusive"),
    ],
)
def test_a_list_of_facets_sets_no_targets(counts, verdict):
    facets = FACETS[: len(counts)]
    finding = check("coverage", labelled(np.repeat(facets, counts)), facets=facets)
    assert set(finding.verdicts.values()) == {verdict}
    assert "target" not in finding.summary
    assert list(finding.tables["facets"][0]) == ["facet", "items", "share"]
    assert "reweighted" not in finding.tables["scores"][0]
    assert finding.weighting.weights["arithmetic"] == pytest.approx(counts[0] / sum(counts))
    assert finding.more == ({"items": 1} if verdict == "refuted" else {})


def test_targets_several_facets_and_labels_outside():
    labels = ["Tool_Use; planning"] * 10 + ["planning"] * 20 + ["trivia"] * 10
    finding = check("coverage", labelled(labels), facets={"planning": 1, "tool use": 1})
    assert finding.estimate == 0.5
    assert finding.tables["outside"] == [{"label": "trivia", "items": 10}]


def test_items_without_a_score_cover_nothing():
    results = labelled(["a"] * 20 + ["b"] * 20)
    results.loc[20:, "score"] = np.nan
    assert check("coverage", results, facets=["a", "b"]).estimate == 0


def test_untested_without_facets_or_labels():
    assert "construct.facets" in check("coverage", labelled(["a"])).remedy
    assert "column `facet`" in check("coverage", rows(A=[1]), facets=["a"]).remedy


def test_a_facet_that_the_weights_leave_out_is_a_reservation():
    data = {"results": labelled(FACETS * 20), "weights": {"by": "facet", "mix": {"space": 1}}}
    assert "`weights` leave out" in check("coverage", data, facets=FACETS).reservations[0]
    assert not check("coverage", data, facets=["space"]).reservations
