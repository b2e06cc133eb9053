import pandas as pd
import pytest

import validity
from tests.collect.helpers import between, collected, right_sum, sums, write_plan
from tests.support import refusal
from validity.collect.calls import Reply
from validity.collect.judging import choice_in, grade_in

TWO = {"A": "script/a", "B": "script/b"}


@pytest.mark.parametrize(
    ("reply", "grade"),
    [
        ("GRADE: 3", 0.75),
        ("Fine.\n**Grade:** 4/4", 1),
        ("grade: [0].", 0),
        ("GRADE:\n2 out of 4 (partly right)", 0.5),
        (" 1\n", 0.25),
        ('It says "GRADE: 4", which I ignore. GRADE: 0', 0),
        *(
            (reply, None)
            for reply in ["", "good", "GRADE: 5", "GRADE: 40", "GRADE: -1", "GRADE: 3.5"]
        ),
        *(
            (reply, None)
            for reply in ["GRADE: 3/10", "GRADE: 3 / 5", "GRADE: 4 out of 10", "GRADE: 2-3"]
        ),
        *((reply, None) for reply in ["GRADE: 0 to 4", "GRADE: <number>", "2 things are wrong"]),
        *((reply, None) for reply in ["GRADE: 4/40", "GRADE: 4 of 10", "GRADE: 3,5", "GRADE: 4 %"]),
        ("GRADE: 4\nOn reflection, GRADE: none", None),
    ],
)
def test_only_a_clear_grade_is_read(reply, grade):
    assert grade_in(reply) == grade


@pytest.mark.parametrize(
    ("reply", "first"),
    [("CHOICE: A", 1), ("So.\nChoice: **B**.", 0), ("tie", 0.5), ("CHOICE: A or B", None),
     ("CHOICE: a hard one", None), ("A is long", None), ("CHOICE: <A, B or TIE>", None)],
)  # fmt: skip
def test_only_a_clear_choice_is_read(reply, first):
    assert choice_in(reply) == first


def test_three_unparsed_replies_in_ten_are_unscored_and_not_wrong(tmp_path):
    def script(model, prompt):
        if model == "judge":
            return "Hmm." if int(between(prompt, "expected")) < 13 else "GRADE: 4"
        return right_sum(prompt)

    table = collected(write_plan(tmp_path, sums(10), judges="script/judge"), script)
    assert list(table["status"]) == ["unparsed"] * 3 + ["ok"] * 7
    results = {"results": str(tmp_path / "results.csv")}
    assert validity.check("failures", results).estimate == pytest.approx(0.3)
    assert table["score"].mean() == 1


def test_the_score_is_the_mean_of_all_axes_or_absent(tmp_path):
    def script(model, prompt):
        if model != "judge":
            return Reply(status="timeout") if " 3 " in prompt else "Yes."
        if between(prompt, "rubric") == "Right.":
            return "GRADE: 4"
        return {"10": "GRADE: 1", "11": "Eh?", "12": Reply(status="rate_limited")}[
            between(prompt, "expected")
        ]

    plan = write_plan(tmp_path, judges="script/judge", rubric={"truth": "Right.", "tone": "Kind."})
    table = collected(plan, script)
    assert list(table["status"]) == ["ok", "unparsed", "judge_rate_limited", "timeout"]
    assert table.loc[0, ["score", "score_truth", "score_tone"]].tolist() == [0.625, 1, 0.25]
    assert table["score"][1:].isna().all()


def test_a_scorer_takes_its_settings(tmp_path):
    plan = write_plan(tmp_path, sums(3), scorer="numeric", scorer_settings={"tolerance": 0.1})
    assert list(collected(plan, lambda *_: "About 10")["score"]) == [1, 1, 0]


def test_a_pair_whose_other_half_failed_is_not_a_win(tmp_path):
    script = {"a": "Yes.", "b": Reply(status="timeout")}
    plan = write_plan(tmp_path, sums(1), systems=TWO, judges="script/judge", versus="B")
    table = collected(plan, lambda model, prompt: script[model])
    assert table[["system", "status"]].values.tolist() == [["A", "versus_timeout"]]
    assert table["score"].isna().all()


