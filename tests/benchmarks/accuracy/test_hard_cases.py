"""Cases in which a simpler method gave false support, and the truths that they are held to."""

import numpy as np
import pytest
from scipy import stats

import validity
from tests.benchmarks.accuracy import AWKWARD, SMALL, USUAL, Sample, more_items, simulate
from tests.benchmarks.accuracy.replicate import judged
from tests.benchmarks.accuracy.scenarios.reruns import one_at_margin
from tests.benchmarks.accuracy.truth import error_covariance, passes_all, run_variance
from validity.stats.gstudy import feldt
from validity.stats.means import Means, Sampling


def test_a_clustered_score_near_the_ceiling_is_seldom_overstated():
    design = AWKWARD.but(scores=(0.97,))
    scores = np.array([simulate(design, seed).gold.ravel() for seed in range(600)])
    means = Means.of(scores, (0, 1), Sampling(design.cluster_of_items()))
    assert (means.plain[0] > 0.97).mean() < 0.025  # the hull with CR2 alone: 10%
    assert means.approximate


def test_shocks_to_whole_runs_do_not_pass_for_real_differences():
    def tied(seed, systems):
        design = USUAL.but(runs=3).spread(0.6, 0.6, systems)
        return simulate(design, seed, {"noise": 0.08}).results

    for seed in range(3):
        results = tied(seed, 10)
        assert validity.check("dependability", results).verdict != "supported"
        ranking = validity.check("ranking", results)
        assert ("Whole runs" in ranking.summary, ranking.estimate) == (True, 0)
    pairs = [{"results": tied(seed, 2)} for seed in range(40)]
    for name, options in (("comparison", {"better": "A"}), ("requirement", {"at_least": 0.6})):
        verdicts = [judged(name, Sample(data, options)).verdict("low") for data in pairs]
        assert verdicts.count("inconclusive") >= 36


def test_the_chance_of_hiding_a_shock_is_what_the_finding_says():
    rng, draw = np.random.default_rng(0), one_at_margin(3)
    trials = [judged("reruns", draw(USUAL.spread(0.6, 0.5, 3), rng)) for _ in range(150)]
    supported = [trial for trial in trials if trial.verdict("medium") == "supported"]
    stated = np.mean([trial.outcome.facts.noise.chance_to_miss(0.05) for trial in supported])
    assert len(supported) / len(trials) == pytest.approx(stated, abs=0.1)
    assert all(trial.finding("medium").approximate for trial in supported)


def test_systems_that_show_no_spread_get_the_noncentral_upper_limit():
    high = feldt(1 - 1 / 1.5, 1, 1.5, 9, 4491).high
    assert stats.ncf.cdf(1.5, 9, 4491, 9 * high / (1 - high)) == pytest.approx(0.025, rel=1e-3)


def test_the_true_values_match_a_large_simulation():
    design = AWKWARD.but(scores=(0.9, 0.7), items=60, runs=3, missing=0)
    gold = np.array([simulate(design, seed).gold[..., 0] for seed in range(4000)])
    assert np.cov(gold.mean(axis=(2, 3)).T) == pytest.approx(error_covariance(design), rel=0.1)
    assert gold[:, 1].min(axis=-1).mean() == pytest.approx(passes_all(design, 0.7, 3), abs=0.005)
    runs = simulate(SMALL.but(runs=4000), 0, {"noise": 0.05})
    expected = run_variance(runs, np.ones((3, 50), dtype=bool), [0.05] * 3)
    assert runs.gold.mean(axis=(1, 3)).var(axis=1) == pytest.approx(expected, rel=0.1)


def test_added_items_are_copies_of_whole_clusters():
    before = simulate(AWKWARD.but(missing=0), 0).data()
    after = more_items(Sample(before), {"items": 900}, np.random.default_rng(0)).data

    def clusters(data):
        scores = data["results"].merge(data["items"]).groupby("topic")["score"]
        return set(zip(scores.size(), scores.sum(), strict=True))

    assert clusters(after) == clusters(before)
    assert 1200 <= len(after["items"]) < 1310
    assert not after["results"].duplicated(["system", "item"]).any()
