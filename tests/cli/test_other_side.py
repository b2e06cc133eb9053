"""A buyer opens a vendor's argument and record. Beside the vendor's folder lies a private table."""

import hashlib
import json
import shutil
from pathlib import Path

import pytest

import validity
from tests.reviewing import argument, edit, lay_out, results
from validity.report import notebook

PRIVATE = "confidential"
ARGUMENT, RECORD = "vendor/claims/pilot.yaml", Path("vendor/reports/pilot/audit.json")


def small(results="results.csv", **keys):
    written = argument() | {"data": {"main": {"results": results}}} | keys
    recorded = written["claims"]["recorded"]
    return written | {"claims": {"recorded": recorded | {"evidence": recorded["evidence"][::2]}}}


def send(written):
    Path(ARGUMENT).write_text(json.dumps(written))


@pytest.fixture(autouse=True)
def vendor(run, tmp_path, monkeypatch):
    for folder in ("vendor", "buyer"):
        Path(folder).mkdir()
    table = results(systems=(f"{PRIVATE}-1", f"{PRIVATE}-2"), items=8)
    table.to_csv("buyer/bids.csv", index=False)
    Path("buyer/notes.csv").write_text(f"{PRIVATE},{PRIVATE}-too\n1,2\n")
    with monkeypatch.context() as there:
        there.chdir("vendor")
        lay_out(small(), results(items=8))
        assert run("audit", "claims/pilot.yaml", "--to", "json").status == 0


def link(name, target):
    Path(name).unlink(missing_ok=True)
    Path(name).symlink_to(Path(target).absolute())


def test_what_stays_within_is_read(run):
    for command in ("audit", ARGUMENT), ("verify", RECORD), ("render", RECORD):
        done = run(*command, "--within", "vendor")
        assert done.status == 0
        assert "outside" not in done.text
    assert validity.audit(ARGUMENT, within="vendor").outside == []


@pytest.mark.parametrize(
    "written",
    [
        small("../../buyer/bids.csv"),
        small("../../buyer/absent.csv"),
        small("../../buyer"),
        small("../../buyer/*.csv"),
        small("linked.csv"),
        small("linked/bids.csv"),
        small("bids.csv", data_dir="../../buyer"),
        small(data={"main": {"results": "results.csv", "items": "../../buyer/notes.csv"}}),
    ],
)
def test_within_refuses_an_argument_that_leads_outside(run, written):
    link("vendor/evidence/linked.csv", "buyer/bids.csv")
    link("vendor/evidence/linked", "buyer")
    send(written)
    done = run("audit", ARGUMENT, "--within", "vendor")
    assert (done.status, PRIVATE in done.text) == (2, False)
    assert "leads outside `vendor`" in done.text
    with pytest.raises(validity.InputError, match="leads outside"):
        validity.audit(ARGUMENT, within="vendor")


@pytest.mark.parametrize(
    ("name", "command"),
    [
        (ARGUMENT, ["audit", ARGUMENT]),
        ("vendor/claims/review.md", ["audit", ARGUMENT]),
        ("vendor/evidence/results.csv", ["audit", "vendor/evidence/results.csv"]),
        ("vendor/evidence/results.csv", ["verify", RECORD]),
        ("vendor/claims/review.md", ["verify", RECORD]),
        (RECORD, ["verify", RECORD.parent]),
        (RECORD, ["render", RECORD]),
        (RECORD.with_name("report.md"), ["render", RECORD]),
        (RECORD.with_name("figures"), ["render", RECORD, "--to", "svg"]),
    ],
)
def test_within_refuses_a_link(run, name, command):
    link(name, "buyer/notes.csv")
    done = run(*command, "--within", "vendor")
    assert done.status == 2
    assert "leads outside `vendor`" in done.text
    assert "buyer" not in done.text


def test_a_check_within_a_folder():
    with pytest.raises(validity.InputError, match="leads outside"):
        validity.check("completeness", "buyer/bids.csv", within="vendor")
    with pytest.raises(validity.InputError, match="no such folder"):
        validity.check("completeness", "buyer/bids.csv", within="absent")
    assert validity.check("completeness", "buyer/bids.csv").verdict == "supported"


def name_in_record(path, listed):
    def change(record):
        record["argument"]["data"]["main"]["results"] = [path]
        if listed:
            record["inputs"][0]["path"] = path

    edit(change, RECORD)


