import pytest
from ruamel.yaml import YAML

from tests.support import rows
from validity import check

# A scores 90 on chat and 50 on code, and B 70 on both.
RESULTS = rows(A=([1] * 9 + [0]) * 80 + [1, 0] * 100, B=([1] * 7 + [0] * 3) * 100).assign(
    kind=(["chat"] * 800 + ["code: new"] * 200) * 2
)
MIX = {"chat": 1, "code: new": 3}


def test_another_mix_moves_the_scores_and_the_order():
    finding = check("workload", RESULTS, by="kind", mix=MIX)
    assert (finding.verdict, finding.estimate) == ("refuted", pytest.approx(0.82 - 0.6))
    seen = [(r["system"], r["your mix"], r["rank as argued"]) for r in finding.tables["scores"]]
    assert seen == [("B", 0.7, 2), ("A", 0.6, 1)]
    assert finding.weighting.weights == {"chat": 0.25, "code: new": 0.75}
    assert finding.weighting.values["A"] == {"chat": 0.9, "code: new": 0.5}


@pytest.mark.parametrize("mix", [MIX, "equal", {"CHAT": 1, "code: new": 2, "email": 0.1}])
def test_the_line_offered_settles_it(mix):
    finding = check("workload", RESULTS, by="kind", mix=mix)
    line = finding.tables["weights"][0]["line"]
    assert line in finding.remedy
    adopted = {"results": RESULTS, **YAML(typ="safe").load(line)}
    assert check("workload", adopted, by="kind", mix=mix).verdict == "supported"


def test_work_without_items_counts_in_full():
    finding = check("workload", RESULTS, by="kind", mix={"chat": 64, "code: new": 16, "email": 20})
    assert (finding.verdict, finding.estimate, finding.low) == ("refuted", 0.2, None)
    assert finding.more == {"items": 10}


def test_nine_items_are_too_few():
    results = RESULTS.assign(kind=(["chat"] * 991 + ["email"] * 9) * 2)
    finding = check("workload", results, by="kind", mix="equal")
    assert finding.estimate == pytest.approx(0.5, abs=0.01)
    assert finding.more == {"items": 1}


def test_a_small_kind_that_weighs_much_makes_a_wide_interval():
    results = rows(A=[1, 0] * 5 + ([1] * 9 + [0]) * 100).assign(
        kind=["rare"] * 10 + ["usual"] * 1000
    )
    [row] = check("workload", results, by="kind", mix="equal").tables["scores"]
    assert row["your mix"] == 0.7
    # The standard error is near 0.08, and exact limits on ten items are a little wider.
    assert 0.08 <= (row["high"] - row["low"]) / 3.92 <= 0.1


def test_the_score_as_argued_may_be_weighted_by_another_column():
    results = RESULTS.assign(side=["even", "odd"] * 1000)
    data = {"results": results, "weights": {"by": "side", "mix": {"even": 1}}}
    assert check("workload", data, by="kind", mix=MIX).estimate == pytest.approx(1 - 0.6)


def test_a_misspelt_kind_is_named():
    finding = check("workload", RESULTS, by="kind", mix={"caht": 1})
    assert finding.verdict == "untested"
    assert "Did you mean `chat`?" in finding.remedy


@pytest.mark.parametrize("usual", [0, 1])
@pytest.mark.parametrize("deleted", [False, True])
def test_a_change_cannot_be_hidden_at_either_end_of_the_scale(usual, deleted):
    scores = ([usual] * 19 + [1 - usual]) * 200
    results = rows(A=scores, B=scores).assign(kind=(["chat"] * 3000 + ["code"] * 1000) * 2)
    options = {"by": "kind", "mix": {"chat": 1, "code": 1}}
    assert check("workload", results, **options).verdict == "supported"
    lost = (results["system"] == "A") & (results.index >= 3400)
    kept = results[~lost] if deleted else results.assign(score=results["score"].mask(lost))
    finding = check("workload", kept, **options)
    assert finding.high < finding.threshold
    assert finding.verdict == "inconclusive"
