import pandas as pd
import pytest
from scipy import stats

import validity
from tests.support import argue, refusal, rows, simulated
from validity import check


def reviewed(labels, items=200, **keys):
    results = simulated(items=items)
    table = pd.DataFrame({"item": results["item"].unique(), "topic": "one"})
    return {"results": results, "items": table.assign(review=pd.Series(labels)), **keys}


def keyed(choices, key):
    return rows(A=[0, 1], B=[0, 1]).assign(choices=[choices, "A-D"] * 2, expected=[key, "A"] * 2)


def test_the_share_is_of_the_reviewed_items():
    finding = check("item-quality", reviewed(["bad"] * 3 + ["ok"] * 57), flawed={"review": "bad"})
    exact = stats.binomtest(3, 60).proportion_ci()
    assert (finding.estimate, finding.low, finding.high) == pytest.approx((0.05, *exact))
    assert finding.verdict == "inconclusive"
    assert finding.more["labels"] > 0
    assert "rank without flawed items" in finding.tables["ranks"][0]


def test_a_blank_is_not_reviewed_even_under_not():
    data = reviewed(["bad"] * 20 + ["ok"] * 30)
    finding = check("item-quality", data, flawed={"review": {"not": "ok"}})
    assert (finding.estimate, finding.verdict) == (0.4, "refuted")


@pytest.mark.parametrize(("label", "flaw"), [("no", "yes"), (False, True), (0, [2, 3])])
def test_a_flaw_that_no_item_has_may_be_named(label, flaw):
    finding = check("item-quality", reviewed([label] * 100), flawed={"review": flaw})
    assert (finding.estimate, finding.verdict) == (0, "supported")


def test_a_misspelt_flaw_or_the_score_is_refused():
    data = reviewed(["broken", "ok"] * 50)
    assert "`broken`" in refusal(check, "item-quality", data, flawed={"review": "brokn"})
    assert "outcome" in refusal(check, "item-quality", data, flawed={"score": 0})


@pytest.mark.parametrize(
    "data",
    [
        reviewed(["yes"] * 5),
        reviewed(["no"]),
        reviewed(["no"] * 200, cluster="topic"),
        pd.DataFrame({"system": ["A"], "score": [0.5], "review": ["no"]}),
    ],
)
def test_reviews_that_give_no_share_are_untested(data):
    finding = check("item-quality", data, flawed={"review": "yes"})
    assert finding.verdict == "untested"
    assert finding.remedy


@pytest.mark.parametrize(
    "choices",
    [
        *("A-D", "A to D", "ABCD", "A,B,C,D", "4", "red|green|blue|grey", "['A', 'B', 'C', 'D']"),
        *('["red", "green", "blue", "grey"]', '{"A": 1, "B": 2, "C": 3, "D": 4}'),
    ],
)
def test_the_key_is_e_and_the_choices_are_a_to_d(choices):
    finding = check("item-quality", keyed(choices, "E"), choices="choices")
    assert finding.verdict == "untested"
    assert finding.tables["suspects"] == [
        {"item": "i00000", "reason": "The key `E` is not among its 4 choices."}
    ]
    assert "suspects" not in check("item-quality", keyed(choices, "(d)"), choices="choices").tables


@pytest.mark.parametrize("key", ["Green", "0", "3", "B"])
def test_a_key_may_be_a_text_a_place_or_a_letter(key):
    results = keyed('["red", "green", "blue"]', key)
    assert "suspects" not in check("item-quality", results, choices="choices").tables


def test_clean_reviews_do_not_outweigh_impossible_keys():
    data = reviewed(["no"] * 100)
    data["items"] = data["items"].assign(choices="A-D", expected=["A"] * 150 + ["E"] * 50)
    finding = check("item-quality", data, flawed={"review": "yes"}, choices="choices")
    assert finding.verdict == "inconclusive"
    assert "Mend the keys" in finding.remedy


def test_the_screen_uses_the_whole_field_and_keeps_200():
    rates = {f"S{n}": 0.5 + 0.04 * n for n in range(12)}
    results = simulated(rates, items=2000)
    wrong = results["item"] < "i00250"
    results.loc[wrong, "score"] = 0
    claims = {"fair": {"stage": "score", "about": ["S0"], "evidence": [{"check": "item-quality"}]}}
    [finding] = [f for f in argue(claims, results).claim("fair").findings if f.check]
    suspects = [row["item"] for row in finding.tables["suspects"]]
    assert len(suspects) == 200
    assert max(suspects) < "i00250"
    other = results.sample(frac=1, random_state=0).replace({"system": {"S0": "Z"}})
    assert check("item-quality", other).tables["suspects"] == finding.tables["suspects"]


def test_a_shared_wrong_answer_ranks_above_a_hard_item():
    results = rows(**{name: [0, 0, 1, 1, 1, 1] for name in "ABCDE"})
    results["response"] = results["system"].where(results["item"] == "i00000", "same")
    first = check("item-quality", results).tables["suspects"][0]
    assert first["item"] == "i00001"
    assert "5 give the same wrong answer" in first["reason"]


def test_a_count_of_flaws_marks_an_item_as_flawed():
    results = simulated(items=300).assign(flawed=([2] * 60 + [1] * 30 + [0] * 210) * 2)
    found = validity.check("item-quality", results, flawed={"flawed": True})
    assert (found.verdict, found.estimate) == ("refuted", pytest.approx(0.3))
