"""Replies that stop short, and the settings that were really sent. Every reply is simulated."""

import pandas as pd
import pytest

import validity
from tests.collect.helpers import KEY, collected, completion, read, sums, write_plan
from tests.support import refusal
from validity.collect.calls import Reply

OWN = "openai-api/own/"


def with_message(body, **fields):
    body["choices"][0]["message"] |= fields
    return body


def test_a_reply_that_stops_short_is_not_ok_and_has_no_score(server, tmp_path, run):
    endings = {
        "cut": (completion("yes, or", "length"), "max_tokens"),
        "cut before a word": (completion("", "length"), "max_tokens"),
        "cut with no reason": (completion("yes", None, tokens=9), "max_tokens"),
        "abort": (completion("yes", "abort"), "aborted"),
        "error": (completion("yes", "error"), "aborted"),
        "overload": (completion("yes", "insufficient_system_resource"), "aborted"),
        "cancelled": (completion("yes") | {"status": "cancelled"}, "aborted"),
        "think": (completion("<think>yes? no"), "unfinished_thinking"),
        "think twice": (completion("<think>a</think>yes<think>or"), "unfinished_thinking"),
        "think apart": (
            with_message(completion(""), reasoning_content="yes"),
            "unfinished_thinking",
        ),
        "thought": (completion("<think>hm</think>yes"), "ok"),
        "tag spoken of": (completion("yes, use `<think>`"), "ok"),
        "other word": (completion("yes", "eos_token"), "ok"),
        "no reason": (completion("yes", None), "ok"),
        "just fits": (completion("yes", tokens=9), "ok"),
    }
    server.script = lambda model, prompt: (200, endings[prompt][0])
    items = [{"item": name, "question": name, "expected": "yes"} for name in endings]
    keys = {"systems": [OWN + "a"], "scorer": "contains", "settings": {"max_tokens": 9}}
    printed = run("collect", write_plan(tmp_path, items, **keys))
    rows = read(tmp_path / "results.csv").set_index("item")
    assert rows["status"].to_dict() == {name: status for name, (_, status) in endings.items()}
    assert ((rows["score"] == "1") == (rows["status"] == "ok")).all()
    assert set(rows["score"]) == {"1", ""}
    assert "4 failed calls" in printed  # to ask again until a reply fits would bias the score

    assert "0 calls" in run("collect", write_plan(tmp_path, items, score_cut_off=True, **keys))
    again = read(tmp_path / "results.csv").set_index("item")
    changed = again[again["status"] != rows["status"]]
    assert changed[["score", "detail"]].to_dict("index") == {
        name: {"score": "1", "detail": "max_tokens"} for name in ("cut", "cut with no reason")
    }


@pytest.mark.parametrize(
    ("reply", "status"),
    [
        (Reply("GRADE: 4 would be too", detail="max_tokens"), "judge_max_tokens"),
        (Reply("GRADE: 1", output_tokens=5), "judge_max_tokens"),
        (Reply("<think>GRADE: 4"), "judge_unfinished_thinking"),
    ],
)
def test_a_judge_that_stops_short_gives_no_grade(tmp_path, reply, status):
    keys = {"judges": "script/j", "judge_settings": {"max_tokens": 5}, "score_cut_off": True}
    plan = write_plan(tmp_path, sums(1), **keys)
    table = collected(plan, lambda model, prompt: reply if model == "j" else "10")
    assert list(table["status"]) == [status] and table["score"].isna().all()


def test_stored_responses_that_stop_short_are_not_scored(tmp_path):
    rows = ["M,q0,10,ok,max_tokens", "M,q1,<think>11,ok,", "M,q2,12,ok,stop"]
    (tmp_path / "old.csv").write_text("\n".join(["system,item,response,status,detail", *rows]))
    table = collected(write_plan(tmp_path, sums(), systems=None, responses="old.csv"), None)
    assert list(table["status"]) == ["max_tokens", "unfinished_thinking", "ok"]


def test_the_settings_are_those_that_were_sent(server, tmp_path, run, monkeypatch):
    """Inspect's provider for OpenAI sends no temperature to a reasoning model."""
    monkeypatch.setenv("OPENAI_BASE_URL", f"http://127.0.0.1:{server.server_port}/v1")
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    arguments = {"openai/o3": {"responses_api": False}}
    monkeypatch.setattr(
        "validity.collect.models.Models._arguments", lambda _, name: arguments.get(name, {})
    )
    systems, settings = {"A": OWN + "a", "B": "openai/o3"}, {"temperature": 0.2, "max_tokens": 50}
    plan = write_plan(tmp_path, sums(12), systems=systems, settings=settings)
    run("collect", plan, "--out", tmp_path / "results.parquet")
    sent = {(body["model"], body.get("temperature")) for body in server.requests}
    assert sent == {("a", 0.2), ("o3", None)}
    rows = pd.read_parquet(tmp_path / "results.parquet")
    assert rows[["system", "temperature", "max_tokens"]].drop_duplicates().values.tolist() == [
        ["A", "0.2", 50],
        ["B", "not set", 50],
    ]
    finding = validity.check("protocol", {"results": str(tmp_path / "results.parquet")})
    assert finding.estimate == 1


def test_settings_that_were_not_recorded_are_blank(tmp_path):
    plan = write_plan(tmp_path, sums(1), settings={"temperature": 0.5})
    assert collected(plan, lambda model, prompt: Reply("10"))["temperature"].isna().all()


def test_cached_input_tokens_are_counted(server, tmp_path, run):
    body = completion("10")
    body["usage"]["prompt_tokens_details"] = {"cached_tokens": 3}
    server.script = lambda model, prompt: (200, body)
    run("collect", write_plan(tmp_path, sums(1), systems=[OWN + "a"]))
    assert list(read(tmp_path / "results.csv")["input_tokens"]) == ["7"]


def stored(folder, responses, **keys):
    pd.DataFrame(responses).to_csv(folder / "old.csv", index=False)
    return collected(write_plan(folder, systems=None, responses="old.csv", **keys), None)


def test_a_stored_response_is_scored_if_it_ended_well_and_is_not_blank(tmp_path):
    responses = {"system": "A", "item": range(4), "expected": "x", "response": ["", "", "x", "x"]}
    table = stored(tmp_path, responses | {"status": ["", "unscored", "stop", "end_turn"]})
    assert list(table["status"]) == ["empty", "empty", "ok", "ok"]
    assert list(table["score"].isna()) == [True, True, False, False]


def test_stored_responses_of_the_reference_alone_are_refused(tmp_path):
    responses = {"system": ["A"], "item": [1], "prompt": "Q?", "response": "x"}
    assert "no responses to score" in refusal(stored, tmp_path, responses, versus="A", judges="s/j")
