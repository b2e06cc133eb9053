import json
import shutil
from datetime import date
from pathlib import Path

import pytest

import validity
from tests.reviewing import RECORD, argument, audit, edit, finding, lay_out, results, run
from tests.support import simulated
from validity.cli import main


@pytest.fixture(autouse=True)
def workspace(tmp_path, monkeypatch):
    (tmp_path / "project").mkdir()
    monkeypatch.chdir(tmp_path / "project")
    lay_out()
    audit("--to", "json")


def test_an_untouched_record_verifies_from_anywhere(capsys, monkeypatch, tmp_path):
    assert run(capsys, "verify", RECORD)[0] == 0
    monkeypatch.chdir(tmp_path)
    status, said = run(capsys, "verify", "project/reports/pilot")
    assert status == 0
    assert said.startswith("Verified.")


def test_one_score_edited_in_the_data(capsys):
    frame = results()
    frame.loc[5, "score"] = 1 - frame.loc[5, "score"]
    lay_out(frame=frame)
    status, said = run(capsys, "verify", RECORD)
    assert status == 1
    assert "input results.csv: sha256" in said
    assert "Figures and verdicts were not compared" in said


def test_data_that_can_no_longer_be_read_differ_too(capsys):
    Path("evidence/results.csv").write_text("nothing\nhere\n")
    status, said = run(capsys, "verify", RECORD)
    assert status == 1
    assert "results.csv: sha256" in said


def first_row(record, check):
    return next(iter(finding(record, check)["tables"].values()))[0]


@pytest.mark.parametrize(
    ("change", "named"),
    [
        (
            lambda r: r["scores"][1].update(estimate=r["scores"][1]["estimate"] + 1e-4),
            "score main B: estimate",
        ),
        (lambda r: r["claims"][-1].update(verdict="supported"), "claim adopt: verdict"),
        (lambda r: finding(r, "comparison").update(summary="A wins."), "A wins."),
        (lambda r: finding(r, "requirement").update(threshold=0.1), ": threshold"),
        (lambda r: first_row(r, "completeness").update(system="Z"), "row 1, system"),
        (lambda r: finding(r, "completeness")["tables"]["systems"].pop(0), "systems, row 1"),
        (lambda r: r["claims"][1]["findings"].pop(), "finding covers.gap.irrelevant-variance"),
        (lambda r: r["claims"].pop(), "claim adopt"),
        (lambda r: r["inputs"].clear(), "input results.csv"),
        (lambda r: r["inputs"][0].update(sha256="0" * 64), "results.csv: sha256"),
        (lambda r: r["notes"].append("All is well."), "All is well."),
        (lambda r: r.update(drafted=True, notes=[*r["notes"], "All is well."]), "All is well."),
        (lambda r: r.update(responses_left_out=True), "response"),
        (lambda r: r.update(stakes="high"), "margin"),
        (lambda r: r.update(title="Another"), "title"),
    ],
)
def test_an_edit_to_the_record_is_named(capsys, change, named):
    edit(change)
    status, said = run(capsys, "verify", RECORD)
    assert status == 1
    assert named in said


def test_last_digits_and_versions_may_differ(capsys):
    def elsewhere(record):
        record["scores"][0]["low"] *= 1 + 1e-9
        record["libraries"]["numpy"] = "1.0"

    edit(elsewhere)
    status, said = run(capsys, "verify", RECORD)
    assert status == 0
    assert "made with numpy 1.0" in said


@pytest.mark.parametrize(("other", "status"), [("81.3", 0), ("81.1", 1), ("81.4", 1)])
def test_only_a_figure_that_lies_half_way_may_round_the_other_way(capsys, other, status):
    frame = results(items=80)
    frame.loc[frame.system == "A", "score"] = [1] * 65 + [0] * 15  # 81.25 points
    lay_out(frame=frame)
    audit("--to", "json")

    def reround(record):
        found = finding(record, "requirement")
        assert "81.2" in found["summary"]
        found["summary"] = found["summary"].replace("81.2", other)

    edit(reround)
    assert run(capsys, "verify", RECORD)[0] == status


def test_a_source_that_changed(capsys):
    Path("claims/review.md").write_text("The settings differed.")
    status, said = run(capsys, "verify", RECORD)
    assert status == 1
    assert "source_sha256" in said


