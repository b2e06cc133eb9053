"""An argument with no results yet is audited as a study plan."""

import json
from pathlib import Path

import pandas as pd
import pytest

import validity
from tests.support import refusal, simulated

BLANK = Path("reports/a/results-to-fill-in.csv")
CLAIMS = {
    "fair": {
        "stage": "score",
        "says": "The record is fair.",
        "evidence": [{"check": "completeness"}, {"check": "failures"}],
    },
    "buy": {
        "stage": "decision",
        "says": "Buy A.",
        "choose": "A",
        "rests_on": ["fair"],
        "evidence": [
            {"check": "comparison"},
            {"check": "requirement", "metric": "cost", "at_most": 6, "answers": "cost"},
            {"check": "parity", "by": "language"},
        ],
    },
}


def argument(data=None, claims=CLAIMS, stakes="low"):
    top = {"format": 1, "title": "A plan", "use": {"stakes": stakes}, "claims": claims}
    return top | ({"data": data} if data else {})


def write(*arguments, **keys):
    Path("a.yaml").write_text(json.dumps(argument(*arguments, **keys), indent=1))


def planned(**keys):
    return {"main": {"planned": True, "results": "pilot.csv", **keys}}


def headers(audit):
    return {table.key: [column.name for column in table.columns] for table in audit.plan.tables}


def pilot():
    frame = simulated(status=["ok"], cost=[3], facet=["x"], variant=["original"])
    return frame.assign(language=frame["item"].str[-1].map(lambda d: "en" if d < "5" else "fr"))


@pytest.mark.parametrize("data", [None, planned()])
def test_every_format_shows_the_plan(run, data):
    write(data)
    done = run("audit", "a.yaml", "--to", "html,md,json,pdf,svg,csv")
    assert done.status == 0
    assert "Must be measured: luck of the items; a rule for the choice" in done.text
    record = json.loads(Path("reports/a/audit.json").read_text())
    assert {f["verdict"] for claim in record["claims"] for f in claim["findings"]} == {"untested"}
    for page in ("report.html", "report.md"):
        assert "The study plan" in Path("reports/a", page).read_text("utf-8")
    assert set(pd.read_csv(BLANK)) == set(pilot())
    assert run("render", "reports/a", "--out", "again").status == 0
    assert Path("again", BLANK.name).read_bytes() == BLANK.read_bytes()
    assert run("diff", "reports/a", "again").text == "No changes."


def test_higher_stakes_owe_more_and_two_threats_cannot_be_attested():
    low, high = (validity.audit(argument(stakes=s)).plan.threats for s in ("low", "high"))
    assert {owed.threat for owed in low} < {owed.threat for owed in high}
    assert [o.threat for o in high if not o.attestable] == ["item-sampling", "decision-rule"]


def test_a_narrower_claim_beneath_leaves_the_gap_that_data_would_show():
    claims = CLAIMS | {"fair": CLAIMS["fair"] | {"where": {"language": "en"}}}
    plan = validity.audit(argument(claims=claims))
    real = validity.audit(argument(claims=claims), data={"main": pilot()})
    gaps = [audit.claim("buy").standings["low"].gaps for audit in (plan, real)]
    assert gaps[0] == gaps[1]
    assert "missing-results" in gaps[0]


def test_the_tables_follow_the_keys_of_the_data_set():
    keys = {"items": "i.csv", "cluster": "topic", "columns": {"score": "passed"}}
    assert headers(validity.audit(argument(planned(**keys)))) == {
        "results": ["system", "item", "variant", "passed", "status", "cost", "language"],
        "items": ["item", "topic", "facet"],
    }


def test_a_missing_file_is_an_error_unless_it_is_planned():
    message = refusal(validity.audit, argument({"main": {"results": "pilot.csv"}}))
    assert "There is no file `pilot.csv`" in message
    assert "add `planned: true`" in message


