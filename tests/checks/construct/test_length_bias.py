import numpy as np
import pandas as pd
import pytest

import validity
from tests.support import refusal, simulated


def marked(liking=0.0, items=300, noise=0.05):
    """Longer answers are really better, and the judge adds `liking` for each 100 of length."""
    frame, rng = simulated(dict.fromkeys("ABC", 0.5), items), np.random.default_rng(1)
    length = frame["system"].map({"A": 100, "B": 150, "C": 200}) + rng.normal(0, 25, len(frame))
    human = 0.3 + length / 1000 + rng.normal(0, 0.04, len(frame))
    score = human + liking * (length - 150) / 100 + rng.normal(0, noise, len(frame))
    return frame.assign(length=length, human=human, score=score.clip(0, 1))


def check(data, **options):
    return validity.check("length-bias", data, **options)


def test_is_the_slope_times_the_range_of_mean_lengths():
    frame = marked(0.2)
    slope = np.polyfit(frame["length"], frame["score"] - frame["human"], 1)[0]
    found = check(frame)
    assert found.estimate == pytest.approx(slope * np.ptp(frame.groupby("system")["length"].mean()))
    assert found.verdict == "refuted"
    assert "likes longer answers" in found.instead


def test_longer_answers_that_are_better_are_no_bias():
    assert check(marked(), stakes="high").verdict == "supported"


def test_ranks_at_equal_length_undo_the_liking():
    found = check(marked(-0.2))
    ranks = {
        row["system"]: (row["rank"], row["rank at equal length"]) for row in found.tables["systems"]
    }
    assert ranks == {"A": (1, 3), "B": (2, 2), "C": (3, 1)}
    assert "worse than people at seeing merit" in found.summary


@pytest.mark.parametrize(
    "frame", [marked(0.2).drop(columns="human"), marked().assign(human=np.nan)]
)
def test_without_labels_it_shows_the_association_and_gives_no_verdict(frame):
    found = check(frame)
    assert (found.verdict, found.estimate) == ("untested", None)
    assert "pads" in found.remedy
    assert found.charts[0].kind == "scatter"


def test_perfect_agreement_on_a_few_answers_is_not_support():
    assert check(marked(items=4, noise=0)).verdict == "inconclusive"
    assert check(marked(noise=0)).verdict == "supported"


def test_copies_of_a_row_do_not_narrow_it():
    frame = marked(items=30)
    copies = pd.concat([frame.assign(run=run) for run in range(5)])
    assert check(copies).high == pytest.approx(check(frame).high)


def test_asks_for_labels_where_answers_lack_them():
    frame = marked()
    found = check(frame.assign(human=frame["human"].where(frame["item"] < "i00006")))
    assert found.verdict == "inconclusive"
    assert found.more["labels"] > 0


def test_a_system_without_labels_leaves_it_untested():
    frame = marked()
    found = check(frame.assign(human=frame["human"].where(frame["system"] != "C")))
    assert found.verdict == "untested"
    assert "for C" in found.remedy


def test_labels_must_be_another_column_on_the_same_scale():
    assert "outside the scale" in refusal(check, marked().assign(human=4))
    assert "the score itself" in refusal(check, marked(), against="score")


def test_alpacaeval_has_no_human_labels(shared):
    found = check(shared / "data/alpacaeval2/results.csv.gz")
    assert found.verdict == "untested"
    assert "no human labels" in found.summary


def test_answers_with_no_length_are_a_reservation():
    results = simulated(items=500)
    length = np.random.default_rng(1).normal(100 + 100 * (results["system"] == "B"), 20)
    length[-300:] = np.nan
    found = validity.check("length-bias", results.assign(human=results["score"], length=length))
    assert "leaves out 300 scored answers" in str(found.reservations)
