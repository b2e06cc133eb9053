import numpy as np
import pandas as pd
import pytest

import validity
from tests.support import oracle, refusal
from validity.record import findings_of
from validity.teach.simulate.field import Field, FieldDesign
from validity.testing import Example, invariants_of


def field(systems, biased=0, items=12, **changes):
    made = Field(FieldDesign(systems, items, facet_share=0, **changes), 0)
    made.biased[1 : 1 + biased] = True
    return made.data()


def check(data, **options):
    return validity.check("item-bias", data, **{"by": "group", **options})


def regrouped(data, groups):
    return data | {"systems": data["systems"].assign(group=groups)}


test_invariants = invariants_of(Example("item-bias", field(600, items=6), {"by": "group"}))


def test_the_odds_ratios_are_those_of_r():
    results, expected = oracle("dif_mantel_haenszel")
    table = check(results, group="focal").tables["dif"]
    for row in table:
        wanted = expected["mh"]["values"][row["item"]]
        found = row["odds ratio"], row["delta"], row["p"]
        assert found == pytest.approx((wanted["odds_ratio"], wanted["ets_delta"], wanted["p"]))
    assert {row["item"] for row in table if row["class"] == "C"} == {"i01", "i02"}


def test_planted_bias_is_refuted_and_named():
    finding = check(field(800, biased=1))
    first = finding.tables["dif"][0]
    assert (finding.verdict, first["item"], first["class"]) == ("refuted", "item 02", "C")
    assert "On item 02, takers whose `group` is focal score" in finding.summary
    assert "below" in finding.summary
    assert f"{100 * finding.low:.1f} to {100 * finding.high:.1f}" in finding.summary
    assert "item 02" in finding.remedy


def test_a_weaker_group_is_no_bias():
    made = Field(FieldDesign(1500, 20, facet_share=0), 0)
    made.focal = (made.trait("general") + made.trait("group"))[:, 0] < 0
    assert made.matrix[~made.focal].mean() - made.matrix[made.focal].mean() > 0.1
    assert check(made.data()).verdict == "supported"


@pytest.mark.parametrize(
    ("data", "lack"),
    [(field(12), "10 takers"), (field(120, families=(10,)), "10 families")],
)
def test_too_few_is_inconclusive_and_says_how_many(data, lack):
    finding = check(data)
    assert set(finding.verdicts.values()) == {"inconclusive"}
    assert lack in finding.summary
    assert "the smaller has 6" in finding.summary
    assert "To clear every item takes about" in finding.remedy


def test_copies_of_a_model_add_nothing():
    data = field(60)
    copied = {
        key: pd.concat(
            data[key].assign(system=data[key]["system"].astype(str) + c) for c in "abcde"
        )
        for key in ("results", "systems")
    }
    once, counted, naive = check(data), check(data | copied), check(copied)
    assert counted.high >= 0.9 * once.high
    assert naive.high < 0.8 * once.high


def test_each_of_several_groups_is_held_against_the_rest():
    data = regrouped(field(600), ["a", "b", "c"] * 198 + ["rare"] * 4 + [None] * 2)
    finding = check(data, threshold=0.3)
    assert {row["group"] for row in finding.tables["dif"]} == {"a", "b", "c"}
    assert finding.verdict == "inconclusive"
    assert "1 group (rare) had fewer" in finding.summary
    assert "2 takers with no `group`" in finding.summary
    assert check(data, group="a", threshold=0.3).verdict == "supported"


def test_families_that_are_compared_are_no_sample():
    finding = check(field(120, families=(60,)), by="family")
    assert finding.high < 1
    assert "counts their versions as independent" in finding.reservations[0]


def test_partial_credit_has_gaps_on_its_own_scale_and_no_classes():
    data = field(200, biased=1)
    marks = data["results"]["score"] * 4 + np.random.default_rng(0).integers(2, size=2400)
    scaled = {
        "results": data["results"].assign(score=marks),
        "metrics": {"score": {"scale": [0, 5]}},
    }
    finding = check(data | scaled)
    assert finding.threshold == 0.75
    assert finding.tables["dif"][0]["gap"] < -0.5
    assert not any(row["class"] for row in finding.tables["dif"])


def test_one_group_is_untested_and_items_need_their_group_named():
    assert check(regrouped(field(30), "all")).verdict == "untested"
    assert "under `group`" in refusal(check, field(30), by="facet")


def test_a_draft_of_the_class_finds_its_biased_question(shared):
    folder = shared / "cases/scores"
    keys = {"layout": "by-system", "systems": str(folder / "class-students.csv")}
    audit = validity.audit(folder / "class.csv", data={"main": keys})
    [finding] = [f for f in findings_of(audit) if f.check == "item-bias"]
    assert (finding.tables["dif"][0]["item"], finding.tables["dif"][0]["class"]) == ("Q15", "C")
    shown = " ".join(audit.data[0].shows)
    assert "0.841" in shown
    assert "2.19 marks out of 30" in shown