@pytest.mark.parametrize("flags", [[], ["--json"]])
@pytest.mark.parametrize(
    ("path", "listed"),
    [
        ("bids.csv", True),
        ("notes.csv", True),
        ("bids.csv", False),
        ("notes.csv", False),
        ("b*.csv", False),
        ("n*.csv", False),
        ("", False),
    ],
)
def test_verify_quotes_nothing_from_a_file_whose_hash_it_was_not_given(run, path, listed, flags):
    name_in_record(f"../../buyer/{path}", listed)
    done = run("verify", RECORD, *flags)
    assert (done.status, PRIVATE in done.text) == (1, False)
    for file in Path("buyer").iterdir():
        assert hashlib.sha256(file.read_bytes()).hexdigest()[:16] not in done.text
    assert run("verify", RECORD, "--within", "vendor").status == 2


@pytest.mark.parametrize(
    "change",
    [
        lambda written: written["data"]["main"].update(results=["../../buyer/logs"]),
        lambda written: written["claims"]["recorded"]["evidence"].append(
            {"check": "contamination", "text": "item", "ngram": 1, "corpus": "../../buyer"}
        ),
    ],
)
def test_logs_and_a_corpus_are_guarded_as_tables_are(run, change):
    shutil.copytree(Path(__file__).parents[1] / "data/logs/samples/simpleaudit", "buyer/logs")
    edit(lambda record: change(record["argument"]), RECORD)
    outcome = json.loads(run("verify", RECORD, "--json").out)
    assert {(d["kind"], d["recomputed"]) for d in outcome["discrepancies"]} == {
        ("input", "present")
    }
    send(json.loads(RECORD.read_bytes())["argument"])
    for command in ("verify", RECORD), ("audit", ARGUMENT):
        assert "leads outside `vendor`" in run(*command, "--within", "vendor").text


def test_verify_quotes_nothing_from_a_table_beside_the_inputs(run):
    Path("vendor/evidence/items.csv").write_text(f"item\n{PRIVATE}\n{PRIVATE}\n")
    done = run("verify", RECORD)
    assert (done.status, PRIVATE in done.text) == (0, False)


def test_a_table_beside_the_inputs_excuses_no_other_note(run):
    Path("vendor/evidence/items.csv").write_text("item\nq1\n")
    send(small(data={"main": {"results": "results.csv", "where": {"facet": "sums"}}}))
    run("audit", ARGUMENT, "--out", RECORD.parent, "--to", "json")
    assert run("verify", RECORD).status == 0
    edit(lambda record: record["notes"].pop(0), RECORD)
    assert run("verify", RECORD).status == 1


@pytest.mark.parametrize(
    ("written", "named"),
    [
        (small("../../buyer/bids.csv"), "../buyer/bids.csv"),
        (small("bids.csv", data_dir="../../buyer"), "../buyer/bids.csv"),
        (small("linked.csv"), "evidence/linked.csv"),
    ],
)
def test_the_first_screen_names_what_was_read_outside(run, written, named):
    link("vendor/evidence/linked.csv", "buyer/bids.csv")
    send(written)
    printed = run("audit", ARGUMENT, "--out", "out").text
    audit = validity.Audit.model_validate_json(Path("out/audit.json").read_bytes())
    assert audit.outside == [named]
    pages = [Path("out", name).read_text("utf-8") for name in ("report.html", "report.md")]
    for page in (printed, *pages, notebook(audit)):
        start = page.index("outside its workspace")
        assert named in page[start : page.index("You may say", start)]
    assert run("verify", "out").status == 0


def test_what_the_user_names_is_their_own(run):
    send(small("bids.csv"))
    assert validity.audit(ARGUMENT, data_dir="buyer").outside == []
    assert validity.audit(ARGUMENT, data={"main": Path("buyer/b*.csv").absolute()}).outside == []
    assert validity.audit(ARGUMENT, data={"main": results(items=8)}).outside == []
    assert validity.audit("buyer/bids.csv").outside == []


def test_the_workspace_of_an_argument_in_another_folder():
    for folder, outside in ("claims/cases", []), ("sent/on", ["../../evidence/results.csv"]):
        Path("vendor", folder).mkdir(parents=True)
        send(small(data_dir="../../evidence"))
        assert validity.audit(shutil.move(ARGUMENT, f"vendor/{folder}")).outside == outside
