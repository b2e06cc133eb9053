"""Totals on several benchmarks: how they are read, scored, compared and reported."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

import validity
from tests.support import ROOT, refusal, scope_of
from validity.engine.audit.suite import suite_of
from validity.report.compose import compose
from validity.report.writers import markdown
from validity.scoring import scores_of

CASES = ROOT / "tests/cases/scores"
PERCENT = {"metrics": {"score": {"scale": [0, 100]}}}


def totals(scores=None, **columns):
    """Each system's scores on X, Y and Z. None is a skipped benchmark."""
    scores = scores or {"A": (90, 80, 70), "B": (80, 70, 60)}
    rows = [
        {"system": system, "benchmark": benchmark, "score": score}
        for system, own in scores.items()
        for benchmark, score in zip("XYZ", own, strict=False)
        if score is not None
    ]
    return pd.DataFrame(rows).assign(**{"n": 1000, "shots": 5} | columns)


def check(name, results, keys=PERCENT, **options):
    return validity.check(name, {"results": results, "suite": "benchmark", **keys}, **options)


def exact(passes, items):
    return np.array(stats.binomtest(passes, items).proportion_ci()) * 100


@pytest.fixture(scope="module")
def bids():
    return validity.audit(CASES / "bids.csv")


def test_bids_are_compared_only_where_they_can_be(bids):
    suite = bids.data[0].suite
    compared = [pair for pair in suite.pairs if pair.lead is not None]
    assert [(p.benchmark, p.system, p.rival, p.lead, p.apart) for p in compared] == [
        ("KMMLU", "업체A", "업체C", 2.5, True)
    ]
    error = np.sqrt((64.2 * 35.8 + 61.7 * 38.3) / 35030)
    assert compared[0].low == pytest.approx(2.5 - 1.96 * error, abs=0.01)
    mmlu = {(p.system, p.rival): p for p in suite.pairs if p.benchmark == "MMLU"}
    assert mmlu["업체B", "업체A"].differing == mmlu["업체C", "업체A"].unstated == ["shots"]
    assert [score.estimate for score in bids.scores] == [78.275, None, None]
    assert all(claim.inference != "supported" for claim in bids.claims)
    assert bids.data[0].unread == []


def test_the_report_has_the_table_and_what_to_ask_each_vendor(bids):
    text = markdown.write(compose(bids), ())
    text = text.decode() if isinstance(text, bytes) else text
    assert "| 업체B | 79.9 | 66.0 | – | 82.1 | – |" in text
    assert bids.data[0].ask_for[1] == (
        "From 업체B: its score on KoBEST; the number of items (`n`) behind HAE-RAE and KMMLU; a "
        "new figure on HAE-RAE, KMMLU and MMLU, with `shots` at 5."
    )
    assert "There is no figure for 업체B (KoBEST) and 업체C (HAE-RAE)." in text


@pytest.mark.parametrize("keys", [{}, {"suite": "benchmark"}, {"columns": {"item": "benchmark"}}])
def test_the_system_that_skipped_the_hard_benchmark_is_not_first(keys):
    audit = validity.audit(CASES / "skipped-benchmark.csv", data={"main": keys})
    assert [(score.system, score.estimate) for score in audit.scores] == [("A", 70), ("B", None)]
    assert audit.claim("leader").says.startswith("A is")


@pytest.mark.parametrize("name", ["task", "Exam", "시험", "Data set"])
def test_nor_is_it_under_another_name_or_layout(name):
    skipping = totals({"A": (90, 50), "B": (95, None)}).drop(columns=["n", "shots"])
    long = scope_of(skipping.rename(columns={"benchmark": name}), columns={"item": name})
    sheet = skipping.pivot(index="system", columns="benchmark", values="score")
    assert scores_of(long).order == scores_of(scope_of(sheet, layout="by-system")).order == [0, 1]


def test_an_unscored_answer_is_no_skipped_benchmark():
    results = totals({"A": (0.9, 0.5), "B": (0.95, None)}).rename(columns={"benchmark": "task_id"})
    assert scores_of(scope_of(results)).order == [1, 0]


