import json
import shutil
from copy import deepcopy
from datetime import date
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import validity
from tests.support import refusal, rows
from validity.engine.review.edits import Versions

DAY = date(2026, 3, 2)
AGREED = {
    "format": 1,
    "title": "Which assistant?",
    "use": {"purpose": "Buy one.", "stakes": "low"},
    "data": {"main": {"results": "results.csv", "planned": True}},
    "claims": {
        "recorded": {
            "stage": "score",
            "says": "The record is fair.",
            "evidence": [{"check": "completeness"}, {"check": "failures"}],
        },
        "good": {
            "stage": "generalization",
            "says": "A leads.",
            "rests_on": ["recorded"],
            "evidence": [
                {"check": "comparison", "better": "A"},
                {"check": "requirement", "system": "A", "at_least": "0.85"},
                {"assumes": "The items are ours."},
            ],
        },
    },
}
ATTESTED = {"by": "A simulated reviewer", "date": "2026-03-01"}


def results():
    """A passes all the easy half and 60% of the hard half. B passes half of each."""
    item = np.arange(400)
    hard = item >= 200
    frame = rows(A=(~hard | (item % 5 < 3)) * 1, B=item % 2)
    return frame.assign(level=np.tile(np.where(hard, "hard", "easy"), 2), status="ok")


def edited(*edits, argument=AGREED):
    """Each edit is a dotted path and a value. None removes the key."""
    argument = deepcopy(argument)
    for path, value in edits:
        *keys, last = (int(key) if key.isdigit() else key for key in path.split("."))
        holder = argument
        for key in keys:
            holder = holder[key]
        if value is None:
            del holder[last]
        elif last == len(holder):
            holder.append(value)
        else:
            holder[last] = value
    return argument


SIGNED = ("claims.good.evidence.2.attested", ATTESTED)
MINIMUM = "claims.good.evidence.1.at_least"


@pytest.fixture
def held(tmp_path, monkeypatch):
    """Agrees the rules with no data, and audits them with some edits once the results are in."""
    monkeypatch.chdir(tmp_path)

    def held(*edits, agreed=AGREED, **options):
        Path("results.csv").unlink(missing_ok=True)
        Path("agreed.json").write_text(validity.audit(agreed, as_of=DAY).model_dump_json())
        results().to_csv("results.csv", index=False)
        now = edited(SIGNED, *edits, argument=agreed)
        Path("now.yaml").write_text(json.dumps(now))
        return validity.audit("now.yaml", agreed="agreed.json", **options)

    return held


def reserved(audit):
    return [c.id for c in audit.claims if any(str(DAY) in text for text in c.reservations)]


def test_results_testimony_and_spelling_change_no_rule(held):
    entries = AGREED["claims"]["recorded"]["evidence"]
    audit = held(
        ("data.main", {"results": ["results.csv"], "metrics": {"score": {"scale": [0, 1]}}}),
        (MINIMUM, ".850"),
        ("title", "Which assistant shall we buy?"),
        ("claims.recorded.evidence", entries[::-1]),
        ("claims.good.rebuttals", [{"says": "B was down.", "reply": "No run failed."}]),
    )
    assert (audit.agreed.changes, audit.agreed.date, reserved(audit)) == ([], DAY, [])
    assert len(audit.agreed.other_edits) == 5


def test_the_agreed_argument_may_have_had_no_data_key(held):
    audit = held(("data", {"bids": {"results": "results.csv"}}), agreed=edited(("data", None)))
    assert audit.agreed.changes == []


EASY = {"level": "easy"}
LIGHT = {"by": "level", "mix": {"easy": 9, "hard": 1}}


@pytest.mark.parametrize(
    ("edit", "kind"),
    [
        ((MINIMUM, 0.7), "threshold"),
        (("claims.good.evidence.1.threshold", 0.7), "threshold"),
        (("claims.good.evidence.1", None), "evidence"),
        (("claims.good.evidence.1.where", EASY), "scope"),
        (("claims.good.where", EASY), "scope"),
        (("data.main.where", EASY), "scope"),
        (("data.main.weights", LIGHT), "weight"),
    ],
)
def test_each_way_to_win_afterwards_is_found_and_is_a_reservation(held, edit, kind):
    audit = held(edit)
    (change,) = audit.agreed.changes
    assert (change.kind, change.turns, audit.claim("good").verdict) == (kind, True, "supported")
    assert "`good` would be refuted" in change.effect
    assert "good" in reserved(audit)
    assert all(str(DAY) in at.reservations[0] for at in audit.claim("good").standings.values())


