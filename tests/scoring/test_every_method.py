"""What must hold under each scoring method, on the simulated worlds of the accuracy benchmark."""

import re

import numpy as np
import pandas as pd
import pytest

import validity
from tests.benchmarks.accuracy import AWKWARD, USUAL
from tests.benchmarks.accuracy.scenarios._scorings import WORLDS, drawn, population
from tests.support import argue

ONE_OF_EACH = {note.split("`")[1]: world for note, world in WORLDS.items()}
each_method = pytest.mark.parametrize("world", ONE_OF_EACH.values(), ids=ONE_OF_EACH)


def sample(world, design=USUAL, seed=0):
    return drawn(world, design, np.random.default_rng(seed))


def with_results(data, change):
    return data | {"results": change(data["results"])}


def blanked(results, rows):
    made_of = results.columns.intersection(["score", "human", "cost", "edits", "response"])
    return results.assign(
        **{name: results[name].mask(rows) for name in made_of}, status=np.where(rows, "error", "ok")
    )


@each_method
def test_scores_are_near_the_truth_and_the_report_names_the_method(world, tmp_path):
    data = sample(world)
    audit = validity.audit(data.pop("results"), data={"main": data})
    found = {score.system: score for score in audit.scores}
    for system, truth in zip("AB", population(world)[1], strict=True):
        assert abs(found[system].estimate - truth) < found[system].high - found[system].low
    name = audit.data[0].scoring
    assert name and re.search(f"{name} (in points|from)", audit._repr_html_())
    assert audit.claim("leader").findings[0].scope.scoring == name


@each_method
def test_the_order_of_rows_changes_nothing(world):
    data = sample(world, AWKWARD)
    shuffled = with_results(data, lambda rows: rows.sample(frac=1, random_state=1))
    one, other = (validity.check("comparison", d, better="A") for d in (data, shuffled))
    assert (one.estimate, one.low, one.high) == (other.estimate, other.low, other.high)


@each_method
def test_clusters_widen_the_interval(world):
    data = sample(world, USUAL.but(clusters=(1,) * 12))
    plain = {key: value for key, value in data.items() if key != "cluster"}
    wide, narrow = (validity.check("precision", d).estimate for d in (data, plain))
    assert wide > narrow


@each_method
@pytest.mark.parametrize("lost", ["blanked", "deleted"])
def test_a_lead_cannot_rest_on_unknown_results(world, lost):
    data = sample(world, USUAL.but(items=2000))
    assert validity.check("comparison", data, better="A").verdict == "supported"
    results = data["results"]
    gone = (results["system"] == "B") & (results["item"] % 3 == 0)
    fewer = blanked(results, gone) if lost == "blanked" else results[~gone]
    finding = validity.check("comparison", data | {"results": fewer}, better="A")
    assert finding.verdict == "inconclusive"


@each_method
def test_gaps_between_groups_and_wordings(world):
    data = sample(world, USUAL.but(items=1000))
    results = data["results"]
    own = results[results["system"] == "A"]
    # B's results stand for A's under the other wording, or in the other group.
    reworded = results.assign(variant=results["system"].map({"A": "original", "B": "reworded"}))
    same = pd.concat([own.assign(variant="original"), own.assign(variant="reworded")])
    lead = validity.check("comparison", data, better="A").estimate
    changed = validity.check("invariance", data | {"results": reworded.assign(system="A")})
    assert changed.estimate == pytest.approx(lead)
    assert validity.check("invariance", data | {"results": same}).estimate == pytest.approx(0)
    groups = results.assign(group=results["system"], system="A")
    groups["item"] = groups["group"] + groups["item"].astype(str)
    gap = validity.check("parity", data | {"results": groups}, by="group")
    assert gap.estimate == pytest.approx(lead) and gap.low < lead < gap.high


@each_method
def test_reruns_and_ranks_are_tested_and_a_check_of_means_says_why_not(world):
    data = sample(world)
    results = data.pop("results")
    if "run" not in results:
        results = results.assign(run=results["system"], system="A")
        results = pd.concat([results, results.assign(system="B")])
    evidence = [{"check": name} for name in ("reruns", "ranking", "dependability")]
    audit = argue({"c": {"stage": "generalization", "evidence": evidence}}, results, keys=data)
    reruns, ranking, dependability = audit.claim("c").findings[:3]
    assert reruns.estimate > 0 and ranking.estimate is not None
    assert dependability.verdict == "untested" and audit.data[0].scoring in dependability.summary


@each_method
def test_a_matrix_shows_the_score_and_no_mean_of_rows(world):
    data = with_results(sample(world), lambda rows: rows.assign(scenario=rows["item"] % 2))
    cells = pd.DataFrame(validity.check("matrix", data).tables["matrix"]).query("scenario == '1'")
    alone = validity.check("precision", data | {"where": {"scenario": 1}}).tables
    listed = pd.DataFrame(alone["scores"] if alone else []).set_index("system")["score"]
    assert cells.set_index("system")["score"].to_dict() == pytest.approx(listed.to_dict())


@pytest.mark.parametrize("method", ["macro-f1", "mcc", "bleu"])
def test_confidence_is_held_to_right_answers_where_there_are_any(method):
    data = with_results(sample(ONE_OF_EACH[method]), lambda rows: rows.assign(confidence=0.9))
    rows, finding = data["results"], validity.check("calibration", data)
    marked = rows.assign(score=(rows["response"] == rows["expected"]) * 1)
    due = None if method == "bleu" else validity.check("calibration", marked).estimate
    assert finding.estimate == due


def test_the_judge_of_a_corrected_score_can_be_held_to_the_labels():
    data = sample(ONE_OF_EACH["corrected"])
    corrected, plain = (
        validity.check("agreement", data | keys, against="human")
        for keys in ({}, {"scoring": "mean"})
    )
    assert corrected.estimate == plain.estimate > 0
