# ruff: noqa: F811 - the `run` fixture is borrowed
import json
import re
import shlex
from collections import Counter
from pathlib import Path

import pytest

import validity
from tests.benchmarks.lessons import turned, turns
from tests.cli.conftest import run  # noqa: F401
from tests.support import ROOT
from validity.teach.lessons import LESSONS, Handout, evidence
from validity.teach.simulate import DEFECTS

TAUGHT = [lesson for lesson in LESSONS if lesson.claim]
each_lesson = pytest.mark.parametrize("lesson", TAUGHT, ids=lambda lesson: str(lesson.number))


def follow(run, page):
    """Do as a student does: run each command, and retype each marked line."""
    argument, printed = Path("claims/lesson.yaml"), []
    for kind, block in re.findall(r"```(\w+)\n(.*?)```", page, re.S):
        lines = block.splitlines()
        if kind == "diff":
            written = argument.read_text("utf-8").splitlines()
            for old, new in zip(lines[::2], lines[1::2], strict=True):
                assert (old[0], new[0], written.count(old[1:])) == ("-", "+", 1)
                written[written.index(old[1:])] = new[1:]
            argument.write_text("\n".join(written), "utf-8")
            continue
        for program, *arguments in map(shlex.split, lines):
            done = run(*arguments)
            assert (kind, program, done.status, done.err) == ("sh", "validity", 0, "")
            printed.append(done.text)
    return " ".join(printed)


def verdict(report, claim):
    claims = json.loads(Path("reports", report, "audit.json").read_text("utf-8"))["claims"]
    return {each["id"]: each["verdict"] for each in claims}[claim]


def contents(folder):
    files = (path for path in Path(folder).rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_text("utf-8") for path in files}


@each_lesson
def test_a_student_who_follows_the_page_turns_the_verdict(run, lesson):
    assert run("lesson", lesson.number, ".").status == 0
    page = Path("LESSON.md").read_text("utf-8")
    assert len(page.split()) < 500
    assert all(part in page for part in ("**Aim.**", "## Predict", "## Further reading"))
    assert "simulated" in page
    assert "simulated data" in follow(run, page)
    before, after = verdict("before", lesson.claim), verdict("after", lesson.claim)
    assert turned(lesson.number, before, after)
    for path in re.findall(r"`((?:reports|claims|evidence)/[^`]+)`", page):
        assert Path(path).exists()

    edited = contents(".")
    notes = run("lesson", lesson.number, ".", "--answers").text
    assert f"Before the change: {before}" in notes
    assert f"After the change: {after}" in notes
    assert contents(".") == edited


@each_lesson
def test_the_verdict_turns_for_another_seed(lesson):
    assert turns(lesson, 1)


def test_the_teachers_guide_leads_to_its_reports(run, monkeypatch):
    guide = (ROOT / "docs/teaching.md").read_text("utf-8")
    for line in "".join(re.findall(r"```sh\n(.*?)```", guide, re.S)).splitlines():
        program, *arguments = shlex.split(line)
        if program == "cd":
            monkeypatch.chdir(*arguments)
        else:
            assert (program, run(*arguments).status) == ("validity", 0), line
    assert len(list(Path().rglob("report.html"))) == 3
    for lesson in (lesson for lesson in LESSONS if lesson.number != 8):
        assert f"| {lesson.number} | `{'`, `'.join(lesson.suspects)}` |" in guide


@each_lesson
def test_a_seed_fixes_the_data_and_another_changes_them(lesson):
    first, again, other = (lesson.evidence(seed) for seed in (5, 5, 6))
    assert all(first[name].equals(again[name]) for name in first)
    assert not all(first[name].equals(other[name]) for name in first)


@pytest.mark.parametrize("seed", [0, 7, 2**70])
def test_the_figures_on_the_pages_hold_for_any_seed(seed):
    assert evidence.eighty_five(seed)["results"].query("system == 'A'")["score"].sum() == 85

    tests = evidence.mostly_arithmetic(seed)
    assert [
        sorted(tests[f"{name}/items"]["facet"].value_counts())
        for name in ("first", "more-arithmetic", "balanced")
    ] == [[5, 5, 5, 5, 80], [5, 5, 5, 5, 10_080], [100] * 5]

    tables = evidence.three_winners(seed)
    passes = tables["results"].groupby("system")[["accuracy", "robustness", "safety"]].sum()
    assert (passes / 10).to_numpy().tolist() == [[87, 40, 90], [80, 95, 60], [70, 70, 75]]
    assert tables["twins"]["cell"].nunique() == 98

    authors = evidence.own_exam(seed)["items"]["author"]
    assert authors.value_counts().to_dict() == {"A": 300, "B": 300, "C": 300}


