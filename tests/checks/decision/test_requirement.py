import numpy as np
import pandas as pd
import pytest

import validity
from tests.support import refusal, rows, simulated
from validity import check


def test_the_worst_system_decides_unless_one_is_named():
    finding = check("requirement", simulated(), at_least=0.65)
    assert finding.verdict == "refuted"
    assert "met by A" in finding.instead
    assert check("requirement", simulated(), system="A", at_least=0.65).verdict == "supported"


def test_no_critical_failure_in_a_few_items_bounds_the_rate_loosely():
    options = {"statistic": "share-below", "below": 0.25, "at_most": 0.05}
    finding = check("requirement", rows(A=[0.9] * 20), **options)
    assert (finding.high, finding.verdict) == (pytest.approx(0.168, abs=0.0005), "inconclusive")
    assert (
        check("requirement", rows(A=[0.9] * (20 + finding.more["items"])), **options).verdict
        == "supported"
    )


@pytest.mark.parametrize(
    "options",
    [
        {"at_least": 0.9},
        {"statistic": "share-below", "below": 0.5, "at_most": 0.1},
        {"statistic": "quantile", "q": 0.1, "at_least": 0.9},
    ],
)
def test_support_must_survive_unscored_rows(options):
    scores = list(np.linspace(0.95, 1, 300))
    assert check("requirement", rows(A=scores), **options).verdict == "supported"
    assert check("requirement", rows(A=scores + [None] * 60), **options).verdict == "inconclusive"


def test_a_quantile_needs_no_scale():
    results = rows(A=[1] * 200).assign(latency=np.arange(200) + 1.0)
    finding = check(
        "requirement", results, metric="latency", statistic="quantile", q=0.95, at_most=199
    )
    assert (finding.estimate, finding.verdict, finding.approximate) == (190, "supported", False)


def test_the_worst_case_takes_each_items_worst_variant():
    results = rows(A=[1, 1, 0, 1, 0, 1]).assign(item=list("aabbcc"), variant=["original", "x"] * 3)
    assert check(
        "requirement", results, statistic="worst-case", at_least=0.5
    ).estimate == pytest.approx(1 / 3)


def test_pass_to_the_k_is_never_extrapolated():
    finding = check("requirement", simulated(runs=3), statistic="pass^k", k=4, at_least=0.1)
    assert finding.verdict == "untested"


def test_a_limit_in_the_wrong_units_is_refused():
    options = {"statistic": "share-below", "below": 0.5, "at_most": 5}
    assert "5% as 0.05" in refusal(check, "requirement", simulated(), **options)


@pytest.mark.parametrize(("k", "published"), [(1, 0.420), (2, 0.273), (3, 0.220), (4, 0.200)])
def test_pass_to_the_k_on_tau_bench(shared, k, published):
    results = shared / "data/tau_bench_airline/results.csv"
    finding = check("requirement", results, statistic="pass^k", k=k, at_least=0.5)
    assert finding.estimate == pytest.approx(published, abs=0.0005)


def test_a_limit_that_favours_the_worse_system_is_a_reservation():
    assert "worse system" in check("requirement", simulated(), at_most=0.95).reservations[0]
    assert not check(
        "requirement", simulated(), statistic="share-below", below=1, at_most=0.9
    ).reservations


@pytest.mark.parametrize(
    "options", [{"at_least": 0}, {"statistic": "share-below", "below": 1, "at_most": 1}]
)
def test_so_is_a_limit_that_any_system_meets(options):
    assert "Any system" in check("requirement", simulated(), **options).reservations[0]


def test_the_worst_case_counts_a_variant_that_only_the_rivals_met():
    results = simulated({"A": 0.9, "B": 0.9}, items=500, variant=["original", "typos"])
    spared = results[(results["system"] == "B") | (results["variant"] == "original")]
    spared = pd.concat([spared, results[results["variant"] == "typos"].head(1)])
    finding = check("requirement", spared, system="A", statistic="worst-case", at_least=0.85)
    assert (finding.low > 0.85, finding.verdict) == (True, "inconclusive")


@pytest.mark.parametrize("deleted", [False, True])
def test_a_rival_that_fails_spares_no_system_the_test_of_its_unknown_results(deleted):
    results = rows(A=[1] * 200 + [None] * 200, B=[0, 1] * 200, C=[1] * 400)
    found = validity.check("requirement", results.dropna() if deleted else results, at_least=0.8)
    meets = {row["system"]: row["meets it"] for row in found.tables["systems"]}
    assert meets == {"A": "not shown", "B": "no", "C": "yes"}
