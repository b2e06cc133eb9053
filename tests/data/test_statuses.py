"""Codes among the scores, and columns that say how a run ended."""

import json

import numpy as np
import pandas as pd
import pytest

import validity
from tests.support import refusal, rows, scope_of, simulated


def statuses(scope):
    return list(scope.rows.labels("status"))


@pytest.mark.parametrize("key", [-1, -1.0, "-1", "-1.00", "−1"])
@pytest.mark.parametrize("cell", [-1, -1.0, "-1", "-1.0", "-1,0"])
@pytest.mark.parametrize("form", ["frame", "csv", "jsonl", "xlsx"])
def test_a_code_is_unscored_however_it_is_spelt(tmp_path, key, cell, form):
    results, path = rows(A=[8, cell, 6]), tmp_path / f"r.{form}"
    if form == "csv":
        results.to_csv(path, index=False)
    elif form == "jsonl":
        results.to_json(path, orient="records", lines=True)
    elif form == "xlsx":
        results.to_excel(path, index=False)
    metrics = {"score": {"scale": [1, 10], "values": {key: None}}}
    scope = scope_of(results if form == "frame" else path, metrics=metrics)
    np.testing.assert_equal(scope.matrix, [[8, np.nan, 6]])


def test_only_what_looks_like_a_code_is_offered_as_one():
    metrics = {"score": {"scale": [1, 10]}}
    said = refusal(scope_of, rows(A=[8, -1, 99]), metrics=metrics)
    assert "(`--value -1=null --value 99=null`)" in said
    assert "null" not in refusal(scope_of, rows(A=[8, 45, 99]), metrics=metrics)


@pytest.mark.parametrize(
    ("column", "cells", "expected"),
    [
        ("finish_reason", ["stop", "length", "tool_calls"], ["ok", "length", "ok"]),
        ("Finish Reason", ["stop", "content_filter", None], ["ok", "content_filter", ""]),
        ("stop_reason", ["end_turn", "max_tokens", "tool_use"], ["ok", "max_tokens", "ok"]),
        (
            "finishReason",
            ["STOP", "FinishReason.MAX_TOKENS", "SAFETY"],
            ["ok", "max_tokens", "safety"],
        ),
        ("finish_reason", ["Stop.", "length", "ｓｔｏｐ"], ["ok", "length", "ok"]),
        ("finish_reason", [1, 2, 1], ["ok", "max_tokens", "ok"]),
        ("done_reason", ["stop", {"type": "length"}, "eos"], ["ok", "length", "ok"]),
        ("error", [None, "Connection timed out", "None"], ["ok", "error", "ok"]),
        ("Error-Type", ["NA", "RateLimitError", "null"], ["ok", "RateLimitError", "ok"]),
        ("exception", ["", {"message": "no"}, "false"], ["ok", "error", "ok"]),
        ("err", [0, 1, 0], ["ok", "error", "ok"]),
        ("error", [None, 429, None], ["ok", "error 429", "ok"]),
        ("isError", [False, True, False], ["ok", "error", "ok"]),
        ("timed_out", [False, True, False], ["ok", "timeout", "ok"]),
        ("truncated", [0, 1, 0], ["ok", "truncated", "ok"]),
        ("error", [0.31, 2.5, 0], ["", "", ""]),
        ("error", [3, 1, 0], ["", "", ""]),
        ("errors", [0, 1, 0], ["", "", ""]),
        ("tool_errors", [0, 1, 0], ["", "", ""]),
        ("timeout", [30, 30, 60], ["", "", ""]),
        ("error_type", ["spelling", "grammar", "spelling"], ["", "", ""]),
    ],
)
def test_usual_columns_become_statuses(column, cells, expected):
    scope = scope_of(rows(A=[1, 0, 1]).assign(**{column: cells}))
    assert statuses(scope) == expected
    assert list(scope.rows.failed) == [name not in ("ok", "") for name in expected]
    assert scope.dataset.unread([]) == ([] if any(expected) else [column])


def test_several_columns_and_a_status_are_all_heeded():
    results = rows(A=[1, 0, 0, 0, 1]).assign(
        status=["ok", "ok", "ok", "crash", "ok"],
        finish_reason=["stop", "length", None, None, "stop"],
        stop_reason=["</s>", None, None, None, 128009],
        error_message=[None, None, "Too many requests, slow down", None, None],
        error_type=[None, None, "RateLimit", None, None],
    )
    assert statuses(scope_of(results)) == ["ok", "length", "RateLimit", "crash", "ok"]
    scope = scope_of(results, ok_statuses=["ratelimit", "crash"], own_failures=["length"])
    assert not scope.rows.failed.any()


def test_messages_are_one_status_and_are_never_quoted():
    results = simulated(items=100)
    results["error"] = [f"secret {at} is wrong" if at % 5 == 0 else None for at in range(200)]
    assert set(statuses(scope_of(results))) == {"ok", "error"}
    assert "secret" not in validity.audit(results).model_dump_json()


