"""Through Inspect, against a server of the test's own."""

import signal
import subprocess
import sys

import pytest

import validity
from tests.collect.helpers import KEY, completion, read, right_sum, sums, write_plan

OWN = "openai-api/own/"
# A job that a shell starts in the background inherits an ignored Ctrl-C.
START = """
import signal, sys, validity.cli
signal.signal(signal.SIGINT, signal.default_int_handler)
sys.exit(validity.cli.main())
"""
COMMAND = [sys.executable, "-c", START]


def test_every_system_gets_the_same_prompts_and_settings_and_no_seed(server, tmp_path, run):
    settings = {"temperature": 0.7, "max_tokens": 9, "system_prompt": "Be brief."}
    systems = {"A": OWN + "a", "B": OWN + "b"}
    plan = write_plan(tmp_path, systems=systems, runs=2, variants=["case"], settings=settings)
    printed = run("collect", plan)

    assert printed.startswith("32 calls to make.")
    # Identical requests all reach the server: no run is a copy of another.
    assert len(server.asked()) == 16 and set(server.asked().values()) == {2}
    for body in server.requests:
        assert (body["temperature"], body["max_tokens"], body.get("seed")) == (0.7, 9, None)
        assert body["messages"][0] == {"role": "system", "content": "Be brief."}
    rows = read(tmp_path / "results.csv")
    assert rows[
        ["score", "status", "input_tokens", "output_tokens"]
    ].drop_duplicates().values.tolist() == [["1", "ok", "7", "2"]]
    assert (rows["latency"].astype(float) > 0).all()
    results = {"results": str(tmp_path / "results.csv")}
    assert validity.check("protocol", results, fixed=["prompt", "temperature"]).estimate == 0
    assert validity.check("rescore", results, scorer="exact").estimate == 0


def test_an_outage_is_a_status_and_never_a_zero(server, tmp_path, run):
    trouble = {
        "late": (lambda: (504, {"error": {"message": "No answer upstream."}}), "timeout"),
        "busy": (lambda: (429, {"error": {"message": "Slow down."}}), "rate_limited"),
        "down": (lambda: (503, {"error": {"message": f"No luck with {KEY}"}}), "error"),
        "picky": (lambda: (400, {"error": {"message": f"Bad {KEY}"}}), "error"),
        "html": (lambda: (200, b"<html>Please log in</html>"), "error"),
        "bytes": (lambda: (200, b"\xff\x00\xfe"), "error"),
        "other json": (lambda: (200, {"hello": "world"}), "error"),
        "no choices": (lambda: (200, completion("") | {"choices": []}), "bad_reply"),
        "nothing": (lambda: (200, completion(None, tokens=0)), "empty"),
        "filter": (lambda: (200, completion("", "content_filter")), "filtered"),
        "wrong": (lambda: f'=1+1,"\r\n\0 \ud800 {KEY}', "ok"),
        "right": (lambda: "yes", "ok"),
    }
    server.script = lambda model, prompt: trouble[prompt][0]()
    items = [{"item": name, "question": name, "expected": "yes"} for name in trouble]
    settings = {"retries": 0}
    plan = write_plan(tmp_path, items, systems=[OWN + "a"], settings=settings)
    printed = run("collect", plan)

    rows = read(tmp_path / "results.csv").set_index("item")
    assert rows["status"].to_dict() == {name: status for name, (_, status) in trouble.items()}
    assert rows["score"][rows["score"] != ""].to_dict() == {"wrong": "0", "right": "1"}
    assert rows["response"]["wrong"].startswith("'=1+1")
    assert "10 rows without a score" in printed and "9 failed calls" in printed
    assert KEY not in printed
    assert not any(KEY.encode() in path.read_bytes() for path in tmp_path.iterdir())
    failures = validity.check("failures", {"results": str(tmp_path / "results.csv")})
    assert failures.estimate == pytest.approx(10 / 12)

    server.script, server.requests = lambda model, prompt: "yes", []
    assert "0 calls to make, with 12 made before" in run("collect", plan)
    assert "9 calls to make" in run("collect", plan, "--retry-failed")
    assert len(server.requests) == 9
    again = read(tmp_path / "results.csv").set_index("item")["score"]
    assert again[again != "1"].to_dict() == {"filter": "", "wrong": "0"}


