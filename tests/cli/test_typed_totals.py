"""Totals typed into the argument, as a review of a brochure has them."""

import json
from pathlib import Path

import pandas as pd
import pytest

import validity
from tests.support import refusal

ROWS = ["{system: 1.10, score: 0.82, n: 500}", "{system: Rival, score: 70%, se: 2%}"]


def written(folder, rows):
    lines = "".join(f"\n      - {row}" for row in rows)
    (folder / "review.yaml").write_text(
        f"format: 1\ntitle: A brochure\nuse: {{stakes: low}}\ndata:\n  main:\n    results:{lines}\n"
        "claims:\n  leads:\n    stage: generalization\n    says: It leads.\n"
        "    evidence: [{check: comparison, better: 1.10}]\n"
    )
    return folder / "review.yaml"


def test_they_give_what_a_table_gives(tmp_path):
    typed = validity.audit(written(tmp_path, ROWS))
    frame = pd.DataFrame(
        {"system": ["1.10", "Rival"], "score": [0.82, 0.7], "n": [500, None], "se": [None, 0.02]}
    )
    for results in (frame, frame.to_dict("records")):
        found = validity.check("comparison", {"results": results}, better="1.10")
        assert (found.verdict, found.low) == ("supported", typed.claims[0].findings[0].low)
    assert typed.inputs == []
    same, other = (
        validity.audit(written(tmp_path, rows)).data[0].fingerprint
        for rows in (ROWS[::-1], [ROWS[0], ROWS[1].replace("70", "71")])
    )
    assert same == typed.data[0].fingerprint != other


def test_the_record_alone_verifies_renders_and_compares(run, tmp_path):
    run("audit", written(tmp_path, ROWS), "--out", "old")
    rows = ["{system: New, score: 0.5, n: 10}", ROWS[1].replace("70", "80"), ROWS[0]]
    run("audit", written(tmp_path, rows), "--out", "new")
    (tmp_path / "review.yaml").unlink()
    assert run("verify", "old/audit.json").status == 0
    assert run("render", "old", "--to", "md").status == 0
    changes = run("diff", "old/audit.json", "new/audit.json").text
    assert "the row of Rival changed: `score` 70% → 80%" in changes
    assert "gained the row `system: New, score: 0.5, n: 10`" in changes
    assert "row of 1.10" not in changes
    record = json.loads(Path("old/audit.json").read_text("utf-8"))
    record["argument"]["data"]["main"]["results"][0]["score"] = "0.72"
    Path("old/audit.json").write_text(json.dumps(record), "utf-8")
    assert run("verify", "old/audit.json").status != 0


@pytest.mark.parametrize(
    ("row", "said"),
    [
        ("{system: B, score: 0.7, n: 35,030}", "A comma cut a number short, before `030`"),
        ("{system: B, score: 0,7}", "A comma cut a number short"),
        ("{system: B, scor: 0.7}", "Is `scor` meant for it?"),
        ("{system: B, score: 0.7, n:50}", "Put a space after the colon"),
        ("{score: 0.7}", "The row has no `system`"),
        ("{system: B, score: 0.7, n: 4, N: 5}", "`n` is given twice"),
        ("{system: B, score: 0.7 (5-shot)}", "more than a number"),
        ("{system: B, score: [0.7, 0.8]}", "more than one value"),
        ("[B, 0.7]", "Write each row as"),
        (ROWS[0], "repeats row 1"),
    ],
)
def test_a_faulty_row_is_named_by_its_line(tmp_path, row, said):
    message = refusal(validity.audit, written(tmp_path, [ROWS[0], row]))
    assert "review.yaml, line 8: " in message
    assert said in message
