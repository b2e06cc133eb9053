"""A suggestion works when it is pasted, and is never a guess at a wrong number."""

import re
import shlex
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from typer.main import get_command

from tests.support import argue, refusal, rows, scope_of
from validity.argument.document import parse_document
from validity.argument.validation import validate
from validity.cli import flags
from validity.data.load import load_dataset
from validity.data.scope import Scope
from validity.data.spec import DataSpec
from validity.problems import InputError, nearest
from validity.scoring import scores_of

_SUGGESTION = re.compile(r"((?:`\w+: [^`]+`(?: and )?)+) \(`(--[^`]+)`\)")
_AWKWARD = ["{}", "my {}", "{}, final", "{}: v2", "{} 값", "it's {}", '"{}" #1', "{} [$HOME]"]


def from_flags(words):
    """The keys that these words give on a command line."""
    app, found = flags.typer.Typer(), {}

    @app.command()
    @flags.with_data_flags
    def command(data: flags.DataFlags):
        found.update(data.keys([Path("r.csv")]))

    get_command(app).main(words, standalone_mode=False)
    return found


def clean(rng):
    """Simulated marks, beside columns that a careless guess would take."""
    systems, items = rng.integers(2, 5), rng.integers(21, 40)
    frame = pd.MultiIndex.from_product(
        [[*"ABCD"][:systems], range(items), [0, 1]], names=["model", "id", "run"]
    ).to_frame(index=False)
    size = len(frame)
    return frame.assign(
        row=range(size),
        latency=rng.random(size),
        seen=rng.permutation(size) + 5000,
        uuid=[f"u{n:x}" for n in rng.permutation(size) + 2**30],
        response=[f"It is {n}, I think." for n in range(size)],
        score=rng.integers(1, 6, size),
    )


def faulty(fault, frame, name, rng):
    """The table as saved, the flags and keys that its user began with, and the right table."""
    given, right = ([], {}), frame
    if fault == "score":
        saved = frame.rename(columns={"score": name("judge rating")})
    elif fault == "loss":
        saved = frame.rename(columns={"score": name("loss")})
    elif fault == "run":
        saved = frame.rename(columns={"run": name("attempt")})
    elif fault == "design":
        saved = frame.rename(columns={"run": name("template")})
    elif fault == "ids restart":
        saved = frame.rename(columns={"run": name("subject")})
        right = frame.assign(id=frame["id"] * 2 + frame["run"])
    elif fault == "versions":
        saved = frame.rename(columns={"run": name("version")})
        right = frame.assign(model=frame["model"] + "/" + frame["run"].astype(str))
    elif fault == "item":
        right = frame[frame["run"] == 0].drop(columns="run")
        saved = right.rename(columns={"id": name("puzzle")})
    elif fault == "two ids":
        saved = frame.assign(sample_id=frame["row"])
    elif fault == "two faults":
        saved = frame.rename(columns={"score": name("reward") + " 2", "run": name("attempt")})
    elif fault == "code":
        broken = (rng.random(len(frame)) < 0.2) & (frame["run"] == 0)
        saved = frame.assign(score=frame["score"].mask(broken, rng.choice([-1, 99, -999])))
        right = frame[~broken]
        given = ["--scale", "1,5"], {"metrics": {"score": {"scale": [1, 5]}}}
    elif fault == "wide":
        right = frame[frame["run"] == 0]
        saved = right.pivot(index="id", columns="model", values="score").reset_index()
    elif fault == "stacked":
        extra = frame.head(3).assign(id=None, part=name("a=b"))
        saved = pd.concat([frame.assign(part="main"), extra]).drop(columns=["row"])
    return saved[rng.permutation(saved.columns)], given, right


@pytest.mark.parametrize("seed", range(len(_AWKWARD)))
@pytest.mark.parametrize(
    "fault",
    [
        *["score", "loss", "run", "design", "ids restart", "versions", "item", "two ids"],
        *["two faults", "code", "wide", "stacked"],
    ],
)
def test_a_pasted_suggestion_gives_the_right_scores(tmp_path, monkeypatch, fault, seed):
    monkeypatch.chdir(tmp_path)
    rng = np.random.default_rng([seed, len(fault)])
    saved, (words, keys), right = faulty(fault, clean(rng), _AWKWARD[seed].format, rng)
    saved.to_csv("r.csv", index=False)
    expected = right.groupby(["model", "id"])["score"].mean().groupby("model")
    for as_flags in (True, False):
        for pasted in range(3):
            try:
                given = from_flags(words) if as_flags else {"results": "r.csv", **keys}
                scope = Scope.of(load_dataset(validate(DataSpec, given)))
                break
            except InputError as error:
                found = _SUGGESTION.search(str(error))
                assert pasted < 2 and found, error
                if as_flags:
                    words = [*words, *shlex.split(found[2])]
                else:
                    lines = "\n".join(re.findall("`([^`]+)`", found[1]))
                    keys = keys | parse_document(lines).content
        assert pasted > 0
        assert dict(zip(scope.systems, scores_of(scope).estimate, strict=True)) == pytest.approx(
            expected.mean().to_dict()
        )
        assert len(scope.items) == expected.size().max()
        assert scope.sign == (-1 if fault == "loss" else 1)


def offered(message):
    return [found[2] for found in _SUGGESTION.finditer(message) if "NAME" not in found[2]]


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("lacking", ["score", "run"])
def test_no_value_of_one_row_is_offered_for_what_is_missing(seed, lacking):
    results = clean(np.random.default_rng(seed)).drop(columns=lacking)
    assert not offered(refusal(scope_of, results))


@pytest.mark.parametrize(
    ("name", "flags"),
    [
        ("class.csv", ["--layout by-system"]),
        ("leaderboard.csv", ["--layout by-system"]),
        (
            "pilot.xlsx",
            [
                "--column 'system=업체' --column 'judge=평가자' --column 'item=민원번호' "
                "--mean-of '정확성,완결성,친절도,규정준수' --scale 1,5"
            ],
        ),
        ("wer.csv", ["--scoring '{method: ratio, of: edits, to: ref_words}'"]),
        ("bids-as-typed.xlsx", ["--suite benchmark"]),
        ("completions.jsonl", ["--scoring pass@1"]),
    ],
)
def test_evidence_that_is_no_plain_mean_gets_no_wrong_guess(shared, name, flags):
    assert offered(refusal(scope_of, shared / "cases/scores" / name)) == flags


@pytest.mark.parametrize(
    ("typed", "known"),
    [
        *[("pass@k", "pass^k"), ("pass_at_k", "pass^k"), ("pass@1", "pass@10")],
        *[("at_least", "at_most"), ("score", "cost"), ("wer", "cer"), ("acc", "acc_norm")],
        *[("input_tokens", "output_tokens"), ("gpt-4", "gpt-5"), ("correct", "incorrect")],
        *[("min_gap", "max_gap"), ("human_score", "judge_score")],
    ],
)
def test_another_quantity_is_no_near_miss(typed, known):
    assert (nearest(typed, [known]), nearest(known, [typed])) == (None, None)


def test_pass_at_k_is_told_from_pass_to_the_k():
    entry = {"check": "requirement", "statistic": "pass@k", "k": 2, "at_least": 0.5}
    claims = {"c": {"stage": "decision", "choose": "A", "evidence": [entry]}}
    said = refusal(argue, claims, rows(A=[1, 0]))
    assert "is not pass^k" in said and "Did you mean" not in said
