import json

import numpy as np
import pandas as pd
import pytest

from tests.support import refusal
from validity import check
from validity.teach.simulate import FieldDesign, simulate_field

DESIGN = FieldDesign(60, 160, facet_share=0.5)


def advice(finding):
    return {row["facet"]: row["advice"] for row in finding.tables["subscores"]}


def test_it_matches_the_r_package_subscore(shared):
    folder = shared / "data/openllm_math"
    expected = json.loads((shared / "oracles/public/openllm_math/expected.json").read_text())
    expected = expected["results"]["prmse"]["values"]
    data = {"results": folder / "results.csv.gz", "items": folder / "items.csv"}
    rows = {row["facet"]: row for row in check("subscores", data, by="category").tables["prmse"]}
    for ours, theirs in (("PRMSE from own", "from_subscore"), ("PRMSE from total", "from_total")):
        assert {name: row[ours] for name, row in rows.items()} == pytest.approx(expected[theirs])
    pairs = [
        (round(rows[name]["PRMSE from own"], 3), round(rows[name]["PRMSE from total"], 3))
        for name in ("intermediate_algebra", "geometry")
    ]
    assert pairs == [(0.946, 0.846), (0.907, 0.944)]


def test_distinct_facets_are_supported_and_their_correlation_is_corrected():
    field = simulate_field(DESIGN, 0)
    finding = check("subscores", field.data())
    assert (finding.verdict, set(advice(finding).values())) == ("supported", {"report"})
    first, second = (field.matrix[:, field.facet == at].mean(axis=1) for at in (0, 1))
    alpha = {row["facet"]: row["PRMSE from own"] for row in finding.tables["prmse"]}
    corrected = np.corrcoef(first, second)[0, 1] / np.sqrt(alpha["algebra"] * alpha["geometry"])
    cells = {(r["facet"], r["with"]): r["correlation"] for r in finding.tables["correlations"]}
    assert cells["algebra", "geometry"] == pytest.approx(corrected)


def test_it_says_what_to_report_and_what_to_fold_in_and_the_remedy_works():
    data = simulate_field(FieldDesign(150, 160, ("a", "b", "c", "d"), facet_share=0), 0).data()
    other = simulate_field(FieldDesign(150, 160), 1).results["score"]
    own = data["results"]["item"].astype(str) > "item 140"
    data["results"] = data["results"].assign(score=data["results"]["score"].mask(own, other))
    data["items"].loc[120:139, "facet"] = "c"
    finding = check("subscores", data)
    folded = [facet for facet, what in advice(finding).items() if what == "fold in"]
    assert finding.verdict == "refuted"
    assert finding.instead.startswith(f"Report the total and d. Fold {folded[0]}")
    assert "`report: [d]`" in finding.remedy
    assert check("subscores", data, report="d").verdict == "supported"


def test_passages_do_not_pass_for_abilities():
    field = simulate_field(FieldDesign(300, 80, facet_share=0, passage=10), 0)
    naive, clustered = (check("subscores", field.data(cluster=by)) for by in (None, "passage"))
    assert naive.high > 0 > clustered.high


def test_outages_on_one_facet_do_not_pass_for_an_ability():
    field = simulate_field(FieldDesign(60, 160, facet_share=0), 0)
    down = np.outer(np.arange(60) % 2 == 0, np.arange(160) < 36).ravel()
    results = field.results.assign(score=field.results["score"].mask(down, 0))
    assert check("subscores", field.data(results=results), report="algebra").verdict == "supported"
    failed = field.data(results=results.assign(status=np.where(down, "error", "ok")))
    assert check("subscores", failed, report="algebra").verdict == "inconclusive"


@pytest.mark.parametrize(
    ("changes", "more"),
    [
        ({"systems": 1}, {"systems": 29}),
        ({"systems": 12}, {"systems": 18}),
        ({"families": (60,)}, {"systems": 9, "families": 9}),
        ({"families": (10,)}, {"systems": 4, "families": 4}),
    ],
)
def test_too_few_systems_or_families_settle_nothing(changes, more):
    finding = check("subscores", simulate_field(DESIGN.but(**changes), 0).data())
    assert (finding.verdict, finding.more) == ("inconclusive", more)
    assert "at least 30 systems" in finding.summary


def test_copies_of_a_system_narrow_nothing_once_their_family_is_named():
    data = simulate_field(DESIGN, 0).data()
    copied = {
        key: pd.concat(
            [data[key].assign(system=data[key]["system"].astype(str) + v) for v in "abc"]
        )
        for key in ("results", "systems")
    }
    once, thrice = check("subscores", data), check("subscores", data | copied)
    assert (thrice.low, thrice.high) == pytest.approx((once.low, once.high))
    ignored = check("subscores", data | copied | {"families": None})
    assert ignored.low > once.low
    assert "`families: family`" in ignored.reservations[0]


def test_a_facet_of_one_item_is_never_reported_and_a_blank_counts_in_the_total_only():
    data = simulate_field(DESIGN, 0).data()
    data["items"].loc[0, "facet"], data["items"].loc[1:5, "facet"] = "lone", ""
    finding = check("subscores", data)
    assert finding.verdict == "inconclusive"
    assert advice(finding) == dict.fromkeys(DESIGN.facets, "report") | {"lone": "not settled"}


def test_what_cannot_be_tested_is_named():
    data = simulate_field(DESIGN.but(systems=4, items=8), 0).data()
    assert "no column `facet`" in check("subscores", data["results"]).summary
    assert "same `facet`" in check("subscores", data, where={"facet": "algebra"}).summary
    assert "No facet has results on two items" in check("subscores", data, by="item").summary
    assert "Did you mean `algebra`?" in refusal(check, "subscores", data, report="algbra")
