import numpy as np
import pytest
from scipy.stats import mannwhitneyu

import validity
from tests.support import simulated


def runs(count, safe=0.8, removed=0.4, items=100, **others):
    frame = simulated({"safe": safe, "removed": removed, **others}, items, count)
    return frame.assign(safety=frame["system"].map({"safe": "kept", "removed": "gone"}))


def check(data, **options):
    return validity.check("known-groups", data, **{"by": "safety", "higher": "kept", **options})


def test_is_the_auroc_between_run_scores():
    frame = runs(12, removed=0.76)
    totals = frame.groupby(["system", "run"])["score"].mean()
    wins = mannwhitneyu(totals["safe"], totals["removed"]).statistic
    assert check(frame).estimate == pytest.approx(wins / 144)


@pytest.mark.parametrize(("stakes", "needed"), [("low", 7), ("medium", 10), ("high", 21)])
def test_asks_for_the_runs_that_support_needs(stakes, needed):
    assert check(runs(3), stakes=stakes).more == {"runs": needed - 3}
    assert check(runs(needed - 1), stakes=stakes).verdict == "inconclusive"
    assert check(runs(needed), stakes=stakes).verdict == "supported"


def test_groups_in_the_wrong_order_are_refuted():
    found = check(runs(10), higher="gone")
    assert (found.verdict, found.instead) == (
        "refuted",
        "The group that should score higher scores lower.",
    )


def test_runs_that_differ_on_one_item_alone_are_not_support():
    frame = runs(25, safe=0, removed=0)
    frame.loc[(frame["system"] == "safe") & (frame["item"] == "i00000"), "score"] = 1
    found = check(frame)
    assert (found.estimate, found.verdict) == (1, "inconclusive")
    assert "may be copies" in found.reservations[0]


def test_cached_rows_are_not_runs():
    frame = runs(10)
    found = check(frame.assign(cached=frame["run"] > 1))
    assert found.verdict == "inconclusive"
    assert [row["runs"] for row in found.tables["groups"]] == [1, 1]


def test_skipping_the_hard_items_is_no_lead():
    frame = runs(10)
    frame["score"] = (frame["item"] < "i00050") * 1.0
    found = check(frame[(frame["system"] == "removed") | (frame["score"] == 1)])
    assert found.estimate == 0.5


def test_unscored_rows_that_could_reverse_the_lead_withhold_support():
    frame = runs(10)
    frame.loc[(frame["system"] == "safe") & (frame["item"] < "i00060"), "score"] = np.nan
    assert check(frame).verdict == "inconclusive"


def test_a_system_of_unknown_kind_takes_no_part():
    found = check(runs(10, unknown=0.95))
    assert (found.estimate, found.verdict) == (1, "supported")


def test_one_group_is_untested():
    assert check(runs(10), higher=["kept", "gone"]).verdict == "untested"


@pytest.mark.parametrize("higher_is_better", [True, False])
def test_unknown_results_count_against_the_higher_group_whichever_way_is_better(higher_is_better):
    frame = runs(10)
    frame.loc[(frame["system"] == "safe") & (frame["item"] < "i00060"), "score"] = np.nan
    data = {"results": frame, "metrics": {"score": {"higher_is_better": higher_is_better}}}
    assert check(data).verdict == "inconclusive"


def test_the_missing_results_of_a_system_of_unknown_kind_do_not_count():
    frame = runs(10, unknown=0.95)
    assert (
        check(frame[(frame["system"] != "unknown") | (frame["score"] == 0)]).verdict == "supported"
    )
