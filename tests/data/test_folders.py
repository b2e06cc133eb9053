"""What a folder or a glob stands for, with and without a confinement."""

import shutil
from pathlib import Path

import pytest

from tests.support import refusal, scope_of
from validity.data.bare import load_bare
from validity.data.corpus import corpus_files
from validity.data.logs.source import Sources, listing
from validity.data.spec import DataSpec
from validity.files import confinement

TABLE = "item,score\nq1,1\nq2,0\n"


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def write(*names, text=TABLE):
    for path in map(Path, names):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)


@pytest.mark.parametrize("written", ["d", "d/**/*.csv", "d/**", "d/*"])
def test_hidden_folders_and_our_reports_are_no_results(written):
    write("d/A.csv", "d/.ipynb_checkpoints/A-checkpoint.csv", "d/__MACOSX/B.csv", "d/~$C.csv")
    write("d/out/tables/scores.csv", "d/out/B.csv")
    write("d/out/audit.json", text='{"format": 1, "version": "0.2.0"}')
    assert scope_of(written).systems == ["A", "B"]


def test_they_are_read_when_named():
    write(".old/A.csv", "out/tables/B.csv", "mine/tables/C.csv")
    write("out/audit.json", text='{"format": 1, "version": "0.2.0"}')
    found = [scope_of(name).systems for name in (".old", ".o*/*", "out/tables/*", "*/tables/*")]
    assert found == [["A"], ["A"], ["B"], ["C"]]


def test_folders_name_the_systems_where_files_cannot():
    write("d/A/v1/results.csv", "d/B/v1/results.csv")
    assert scope_of("d").systems == ["A", "B"]
    other = TABLE.replace("q", "m")
    write("models/A/gsm.csv", "models/B/gsm.csv", "tasks/gsm/A.csv", "tasks/gsm/B.csv")
    write("models/A/mm.csv", "models/B/mm.csv", "tasks/mm/A.csv", "tasks/mm/B.csv", text=other)
    for folder in ("models", "tasks"):
        assert (scope_of(folder).systems, scope_of(folder).matrix.shape) == (["A", "B"], (2, 4))
    write("models/A/mm.csv", "models/B/mm.csv")
    assert "column `system`" in refusal(scope_of, "models")


@pytest.fixture
def confined():
    write("in/r.csv", "out/private.csv")
    Path("in/links").mkdir()
    Path("in/links/door").symlink_to(Path("out").resolve())
    Path("in/link.csv").symlink_to(Path("out/private.csv").resolve())
    with confinement("in"):
        yield


@pytest.mark.usefixtures("confined")
@pytest.mark.parametrize(
    "written",
    ["out", "out/privat.csv", "*/*.csv", "in/../out/*", "in/link.csv", "in/links", "in/links/*/*"],
)
def test_nothing_outside_a_confinement_is_read_or_named(written):
    for message in (
        refusal(scope_of, written),
        refusal(corpus_files, written, Path()),
        refusal(scope_of, "in/r.csv", items=written),
    ):
        assert "leads outside" in message or "There is no file `in/links" in message
        assert "private" not in message


@pytest.mark.usefixtures("confined")
def test_optional_files_outside_are_passed_over():
    shutil.move("in/link.csv", "in/items.csv")
    dataset, spec = load_bare(DataSpec(results="in/r.csv"))
    assert (spec.items, dataset.unread_files) == (None, [])
    log = Sources(Path()).at(Path("in/r.csv"))
    assert (log.beside("../out/private.csv"), log.beside("items.csv")) == (None, None)
    assert (log.siblings(), listing(Path("in/links/door"))) == ([log], [])