@pytest.mark.parametrize("seed", range(3))
def test_lesson_4_has_a_gap_of_2_and_a_run_sd_of_5(seed):
    tables = evidence.noisy_runs(seed)
    totals = 100 * tables["400-runs"].groupby(["system", "run"])["score"].mean().unstack(0)
    assert totals["A"].mean() - totals["B"].mean() == pytest.approx(2, abs=1)
    assert totals.std().tolist() == pytest.approx([5, 5], abs=0.75)
    assert tables["totals"]["score"].agg(["mean", "std"]).round(1).tolist() == [77, 6.6]


def test_the_notes_count_the_false_findings_of_that_seed(run):
    twins = evidence.three_winners(2)["twins"]
    tables = validity.check("comparison", twins, better="X", by="cell").tables
    assert round(tables["tests"][0]["chance of a false finding"], 3) == 0.993
    found = sum(row["low"] > 0 or row["high"] < 0 for row in tables["leads"])
    assert f"under 0.05 in {found} cells" in run("lesson", 5, "--seed", 2, "--answers").text
    assert not contents(".")


def test_mysteries_differ_only_in_their_data_and_reveal_tells(run):
    lesson, told, seen = LESSONS[1], set(), []
    drafts = set()
    for seed in range(len(lesson.suspects)):
        wrote = run("lesson", 1, seed, "--mystery", "--seed", seed)
        files = contents(str(seed))
        prose = {name: text for name, text in files.items() if not name.endswith((".csv", ".txt"))}
        seen.append((sorted(files), re.sub(r"\d", "", wrote.text + str(sorted(prose.items())))))
        tables = "".join(text for name, text in files.items() if name not in prose)
        assert not re.search("outage|wrong|ceiling|missing|gold", tables)
        assert ",error," in tables
        assert ",queried," in tables
        drafted = run("draft", f"{seed}/evidence/results.csv", "--out", "-").out
        drafts.add(tuple(re.findall(r"- check: \S+", drafted)))

        revealed = run("lesson", 1, seed, "--reveal").text
        defect = DEFECTS[re.search(r"Planted: `(.*?)`", revealed)[1]]
        assert f"- `{defect.check}`, refuted" in revealed
        told.add(defect.name)
    assert all(each == seen[0] for each in seen)
    assert len(drafts) == 1
    assert told == set(lesson.suspects)


def test_the_exercise_has_an_argument_to_write_and_a_supported_one_to_rebut(run):
    run("lesson", 10, ".")
    printed = follow(run, Path("LESSON.md").read_text("utf-8"))
    assert "The one claim is not supported" in printed
    assert "Choosing A is supported" in printed


def test_the_mystery_page_can_be_followed(run):
    run("lesson", 3, ".", "--mystery")
    assert "Choosing A is not supported" in follow(run, Path("LESSON.md").read_text("utf-8"))


@each_lesson
def test_a_class_gets_each_suspect_as_often(lesson):
    dealt = Counter(Handout(lesson, seed).defect for seed in range(3 * len(lesson.suspects)))
    assert dealt == dict.fromkeys(lesson.suspects, 3)
    assert set(dealt) <= set(DEFECTS)


def test_the_list(run):
    listing = run("lesson").out
    assert re.findall(r"^(\d+) ", listing, re.M) == [str(number) for number in range(11)]
    assert run(*listing.split("validity ")[-1].split()).status == 0


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("11 new", "no lesson `11`"),
        ("mark", "No folder is named"),
        ("mark nowhere", "no such folder"),
        ("new", "no lesson `new`"),
        ("--mystery", "No lesson is named"),
        ("1 new --seed -1", "--seed"),
        ("1 mine", "never overwritten"),
        ("1 new --answers", "no LESSON.md here"),
        ("2 mine --answers", "This is lesson 1, with the seed 4"),
        ("1 mine --reveal --seed 0", "This is lesson 1, with the seed 4"),
    ],
)
def test_bad_input_changes_nothing(run, arguments, cause):
    run("lesson", 1, "mine", "--seed", 4)
    written = contents(".")
    refused = run("lesson", *arguments.split())
    assert refused.status == 2
    assert cause in refused.text
    assert contents(".") == written