def test_the_options_of_a_plan_are_held_to_their_checks():
    claims = {"c": {"stage": "score", "says": "So.", "evidence": [{"check": "parity", "bye": "x"}]}}
    assert "Unknown key `bye`" in refusal(validity.audit, argument(claims=claims))


def test_results_that_have_come_are_read_and_the_plan_still_verifies(run):
    write(planned())
    run("audit", "a.yaml", "--out", "agreed")
    Path("pilot.csv").write_bytes(Path("agreed", BLANK.name).read_bytes())
    assert validity.audit("a.yaml").plan  # headers alone are no results
    pilot().to_csv("pilot.csv", index=False)
    audit = validity.audit("a.yaml")
    assert audit.plan is None
    assert audit.claim("fair").verdict == "supported"
    assert any("its results have come" in note for note in audit.notes)
    assert run("verify", "agreed").status == 0


def test_some_of_the_results_are_not_passed_over_in_silence(run):
    pilot().to_csv("one.csv", index=False)
    write(planned(results=["one.csv", "two.csv"]))
    assert "none are read until `two.csv` has rows" in run("audit", "a.yaml").text


def test_a_planned_data_set_beside_one_at_hand(run):
    pilot().to_csv("pilot.csv", index=False)
    later = {"stage": "score", "says": "Later.", "evidence": [{"check": "failures", "data": "b"}]}
    write({"main": {"results": "pilot.csv"}, "b": {"planned": True}}, CLAIMS | {"later": later})
    assert "The results of `b`" in run("audit", "a.yaml").text
    audit = validity.audit("a.yaml")
    assert [audit.claim(id).verdict for id in ("fair", "later")] == ["supported", "untested"]
    assert run("verify", "reports/a").status == 0


def test_a_blank_table_follows_the_argument_until_the_user_writes_in_it(run):
    write(planned())
    run("audit", "a.yaml")
    write(planned(cluster="topic"))
    run("audit", "a.yaml")
    assert "topic" in pd.read_csv(BLANK)
    filled = BLANK.read_bytes() + b"A,q1\r\n"
    BLANK.write_bytes(filled)
    done = run("audit", "a.yaml")
    assert (done.status, BLANK.read_bytes()) == (0, filled)
    assert "Left as you changed it" in done.text


def test_an_untouched_blank_goes_once_there_are_results(run):
    write(planned())
    run("audit", "a.yaml")
    pilot().to_csv("pilot.csv", index=False)
    assert run("audit", "a.yaml").status == 0
    assert not BLANK.exists()


def test_the_size_is_what_its_own_command_gives(run):
    [lead, cost] = validity.audit(argument(stakes="medium")).plan.sizes
    assert (lead.finding, cost.items) == ("buy.comparison", None)
    command = lead.summary.split("`")[1].split()
    assert command == ["validity", "size", "--lead", "0.05"]
    assert json.loads(run(*command[1:], "--json").text)["items"] == lead.items
    # By the normal approximation, 7.85 × 2 × 0.25 / 0.05² items. Exact intervals need a few more.
    assert 1570 <= lead.items <= 1.1 * 1570


def test_the_weakest_link_of_a_plan_is_a_claim_that_lacks_one():
    assert validity.audit(argument()).weakest_link == "buy"
    assert validity.audit(argument(claims={"fair": CLAIMS["fair"]})).weakest_link is None


@pytest.mark.parametrize("rule", [False, True])
def test_no_size_is_given_for_a_lead_that_lies_on_its_threshold(rule):
    def sizes(**threshold):
        entry = {"check": "comparison", **({} if rule else {"better": "A"}), **threshold}
        claim = {"stage": "decision", "says": "It leads.", "evidence": [entry]}
        claim |= {"rule": "best"} if rule else {"choose": "A"}
        return validity.audit({"format": 1, "title": "T", "claims": {"c": claim}}).plan.sizes

    assert sizes()
    assert not sizes(threshold=0.1)