@settings(max_examples=20, deadline=None, derandomize=True)
@given(
    st.lists(st.integers(11, 99), min_size=9, max_size=9),
    st.integers(0, 2),
    st.booleans(),
    st.booleans(),
)
def test_skipping_or_blanking_never_helps(figures, skipped, blank, lower_is_better):
    keys = {"metrics": {"score": {"scale": [0, 100], "higher_is_better": not lower_is_better}}}
    whole = totals(dict(zip("ABC", np.reshape(figures, (3, 3)) * 1.0, strict=True)))
    less = whole.drop(index=skipped)
    less = whole.assign(score=less["score"]) if blank else less
    places = [scores_of(scope_of(t, **keys)).order.index(0) for t in (whole, less)]
    assert places[1] >= places[0]
    for name, options in (
        ("comparison", {"better": "A", "than": "B"}),
        ("requirement", {"system": "A", "at_least": 1}),
        ("requirement", {"at_least": 1, "where": {"benchmark": "XYZ"[skipped]}}),
    ):
        assert check(name, less, keys, **options).verdict == "untested"


def test_one_benchmark_has_exact_limits_and_an_average_combines_them():
    results = totals({"A": (90, 40)}, n=[30, 200])
    one = check("requirement", results, at_least=50, where={"benchmark": "X"})
    assert (one.low, one.high) == pytest.approx(exact(27, 30))
    reaches = np.abs([exact(27, 30) - 90, exact(80, 200) - 40])
    for mix, shares in ((None, [0.5, 0.5]), ({"X": 3, "Y": 1}, [0.75, 0.25])):
        keys = PERCENT | ({"weights": {"by": "benchmark", "mix": mix}} if mix else {})
        found = check("requirement", results, keys, at_least=50)
        below, above = np.hypot(*(reaches * np.array(shares)[:, None]))
        mean = np.dot(shares, [90, 40])
        assert (found.estimate, found.low, found.high) == pytest.approx(
            (mean, mean - below, mean + above)
        )


@pytest.mark.parametrize(
    ("n", "se", "limits", "approximate"),
    [
        (None, 2, exact(320, 400), True),
        (100, 0.1, exact(80, 100), False),
        (900, 4, exact(80, 100), False),
    ],
)
def test_a_standard_error_can_widen_what_the_count_gives_and_never_narrows_it(
    n, se, limits, approximate
):
    results = pd.DataFrame([{"system": "A", "score": 80, "n": n, "se": se}])
    found = validity.check("requirement", {"results": results, **PERCENT}, at_least=50)
    assert (found.low, found.high) == pytest.approx(limits)
    assert found.approximate is approximate


def test_with_no_bounds_a_standard_error_gives_normal_limits():
    results = pd.DataFrame({"system": ["A", "B"], "score": [1250, 1200], "se": [3, 4]})
    found = validity.check("comparison", results, better="A")
    assert (found.low, found.approximate) == (pytest.approx(50 - 1.959964 * 5), True)


CLAIMS = {
    "precision": {},
    "ranking": {},
    "comparison": {"better": "A"},
    "requirement": {"at_least": 50},
}


@pytest.mark.parametrize("name", CLAIMS)
def test_claims_are_supported_or_name_what_is_lacking(name):
    assert check(name, totals(), **CLAIMS[name]).verdict == "supported"
    last = [1000] * 5 + [None]
    for results, said in (
        (totals(n=last), "The total of B (Z) does not say of how many items"),
        (totals(n=last, se=0.004), "too small to be on the score's scale"),
        (totals(n=last, se=[1] * 5 + [20]), "says little so near an end"),
        (totals(score=[90, 80, 70, 80, 70, 0.6]), "B (Z) may be a fraction"),
        (totals().iloc[:5], "no figure for B (Z)"),
    ):
        found = check(name, results, **CLAIMS[name])
        assert found.verdict == "untested"
        assert said in found.summary
    assert "`where: {benchmark: [X, Y]}`" in found.remedy
    assert (
        check(name, results, where={"benchmark": ["X", "Y"]}, **CLAIMS[name]).verdict == "supported"
    )


def test_a_small_percentage_is_confirmed_by_its_sign():
    results = totals(score=["90%", "80%", "70%", "80%", "70%", "0.6%"])
    assert check("comparison", results, better="A").verdict == "supported"


