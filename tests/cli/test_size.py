import json
import math
import re
import shlex
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats
from statsmodels.stats.power import NormalIndPower, TTestPower

from tests.benchmarks.size.cases import CASES
from tests.benchmarks.size.worlds import World
from validity.engine.size.guesses import Guess, guessed
from validity.engine.size.targets import Target
from validity.stats.power import Design

JUDGED = World((0.7, 0.6), item=0.5, judge_agreement=0.9)


@pytest.fixture
def size(run):
    def size(flags):
        done = run("size", *shlex.split(flags), "--json")
        assert done.status == 0, done.text
        return json.loads(done.out)

    return size


def pilot(world, *design):
    world.data(np.random.default_rng(3), *design)["results"].to_csv("pilot.csv", index=False)


def test_a_lead_takes_what_the_textbook_says_and_more_over_two_rivals(size):
    effect = 0.05 / math.sqrt((0.7 * 0.3 + 0.65 * 0.35) / 2)
    two, three = (size(f"--lead 0.05 --rate 0.7 --systems {count}") for count in (2, 3))
    assert two["items"] == pytest.approx(
        NormalIndPower().solve_power(effect, None, 0.05, 0.8), 0.05
    )
    assert 1.15 < three["items"] / two["items"] < 1.35
    assert 0.8 <= three["power"] < 0.81


def test_graded_scores_take_about_what_a_paired_t_test_does(size):
    peer = TTestPower().solve_power(1 / (20 * math.sqrt(2 * 0.5)), None, 0.05, 0.8)
    found = size("--lead 1 --sd 20 --correlation 0.5 --scale 0,100")
    assert found["items"] == pytest.approx(peer, 0.08)


@pytest.mark.parametrize(("limit", "rate"), [(0.8, 0.87), (0.98, 0.995)])
def test_the_power_for_a_limit_is_that_of_the_exact_binomial_test(size, limit, rate):
    found = size(f"--at-least {limit} --rate {rate}")
    passes = np.arange(1, found["items"] + 1)
    shown = stats.beta.ppf(0.025, passes, found["items"] - passes + 1) > limit
    exact = stats.binom.pmf(passes[shown], found["items"], rate).sum()
    assert found["power"] == pytest.approx(exact, abs=0.002)


def test_the_cheapest_number_of_runs_is_that_of_the_textbook(size):
    """√(item's cost × variance within / (run's cost × variance between)), for two systems."""
    flags = "--lead 0.05 --run-correlation 0.5 --item-cost 32 --run-cost 1"
    found = size(flags)
    assert found["runs"] == pytest.approx(math.sqrt(32 / 2), abs=1)  # the optimum is flat
    assert found["cost"] == found["items"] * (32 + 2 * found["runs"])
    assert found["cost"] <= size(f"{flags} --runs 4")["cost"] < size(f"{flags} --runs 1")["cost"]


def test_with_the_items_settled_it_finds_the_runs_or_the_graders(size):
    for key, flags in (("runs", "--run"), ("graders", "--runs 1 --grader")):
        flags = f"--lead 0.1 {flags}-correlation 0.5"
        least = size(f"{flags} --items 300")[key]
        fewer, enough = (size(f"{flags} --{key} {n}")["items"] for n in (least - 1, least))
        assert enough <= 300 < fewer


def test_a_better_judge_or_more_items_save_labels(size):
    def labels(agreement, items):
        return size(f"--lead 0.1 --judge-agreement {agreement} --items {items}")["labels"]

    assert labels(0.95, 2000) < labels(0.85, 2000) < labels(0.85, 600) < 600


def test_dear_labels_are_traded_for_items(size):
    cheap, dear = (
        size(f"--lead 0.1 --judge-agreement 0.9 --item-cost 1 --label-cost {cost}")
        for cost in (0.1, 20)
    )
    assert dear["labels"] < cheap["labels"] <= cheap["items"] < dear["items"]


def test_a_pilots_labels_are_a_second_test_and_the_advice_on_them_can_be_pasted(size):
    pilot(JUDGED, 200, 1, 1, 60)
    plain = size("pilot.csv --lead 0.1")
    assert [one["shows"] for one in plain["targets"]][1].endswith("by people's labels too")
    flag = re.search("`(--scoring .*?)`", " ".join(plain["assumed"]))[1]
    assert size(f"pilot.csv --lead 0.1 {flag}")["labels"] < plain["labels"]


def test_an_argument_lends_its_keys_to_the_pilot(run, size):
    argument = {
        "format": 1,
        "title": "A pilot",
        "data": {"main": {"results": "pilot.csv", "cluster": "group", "planned": True}},
        "about": {"not": "C"},
        "claims": {"c": {"stage": "score", "says": "Fair."}},
    }
    Path("a.yaml").write_text(json.dumps(argument))
    assert "`validity audit a.yaml` gives its study plan" in run("size", "a.yaml").text
    pilot(World((0.7, 0.6, 0.5), group=0.2), 200)
    by_flags = size("pilot.csv --lead 0.1 --cluster group --where system!=C")
    assert size("a.yaml --lead 0.1") == by_flags
    assert by_flags["items"] > size("pilot.csv --lead 0.1 --where system!=C")["items"]


@pytest.mark.parametrize(
    ("flags", "mend"),
    [
        ("", "Give `--lead`"),
        ("--lead 0", "use `--no-worse-by 0.05`"),
        ("--lead 5", "write `--lead 0.05`"),
        ("--lead 0.0001", "Settle for a larger `--lead`"),
        ("--lead 0.05 --items 100", "It takes 1,"),
        ("--at-least 0.9 --rate 0.85", "The true score must lie above the limit"),
        ("--at-least 0.9", "Add `--rate`"),
        ("--lead 0.02 --judge-agreement 0.7 --labels 50", "Allow more `--labels`"),
        ("--lead 0.05 --label-cost 3", "`--judge-agreement 0.9`"),
        ("--lead nan", "Give a number"),
        ("pilot.csv --lead 0.1 --runs 3", "Leave out `--runs`"),
        ("pilot.csv --system B --than A", "claim less with `--no-worse-by`"),
        ("pilot.csv --lead 0.1 --scoring pass@2", "lower `k`"),
        ("votes.csv --lead 0.1", "this pilot has votes"),
    ],
)
def test_what_cannot_be_sized_has_a_mend(run, flags, mend):
    pilot(World((0.8, 0.4)), 40)
    votes = {"model_a": "A", "model_b": "B", "winner": ["model_a", "model_b"] * 20}
    pd.DataFrame(votes).to_csv("votes.csv", index=False)
    done = run("size", *flags.split())
    assert (done.status, mend in done.text) == (2, True), done.text


@settings(max_examples=15, derandomize=True, deadline=None)
@given(st.floats(0.02, 0.2), st.floats(0.3, 0.9), st.integers(30, 3000))
def test_more_items_never_lose_power(lead, rate, items):
    prospect = guessed(Target("lead", lead), Guess(rate, 3))
    assert prospect.power(Design(2 * items)) >= prospect.power(Design(items))


def test_studies_of_the_advised_size_pass_the_real_check_four_times_in_five():
    share, _ = CASES["guessed margin, graded"].measure(80)
    assert stats.binomtest(round(80 * share), 80, 0.8).pvalue > 0.01


def test_runs_that_cost_nothing_are_still_tried(run):
    assert run("size", "--lead", 0.1, "--items", 320, "--item-cost", 5).status == 0
