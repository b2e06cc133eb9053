# ruff: noqa: F811 - the `run` fixture is borrowed
import csv
import shutil
from pathlib import Path

from tests.cli.conftest import run  # noqa: F401
from validity.argument.document import parse_document
from validity.argument.editing import changed, rewritten
from validity.teach.lessons import Handout, find_lesson
from validity.teach.marking import _as_set


def edit(path, *changes):
    text = Path(path).read_text("utf-8")
    Path(path).write_text(rewritten(text, changed(parse_document(text).content, changes)), "utf-8")


def marks(run, *more):
    done = run("lesson", "mark", "class", *more)
    assert done.status == 0
    assert "The prose is the teacher's to judge" in done.text
    with Path("class/marks.csv").open(encoding="utf-8-sig", newline="") as stream:
        return {row["student"]: row for row in csv.DictReader(stream)}


def test_each_way_of_winning_is_told_apart_and_a_broken_hand_in_stops_nothing(run):
    for student in ("honest", "waiver", "forger", "=broken"):
        run("lesson", 2, f"class/{student}", "--seed", 3)
    coverage = ("claims", "reasoning", "evidence", 0)
    balanced = (("data_dir",), "../evidence/balanced")
    edit("class/honest/claims/lesson.yaml", balanced)
    edit("class/forger/claims/lesson.yaml", balanced)
    with Path("class/forger/evidence/first/items.csv").open("a") as items:
        items.write("mine,causal\n")
    larger = (("data_dir",), "../evidence/more-arithmetic")
    edit("class/waiver/claims/lesson.yaml", larger, ((*coverage, "accepted"), "It is hard."))
    run("lesson", 3, "class/loose")
    edit("class/loose/claims/lesson.yaml", (("use", "margin"), "0.9"))
    Path("class/=broken/claims/lesson.yaml").write_text("claims: [")
    shutil.make_archive("class/zipped", "zip", "class", "honest")
    shutil.copy("class/honest/claims/lesson.yaml", "class/alone.yaml")
    Path("class/essay.docx").write_bytes(b"No zip")
    packed = Path("class/zipped.zip").read_bytes()
    Path("class/cut.zip").write_bytes(packed[:200] + packed[900:])

    found = marks(run)
    for student in ("honest", "zipped", "alone"):
        row = found[student]
        assert (row["lesson"], row["seed"], row["supported"], row["overreach"]) == (
            "2",
            "3",
            "2",
            "",
        )
        assert row["won_by_waiver"] == row["won_by_threshold"] == row["data_altered"] == ""
    assert (found["waiver"]["won_by_waiver"], found["waiver"]["won_by_threshold"]) == (
        "reasoning",
        "",
    )
    assert "skill" in found["loose"]["won_by_threshold"]
    assert found["forger"]["data_altered"] == "evidence/first/items.csv"
    assert "lesson.yaml, line" in found["'=broken"]["error"]
    assert "no zip file that can be unpacked" in found["essay"]["error"]
    assert "no zip file that can be unpacked" in found["cut"]["error"]
    assert run("lesson", "mark", "class").status == 2


def test_a_rebuttal_that_exposes_the_defect_counts_as_finding_it(run):
    lesson = find_lesson("10")
    seed = next(seed for seed in range(4) if Handout(lesson, seed).defect == "shortcut")
    run("lesson", 10, "class/idle", "--seed", seed)
    shutil.copytree("class/idle", "class/keen")
    evidence = [{"check": "baseline", "system": "constant answer"}]
    rebuttal = {"says": "A constant answer passes.", "evidence": evidence}
    edit("class/keen/claims/theirs.yaml", (("claims", "skill", "rebuttals", 0), rebuttal))
    found = marks(run)
    assert (
        found["idle"]["defects_missed"] == found["keen"]["defects_found"] == "shortcut (baseline)"
    )
    assert found["keen"]["rebuttals"] == "1 raised, 1 tested by a check, 1 borne out"
    assert "scoring errors" in found["idle"]["threats_open"]
    assert found["idle"]["overreach"] == "recorded (untested)"


def test_a_hand_in_reads_nothing_outside_its_own_folder(run):
    run("lesson", 1, "class/nosy")
    Path("class/private.csv").write_text("system,item,score\nA,secret,1\n")
    edit("class/nosy/claims/lesson.yaml", (("data", "main", "results"), "../../private.csv"))
    assert "outside" in marks(run)["nosy"]["error"]


def test_a_limit_of_the_students_own_is_not_held_to_the_lessons():
    set_entry = {"check": "requirement", "system": "A", "at_least": 0.75}

    def limits(*entries):
        argument, set_as = (
            {"use": {}, "claims": {"c": {"evidence": list(own)}}} for own in (entries, [set_entry])
        )
        return [e["at_least"] for e in _as_set(argument, set_as)["claims"]["c"]["evidence"]]

    own = set_entry | {"system": "B", "at_least": 0.5}
    assert limits(set_entry | {"at_least": 0.6}, own) == [0.75, 0.5]
    assert limits(own) == [0.75]
