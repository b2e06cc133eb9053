"""A decision with a `rule` in place of `choose`."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

import validity
from tests.benchmarks.rule.cases import CASES, replicate
from tests.support import argue, refusal, rows, simulated
from validity.engine.review.diff import diff
from validity.report.compose import compose

COST = {"metrics": {"cost": {"scale": [0, 20], "higher_is_better": False}}}
BUDGET = {"check": "requirement", "metric": "cost", "at_most": 6}
WEIGHTS = {"check": "aggregation", "weights": {"score": 0.5, "cost": 0.5}}
WAIVED = {"answers": ["missing-results", "underrepresentation", "irrelevant-variance"]}
BENEATH = {
    "fair": {
        "stage": "score",
        "evidence": [WAIVED | {"attested": {"by": "X", "date": "2020-01-01"}}],
    }
}


def passing(items=200, **counts):
    """Each system passes the first so many items."""
    return rows(**{name: np.arange(items) < count for name, count in counts.items()}).astype(
        {"score": float}
    )


def priced(frame, **costs):
    swing = frame["item"].str[-1].astype(int) % 2 * 2 - 1
    return frame.assign(cost=frame["system"].map(costs) + swing)


def decide(rule, frame, *evidence, keys=None, above=None, claim=None, **top):
    keys = keys or (COST if "cost" in frame else None)
    own = {"stage": "decision", "rule": rule, "rests_on": "fair", "evidence": list(evidence)}
    claims = BENEATH | {"pick": own | (claim or {})}
    claims |= {"above": {"rests_on": "pick", **above}} if above else {}
    return argue(claims, frame, keys=keys, **top)


def outcome(audit, id="pick"):
    claim = audit.claim(id)
    return claim.verdict, claim.choose, claim.shortlist


def finding(audit, id="pick.rule"):
    return next(f for claim in audit.claims for f in claim.findings if f.id == id)


def test_best_picks_the_leader_of_those_that_meet_the_requirements():
    frame = priced(passing(A=190, B=170, C=130, D=60), A=9, B=4, C=3, D=2)
    audit = decide("best", frame, {"check": "requirement", "at_least": 0.5}, BUDGET)
    assert outcome(audit) == ("supported", "B", ["B"])
    assert not audit.claim("pick").reservations
    assert [list(row.values()) for row in finding(audit).tables["candidates"]] == [
        ["A", 0.95, "yes", "no", "out: fails a requirement"],
        ["B", 0.85, "yes", "yes", "chosen"],
        ["C", 0.65, "yes", "yes", "out: behind B"],
        ["D", 0.3, "no", "yes", "out: fails a requirement"],
    ]
    assert compose(audit).answer.outcomes == ("The rule picks B. That choice is supported.",)


@pytest.mark.parametrize(
    ("rule", "verdict"), [("best", "inconclusive"), ("shortlist", "supported")]
)
def test_two_that_cannot_be_told_apart_are_both_kept(rule, verdict):
    audit = decide(rule, passing(A=150, B=151, C=90))
    assert outcome(audit) == (verdict, None, ["B", "A"])


def test_too_little_data_supports_no_shortlist():
    assert outcome(decide("shortlist", passing(4, A=3, B=2))) == ("inconclusive", None, ["A", "B"])


@pytest.mark.parametrize("rule", ["best", "shortlist"])
def test_a_leader_that_may_fail_a_requirement_rules_nobody_out(rule):
    audit = decide(rule, priced(passing(A=190, B=100), A=6, B=2), BUDGET)
    verdict = "supported" if rule == "shortlist" else "inconclusive"
    assert outcome(audit) == (verdict, None, ["A", "B"])
    assert bool(audit.claim("pick").reservations) == (rule == "shortlist")


@pytest.mark.parametrize("rule", ["best", "shortlist"])
def test_where_all_fail_the_decision_is_refuted(rule):
    audit = decide(rule, passing(A=100, B=60), {"check": "requirement", "at_least": 0.9})
    assert outcome(audit) == ("refuted", None, [])


def test_the_limits_are_clopper_pearson_at_the_corrected_levels():
    limits = [{"check": "requirement", "at_least": level} for level in (0.5, 0.6)]
    audit = decide("shortlist", passing(A=140, B=130, C=20), *limits)
    row = finding(audit).tables["requirements"][0]
    exact = stats.binomtest(140, 200).proportion_ci
    assert row["low"] == pytest.approx(exact(1 - 0.05 / 3).low)
    assert row["high"] == pytest.approx(exact(1 - 0.05 / 2).high)


def test_a_lead_that_would_do_against_one_rival_does_not_rule_out_one_of_many():
    assert decide("shortlist", passing(A=150, B=142)).claim("pick").shortlist == ["A"]
    many = passing(A=150, B=142, **dict.fromkeys("CDEFGHIJKLMNOPQRST", 20))
    assert decide("shortlist", many).claim("pick").shortlist == ["A", "B"]


@pytest.mark.parametrize("rule", ["best", "shortlist"])
@pytest.mark.parametrize("lost", ["deleted", "blank", "failed"])
def test_unknown_results_rule_nobody_out(rule, lost):
    frame = passing(A=150, B=150).assign(status="ok")
    hit = (frame["system"] == "B") & (frame["item"].str[-1] < "4")
    if lost == "deleted":
        frame = frame[~hit]
    else:
        frame.loc[hit, ["score", "status"]] = (np.nan, "ok") if lost == "blank" else (0, "timeout")
    audit = decide(rule, frame, {"check": "requirement", "at_least": 0.68})
    assert outcome(audit)[1:] == (None, ["A", "B"])


def test_failed_runs_that_could_bring_a_candidate_back_are_a_reservation():
    frame = passing(A=190, B=150).assign(status="ok")
    frame.loc[(frame["system"] == "B") & (frame["item"] < "i00090"), ["score", "status"]] = (
        0,
        "timeout",
    )
    claim = decide("shortlist", frame, {"check": "requirement", "at_least": 0.68}).claim("pick")
    assert "Failed runs, at their worst, could overturn `requirement`." in claim.reservations


def test_a_candidate_with_no_scores_is_kept_and_blocks_a_winner():
    frame = pd.concat([passing(A=190, B=100), rows(C=[np.nan] * 200)])
    assert outcome(decide("best", frame)) == ("untested", None, ["A", "C"])


def test_a_quantile_whose_interval_ends_on_the_limit_is_no_failure():
    frame = rows(A=[3] * 20 + [4] * 20, B=[4] * 30 + [5] * 10)
    median = {"check": "requirement", "statistic": "quantile", "q": 0.5, "at_least": 4}
    audit = decide("shortlist", frame, median, keys={"metrics": {"score": {"scale": [1, 5]}}})
    cells = {row["system"]: row for row in finding(audit).tables["requirements"]}
    assert (cells["A"]["high"], cells["A"]["meets it"]) == (4, "not shown")


def test_candidates_are_compared_on_a_bare_comparison_or_else_on_the_weights():
    frame = priced(passing(A=190, B=160), A=15, B=2)
    assert outcome(decide("best", frame))[:2] == ("supported", "A")
    assert outcome(decide("best", frame, WEIGHTS))[:2] == ("supported", "B")
    assert outcome(decide("best", frame, {"check": "comparison", "metric": "cost"}))[1] == "B"
    # The score picks A, which the weights then refute.
    assert outcome(decide("best", frame, {"check": "comparison"}, WEIGHTS))[:2] == ("refuted", "A")


@pytest.mark.parametrize(("rule", "dear"), [("best", 9), ("shortlist", 9), ("shortlist", 3)])
def test_weights_answer_their_threat_among_those_that_the_requirements_leave(rule, dear):
    frame = priced(passing(A=150, B=150, C=20), A=dear, B=3, C=4 if dear == 3 else 9)
    audit = decide(rule, frame, BUDGET, WEIGHTS)
    assert outcome(audit)[::2] == ("supported", ["B"] if dear == 9 else ["A", "B"])
    assert "hidden-weights" not in audit.claim("pick").standings["medium"].gaps


def test_a_screen_on_other_data_does_not_say_who_leads():
    safety = {"safety": {"results": passing(A=180, B=200, C=50)}}
    screen = {"check": "requirement", "data": "safety", "at_least": 0.8}
    audit = decide("best", passing(A=150, B=100, C=190), screen, more_data=safety)
    assert outcome(audit)[1] == "A"


def test_claims_above_speak_of_those_kept():
    frame = passing(2000, A=1800, B=1000)
    frame["group"] = frame["item"].str[-1].astype(int) % 2
    frame.loc[(frame["system"] == "B") & (frame["group"] == 1), "score"] = 0
    parity = {"check": "parity", "by": "group"}
    audit = decide("best", frame, parity, above={"stage": "consequence", "evidence": [parity]})
    assert (audit.claim("above").verdict, audit.claim("above").systems) == ("supported", ["A"])
    assert not audit.claim("above").reservations


def test_a_second_round_is_among_the_shortlist():
    final = {"final": {"results": passing(A=100, B=150, C=190)}}
    above = {
        "stage": "decision",
        "rule": "best",
        "evidence": [{"check": "comparison", "data": "final"}],
    }
    audit = decide("shortlist", passing(A=150, B=150, C=50), above=above, more_data=final)
    assert audit.claim("above").choose == "B"


@pytest.mark.parametrize(("name", "verdict"), [("A", "supported"), ("B", "untested")])
def test_a_rule_beneath_backs_only_its_own_winner(name, verdict):
    audit = decide("best", passing(A=190, B=100), above={"stage": "decision", "choose": name})
    assert audit.claim("above").verdict == verdict
    assert bool(audit.claim("above").reservations) == (name == "B")


def test_a_claim_on_fewer_rows_has_the_rule_applied_again():
    frame = passing(A=190, B=100)
    frame["part"] = np.where(frame["item"] < "i00100", "easy", "hard")
    attested = {"answers": "unfairness", "attested": {"by": "X", "date": "2020-01-01"}}
    for part, verdict in (("easy", "inconclusive"), ("hard", "supported")):
        above = {"stage": "consequence", "where": {"part": part}, "evidence": [attested]}
        assert decide("best", frame, above=above).claim("above").verdict == verdict


def _votes():
    rng = np.random.default_rng(0)
    pairs = np.array([rng.choice(3, 2, replace=False) for _ in range(900)])
    won = rng.random(900) < 1 / (1 + np.exp(pairs[:, 0] - pairs[:, 1]))
    names = np.array(list("ABC"))[pairs]
    sides = {"model_a": names[:, 0], "model_b": names[:, 1], "item": range(900)}
    return pd.DataFrame(sides | {"winner": np.where(won, "model_a", "model_b")})


def _labels():
    frame = simulated({"A": 0.9, "B": 0.6, "C": 0.2}, items=400)
    truth = frame["item"].str[-1].astype(int) % 2
    return frame.assign(expected=truth, response=np.where(frame.pop("score"), truth, 1 - truth))


@pytest.mark.parametrize("rule", ["best", "shortlist"])
@pytest.mark.parametrize(
    ("frame", "keys"),
    [
        (_votes(), {"layout": "battles", "scoring": "bradley-terry"}),
        (_labels(), {"scoring": "macro-f1"}),
        (simulated({"A": 0.8, "B": 0.4, "C": 0.1}, runs=3), {"scoring": "pass@2"}),
        (pd.DataFrame({"system": list("ABC"), "score": [0.9, 0.6, 0.2], "n": 300}), {}),
    ],
    ids=["votes", "macro-f1", "pass@k", "totals"],
)
def test_any_scoring_method_will_do(rule, frame, keys):
    audit = decide(rule, frame, {"check": "requirement", "at_least": 0.4}, keys=keys)
    assert outcome(audit) == ("supported", "A", ["A"])
    assert finding(audit).tables["candidates"][2]["outcome"] == "out: fails a requirement"


def test_diff_tells_a_new_winner_from_a_new_rule():
    above = {"stage": "consequence", "evidence": [{"answers": "unfairness", "waived": "Later."}]}
    old, new = (decide("best", passing(A=a, B=150), above=above) for a in (190, 100))
    changes = diff(old, new)
    assert 'The winner of `pick`: "A" → "B".' in [change.summary for change in changes]
    assert not any(change.eases for change in changes)
    looser = diff(old, decide("shortlist", passing(A=190, B=150), above=above))
    assert [c.summary for c in looser if c.eases] == ['`rule` of `pick`: "best" → "shortlist".']


@pytest.mark.parametrize(
    ("rule", "claim", "said"),
    [
        ("best", {"choose": "A"}, "both `choose` and `rule`. Remove `choose` to let the rule"),
        ("bets", {}, "Did you mean `best`?"),
        ("best", {"stage": "score"}, "A score claim has no rule."),
        (None, {}, "Add `choose: SYSTEM`, or `rule: best`"),
        ("best", {"evidence": [WEIGHTS | {"winner": "A"}]}, "Remove `winner`"),
        ("best", {"evidence": [{"check": "comparison", "threshold": -0.1}]}, "below zero"),
        ("shortlist", {"evidence": [{"check": "comparison", "than": "B"}]}, "no one winner"),
        ("best", {"evidence": [{"check": "requirement", "at_least": 80}]}, "Write 5% as 0.05"),
    ],
)
def test_bad_input_is_told_with_its_mend(rule, claim, said):
    frame = priced(passing(20, A=19, B=10), A=2, B=3)
    assert said in refusal(decide, rule, frame, claim=claim)


def test_too_many_candidates_are_refused():
    frame = rows(**{f"s{n}": [0, 1] for n in range(201)})
    assert "past the limit of 200" in refusal(decide, "best", frame)


def test_a_plan_has_a_rule_and_names_no_system():
    evidence = [BUDGET, {"check": "comparison"}, WEIGHTS]
    claim = {"stage": "decision", "says": "So.", "rule": "best", "evidence": evidence}
    audit = validity.audit({"format": 1, "title": "A plan", "claims": {"pick": claim}})
    assert outcome(audit) == ("untested", None, None)
    assert {"item-sampling", "decision-rule"}.isdisjoint(audit.claim("pick").standings["low"].gaps)
    assert "the mean cost of the winner is at most 6" in audit.claim("pick").findings[0].assumes


@settings(max_examples=8, deadline=None, derandomize=True)
@given(st.lists(st.integers(0, 60), min_size=2, max_size=4), st.sampled_from([0.2, 0.5, 0.8]))
def test_names_change_nothing_and_a_winner_is_on_the_shortlist(counts, limit):
    screen = {"check": "requirement", "at_least": limit}
    kept = {}
    for rule, names in (("best", "ABCD"), ("shortlist", "ABCD"), ("shortlist", "DCBA")):
        of = dict(zip(names, counts, strict=False))
        claim = decide(rule, passing(60, **of), screen).claim("pick")
        kept[rule, names] = sorted(of[name] for name in claim.shortlist)
    assert kept["shortlist", "ABCD"] == kept["shortlist", "DCBA"]
    assert set(kept["best", "ABCD"]) <= set(kept["shortlist", "ABCD"])


def test_a_slice_of_the_simulations():
    """Too few to measure a rate. They catch a case that breaks, or a gross error."""
    found = [replicate(case, index) for case in CASES for index in range(2)]
    most = stats.binom.ppf(0.999, len(found), 0.05)
    assert sum(one["A wrong one"] for one in found) <= most
    assert sum(one["`shortlist` keeps the best"] is False for one in found) <= most
    assert found[-1]["`best` picks one"]
