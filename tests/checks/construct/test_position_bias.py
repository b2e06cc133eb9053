import numpy as np
import pandas as pd
import pytest

import validity
from tests.support import refusal, simulated


def judged(items=300, **levels):
    """A judge that always picks the same answer, which is shown first in order `ab`."""
    frame = simulated({"A": 0.5}, items, order=["ab", "ba"], **levels)
    return frame.assign(chose_first=(frame["order"] == "ab") * 1.0)


def check(frame, keys=None, **options):
    data = {"results": frame, "design": ["order"], **(keys or {})}
    return validity.check("position-bias", data, **options)


def test_a_judge_that_always_picks_the_first_is_refuted_though_wins_are_even():
    found = check(judged().assign(chose_first=1, score=0.5))
    assert (found.verdict, found.estimate) == ("refuted", 0.5)
    assert found.tables["judges"][0]["same verdict in both orders"] == 0


def test_a_consistent_judge_is_supported_only_with_enough_pairs():
    assert check(judged()).verdict == "supported"
    few = check(judged(8))
    assert few.verdict == "inconclusive"
    assert check(judged(8 + few.more["items"])).verdict == "supported"


def test_opposite_leanings_do_not_cancel():
    frame = judged(judge=["early", "late"])
    assert check(frame.assign(chose_first=frame["judge"] == "early")).estimate == 0.5


def test_reruns_are_neither_a_second_order_nor_more_items():
    frame = judged(20, runs=4)
    assert check(frame[frame["order"] == "ab"]).verdict == "untested"
    assert check(frame).high == check(judged(20)).high
    assert check(frame[(frame["order"] == "ab") | (frame["run"] == 1)]).estimate == 0


def test_pairs_in_one_order_are_left_out_and_counted():
    frame = judged()
    found = check(frame[(frame["order"] == "ab") | (frame["item"] >= "i00100")])
    assert found.estimate == 0
    assert "leaves out 100 verdicts" in found.summary


def test_missing_verdicts_that_could_hide_a_leaning_withhold_support():
    frame = judged()
    frame.loc[frame["item"] < "i00090", ["score", "chose_first"]] = np.nan
    found = check(frame)
    assert (found.verdict, found.estimate) == ("inconclusive", 0)


@pytest.mark.parametrize("blank", [[], ["score"], ["chose_first"], ["score", "chose_first"]])
def test_nearly_every_row_failed_earns_no_support_whatever_it_recorded(blank):
    frame = judged(4000)
    failed = frame["item"] >= "i00200"
    assert check(frame[~failed]).verdict == "supported"
    frame["status"] = np.where(failed, "error", "ok")
    frame.loc[failed, blank] = np.nan
    found = check(frame)
    assert (found.verdict, found.estimate) == ("inconclusive", 0)


def test_a_few_failed_rows_that_could_hide_no_leaning_leave_support():
    frame = judged(1000)
    frame["status"] = np.where(frame["item"] < "i00005", "error", "ok")
    assert check(frame).verdict == "supported"


def test_a_judge_with_one_order_leaves_it_untested():
    frame = judged(judge=["full", "half"])
    found = check(frame[(frame["judge"] == "full") | (frame["order"] == "ab")])
    assert found.verdict == "untested"
    assert "half" in found.remedy


def test_the_order_may_be_a_variant_but_a_guess_is_a_reservation():
    frame = judged()
    frame["variant"] = frame.pop("order").map({"ab": "original", "ba": "swapped"})
    assert "order: variant" in check(frame, {"design": []}).reservations[0]
    named = check(frame, {"design": []}, order="variant")
    assert (named.verdict, named.reservations) == ("supported", [])


def test_other_probes_stay_out_of_the_pairs():
    frame = judged()
    frame["variant"] = frame["order"].map({"ab": "original", "ba": "swapped"})
    padded = frame[frame["order"] == "ab"].assign(variant="padded", chose_first=0)
    assert check(pd.concat([frame, padded]), {"design": []}).estimate == 0


def test_picks_written_as_slots_are_refused():
    frame = judged()
    assert "outside 0 to 1" in refusal(check, frame.assign(chose_first=frame["chose_first"] + 1))


def test_llmbar(shared):
    frame = pd.read_csv(shared / "data/llmbar/results.csv").query("variant == 'Vanilla'")
    for judge, share, verdict in [("Falcon", 0.776, "refuted"), ("GPT-4", 0.512, "supported")]:
        found = check(frame, where={"judge": judge})
        assert found.verdict == verdict
        assert found.tables["judges"][0]["first picks"] == pytest.approx(share, abs=5e-4)