def test_as_of_its_date_and_at_its_stakes(capsys):
    written = argument()
    written["claims"]["recorded"]["evidence"][2]["attested"]["expires"] = "2021-01-01"
    lay_out(written)
    then = validity.audit("claims/pilot.yaml", as_of=date(2020, 6, 1), stakes="high")
    assert then.claim("recorded").findings[2].verdict == "supported"
    RECORD.write_text(then.model_dump_json(), encoding="utf-8")
    assert run(capsys, "verify", RECORD)[0] == 0


def test_data_that_have_moved(capsys):
    shutil.move("evidence", "elsewhere")
    status, said = run(capsys, "verify", RECORD)
    assert status == 2
    assert "results.csv" in said
    assert "--data-dir" in said
    assert run(capsys, "verify", RECORD, "--data-dir", "elsewhere")[0] == 0


def test_a_draft_on_an_absolute_path_verifies_on_another_machine(capsys, tmp_path):
    shutil.move("evidence", tmp_path / "far")
    (tmp_path / "far/items.csv").write_text("item\nof-another-test\n")
    assert (
        run(capsys, "audit", tmp_path / "far/results.csv", "--out", "out", "--to", "json")[0] == 0
    )
    assert tmp_path.as_posix() not in Path("out/audit.json").read_text(encoding="utf-8")
    assert run(capsys, "verify", "out")[0] == 0
    shutil.move(tmp_path / "far", "received")
    Path("received/items.csv").unlink()
    assert run(capsys, "verify", "out", "--data-dir", "received")[0] == 0


@pytest.mark.parametrize("harness", ["inspect", "lm-eval/tiny-0.4.13", "simpleaudit", "helm"])
def test_logs(capsys, harness):
    shutil.copytree(Path(__file__).parents[1] / "data/logs/samples" / harness, "logs")
    assert run(capsys, "audit", "logs", "--to", "json")[0] == 0
    assert run(capsys, "verify", "reports/logs")[0] == 0


def test_a_record_shared_without_responses(capsys):
    assert (
        run(capsys, "render", RECORD, "--no-responses", "--out", "shared", "--to", "json")[0] == 0
    )
    assert run(capsys, "verify", "shared")[0] == 0


def test_a_frame_cannot_be_read_again(capsys):
    RECORD.write_text(validity.audit(results()).model_dump_json(), encoding="utf-8")
    status, said = run(capsys, "verify", RECORD)
    assert status == 2
    assert "data frame" in said


def test_json(capsys):
    edit(lambda record: record["scores"][0].update(items=61))
    capsys.readouterr()
    assert main(["verify", str(RECORD), "--json"]) == 1
    assert json.loads(capsys.readouterr().out) == {
        "verified": False,
        "discrepancies": [
            {"kind": "figure", "place": "score main A: items", "recorded": 61, "recomputed": 60}
        ],
        "remarks": [],
    }


def test_a_draft_on_systems_that_share_few_items_verifies(capsys):
    frame = simulated(items=40)
    frame[(frame["system"] == "A") | (frame["item"] < "i00010")].to_csv("few.csv", index=False)
    assert "Most items were not run" in run(capsys, "audit", "few.csv")[1]
    assert run(capsys, "verify", "reports/few")[0] == 0


@pytest.mark.parametrize(
    ("change", "status"),
    [
        (lambda r: finding(r, "comparison").update(summary="In other words."), 0),
        (lambda r: r["notes"].append("An older note."), 0),
        (lambda r: [claim.pop("unexamined") for claim in r["claims"]], 0),
        (lambda r: finding(r, "comparison").update(estimate=0.5), 1),
        (lambda r: r["claims"][-1].update(verdict="supported"), 1),
        (lambda r: r["claims"][0].update(says="Anything goes."), 1),
        (lambda r: first_row(r, "completeness").update(system="Z"), 1),
    ],
)
def test_across_versions_figures_and_verdicts_are_compared_and_sentences_not(
    capsys, change, status
):
    edit(lambda record: record.update(version="0.2.0"))
    edit(change)
    found, said = run(capsys, "verify", RECORD)
    assert found == status
    assert "sentences were not compared" in said
