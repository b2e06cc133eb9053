"""Bare results, with what lies beside them."""

import json
from pathlib import Path

import pandas as pd
import pytest

import validity
from tests.support import simulated


@pytest.fixture
def folder(run):
    Path("my data").mkdir()
    results = simulated(items=60)
    results.to_csv("my data/results.csv", index=False)
    results[["item"]].drop_duplicates().assign(repo=[*"abcdef"] * 10).to_csv(
        "my data/items.csv", index=False
    )
    Path("my data/systems.csv").write_text("system,reported\nA,0.2\nB,0.1\n")
    return Path("my data")


def record(run, *arguments):
    done = run("audit", *arguments, "--json")
    assert done.status == 0, done.err
    return json.loads(done.out)


@pytest.mark.parametrize("named", ["", "results.csv", "res*.csv"])
def test_tables_beside_are_used_drafted_and_verified(run, folder, named):
    found = record(run, folder / named, "--cluster", "repo")
    assert found["claims"][0]["verdict"] == "refuted"
    assert sum("beside the results is used" in note for note in found["notes"]) == 2
    assert "systems: my data/systems.csv" in run("draft", folder / named, "--out", "-").out
    assert run("audit", folder / named, "--out", "out", "--to", "json").status == 0
    done = run("verify", "out")
    assert (done.status, "Not checked" in done.text) == (0, False)
    assert validity.check("reported-scores", folder / named).verdict == "refuted"


@pytest.mark.parametrize(
    ("content", "why"),
    [
        (b"", "empty"),
        (b"name,size\nx,1\n", "no column `item`"),
        (b"item,size\ni00001,1\ni00001,2\n", "listed twice"),
        (b"item,size\nother,1\n", "none of their items"),
    ],
)
def test_a_table_that_cannot_be_joined_is_no_error(run, folder, content, why):
    (folder / "items.csv").write_bytes(content)
    found = record(run, folder)
    assert set(found["argument"]["data"]["main"]) == {"results", "systems"}
    assert any(why in note and "is not used" in note for note in found["notes"])
    run("audit", folder, "--out", "out", "--to", "json")
    assert run("verify", "out").status == 0


def test_a_table_that_makes_the_load_fail_is_not_used(run):
    Path("r.csv").write_text("system,score\nA,0.5\nB,0.6\n")
    Path("systems.csv").write_text("system,n\nA,many\nB,few\n")
    assert any("not used" in n and "not a number" in n for n in record(run, "r.csv")["notes"])


def test_an_argument_uses_only_what_it_names(run, folder):
    argument = {
        "format": 1,
        "title": "A test",
        "data": {"main": {"results": "my data/results.csv"}},
        "claims": {"scores": {"stage": "score", "says": "So it is."}},
    }
    audit = validity.audit(argument)
    assert [source.path for source in audit.inputs] == ["my data/results.csv"]
    assert any("add `items: my data/items.csv`" in note for note in audit.notes)


def test_a_code_stays_unscored_through_a_draft_and_verify(run, shared):
    given = [shared / "cases/ticks/minus-one.jsonl", "--value", "-1=null", "--scale", "1,10"]
    assert run("draft", *given, "--out", "a.yaml").status == 0
    for arguments in (given, ["a.yaml"]):
        alpha = record(run, *arguments)["scores"][0]
        assert (alpha["system"], round(alpha["estimate"], 2), alpha["items"]) == (
            "alpha",
            8.17,
            118,
        )
        run("audit", *arguments, "--out", "out", "--to", "json")
        assert run("verify", "out").status == 0


@pytest.mark.parametrize(("ids", "item"), [([1, 2, 1, 2], "1"), ([1, 2, 3, 4], "Is it so?")])
def test_an_id_beside_the_question_is_the_item_unless_it_numbers_the_rows(run, ids, item):
    questions = ["Is it so?", "Why is it so?"] * 2
    results = pd.DataFrame({"model": [*"AABB"], "id": ids, "question": questions, "score": 1})
    results.to_csv("r.csv", index=False)
    taken = "`id` taken" if item == "1" else "`question` taken"
    found = record(run, "r.csv")
    assert any(taken in note for note in found["notes"])
    assert [score["items"] for score in found["scores"]] == [2, 2]


def test_a_published_score_that_the_rows_do_not_give_refutes(shared):
    claim = validity.audit(shared / "data/swebench_verified/results.csv").claim("recorded")
    finding = next(found for found in claim.findings if found.check == "reported-scores")
    assert (claim.verdict, finding.estimate) == ("refuted", pytest.approx(0.528 - 0.102))