def test_a_change_that_asks_more_is_listed_and_is_no_reservation(held):
    easy = edited((MINIMUM, 0.6))
    for limit, turns in ((0.7, False), (0.9, True)):
        audit = held((MINIMUM, limit), agreed=easy)
        assert ([c.turns for c in audit.agreed.changes], reserved(audit)) == ([turns], [])


def test_a_looser_rule_is_a_reservation_even_where_it_was_not_needed(held):
    audit = held((MINIMUM, 0.5), ("use.margin", 0.2), agreed=edited((MINIMUM, 0.6)))
    assert [(c.turns, c.helps) for c in audit.agreed.changes if c.new == "0.5"] == [
        (False, ["good"])
    ]
    assert audit.agreed.outcome == "The agreed rules give the same verdicts."


def test_other_weights_that_change_nothing_are_no_reservation(held):
    audit = held(("data.main.weights", LIGHT), agreed=edited((MINIMUM, 0.6)))
    assert ([c.turns for c in audit.agreed.changes], reserved(audit)) == ([False], [])


def test_two_changes_that_each_suffice_cannot_hide_behind_each_other(held):
    audit = held(
        (MINIMUM, 0.7),
        ("data.main.weights", LIGHT),
        ("claims.recorded.evidence.2", {"check": "screening"}),
    )
    assert {c.kind: c.turns for c in audit.agreed.changes} == {
        "threshold": True,
        "weight": True,
        "evidence": False,
    }
    assert audit.agreed.outcome == "Under the agreed rules, `good` would be refuted."


def test_a_waiver_is_a_reservation_on_what_rests_on_it(held):
    waiver = {"answers": "scoring-error", "waived": "Marked by rule."}
    assert reserved(held(("claims.recorded.evidence.2", waiver))) == ["recorded", "good"]


def test_an_assumption_that_is_waived_in_place_of_attested(held):
    waiver = {"assumes": "The items are ours.", "waived": "Late."}
    audit = held(("claims.good.evidence.2", waiver), agreed=edited((MINIMUM, 0.6)))
    assert [(c.kind, c.turns) for c in audit.agreed.changes] == [("waiver", True)]


def test_a_column_is_a_rule_only_where_the_agreed_one_is_there_too(held):
    held()
    now = edited(SIGNED, ("data.main.columns", {"score": "lenient"}))
    for frame, turns in [
        (results().rename(columns={"score": "lenient"}), []),
        (results().assign(lenient=lambda f: f.score | (f.system == "A")), [True]),
    ]:
        audit = validity.audit(now, data={"main": frame}, agreed="agreed.json")
        assert [change.turns for change in audit.agreed.changes] == turns


def test_a_scale_that_is_first_given_afterwards_is_a_rule_where_it_reweighs_a_metric(held):
    weights = {"check": "aggregation", "weights": {"score": 0.4, "cost": 0.6}}
    claim = {"stage": "decision", "says": "Buy the best.", "rule": "best", "evidence": [weights]}
    cost = {"cost": {"higher_is_better": False}}
    agreed = edited(("claims.buy", claim), ("data.main.metrics", cost))
    Path("agreed.json").write_text(validity.audit(agreed, as_of=DAY).model_dump_json())
    frame = results().assign(cost=lambda f: 1 + 4 * (f.system == "A") + f.index % 2 / 10)
    for top, turns in ((6, []), (1000, [True])):
        now = edited(("data.main.metrics.cost.scale", [0, top]), argument=agreed)
        audit = validity.audit(now, data={"main": frame}, agreed="agreed.json")
        assert [change.turns for change in audit.agreed.changes] == turns


def test_stakes_given_as_a_flag_count(held):
    audit = held(agreed=edited(("use.stakes", "high")), stakes="low")
    assert audit.agreed.changes[0].summary == "The stakes were lowered from high to low."
    assert reserved(audit) == ["recorded", "good"]


