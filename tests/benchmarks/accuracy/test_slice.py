"""A few replications of every case. They catch a scenario that breaks, or a gross error."""

import pytest
from scipy import stats

from tests.benchmarks.accuracy import cache
from tests.benchmarks.accuracy.cases import DESIGNS, checks_with_scenarios, scenario
from tests.benchmarks.accuracy.rates import TARGETS, rates
from tests.benchmarks.accuracy.replicate import replicate
from tests.benchmarks.accuracy.table import PAGE, page, read_rates
from validity.checks.registry import built_in

REPLICATIONS = {"errors": 2, "detection": 3, "clean": 2, "advice": 1}


def test_every_check_has_a_scenario_and_measured_rates():
    assert set(checks_with_scenarios()) == set(built_in()) == {rate.check for rate in read_rates()}


@pytest.mark.parametrize("check", checks_with_scenarios())
def test_a_slice_is_no_worse_than_the_targets_or_the_stated_misses(check):
    cases = scenario(check).CASES
    assert {"detection", "clean"} <= {case.kind for case in cases}
    assert len({case.name for case in cases}) == len(cases)
    stated = {(r.measure, r.design, r.note): r for r in read_rates() if r.check == check}
    wrong, allowed, count = 0, 0, 0
    for case in cases:
        outcomes = [replicate(check, case, index) for index in range(REPLICATIONS[case.kind])]
        if any(outcome.get("figures", [None] * 3)[1] is not None for outcome in outcomes):
            assert set(DESIGNS) <= {case.design_name for case in cases}, "it has an interval"
        for rate in rates(check, case, outcomes):
            known = stated.get((rate.measure, rate.design, rate.note))
            bar = known.rate if known and not known.met else TARGETS[rate.measure]
            share = bar if rate.is_error_rate else 1 - bar
            own = rate.count if rate.is_error_rate else len(outcomes) - rate.count
            assert stats.binom.sf(own - 1, len(outcomes), share) > 0.001, case.name
            wrong, allowed = wrong + own, allowed + share * len(outcomes)
            count += len(outcomes)
    assert stats.binom.sf(wrong - 1, count, allowed / count) > 0.01


def test_the_page_shows_the_measured_rates():
    assert PAGE.read_text(encoding="utf-8") == page(read_rates())


def test_a_run_resumes_unless_its_figures_or_code_have_changed(tmp_path, monkeypatch):
    case, made, figure = scenario("coverage").CASES[0], [], 0

    def counting(check, case, index):
        made.append(index)
        return {"figure": figure}

    def computed(count):
        made.clear()
        assert len(cache.outcomes("coverage", case, count, folder=tmp_path)) == count
        return made[cache.REPLAYED :]

    monkeypatch.setattr(cache, "replicate", counting)
    assert computed(6) == [4, 5]
    assert computed(8) == [6, 7]
    figure = 1
    assert computed(8) == [4, 5, 6, 7]
    monkeypatch.setattr(cache.inspect, "getsource", lambda module: "changed = 1")
    assert computed(8) == [4, 5, 6, 7]
