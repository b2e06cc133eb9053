"""What users stored with a release opens, whole, in every later one. Never regenerate these."""

import json
from pathlib import Path

import pytest

import validity
from validity.cli import main
from validity.collect.plan import load_plan

FORMATS = sorted(path for path in Path(__file__).parent.iterdir() if path.name[0].isdigit())


def within(stored, opened):
    """Later versions may add fields, but must keep every one that was stored."""
    if isinstance(stored, dict):
        return all(key in opened and within(value, opened[key]) for key, value in stored.items())
    if isinstance(stored, list):
        return len(stored) == len(opened) and all(map(within, stored, opened))
    return stored == opened


@pytest.mark.parametrize("folder", FORMATS, ids=lambda folder: folder.name)
def test_an_argument_a_record_and_a_plan(folder, tmp_path):
    stored = json.loads((folder / "audit.json").read_text("utf-8"))
    assert within(stored["argument"], validity.audit(folder / "argument.yaml").argument)
    assert main(["render", str(folder), "--out", str(tmp_path)]) == 0
    assert within(stored, json.loads((tmp_path / "audit.json").read_text("utf-8")))
    assert main(["verify", str(folder), "--data-dir", str(folder)]) == 0
    assert main(["diff", str(FORMATS[-1]), str(folder)]) == 0
    plan, _ = load_plan(folder / "plan.yaml", to_run=False)
    assert (plan.runs, len(plan.variants)) == (3, 2)
