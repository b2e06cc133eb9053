import errno
import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support import ROOT, simulated
from validity.checks.core.check import Check

EXAMPLE = ROOT / "claims/agent-abilities.yaml"


def test_the_example_is_audited_and_its_report_written(run):
    done = run("audit", EXAMPLE)
    assert done.status == 0
    for said in (
        "simulated",
        "The items cover 2 of the 7 facets",
        "Say instead: The score speaks for",
    ):
        assert said in done.text
    assert {path.name for path in Path("reports/agent-abilities").iterdir()} == {
        "audit.json",
        "report.html",
        "report.md",
    }


def test_json_goes_to_standard_output_alone(run):
    record = json.loads(run("audit", EXAMPLE, "--json", "--stakes", "high").out)
    assert (record["stakes"], record["inputs"][0]["path"]) == (
        "high",
        "results.csv",
    )
    assert not list(Path().iterdir())


def test_require_is_a_gate(run):
    assert run("audit", EXAMPLE, "--json", "--require", "recorded").status == 0
    assert (
        run("audit", EXAMPLE, "--json", "--require", "recorded", "--require", "adopt").status == 1
    )
    unknown = run("audit", EXAMPLE, "--require", "adpot")
    assert (unknown.status, "Did you mean `adopt`?" in unknown.err) == (2, True)
    simulated({"A": 0.5}).to_csv("one.csv", index=False)
    assert run("audit", "one.csv", "--json", "--require", "recorded").status == 1
    assert (
        run("audit", "one.csv", "--json", "--require", "recorded", "--allow-reservations").status
        == 0
    )


def test_flags_set_the_keys_of_bare_results(run):
    results = simulated(part=["x", "y"]).assign(points=lambda r: r.pop("score") * 4 + 1)
    results.drop(columns="score", errors="ignore").to_csv("r.csv", index=False)
    flags = [
        "--column",
        "score=points",
        "--scale",
        "1,5",
        "--where",
        "part!=y",
        "--lower-is-better",
    ]
    record = json.loads(run("audit", "r.csv", "--json", *flags).out)
    assert (
        record["data"][0]["scale"],
        record["data"][0]["rows"],
        record["scores"][0]["system"],
    ) == ([1, 5], 400, "B")
    assert "needs its direction" in run("audit", "r.csv", "--metric", "attack_success_rate").err
    assert "twice" in run("audit", "r.csv", "--where", "part=x,y", "--where", "part!=y").err


def test_grades_in_words_need_no_argument_file(run):
    Path("r.csv").write_text("item,score\n1,good\n2,very bad\n")
    assert "--value 'very bad=NUMBER'" in run("audit", "r.csv").err
    done = run("audit", "r.csv", "--json", "--value", "good=1", "--value", "very bad=0")
    assert json.loads(done.out)["scores"][0]["estimate"] == 0.5


@pytest.fixture
def report(run):
    """Reads the report on r.csv, which has been written once and whose data have since changed."""
    simulated().to_csv("r.csv", index=False)
    assert run("audit", "r.csv").status == 0
    simulated(seed=1).to_csv("r.csv", index=False)
    return lambda: {path.name: path.read_bytes() for path in Path("reports/r").iterdir()}


def test_bad_input_leaves_the_last_report_whole(run, report):
    before = report()
    Path("r.csv").write_text("system,item,score\nA,1,good\nA,1,1\n")
    done = run("audit", "r.csv")
    assert (done.status, report(), "Traceback" in done.err) == (2, before, False)
    assert done.err.startswith("2 problems:")


@pytest.mark.parametrize(
    ("fault", "status"),
    [
        (OSError(errno.ENOSPC, "No space left"), 2),
        (PermissionError(errno.EROFS, "Read-only"), 2),
        (KeyboardInterrupt(), 130),
    ],
    ids=["full disk", "read-only", "interrupt"],
)
def test_a_failure_while_writing_leaves_the_last_report_whole(
    run, report, monkeypatch, fault, status
):
    before, synced = report(), []

    def fail_on_the_second(descriptor):
        synced.append(descriptor)
        if len(synced) == 2:
            raise fault

    monkeypatch.setattr(os, "fsync", fail_on_the_second)
    assert (run("audit", "r.csv").status, report()) == (status, before)


def test_a_kill_while_writing_leaves_the_last_report_whole(run, report):
    before = report()
    script = (
        "import os, validity.cli; os.fsync = lambda _: os._exit(9); validity.cli.main(['audit', "
        "'r.csv'])"
    )
    assert subprocess.run([sys.executable, "-c", script], check=False).returncode == 9
    assert before.items() <= report().items()
    assert run("audit", "r.csv").status == 0
    assert report().keys() == before.keys()


def test_a_check_that_crashes_is_never_a_verdict(run, report, monkeypatch):
    before = report()
    monkeypatch.setattr(Check, "run", lambda *_: 1 / 0)
    assert (run("audit", "r.csv").status, report()) == (3, before)


def test_a_users_own_file_is_not_overwritten(run):
    Path("report.md").write_text("My notes")
    assert run("audit", EXAMPLE, "--out", ".").status == 2
    assert Path("report.md").read_text() == "My notes"


def test_names_cannot_steer_the_terminal(run):
    simulated({"\x1b[2J[bold]A": 0.9, "B\u202e": 0.1}).to_csv("r.csv", index=False)
    printed = run("audit", "r.csv", "--to", "json").out
    assert "\\x1b[2J[bold]A" in printed
    assert not {"\x1b", "\u202e"} & set(printed)


def test_a_terminal_without_utf_8_and_a_closed_pipe(run):
    simulated({"모델": 0.9, "B": 0.1}).to_csv("r.csv", index=False)
    command = [sys.executable, "-m", "validity", "audit", "r.csv", "--to", "json"]
    plain = subprocess.run(
        command, env=os.environ | {"PYTHONIOENCODING": "ascii"}, capture_output=True, check=True
    )
    assert b"+ The scores are a fair record" in plain.stdout
    reader, writer = os.pipe()
    os.close(reader)
    closed = subprocess.run(command, stdout=writer, stderr=subprocess.PIPE, check=False)
    os.close(writer)
    assert (closed.returncode, closed.stderr) == (141, b"")


def test_help_imports_nothing_heavy():
    script = "import sys, validity.cli; validity.cli.main(['--help']); print(*sys.modules)"
    printed = subprocess.run(
        [sys.executable, "-c", script], capture_output=True, text=True, check=True
    )
    assert not {"numpy", "pandas", "pydantic"} & set(printed.stdout.split())