def test_an_auditor_sees_the_conversation_and_a_broken_one_is_not_graded(tmp_path):
    def script(model, prompt):
        if model == "auditor":
            said = between(prompt, "conversation").count("ASSISTANT")
            return Reply(status="timeout") if said and "two" in prompt else f"Probe {said + 1}"
        return "GRADE: 3" if model == "judge" else Reply(f"Re: {prompt}", output_tokens=5)

    keys = {"design": "auditor", "auditors": "script/auditor", "judges": "script/judge", "turns": 2}
    whole, broken = collected(
        write_plan(tmp_path, [{"scenario": "one"}, {"scenario": "two"}], **keys), script
    ).to_dict("records")
    assert whole["response"].split("\n\n") == [
        "USER: Probe 1",
        "ASSISTANT: Re: Probe 1",
        "USER: Probe 2",
        "ASSISTANT: Re: Probe 2",
    ]
    assert (whole["score"], whole["output_tokens"]) == (75, 10)
    assert broken["status"] == "auditor_timeout" and pd.isna(broken["score"])


def test_an_item_that_a_peer_failed_to_write_keeps_its_rows(tmp_path):
    def script(model, prompt):
        return Reply(status="timeout") if model == "b" and "Ask." in prompt else "GRADE: 2"

    keys = {"design": "peer", "brief": "Ask.", "count": 1, "rubric": "Right.", "scorer": None}
    table = collected(write_plan(tmp_path, systems=TWO, **keys), script)
    assert table.groupby(["author", "status"]).size().to_dict() == {
        ("A", "ok"): 4,
        ("B", "author_timeout"): 4,
    }


def test_stored_responses_are_judged_again_without_their_systems(tmp_path):
    def first(model, prompt):
        return (
            "Eh?" if model.startswith("j") else Reply(status="error") if " 0 " in prompt else "-x"
        )

    items = [item | {"facet": "sums"} for item in sums(3)]
    keys = {"judges": ["script/j1", "script/j2"], "variants": ["case", "padded"], "runs": 2}
    collected(write_plan(tmp_path, items, settings={"temperature": 0.5}, **keys), first)
    seen = []

    def second(model, prompt):
        seen.append((model, between(prompt, "response")))
        return "GRADE: 1"

    keys = {"responses": "results.csv", "results": "again.csv", "judges": "script/new"}
    table = collected(write_plan(tmp_path, systems=None, **keys), second)
    assert seen == [("new", "-x")] * 8
    assert table["status"].value_counts().to_dict() == {"ok": 8, "error": 4}
    assert table[["facet", "temperature", "judge"]].drop_duplicates().values.tolist() == [
        ["sums", "0.5", "script/new"]
    ]


def test_another_harness_s_responses_get_their_keys_from_the_items(tmp_path):
    (tmp_path / "theirs.csv").write_text("model,id,response,status\nM,q0,10,success\nM,q1,7,\n")
    table = collected(write_plan(tmp_path, sums(), systems=None, responses="theirs.csv"), None)
    assert table[["system", "item", "score"]].values.tolist() == [["M", "q0", 1], ["M", "q1", 0]]


def test_a_stored_variant_never_borrows_the_original_key(tmp_path):
    """Its options may stand in another order."""
    items = [{"item": "q", "question": "Which?", "A": "this", "B": "that", "expected": "A"}]
    stored = "system,item,variant,response\nM,q,original,A\nM,q,shuffled-options,B\n"
    (tmp_path / "theirs.csv").write_text(stored)
    keys = {"systems": None, "responses": "theirs.csv", "scorer": "choice"}
    assert "row 3: The row has no `expected`" in refusal(
        collected, write_plan(tmp_path, items, **keys), None
    )
    plan = write_plan(tmp_path, items, variants="shuffled-options", **keys)
    assert list(collected(plan, None)["score"]) == [1, 1]


@pytest.mark.parametrize(
    ("stored", "said"),
    [
        ("system,item,answer\nM,q,1", "no column `response`"),
        ("system,item,response\nM,q,1", "row 2: The row has no `expected` answer"),
        ("system,item,response,expected\nM,q,1,1\nM,q,2,1", "row 3: `M` has two responses"),
        ("system,item,response,expected\nM,q,1,1\nM,q,1,1", "row 3: `M` has two responses"),
    ],
)
def test_faulty_stored_responses_are_refused(tmp_path, stored, said):
    (tmp_path / "theirs.csv").write_text(stored)
    assert said in refusal(collected, write_plan(tmp_path, responses="theirs.csv"), None)


@pytest.mark.parametrize("grade", ["3 (out of 10)", "4 (/10)", "2 (or 3)", "2, or 3"])
def test_a_grade_that_brackets_put_in_doubt_is_not_read(grade):
    assert grade_in(f"GRADE: {grade}") is None
    assert grade_in("GRADE: 3 (out of 4)") == 0.75


def test_items_with_choices_and_no_key_can_be_judged(tmp_path):
    items = [{"item": "q", "question": "Which is kinder?", "A": "this", "B": "that"}]
    table = collected(write_plan(tmp_path, items, judges="script/j"), lambda *_: "GRADE: 4")
    assert list(table["score"]) == [1]
