"""A lead or a limit owes no support to results that are unscored, missing or failed."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import validity
from tests.benchmarks.accuracy.cases import scenario
from tests.benchmarks.accuracy.replicate import judged
from tests.support import argue, rows, scope_of, simulated
from validity import check
from validity.checks.core.unknowns import completed
from validity.checks.registry import built_in
from validity.data.expected import is_whole, row_by_row

TIED = {"A": 0.6, "B": 0.6}
CLAIMS = [
    ("comparison", {"better": "A"}),
    ("ranking", {}),
    ("requirement", {"system": "A", "at_least": 0.65}),
    ("requirement", {"system": "A", "statistic": "share-below", "below": 0.5, "at_most": 0.35}),
    ("requirement", {"system": "A", "statistic": "quantile", "q": 0.35, "at_least": 0.8}),
]
OVER_RUNS = [
    ("requirement", {"system": "A", "statistic": "pass^k", "k": 2, "at_least": 0.42}),
    ("requirement", {"system": "A", "statistic": "worst-case", "at_least": 0.2}),
]


def lost_failures(results, share=0.6, seed=1):
    drawn = np.random.default_rng(seed).random(len(results))
    return (results["system"] == "A") & (results["score"] < 0.5) & (drawn < share)


def fit_for(options, results):
    """A quantile of passes and failures has an interval of no width, which supports nothing."""
    marks = 0.9 * results["score"] + np.random.default_rng(2).uniform(0, 0.1, len(results))
    return results.assign(score=marks) if "q" in options else results


def clears(finding):
    """By its interval alone."""
    if finding.direction == "at_most":
        return finding.high <= finding.threshold
    return (finding.estimate if finding.low is None else finding.low) > finding.threshold


@pytest.mark.parametrize(
    ("name", "options", "runs"),
    [(*claim, 1) for claim in CLAIMS] + [(*claim, 4) for claim in CLAIMS + OVER_RUNS],
)
def test_deleting_wrong_answers_does_no_more_than_blanking_them(name, options, runs):
    results = fit_for(options, simulated(TIED, items=1000, runs=runs))
    lost = lost_failures(results)
    for flattering in (results[~lost], results.assign(score=results["score"].mask(lost))):
        finding = check(name, flattering, **options)
        assert clears(finding)
        assert (finding.verdict, finding.remedy[:17]) == ("inconclusive", "Score the missing")


@settings(max_examples=20)
@given(st.integers(0, 10**6), st.integers(2, 4), st.floats(0, 0.15), st.sampled_from([0.0, 1.0]))
def test_a_missing_row_is_filled_as_a_blank_one_is(seed, runs, share, value):
    results = simulated(items=30, runs=runs, seed=seed, judge=["x", "y"])
    drawn = np.repeat(np.random.default_rng(seed).random(len(results) // 2), 2)
    lost = (results["system"] == "A") & (drawn < share)
    plain = results.assign(score=results["score"].mask(lost, value))
    wanted = plain.pivot_table("score", "system", "item").to_numpy()
    for data in (results[~lost], results.assign(score=results["score"].mask(lost))):
        assert completed(scope_of(data), best=bool(value)).matrix == pytest.approx(wanted)


def test_most_runs_or_one_judge_dropped_for_the_leader_earn_nothing():
    runs = simulated({"A": 0.35, "B": 0.5}, 400, runs=5)
    kind, harsh = (simulated(dict.fromkeys("AB", rate), 600) for rate in (0.8, 0.3))
    harsh = harsh[(harsh["system"] == "B") | (harsh.index % 5 < 2)]
    judged = pd.concat([kind.assign(judge="kind"), harsh.assign(judge="harsh")])
    for results in (runs[~lost_failures(runs, 1)], judged):
        finding = check("comparison", results, better="A")
        assert clears(finding) and finding.verdict == "inconclusive"


def test_about_does_not_hide_the_items_that_a_system_lacks():
    results = simulated(TIED, items=1000)
    claim = {"stage": "score", "evidence": [{"check": "requirement", "at_least": 0.65}]}
    audit = argue({"c": claim}, results[~lost_failures(results)], about=["A"])
    assert audit.claims[0].findings[0].verdict == "inconclusive"


@pytest.mark.parametrize(("name", "options"), CLAIMS)
def test_what_is_uneven_by_design_is_not_missing(name, options):
    results = fit_for(options, simulated(items=600, runs=3))
    once = results["run"] == 1
    probe = results[once].head(300).assign(variant="new", item=lambda rows: rows["item"] + "p")
    designs = [
        results[once | (results["item"] < "i00100")],  # a sample of the items was run again
        results[once | (results["system"] == "B")],
        results[once | (results.index == 1)],  # one retry
        results[results["run"] == 1 + (results["item"] > "i00300")],  # a job that was resumed
        pd.concat([results.assign(variant="original"), probe]),
        {"results": results.drop(columns="run").assign(id=range(len(results))), "design": "id"},
    ]
    assert [check(name, data, **options).verdict for data in designs] == ["supported"] * 6


@pytest.mark.parametrize("column", ["variant", "level"])
@pytest.mark.parametrize("of_b", [["easy", "hard"], ["hard"]])
def test_systems_averaged_over_different_conditions_are_not_compared(column, of_b):
    easy, hard = simulated({"A": 0.8, "B": 0.85}, 600), simulated({"B": 0.3}, 600)
    results = pd.concat([easy.assign(**{column: "easy"}), hard.assign(**{column: "hard"})])
    results = results[(results["system"] == "A") | results[column].isin(of_b)]
    data = {"results": results, "design": ["level"] if column == "level" else []}
    for name, options in CLAIMS[:2]:
        finding = check(name, data, **options)
        assert clears(finding) and finding.verdict == "inconclusive"
        assert f"every `{column}`" in finding.summary
    assert "B is better" not in check("comparison", data, better="B").instead
    audit = validity.audit(results, data={"main": {"design": data["design"]}})
    assert audit.claim("leader").verdict != "supported"
    assert "cannot be compared" in audit.data[0].shows[0]


def with_outages():
    results = simulated(TIED, items=2000)
    broke = (results["system"] == "B") & (np.random.default_rng(1).random(len(results)) < 0.2)
    return results.assign(
        score=results["score"].mask(broke, 0), status=np.where(broke, "outage", "ok")
    )


@pytest.mark.parametrize(
    ("name", "options"), [*CLAIMS[:2], ("requirement", {"system": "B", "at_most": 0.55})]
)
def test_outages_that_scored_zero_make_no_lead_and_meet_no_limit(name, options):
    finding = check(name, with_outages(), **options)
    assert clears(finding) and finding.verdict == "inconclusive"
    assert "own_failures" in finding.remedy
    own_fault = {"results": with_outages(), "own_failures": "outage"}
    assert check(name, own_fault, **options).verdict == "supported"


def test_nor_is_such_a_lead_stated_anywhere_else():
    assert "is better" not in check("comparison", with_outages(), better="B").instead
    assert "only if failed runs count" in validity.audit(with_outages()).data[0].shows[0]
    assert "A is better than B" in check("comparison", simulated(), better="B").instead


@pytest.mark.parametrize(("name", "options"), [CLAIMS[0], ("requirement", {"at_least": 0.5})])
def test_the_worst_reading_allows_for_shocks_to_whole_runs_too(name, options):
    def shocked(blank):
        runs = [simulated({"A": 0.8 + shock, "B": 0.5}, 4000, seed=n).assign(run=n)
                for n, shock in enumerate([-0.05, 0, 0.05])]  # fmt: skip
        results = pd.concat(runs)
        unscored = (results["system"] == "A") & (results["item"] < blank)
        results["score"] = results["score"].mask(unscored)
        return check(name, results, **options, **({"system": "A"} if "at_least" in options else {}))

    assert shocked("i00040").verdict == "supported"
    finding = shocked("i01200")  # at worst A scores 56, give or take 12 for its runs
    assert clears(finding) and finding.verdict == "inconclusive"


def test_items_are_not_advised_alone_where_the_unknown_results_outweigh_the_lead():
    results = rows(A=[1] * 30 + [0] * 20 + [None] * 20, B=[0, 1] * 35)
    for name, options in (CLAIMS[0], ("requirement", {"system": "A", "at_least": 0.55})):
        assert check(name, results, **options).remedy.startswith("Score the missing results")


@pytest.mark.parametrize("fault", ["outages", "deleted"])
def test_nor_do_they_tell_known_groups_apart_or_make_a_winner(fault):
    results = simulated(TIED, items=400, runs=12).assign(status="ok", speed=0.5)
    if fault == "outages":
        broke = (results["system"] == "B") & (results["item"].str[-1] < "3")
        results.loc[broke, ["score", "status"]] = 0, "outage"
    else:
        results = results[~lost_failures(results, 0.5)]
    data = {"results": results, "metrics": {"speed": {"higher_is_better": True}}}
    for finding in (
        check("known-groups", data, by="system", higher="A"),
        check("aggregation", data, weights={"score": 3, "speed": 1}, winner="A"),
    ):
        assert clears(finding) and finding.verdict == "inconclusive"


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("known-groups", {"by": "system", "higher": "A"}),
        ("aggregation", {"weights": {"score": 1, "speed": 1}, "winner": "A"}),
    ],
)
def test_the_main_statistic_must_outlast_failed_runs_as_well_as_the_lead(name, options):
    results = simulated({"A": 0.66, "B": 0.6}, items=100, runs=60)
    results["speed"] = np.where(results["system"] == "A", 0.5, 0.53)
    broke = (results["system"] == "B") & (results["item"].str[-1] < "3")
    failed = results.assign(
        score=results["score"].mask(broke, 0), status=np.where(broke, "outage", "ok")
    )
    truth, finding = (
        check(
            name,
            {"results": table, "metrics": {"speed": {"higher_is_better": True}}},
            stakes="high",
            **options,
        )
        for table in (results, failed)
    )
    assert truth.verdict != "supported"
    assert clears(finding) and finding.verdict == "inconclusive"


def test_failed_runs_that_could_hide_the_truth_are_a_reservation():
    results = rows(A=[0] * 400).assign(status=["ok", "error"] * 200)
    finding = check("requirement", results, at_most=0.1)
    assert finding.verdict == "supported"
    assert "Failed runs, at their worst, could overturn `requirement`." in finding.reservations
    few = results.assign(status=["error"] + ["ok"] * 399)
    assert not any("Failed" in text for text in check("requirement", few, at_most=0.1).reservations)


@pytest.mark.parametrize(("name", "options"), [CLAIMS[0], CLAIMS[2]])
def test_totals_outlast_a_failed_run_by_their_number_of_items(name, options):
    totals = pd.DataFrame({"system": list("AAABBB"), "run": [1, 2, 3] * 2, "n": 2000})
    totals["score"], totals["status"] = [0.9] * 3 + [0.5] * 3, ["error", *["ok"] * 5]
    assert check(name, totals, **options).verdict == "supported"


def test_a_system_on_another_test_changes_no_verdict():
    own = simulated(items=300).assign(level="usual")
    other = simulated({"C": 0.5}, items=900, level=["usual", "hot"])
    data = {"results": pd.concat([own, other]), "design": "level"}
    assert check("comparison", data, better="A", than="B").verdict == "supported"
    finding = check("requirement", data, system="A", at_least=0.65)
    assert finding.verdict == "supported"
    assert "nothing of 600 items" in finding.reservations[0]


def test_auditors_that_no_two_systems_share_are_not_taken_for_trials():
    results = simulated(items=300, auditor=["1", "2"])
    results["auditor"] = results["system"] + results["auditor"]
    finding = check("comparison", {"results": results, "design": "auditor"}, better="A")
    assert clears(finding) and finding.verdict == "inconclusive"


def test_a_metric_with_no_scale_cannot_win_by_its_blanks():
    results = simulated(TIED).assign(cost=[1, 9] * 100 + [4] * 200)
    results["cost"] = results["cost"].mask(results["cost"] == 9)
    data = {"results": results, "metrics": {"cost": {"higher_is_better": False}}}
    finding = check("aggregation", data, weights={"score": 1, "cost": 1}, winner="A")
    assert (finding.verdict, "`scale` of `cost`" in finding.remedy) == ("inconclusive", True)


@pytest.mark.parametrize(
    ("name", "options"),
    [("invariance", {}), ("requirement", {"statistic": "worst-case", "at_least": 0.68})],
)
def test_the_runs_of_a_probe_are_expected_too(name, options):
    results = simulated({"A": 0.85}, items=2000, runs=3, variant=["original", "typos"])
    typos = results["variant"] == "typos"
    results.loc[typos, "score"] *= np.random.default_rng(3).random(typos.sum()) < 0.82
    finding = check(name, results[~(typos & lost_failures(results, 0.7))], **options)
    assert check(name, results, **options).verdict == "refuted"
    assert clears(finding) and finding.verdict == "inconclusive"


@settings(max_examples=20)
@given(st.integers(1, 3), st.integers(1, 3), st.integers(1, 12))
def test_the_quick_view_of_a_whole_table_is_the_plain_one(runs_of_a, runs_of_b, items):
    results = simulated(items=items, runs=4)
    most = results["system"].map({"A": runs_of_a, "B": runs_of_b})
    scope = scope_of(results[results["run"] <= most])
    assert is_whole(scope.rows)
    assert not row_by_row(scope.rows, np.ones(2, dtype=bool), True, [], 0)


@pytest.mark.parametrize(
    ("name", "share"),
    [
        ("dependability", lambda place: 0.7 * (1 - place)),
        ("dominance", lambda place: 0.7 * (1 - place)),
        ("headroom", lambda place: 0.3),
        ("item-bias", lambda place: 0.9),
        ("workload", lambda place: 0.95),
    ],
)
def test_outages_hide_no_planted_defect(name, share):
    rng = np.random.default_rng(0)
    case = next(case for case in scenario(name).CASES if case.name.startswith("detection"))
    sample = case.draw(case.design, rng)
    results = sample.data["results"]
    places = results.groupby("system")["score"].mean().rank(pct=True)
    broke = rng.random(len(results)) < share(results["system"].map(places).astype(float))

    def verdict(status):
        table = results.assign(
            score=results["score"].mask(broke, 0), status=np.where(broke, status, "ok")
        )
        trial = judged(name, replace(sample, data={**sample.data, "results": table}))
        return trial.finding("medium").verdict

    assert (verdict("ok"), verdict("outage")) == ("supported", "inconclusive")


def test_a_gap_that_only_opposite_blanks_could_hide_is_a_reservation():
    north, south = [1] * 3000 + [0] * 2000, [1] * 2400 + [0] * 2600
    results = rows(A=north + south).assign(region=["north"] * 5000 + ["south"] * 5000)
    assert check("parity", results, by="region", stakes="medium").verdict == "refuted"
    results.loc[[*range(550), *range(9450, 10_000)], "score"] = np.nan
    assert "right in one group" in check("parity", results, by="region").reservations[-1]


def test_an_unnamed_winner_stays_the_same_in_every_retest():
    results = with_outages().assign(speed=0.5)
    results.loc[(results.system == "B") & (results.status == "ok"), "score"] = (
        np.arange((results.status == "ok").sum() - 2000) % 10 < 7
    ) * 1.0
    data = {"results": results, "metrics": {"speed": {"higher_is_better": True}}}
    finding = check("aggregation", data, weights={"score": 3, "speed": 1})
    assert clears(finding) and finding.verdict == "inconclusive"


@pytest.mark.parametrize(
    ("name", "options"), [("completeness", {}), ("item-quality", {"flawed": {"flaw": "yes"}})]
)
def test_nothing_is_supported_where_nearly_every_row_failed(name, options):
    results = simulated(items=400).assign(flaw="no", status="ok")
    assert check(name, results, **options).verdict == "supported"
    broke = results.assign(status=np.where(results.index % 20, "error", "ok"))
    assert "most of the rows failed" in check(name, broke, **options).summary


def test_a_facet_whose_runs_all_broke_is_not_covered():
    results = simulated(items=400)
    results["facet"] = np.where(results["item"] < "i00200", "near", "far")
    broke = results["facet"] == "far"
    failed = results.assign(
        score=results["score"].mask(broke, 0), status=np.where(broke, "outage", "ok")
    )
    verdicts = [check("coverage", t, facets=["near", "far"]).verdict for t in (results, failed)]
    assert verdicts == ["supported", "inconclusive"]


def test_past_the_score_stage_every_check_outlasts_failures_unless_documented():
    later = [found for found in built_in().values() if found.stage != "score"]
    exempt = {found.name for found in later if not found.outlasts_failures}
    assert exempt == {"baseline", "position-bias", "contamination", "diversity"}
