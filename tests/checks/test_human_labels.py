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
    assert check("precision", stars).verdict == "supported"


def test_a_system_with_no_labels_is_a_reservation():
    frame = judged(FAVOURS_A)
    found = check(
        "comparison", frame.assign(human=frame.human.where(frame.system == "B")), better="A"
    )
    assert "for A, with no labels" in found.reservations[0]
