"""One unknown key gets one error, whatever it resembles."""

import pytest

import validity
from tests.support import refusal, simulated

ARGUMENT = """\
format: 1
title: A test
data:
  main:
    results: r.csv
    columns: {score: mark}
claims:
  fine:
    stage: score
    says: Fine.
    evidence:
      - check: completeness
"""
IN_DATA, IN_CLAIM = "    results: r.csv\n", "    says: Fine.\n"


@pytest.mark.parametrize(
    ("old", "new"),
    [
        *(
            (IN_DATA, f"{IN_DATA}    {line}\n")
            for line in (
                *("scoring: blue", "encoder: bert", "item: id", "system: model", "metric: bleu"),
                *("weight: 2", "clusters: 3", "sheets: [a, b]", "layouts: grid", "designer: Kim"),
            )
        ),
        *(
            (IN_CLAIM, f"{IN_CLAIM}    {line}\n")
            for line in ("about_us: Acme", "choice: A", "rebuttal: None.", "wher: home")
        ),
        *(("data:", f"{line}\ndata:") for line in ("date: today", "user: me", "data_dirs: [a]")),
        ("columns:", "column_map:"),
        ("data:", "datasets:"),
        ("says:", "sayz:"),
        ("check: completeness", "checklist: mine"),
        ("check: completeness", "test: completeness\n        metric: score"),
        ("check: completeness", "check: requirement\n        at_leats: 0.5"),
        ("check: completeness", "check: comparison\n        better: A\n        bye: 3"),
    ],
)
def test_one_error(tmp_path, old, new):
    simulated(items=5).rename(columns={"score": "mark"}).to_csv(tmp_path / "r.csv", index=False)
    (tmp_path / "a.yaml").write_text(ARGUMENT.replace(old, new))
    (message,) = refusal(validity.audit, tmp_path / "a.yaml").splitlines()
    assert "Unknown" in message or "scoring" in new


def test_in_python_too():
    data = {"results": simulated(items=5), "weight": 2}
    assert refusal(validity.check, "precision", data).splitlines() == [
        "weight: Unknown key `weight`. Did you mean `weights`?"
    ]


def test_a_no_break_space_in_a_key_is_named(tmp_path):
    simulated(items=5).rename(columns={"score": "mark"}).to_csv(tmp_path / "r.csv", index=False)
    (tmp_path / "a.yaml").write_text(ARGUMENT.replace("says:", "says\u00a0:"), encoding="utf-8")
    assert "no-break space" in refusal(validity.audit, tmp_path / "a.yaml")