def test_a_server_that_never_answers_times_out(server, tmp_path, run):
    server.script = lambda model, prompt: server.hang()
    settings = {"timeout": 1, "retries": 0}
    run("collect", write_plan(tmp_path, sums(1), systems=[OWN + "a"], settings=settings))
    assert read(tmp_path / "results.csv")[["status", "score"]].values.tolist() == [["timeout", ""]]


def test_a_rate_limit_that_passes_is_retried(server, tmp_path, run):
    # The provider's own client makes three attempts before Inspect hears of it.
    replies = iter([*[(429, {"error": {"message": "Slow down."}})] * 3, "10"])
    server.script = lambda model, prompt: next(replies)
    run("collect", write_plan(tmp_path, sums(1), systems=[OWN + "a"], settings={"retries": 1}))
    assert read(tmp_path / "results.csv")[["status", "score"]].values.tolist() == [["ok", "1"]]


def test_a_server_that_has_gone_is_unreachable(server, tmp_path, run):
    def hang_up(model, prompt):
        raise ConnectionError

    server.script = hang_up
    plan = write_plan(tmp_path, sums(1), systems=[OWN + "a"], settings={"retries": 0})
    assert "Next:" not in run("collect", plan)
    assert read(tmp_path / "results.csv")[["status", "score"]].values.tolist() == [
        ["unreachable", ""]
    ]


def test_a_refused_key_stops_the_collection_and_records_nothing(server, tmp_path, run):
    server.script = lambda model, prompt: (401, {"error": {"message": f"{KEY} is wrong."}})
    plan = write_plan(tmp_path, systems=[OWN + "a"])
    printed = run("collect", plan, status=2)
    assert "HTTP 401" in printed and KEY not in printed
    assert not (tmp_path / "results.csv").exists()
    assert run("collect", plan, "--dry-run").startswith("4 calls to make.")


def test_a_judge_that_cannot_be_opened_is_found_before_any_call(server, tmp_path, run):
    judges = ["openai-api/unset/judge", "nobody/judge"]
    printed = run("collect", write_plan(tmp_path, systems=[OWN + "a"], judges=judges), status=2)
    assert "UNSET_API_KEY" in printed and "`nobody/judge` cannot be opened" in printed
    assert "[bold]" not in printed and not server.requests


@pytest.mark.skipif(sys.platform == "win32", reason="needs signals")
@pytest.mark.parametrize(("stop", "answered"), [("SIGKILL", 20), ("SIGINT", 60)])
def test_a_stop_and_a_restart_give_the_rows_of_an_unbroken_run(
    server, tmp_path, run, stop, answered
):
    def script(model, prompt):
        if model == "judge":
            return f"GRADE: {len(prompt) % 5}"
        return right_sum(prompt) if model == "a" else prompt[::-1]

    systems, settings = [OWN + "a", OWN + "b"], {"connections": 4}
    keys = {"systems": systems, "judges": [OWN + "judge"], "runs": 2, "variants": ["typos"]}
    plan = write_plan(tmp_path, sums(5), settings=settings, **keys)
    tickets = iter(range(answered))
    server.script = lambda *call: server.hang() if next(tickets, None) is None else script(*call)
    with subprocess.Popen(
        [*COMMAND, "collect", plan], stderr=subprocess.PIPE, text=True
    ) as process:
        try:
            server.wait_for(answered + 4)
            assert "Another `validity collect` is using it" in run("collect", plan, status=2)
        finally:
            process.send_signal(getattr(signal, stop))
        said = process.communicate(timeout=60)[1]
    if stop == "SIGINT":
        assert process.returncode == 130
        assert "the same command resumes" in said and "Traceback" not in said
    assert not (tmp_path / "results.csv").exists()

    server.script, server.requests = script, []
    assert f"{80 - answered} calls to make, with {answered} made before" in run("collect", plan)
    assert len(server.requests) == 80 - answered
    run("collect", plan, "--out", tmp_path / "unbroken.csv")
    resumed, unbroken = (
        read(tmp_path / name).drop(columns=["latency", "judge_latency"])
        for name in ("results.csv", "unbroken.csv")
    )
    assert len(resumed) == 40 and resumed["score"].nunique() > 1
    assert resumed.equals(unbroken)
