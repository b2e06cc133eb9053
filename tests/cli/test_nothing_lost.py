"""Two runs at once, a run cut short, and a checkout that changes line endings."""

import json
import os
import shutil
import subprocess
import threading
from pathlib import Path

import pytest

from tests.reviewing import RECORD, argument, lay_out, results
from validity.cli import main
from validity.files import locked

FOLDER, ALL = RECORD.parent, "html,md,json,svg,csv"


def titled(title, claims=("recorded",)):
    written = argument()
    written |= {"title": title, "claims": {name: written["claims"][name] for name in claims}}
    lay_out(written, results(items=8))


def contents(folder=FOLDER):
    files = (path for path in Path(folder).rglob("*") if path.is_file())
    return {path.relative_to(folder): path.read_bytes() for path in files}


@pytest.fixture(autouse=True)
def audited(run):
    titled("The first")
    assert run("audit", "claims/pilot.yaml", "--to", "json").status == 0


def test_a_second_run_waits_for_the_first(run):
    titled("The second")
    before, flags = contents(), ["audit", "claims/pilot.yaml", "--to", "json"]
    second = threading.Thread(target=main, args=[flags])
    with locked(FOLDER, lambda activity: None):
        second.start()
        second.join(1.5)
        assert second.is_alive()
        assert RECORD.read_bytes() == before[Path(RECORD.name)]
    second.join()
    assert json.loads(RECORD.read_bytes())["title"] == "The second"
    assert os.listdir(FOLDER) == [RECORD.name]  # noqa: PTH208


def test_removing_the_lock_lets_no_two_in_at_once():
    inside, seen = [], []

    def write():
        for _ in range(25):
            with locked(FOLDER, lambda activity: None):
                inside.append(1)
                threading.Event().wait(0.001)
                seen.append(len(inside))
                inside.pop()

    writers = [threading.Thread(target=write) for _ in range(4)]
    for step in (threading.Thread.start, threading.Thread.join):
        for writer in writers:
            step(writer)
    assert seen == [1] * 100


@pytest.mark.parametrize(("renames", "command"), [(2, "audit"), (4, "render"), (7, "audit")])
def test_a_run_cut_short_between_two_renames(run, monkeypatch, renames, command):
    assert run("render", FOLDER, "--to", ALL).status == 0
    titled("The second", ("recorded", "leads"))
    replace, done = Path.replace, []

    def until_cut_short(part, path):
        if len(done) == renames:
            raise KeyboardInterrupt
        done.append(replace(part, path))

    with monkeypatch.context() as patched:
        patched.setattr(Path, "replace", until_cut_short)
        assert run("audit", "claims/pilot.yaml", "--to", ALL).status == 130
    (FOLDER / "tables/.gone.csv.77.part").touch()  # as a kill leaves them
    verified = run("verify", FOLDER)
    assert (verified.status, "was cut short" in verified.text) == (1, True)

    mended = run(command, FOLDER if command == "render" else "claims/pilot.yaml", "--to", "json")
    assert (mended.status, "was cut short" in mended.text) == (0, True)
    assert run("verify", FOLDER).status == 0
    run("render", FOLDER, "--to", ALL, "--out", "afresh")
    assert contents() == contents("afresh")


@pytest.mark.parametrize("name", ["evidence/results.csv", "claims/review.md"])
@pytest.mark.parametrize(("then", "now"), [(b"\n", b"\r\n"), (b"\r\n", b"\n")])
def test_verify_says_when_only_line_endings_differ(run, name, then, now):
    lines = Path(name).read_bytes().splitlines()
    Path(name).write_bytes(then.join([*lines, b""]))
    run("audit", "claims/pilot.yaml", "--to", "json")
    Path(name).write_bytes(now.join([*lines, b""]))
    done = run("verify", FOLDER)
    assert done.status == 1
    assert f"In {Path(name).name}, line endings are the only difference" in done.text
    Path(name).write_bytes(now.join([*lines, lines[-1], b""]))
    assert "line endings" not in run("verify", FOLDER).text


@pytest.mark.skipif(not shutil.which("git"), reason="needs Git")
def test_a_workspace_verifies_after_a_checkout_with_autocrlf(run):
    run("init", "new")
    Path("new/claims/small.yaml").write_bytes(Path("claims/pilot.yaml").read_bytes())
    shutil.copy("evidence/results.csv", "new/evidence")
    run("audit", "new/claims/small.yaml", "--out", "new/out", "--data-dir", "new/evidence")
    git = ["git", "-c", "core.autocrlf=true", "-C", "new"]
    subprocess.run([*git, "init", "-q"], check=True)
    subprocess.run([*git, "add", "."], check=True)
    shutil.rmtree("new/evidence")
    subprocess.run([*git, "checkout-index", "-a", "-f"], check=True)
    assert run("verify", "new/out").status == 0
    ours = Path(__file__).parents[2] / ".gitattributes"
    assert Path("new/.gitattributes").read_text() == ours.read_text()


def test_init_keeps_the_users_gitattributes(run):
    Path("new").mkdir()
    Path("new/.gitattributes").write_text("*.png binary\n")
    assert "* -text" in run("init", "new").text
    assert Path("new/.gitattributes").read_text() == "*.png binary\n"