@pytest.mark.parametrize("name", ["comparison", "ranking"])
@pytest.mark.parametrize(
    ("column", "usual", "odd"),
    [("shots", 5, 0), ("shots", 5, None), ("Num Fewshot", 5, 32), ("prompt", "plain", "CoT")],
)
def test_conditions_must_agree_on_each_benchmark(name, column, usual, odd):
    results = totals().drop(columns="shots")
    found = check(name, results.assign(**{column: [usual] * 5 + [odd]}), **CLAIMS[name])
    assert found.verdict == "untested"
    assert found.summary.startswith("The figures on Z cannot be compared")
    alike = results.assign(**{column: [usual, usual, odd] * 2})
    assert check(name, alike, **CLAIMS[name]).verdict == "supported"
    assert check("screening", alike).verdict == "supported"


def test_what_is_taken_on_trust_is_a_reservation():
    assert check("comparison", totals(), better="A").reservations == []
    for results, keys, said in (
        (totals(shots=None), PERCENT, "No condition"),
        (totals(n=[1000] * 5 + [500]), PERCENT, "different numbers of items on Z"),
        (totals(), {}, "approximate"),
    ):
        (reservation,) = check("comparison", results, keys, better="A").reservations
        assert said in reservation


def test_a_lead_on_every_benchmark_names_the_one_in_doubt():
    results = totals({"A": (82, 50), "B": (79, 40)}, n=[14000, 100] * 2)
    found = check("comparison", results, better="A", by="benchmark")
    assert found.verdict == "inconclusive"
    assert "cannot be told apart in Y" in found.instead


def test_benchmarks_are_no_sample_of_items():
    for name in ("completeness", "dependability", "item-quality", "headroom"):
        assert check(name, totals()).verdict == "untested"


def test_the_table_rarely_tells_tied_systems_apart():
    rng, wrong = np.random.default_rng(0), 0
    for _ in range(100):
        scores = dict(zip("ABCD", rng.binomial(200, [0.9, 0.6, 0.3], (4, 3)) / 2, strict=True))
        suite = suite_of(scope_of(totals(scores, n=200), suite="benchmark", **PERCENT))
        wrong += any(pair.apart for pair in suite.pairs)
    assert suite.tests == 18
    assert stats.binom.sf(wrong - 1, 100, 0.05) > 0.05


def test_each_layout_and_spelling_gives_the_same():
    long = totals()
    wide = long.pivot(index=["benchmark", "n", "shots"], columns="system", values="score")
    sheet = long.pivot(index=["system", "n", "shots"], columns="benchmark", values="score")
    average = pd.DataFrame([{"system": "A", "benchmark": "Average", "score": 81.5}])
    found = [
        check("comparison", results, PERCENT | keys, better="A")
        for results, keys in (
            (long, {}),
            (long.iloc[::-1].assign(n="1,000", shots=["5", "5.0"] * 3), {}),
            (pd.concat([long, average], ignore_index=True), {}),
            (wide.reset_index(), {"layout": "wide"}),
            (sheet.reset_index().rename(columns={"X": "Reasoning"}), {"layout": "by-system"}),
        )
    ]
    assert len({(f.verdict, f.estimate, f.low, f.high) for f in found}) == 1


def test_totals_on_different_benchmarks_are_not_compared_as_one():
    results = totals({"A": (90,), "B": (None, 40)})
    assert (
        validity.check("comparison", {"results": results, **PERCENT}, better="A").verdict
        == "untested"
    )


@pytest.mark.parametrize(
    ("results", "keys", "said"),
    [
        (totals(), {"suite": "benchmrk"}, "Did you mean `benchmark`?"),
        (totals(benchmark=["X", "Y", ""] * 2), {}, "row 3: The row has no benchmark."),
        (totals(item=range(6)), {"suite": "benchmark"}, "`suite` is for totals"),
        (totals(n=2.5), {}, "`n` is 2.5"),
        (totals(se=-1), {}, "`se` is -1"),
        (totals(se=60), PERCENT, "in the units of the score"),
        (totals(score="64.2 (5-shot)"), {"suite": "benchmark"}, "Fill in this table"),
        (totals(benchmark=list("XYYXYZ")), {}, "(system `A` and benchmark `Y`)"),
        (totals().rename(columns={"benchmark": "exam"}), {}, "(`--suite exam`)"),
    ],
)
def test_bad_input_is_named(results, keys, said):
    assert said in refusal(scope_of, results, **keys)
