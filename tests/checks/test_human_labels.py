"""A lead and a level must hold on people's labels too. All labels here are simulated."""

import numpy as np
import pytest

from tests.support import simulated
from validity import check


def judged(favour, rates=None, labelled=1.0, column="human", items=1500):
    """The judge passes this share of each system's wrong answers."""
    frame, rng = simulated(rates or {"A": 0.5, "B": 0.5}, items), np.random.default_rng(1)
    lenient = rng.random(len(frame)) < frame["system"].map(favour)
    labels = frame["score"].where(rng.random(len(frame)) < labelled)
    return frame.assign(score=np.maximum(frame["score"], lenient), **{column: labels})


FAVOURS_A = {"A": 0.3, "B": 0.0}
LEADS = [
    ("comparison", {"better": "A"}),
    ("ranking", {}),
    ("requirement", {"system": "A", "at_least": 0.55}),
    ("requirement", {"system": "A", "statistic": "share-below", "below": 1, "at_most": 0.45}),
    ("precision", {}),
]


@pytest.mark.parametrize("labelled", [1.0, 0.2])
@pytest.mark.parametrize("column", ["human", "Human Label", "expert_score"])
@pytest.mark.parametrize(("name", "options"), LEADS)
def test_what_only_the_judge_shows_is_not_supported(name, options, column, labelled):
    frame = judged(FAVOURS_A, labelled=labelled, column=column)
    assert check(name, frame.drop(columns=column), **options).verdict == "supported"
    found = check(name, frame, **options)
    assert found.verdict != "supported"
    assert "below its score" in found.summary


@pytest.mark.parametrize("labelled", [1.0, 0.1])
@pytest.mark.parametrize(("name", "options"), LEADS)
def test_a_fair_judge_keeps_its_support(name, options, labelled):
    frame = judged({"A": 0.01, "B": 0.01}, {"A": 0.65, "B": 0.5}, labelled)
    assert check(name, frame, **options).verdict == "supported"


def test_labels_on_another_scale_still_say_who_leads():
    frame = judged(FAVOURS_A)
    stars = frame.assign(human=1 + 4 * frame["human"])
    assert check("comparison", stars, better="A").verdict != "supported"
    assert "another scale" in check("precision", stars).reservations[0]


@pytest.mark.parametrize(
    "written",
    [
        lambda labels: labels * 100,
        lambda labels: labels.mask(labels.index % 50 == 0, -1),
        lambda labels: labels.mask(labels.index % 50 == 0, 99),
        lambda labels: labels.map({1: "Y", 0: "N"}),
    ],
)
@pytest.mark.parametrize(("name", "options"), LEADS[:3])
def test_labels_count_however_they_are_written(name, options, written):
    frame = judged(FAVOURS_A)
    frame = frame.assign(human="a name", human_rating_1=written(frame["human"]))
    assert check(name, frame, **options).verdict != "supported"


def test_where_less_is_better_another_scale_runs_as_the_scores_do():
    frame = simulated({"A": 0.3, "B": 0.6}, 600)
    data = {"metrics": {"score": {"higher_is_better": False}}}
    data["results"] = frame.assign(human=2 + 3 * frame["score"])
    assert check("comparison", data, better="A").verdict == "supported"


def test_a_figure_of_each_item_is_no_label():
    frame = simulated()
    found = check("comparison", frame.assign(expert=frame.index % 200 % 2), better="A")
    assert (found.verdict, "labels" in found.summary) == ("supported", False)


def test_a_system_with_no_labels_is_a_reservation():
    frame = judged(FAVOURS_A)
    found = check(
        "comparison", frame.assign(human=frame.human.where(frame.system == "B")), better="A"
    )
    assert "for A, with no labels" in found.reservations[0]