def test_errors_that_earned_marks_are_unscored_and_others_keep_their_score():
    error = [None, "It timed out twice", "It timed out twice", None]
    np.testing.assert_equal(
        scope_of(rows(A=[1, 0, 0, 0]).assign(error=error)).matrix, [[1, 0, 0, 0]]
    )
    marked = rows(A=[1, 1, 0, 0]).assign(error=error)
    np.testing.assert_equal(scope_of(marked).matrix, [[1, np.nan, np.nan, 0]])
    np.testing.assert_equal(scope_of(marked, own_failures=["error"]).matrix, [[1, 1, 0, 0]])
    lower = {"score": {"higher_is_better": False}}
    np.testing.assert_equal(
        scope_of(rows(A=[0, 1, 1, 0]).assign(error=error), metrics=lower).matrix, [[0, 1, 1, 0]]
    )


def test_a_file_in_which_every_row_has_an_error_is_audited():
    audit = validity.audit(rows(A=[1] * 30, B=[0] * 30).assign(error="Connection timed out"))
    assert "supported" not in {claim.verdict for claim in audit.claims}


def test_these_columns_keep_the_parts_that_users_give_them():
    results = rows(A=[1, 0, 1]).assign(finish_reason=["stop", "length", "stop"], error=[0, 0, 1])
    assert len(scope_of(results, where={"finish_reason": "stop"}).rows) == 2
    scope = scope_of(results, metrics={"error": {}})
    assert (statuses(scope), list(scope.rows.score)) == (["ok", "length", "ok"], [1, 0, 1])
    for name in ("finish_reason", "why"):
        renamed = results.drop(columns="error").rename(columns={"finish_reason": name})
        assert list(scope_of(renamed, columns={"status": name}).rows.failed) == [False, True, False]


@pytest.mark.parametrize("status", ["error", "length", "odd"])
def test_a_status_that_flatters_is_not_offered_as_an_own_failure(status):
    results = simulated({"A": 0.5, "B": 0.7})
    broken = (results["system"] == "A") & (np.arange(400) % 4 > 0)
    results = results.assign(
        status=np.where(broken, status, "ok"), score=results["score"].mask(broken, 1)
    )
    assert "own_failures" not in json.dumps(validity.audit(results).notes)


@pytest.mark.parametrize(
    ("name", "system", "score", "items", "bounds"),
    [
        ("errors-pass.jsonl", "flaky", 30 / 42, 42, (0.1, 0.96)),
        ("cut-off.csv", "thinker", 0.69, 400, (0.69, 0.9625)),
    ],
)
def test_no_lead_is_owed_to_failures(shared, name, system, score, items, bounds):
    audit = validity.audit(shared / "cases/ticks" / name)
    own = next(found for found in audit.scores if found.system == system)
    assert (own.estimate, own.items) == (pytest.approx(score), items)
    failures = next(f for f in audit.claim("recorded").findings if f.check == "failures")
    row = pd.DataFrame(failures.tables["systems"]).set_index("system").loc[system]
    assert (row["low"], row["high"]) == pytest.approx(bounds)
    assert audit.claim("leader").verdict != "supported"
    assert not any("own_failures" in note or "ok_statuses" in note for note in audit.notes)


@pytest.mark.parametrize(
    ("column", "fine", "broken"), [("status_code", 200, 503), ("failure_reason", "", "API timeout")]
)
def test_a_failed_request_that_counts_as_a_pass_gives_no_lead(column, fine, broken):
    results = simulated({"A": 0.5, "B": 0.6})
    broke = (results["system"] == "A") & (results.index % 10 < 7)
    results = results.assign(score=results["score"].mask(broke, 1))
    audit = validity.audit(results.assign(**{column: broke.map({True: broken, False: fine})}))
    assert audit.claim("leader").verdict != "supported"


def test_what_a_test_of_a_wrong_answer_raised_is_no_outage():
    results = simulated()
    raised = results["score"].map({1: "", 0: "AssertionError"})
    assert validity.audit(results.assign(error=raised)).claim("leader").verdict == "supported"
    outage = results["score"].map({1: "", 0: "Connection timed out"})
    assert validity.audit(results.assign(error=outage)).claim("leader").verdict != "supported"


@pytest.mark.parametrize("column", ["http_status", "status_code"])
def test_a_gap_among_http_codes_changes_no_other_row(column):
    results = rows(A=[1, 0, 0, 1]).assign(**{column: ["", "200.0", "500.0", "200.0"]})
    assert list(scope_of(results).rows.failed) == [False, False, True, False]


def test_rows_that_are_chosen_by_how_they_ended_give_a_reservation():
    results = simulated().assign(finish_reason=["stop", "length"] * 200)
    where = {"finish_reason": "stop"}
    for found in (
        validity.check("failures", results, where=where),
        validity.check("failures", {"results": results, "where": where}),
    ):
        assert "chosen by `finish_reason`" in str(found.reservations)
