from pathlib import Path

import pytest
from ruamel.yaml import YAML

import validity
from validity.cli import main
from validity.teach.simulate import DEFECTS, simulate_field
from validity.teach.simulate.workspace import ARGUMENT, FIELD, with_defect


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def audited(*arguments):
    assert main(["simulate", *arguments, "here"]) == 0
    audit = validity.audit("here/claims/simulated.yaml")
    findings = {found.check: found for claim in audit.claims for found in claim.findings}
    return audit, findings, next(claim for claim in audit.claims if claim.stage == "decision")


def test_a_clean_benchmark_supports_the_decision_on_measurements_alone():
    audit, findings, decision = audited()
    assert decision.verdict == "supported"
    assert {(found.kind, found.verdict) for found in findings.values()} == {("check", "supported")}
    assert "Simulated" in audit.title
    assert sorted(path.name for path in Path("here").iterdir()) == ["claims", "evidence", "reports"]


def test_a_clean_field_supports_every_check_and_each_of_its_defects_refutes_one():
    entries = YAML(typ="safe").load(with_defect("guesswork", 0, 0)[0][ARGUMENT])["claims"].values()
    options = {e.pop("check"): e for claim in entries for e in claim["evidence"] if "check" in e}
    for defect in (defect for defect in DEFECTS.values() if defect.of_field):
        for size, verdict in ((0, "supported"), (None, "refuted")):
            data = simulate_field(FIELD, 0, {defect.name: size}).data()
            assert validity.check(defect.check, data, **options[defect.check]).verdict == verdict


@pytest.mark.parametrize("name", [name for name in DEFECTS if not DEFECTS[name].of_field])
def test_each_defect_refutes_its_finding_and_stops_the_decision(name):
    _, findings, decision = audited("--defect", name)
    assert findings[DEFECTS[name].check].verdict == "refuted"
    assert decision.verdict != "supported"


def test_the_size_is_the_one_asked_for():
    _, findings, _ = audited("--defect", "leak", "--size", "0.01", "--seed", "5")
    assert findings["contamination"].estimate == 0.01
    told = Path("here/evidence/README.md").read_text(encoding="utf-8")
    assert "seed 5" in told
    assert "trained on 1% of the items" in told


def test_nothing_is_overwritten(capsys):
    own = Path("simulated-clean/evidence/items.csv")
    own.parent.mkdir(parents=True)
    own.write_text("mine")
    assert main(["simulate"]) == 2
    assert "items.csv" in capsys.readouterr().err
    assert [path.read_text() for path in Path().rglob("*.*")] == ["mine"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--defect", "outage"], "Did you mean `outages`?"),
        (["--defect", "x"], ", ".join(DEFECTS)),
        (["--defect", "leak", "--size", "20"], "outside 0 to 1"),
        (["--defect", "leak", "--size", "nan"], "outside 0 to 1"),
        (["--size", "0.2"], "Add `--defect NAME`"),
        (["--seed", "-1"], "--seed"),
    ],
)
def test_bad_options_are_named_and_write_nothing(arguments, message, capsys):
    assert main(["simulate", *arguments]) == 2
    assert message in capsys.readouterr().err
    assert not list(Path().iterdir())


def test_the_defects_can_be_listed(capsys):
    assert main(["simulate", "--list"]) == 0
    assert [line.split()[0] for line in capsys.readouterr().out.splitlines()] == list(DEFECTS)
