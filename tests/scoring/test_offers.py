"""Files whose score is no mean, as they come, and the lines that are offered for them."""

import re
import shlex

import numpy as np
import pandas as pd
import pytest

import validity
from tests.support import ROOT, refusal, scope_of, simulated
from validity.cli.flags import DataFlags
from validity.data.spec import Scoring
from validity.scoring import scores_of

CASES = ROOT / "tests/cases/scores"


def offered(text):
    """The scoring key that the flag in a message gives."""
    flag = re.search(r"`(--scoring [^`]+)`", text)[1]
    return {
        "scoring": Scoring.model_validate(
            DataFlags(scoring=shlex.split(flag)[1]).keys([])["scoring"]
        )
    }


def estimates(audit):
    return {score.system: round(score.estimate, 4) for score in audit.scores}


def test_the_rate_of_the_totals_is_offered_for_a_column_of_rates():
    path, right = CASES / "wer.csv", {"alpha": 0.0523, "beta": 0.0988}
    by_mean = {"columns": {"score": "wer"}, "metrics": {"score": {"higher_is_better": False}}}
    misled = validity.audit(path, data={"main": by_mean})
    assert misled.scores[0].system == "beta"
    for message in (refusal(validity.audit, path), " ".join(misled.notes)):
        audit = validity.audit(path, data={"main": offered(message)})
        assert estimates(audit) == right and audit.scores[0].system == "alpha"
    # The line also works when it is added to those that were there.
    assert estimates(validity.audit(path, data={"main": by_mean | offered(message)})) == right


def test_samples_with_no_run_column():
    path = CASES / "completions.jsonl"
    assert offered(refusal(validity.audit, path))["scoring"].method == "pass@k"
    audit = validity.audit(path, data={"main": {"scoring": {"method": "pass@k", "k": 10}}})
    assert (round(audit.scores[0].estimate, 3), audit.scores[0].items) == (0.768, 80)
    sizes = pd.read_json(path, lines=True).groupby("task_id").size()
    (note,) = (note for note in audit.notes if "leaves out 20 items" in note)
    assert set(re.findall(r"T/\d+", note)) == set(sizes.index[sizes < 10])


def test_a_draft_offers_pass_at_k_for_many_samples_only():
    many, few = (" ".join(validity.audit(simulated(items=20, runs=n)).notes) for n in (10, 3))
    assert offered(many)["scoring"].k == 10 and "--scoring" not in few


def test_a_draft_offers_to_correct_a_judge_where_labels_have_holes():
    results = simulated()
    holes = results.assign(human=results["score"].where(results.index % 4 == 0))
    assert offered(" ".join(validity.audit(holes).notes))["scoring"].against == "human"
    whole = validity.audit(results.assign(human=results["score"]))
    assert "--scoring" not in " ".join(whole.notes)


SENTENCE = "the cat sat on the mat all of the day and all night"


@pytest.mark.parametrize(
    ("said", "due", "method"), [("cat", "dog", "macro-f1"), (SENTENCE, SENTENCE, "chrf")]
)
def test_replies_beside_right_answers(said, due, method):
    results = pd.DataFrame(
        {
            "id": range(4),
            "Prediction": [said, due] * 2,
            "Gold label": [said, due] * 2,
            "confidence": [0.2, 0.9, 0.4, 0.5],
        }
    )
    keys = offered(refusal(validity.audit, results))
    assert keys["scoring"].method == method
    assert validity.audit(results, data={"main": keys}).scores[0].estimate == 1


@pytest.mark.parametrize("names", [("None", "NA"), ("null", "nan"), ("1", "0"), ("TRUE", "FALSE")])
def test_classes_keep_their_names(tmp_path, names):
    due, said = np.repeat(names, [6, 4]), np.repeat(names, [5, 5])
    lines = [
        f"{at},{pair[0]},{pair[1].lower()}" for at, pair in enumerate(zip(due, said, strict=True))
    ]
    (path := tmp_path / "r.csv").write_text("\n".join(["item,expected,response", *lines]))
    found = scores_of(scope_of(path, scoring="macro-f1")).estimate[0]
    assert found == pytest.approx((10 / 11 + 8 / 9) / 2)
