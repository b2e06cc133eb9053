import json

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import validity
from tests.arenas import Arena, chances_from, lost_by
from tests.support import argue, refusal, scope_of

RECORDED = {"recorded": {"stage": "score", "evidence": [{"check": "completeness"}]}}
ARENA = Arena((1.0, 0.3, -0.3, -1.0), prompts=120)


def votes(seed=0, arena=ARENA):
    return arena.draw(np.random.default_rng(seed))[0]


def scores(results, **keys):
    return {score.system: score for score in argue(RECORDED, results, keys=keys).scores}


def test_the_crowds_strengths_are_evalicas(shared):
    path = shared / "oracles/public/llmfao/expected.json"
    expected = json.loads(path.read_text("utf-8"))["results"]["strengths"]["values"]
    crowd = pd.read_csv(shared / "data/llmfao/battles.csv.gz").query("judge == 'crowd'")
    found = {one.system: one.estimate for one in argue(RECORDED, crowd).data[0].strengths}
    assert found == pytest.approx(expected, abs=1e-6)
    assert round(found["GPT 4"], 4) == 0.9909


def test_an_uneven_schedule_gives_the_true_order(shared):
    audit = validity.audit(shared / "cases/scores/battles.jsonl")
    assert [score.system for score in audit.scores] == ["top", "strong", "mid", "weak"]


@given(st.integers(0, 10_000))
def test_the_scores_are_those_of_zermelos_iteration(seed):
    table = votes(seed, ARENA.but(prompts=60, uneven=False))
    won = table["winner"].map({"left": 1.0, "tie": 0.5, "right": 0.0})
    wins = np.zeros((4, 4))
    first, second = (table[side].map("ABCD".index) for side in ("system_a", "system_b"))
    np.add.at(wins, (first, second), won)
    np.add.at(wins, (second, first), 1 - won)
    rows = validity.check("precision", table).tables["scores"]
    found = {row["system"]: row["score"] for row in rows}
    assert [found[name] for name in "ABCD"] == pytest.approx(chances_from(wins), abs=1e-6)


@pytest.mark.parametrize(
    ("columns", "verdicts"),
    [
        (("model_a", "model_b", "winner"), ("model_a", "model_b", "tie (bothbad)")),
        (("Left", "Right", "Verdict"), ("LEFT", "Right", "Draw")),
        (("model_1", "model_2", "preference"), ("model_1", "model_2", "tie")),
        (("system_a", "system_b", "winner"), ("A>B", "B>A", "A=B")),
    ],
)
def test_any_usual_spelling_gives_the_same_scores(columns, verdicts):
    table = votes()
    spelt = table.assign(
        winner=table["winner"].map(dict(zip(("left", "right", "tie"), verdicts, strict=True)))
    )
    spelt = spelt.rename(
        columns=dict(zip(("system_a", "system_b", "winner"), columns, strict=True))
    )
    assert scores(spelt) == scores(table)


def test_votes_repeated_on_the_same_answers_add_no_precision():
    table = votes()
    once, often = scores(table)["A"], scores(pd.concat([table] * 5, ignore_index=True))["A"]
    assert (often.low, often.high) == pytest.approx((once.low, once.high), abs=0.005)


def test_an_unbeaten_system_is_named_and_supports_nothing():
    table = votes()
    tied = (table["winner"] == "tie") & table[["system_a", "system_b"]].eq("A").any(axis=1)
    finding = validity.check("comparison", table[~lost_by(table, "A") & ~tied], better="A")
    assert finding.verdict != "supported"
    assert "A" in finding.summary


def test_groups_that_never_met_are_named_and_support_nothing():
    table = votes()
    apart = table[table["system_a"].isin(["A", "B"]) == table["system_b"].isin(["A", "B"])]
    finding = validity.check("comparison", apart, better="A", than="D")
    assert finding.verdict != "supported"
    assert "never met" in finding.summary


def test_a_verdict_that_names_neither_side_is_refused():
    table = votes()
    table.loc[3, "winner"] = "the long one"
    assert "the long one" in refusal(scores, table)


def test_a_tie_beside_a_winner_and_a_loser_is_half_a_win():
    votes = pd.DataFrame([("P", "Q", True)] * 8 + [("P", "Q", False), ("Q", "P", False)])
    votes.columns = ["winner", "loser", "tie"]
    assert scope_of(votes).rows.matrix().mean(axis=1).tolist() == [0.5, 0.5]
    assert "whether the vote was a tie" in refusal(scope_of, votes.assign(tie="perhaps"))


@pytest.mark.parametrize("words", [("model_a", "model_b"), ("A", "B"), ("P", "Q")])
def test_sides_that_are_mapped_crosswise_keep_their_verdicts(words):
    votes = pd.DataFrame({"model_a": "P", "model_b": "Q", "winner": [words[0]] * 9 + [words[1]]})
    scope = scope_of(votes, columns={"system_a": "model_b", "system_b": "model_a"})
    assert scope.rows.matrix().mean(axis=1).tolist() == pytest.approx([0.9, 0.1])
