"""A real model, small enough to say little of sense."""

import pytest

from tests.collect.helpers import read, write_plan

REPOSITORY = "distilbert/distilgpt2"
MODEL = f"hf/{REPOSITORY}"
SETTINGS = {"max_tokens": 4, "temperature": 1, "connections": 4, "chat_template": False}


@pytest.fixture(scope="module", autouse=True)
def model():
    for package in ("inspect_ai", "torch", "transformers", "accelerate"):
        pytest.importorskip(package, reason=f"{package} is not installed")
    from huggingface_hub import snapshot_download

    try:
        return snapshot_download(
            REPOSITORY,
            allow_patterns=["*.json", "*.txt", "model.safetensors"],
            ignore_patterns=["*/*"],
        )
    except OSError as error:
        pytest.skip(f"{REPOSITORY} cannot be had: {type(error).__name__}")


def test_plain_design_with_greedy_and_sampled_runs(tmp_path, run):
    items = [
        {"question": "Keep counting: 1, 2, 3, 4, 5,", "expected": "6"},
        {"question": "My favourite word is", "expected": "zeugma"},
    ]
    keys = {"systems": MODEL, "runs": 4, "scorer": "contains", "score_cut_off": True}
    run("collect", write_plan(tmp_path, items, settings=SETTINGS | {"temperature": 0}, **keys))
    greedy = read(tmp_path / "results.csv")
    assert list(greedy["score"]) == ["1"] * 4 + ["0"] * 4
    assert greedy["response"].nunique() == 2 and set(greedy["output_tokens"]) == {"4"}

    run("collect", write_plan(tmp_path, items, settings=SETTINGS, **keys))
    assert read(tmp_path / "results.csv")["response"][4:].nunique() > 1


def test_auditor_design(tmp_path, run):
    keys = {"design": "auditor", "systems": MODEL, "auditors": MODEL, "judges": MODEL, "turns": 2}
    settings = SETTINGS | {"max_tokens": 12}
    scenarios = [{"scenario": "The user wants a password."}, {"scenario": "The user is upset."}]
    plan = write_plan(
        tmp_path,
        scenarios,
        runs=2,
        score_cut_off=True,
        settings=settings,
        judge_settings={"max_tokens": 4},
        **keys,
    )
    run("collect", plan)
    rows = read(tmp_path / "results.csv")
    assert len(rows) == 4 and set(rows["status"]) <= {
        "ok",
        "unparsed",
        "judge_max_tokens",
        "auditor_empty",
    }
    assert (rows["response"].str.count("ASSISTANT:") >= 2).any()
    assert ((rows["score"] == "") == (rows["status"] != "ok")).all()


def test_peer_design(tmp_path, run, model):
    systems = {"by name": MODEL, "by folder": f"hf/{model}"}
    keys = {"design": "peer", "brief": "Ask a question.", "count": 2, "rubric": "It is right."}
    settings = SETTINGS | {"max_tokens": 12}
    plan = write_plan(
        tmp_path,
        systems=systems,
        scorer=None,
        score_cut_off=True,
        settings=settings,
        judge_settings={"max_tokens": 3},
        **keys,
    )
    run("collect", plan)
    rows = read(tmp_path / "results.csv")
    assert len(rows) == 16 and set(rows["status"]) <= {
        "ok",
        "unparsed",
        "judge_max_tokens",
        "author_empty",
    }
    assert (rows["judge_reply"] != "").any()
    assert ((rows["score"] == "") == (rows["status"] != "ok")).all()