def test_a_dropped_claim_is_shown_with_the_verdict_that_it_escaped(held):
    (change,) = held(("claims.good", None)).agreed.changes
    assert change.summary == "The claim `good` was dropped. It would be refuted."


def test_rules_that_do_not_fit_the_results_are_not_taken_as_harmless(held):
    better = "claims.good.evidence.0.better"
    audit = held((better, "A"), agreed=edited((better, "Z")))
    assert (audit.agreed.changes[0].turns, reserved(audit)) == (None, ["good"])


@pytest.mark.parametrize(
    "edits",
    [
        [("title", "Which translator?"), ("use.purpose", "Translate.")],
        [("claims", {"other": AGREED["claims"]["recorded"]})],
    ],
)
def test_the_record_of_another_argument_is_refused(held, edits):
    held()
    message = refusal(validity.audit, edited(*edits), agreed="agreed.json")
    assert "another argument, “Which assistant?”" in message
    assert "Give `--agreed` an earlier record of this argument" in message


def test_the_first_screen_in_each_format_and_verify(run, held):
    held()
    told = run("audit", "now.yaml", "--agreed", "agreed.json", "--out", "same").text
    assert f"The rules are those agreed on {DAY}. That record had no results." in told
    assert "already had these results" in run("audit", "now.yaml", "--agreed", "same").text
    held((MINIMUM, 0.7))
    done = run("audit", "now.yaml", "--agreed", "agreed.json", "--require", "good")
    assert done.status == 1
    assert "was loosened from 0.85 to 0.7. The verdict turns on it" in done.text
    assert run("verify", "reports/now").status == 0
    assert run("render", "reports/now", "--out", "again", "--to", "md,html").status == 0
    for name in ("report.md", "report.html"):
        assert f"1 rule changed since {DAY}" in Path("again", name).read_text()


def test_verify_finds_a_change_that_was_hidden(run, held):
    record = held((MINIMUM, 0.7)).model_dump(mode="json")
    record["agreed"]["changes"] = []
    Path("hidden.json").write_text(json.dumps(record))
    assert run("verify", "hidden.json").status == 1

    record = held((MINIMUM, 0.7), agreed=edited((MINIMUM, 0.7))).model_dump(mode="json")
    shutil.move("agreed.json", "elsewhere.json")
    Path("forged.json").write_text(json.dumps(record))
    unchecked = run("verify", "forged.json")
    assert (unchecked.status, "Not checked: the agreed record" in unchecked.text) == (0, True)
    record["agreed"]["sha256"] = held((MINIMUM, 0.7)).agreed.sha256
    Path("forged.json").write_text(json.dumps(record))
    assert "agreed record agreed.json: argument" in run("verify", "forged.json").text


def test_bad_uses_of_the_flag(run, held):
    held()
    run("audit", "now.yaml")
    kept = Path("reports/now/audit.json").read_bytes()
    for arguments, message in [
        (["now.yaml", "--agreed", "reports/now"], "would replace the agreed record"),
        (["now.yaml", "--agreed", "reports/now/audit.json"], "would replace the agreed record"),
        (["results.csv", "--agreed", "agreed.json"], "Bare results have no rules"),
        (["now.yaml", "--agreed", "now.yaml"], "not a record"),
        (["now.yaml", "--agreed", "nowhere"], "There is no record here"),
    ]:
        done = run("audit", *arguments)
        assert (done.status, message in done.text) == (2, True), done.text
    assert Path("reports/now/audit.json").read_bytes() == kept


entries = st.lists(
    st.fixed_dictionaries(
        {"check": st.sampled_from(["requirement", "precision"])},
        optional={
            key: st.sampled_from(["0.1", "0.2"]) for key in ("at_least", "at_most", "metric")
        },
    ),
    max_size=4,
)


@settings(max_examples=60, derandomize=True, deadline=None)
@given(entries, entries)
def test_undoing_every_edit_gives_the_old_entries_back(old, new):
    versions = Versions.of(*(AGREED | {"claims": {"c": {"evidence": own}}} for own in (old, new)))

    def bag(found):
        return sorted(sorted(entry.items()) for entry in found)

    assert bag(versions.undoing(versions.edits())["claims"]["c"]["evidence"]) == bag(old)
    assert bool(versions.edits()) == (bag(old) != bag(new))
