"""On degenerate data no check may crash, put NaN in the record, or support on no evidence."""

import json

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import validity
from tests.support import simulated
from validity.checks.registry import built_in

# Each check with options that it can use on `benchmark`.
OPTIONS = {
    "screening": [{}],
    "completeness": [{}],
    "failures": [{}],
    "protocol": [{"fixed": "temperature"}],
    "reported-scores": [{"reported": "outside"}],
    "agreement": [{"against": "human"}, {}],
    "rescore": [{"scorer": "exact"}],
    "item-quality": [{"flawed": {"flaw": "no"}}, {}],
    "coverage": [{"facets": ["a", "b"]}],
    "diversity": [{"text": "text"}],
    "invariance": [{}, {"relative": True}, {"over": "judge"}],
    "length-bias": [{"length": "length", "against": "human"}],
    "position-bias": [{"chose_first": "human"}],
    "self-bias": [{"role": "judge"}],
    "item-bias": [{"by": "facet", "group": "a"}],
    "baseline": [{"system": "A"}],
    "contamination": [{"text": "text", "corpus": __file__}],
    "known-groups": [{"by": "kind", "higher": "x"}],
    "dominance": [{"over": "judge"}],
    "convergence": [{"same": "outside"}, {"same": "outside", "beyond": "length"}],
    "subscores": [{}],
    "short-form": [{}],
    "precision": [{}],
    "comparison": [{"better": "A"}, {"better": "A", "by": "facet"}, {"equivalent": ["A", "B"]}],
    "ranking": [{}, {"top": 2}],
    "dependability": [{}, {"absolute": True, "crossed": "run"}],
    "reruns": [{}],
    "headroom": [{}],
    "criterion": [{"outcome": "outside"}],
    "workload": [{"by": "facet", "mix": {"a": 1, "b": 3}}],
    "requirement": [
        {"at_least": 0.3},
        {"statistic": "quantile", "q": 0.5, "at_least": 0.3},
        {"statistic": "share-below", "below": 0.5, "at_most": 0.6},
        {"statistic": "pass^k", "k": 2, "at_least": 0.1},
        {"statistic": "worst-case", "at_least": 0.1},
    ],
    "calibration": [{"confidence": "confidence"}],
    "aggregation": [{"weights": {"score": 1, "human": 1}, "winner": "A"}],
    "matrix": [{"by": "facet", "show": ["score", "human"]}],
    "parity": [{"by": "facet"}],
}
# Counts that describe the data at hand, and need neither many items nor any score.
NEED_NO_SCORE = {"protocol", "diversity", "contamination", "item-quality", "position-bias"}
COUNTS = NEED_NO_SCORE - {"position-bias"} | {
    "screening",
    "completeness",
    "failures",
    "reported-scores",
    "rescore",
    "matrix",
    "coverage",
}


def benchmark(seed):
    results = simulated(
        {"A": 0.8, "B": 0.5, "C": 0.3}, 24, 2, seed, judge=["A", "B"], variant=["original", "v"]
    )
    rng, number = np.random.default_rng(seed), results["item"].str[1:].astype(int)
    return results.assign(
        status="ok",
        temperature=0,
        human=results["score"].where(rng.random(len(results)) < 0.9, 1 - results["score"]),
        length=rng.integers(1, 99, len(results)),
        confidence=rng.random(len(results)),
        response=results["score"].astype(str),
        expected="1.0",
        facet=np.where(number % 2, "b", "a"),
        group=number % 6,
        flaw="no",
        text=[
            f"question {n} asks about {n * n} of {n % 7} things, and no more than that"
            for n in number
        ],
        kind=np.where(results["system"] == "A", "x", "y"),
        outside=results["system"].map({"A": 0.8, "B": 0.5, "C": 0.3}),
    )


DAMAGE = {
    "one system": lambda r: r[r["system"] == r["system"].iloc[0]],
    "one item": lambda r: r[r["item"] == r["item"].iloc[0]],
    "one cluster": lambda r: r.assign(group=0),
    "one of each": lambda r: r.drop_duplicates(["system", "item"]),
    "constant scores": lambda r: r.assign(score=1.0, human=1.0),
    "all zero": lambda r: r.assign(score=0.0),
    "no shared items": lambda r: r.assign(item=r["system"] + r["item"]),
    "all rows failed": lambda r: r.assign(score=np.nan, status="error"),
    "one system failed": lambda r: r.assign(score=r["score"].mask(r["system"] == "A")),
    "no scale": lambda r: r.assign(score=r["score"] * 1e6 + 5),
    "blank attributes": lambda r: r.assign(
        human=np.nan, length=np.nan, confidence=np.nan, outside=np.nan, text=""
    ),
    "sparse": lambda r: r.sample(max(len(r) // 12, 1), random_state=0),
}


def findings(results, clustered):
    """Of every check that accepts its options. A refusal is a proper answer too."""
    keys = {"results": results, "metrics": {"human": {"higher_is_better": True}}}
    entries = [{"check": name, **options} for name, some in OPTIONS.items() for options in some]
    while True:
        claims = {"all": {"stage": "score", "says": "All is well.", "evidence": entries}}
        argument = {
            "format": 1,
            "title": "T",
            "use": {"stakes": "low"},
            "data": {"main": {}},
            "claims": claims,
        }
        try:
            audit = validity.audit(
                argument, data={"main": keys | ({"cluster": "group"} if clustered else {})}
            )
            break
        except validity.InputError as error:
            refused = {problem.key[3] for problem in error.problems}
            entries = [entry for place, entry in enumerate(entries) if place not in refused]
    text = json.dumps(audit.model_dump(mode="json"), allow_nan=False)
    assert not {"nan", "inf", "-inf", "nan%"} & set(
        text.replace('"', " ").replace(").", " ").replace(",", " ").split()
    )
    return [finding for finding in audit.claims[0].findings if finding.check]


def supported(found):
    return {finding.check for finding in found if finding.verdict == "supported"}


def test_every_check_is_tried_here():
    assert {finding.check for finding in findings(benchmark(0), False)} == set(built_in())


@pytest.mark.parametrize("damage", DAMAGE)
def test_each_kind_of_damage(damage):
    found = findings(DAMAGE[damage](benchmark(0)), clustered=damage == "one cluster")
    assert all(finding.remedy for finding in found if finding.verdict != "supported")
    allowed = {
        "all rows failed": NEED_NO_SCORE,
        "one item": COUNTS,
        "one cluster": COUNTS,
        "no shared items": set(OPTIONS) - {"completeness", "protocol", "comparison", "ranking"},
        "one system": set(OPTIONS)
        - {"comparison", "ranking", "dependability", "dominance", "known-groups", "aggregation"},
        "constant scores": set(OPTIONS)
        - {"agreement", "ranking", "dependability", "dominance", "reruns", "headroom"},
    }
    assert supported(found) <= allowed.get(damage, set(OPTIONS))


@settings(max_examples=25)
@given(
    st.integers(0, 1000),
    st.lists(st.sampled_from(list(DAMAGE)), min_size=2, max_size=3),
    st.booleans(),
)
def test_several_kinds_at_once(seed, damages, clustered):
    results = benchmark(seed)
    for damage in damages:
        results = DAMAGE[damage](results)
    found = findings(results, clustered)
    if results["score"].isna().all():
        assert supported(found) <= NEED_NO_SCORE


def test_totals_alone_support_nothing_that_needs_items():
    totals = (
        benchmark(0).drop_duplicates("system").drop(columns=["item", "run", "judge", "variant"])
    )
    assert supported(findings(totals, False)) <= COUNTS | {"aggregation"}


@pytest.mark.parametrize("column", ["score", "human", "length", "confidence"])
def test_an_infinity_is_refused_by_name(column):
    results = benchmark(0).astype({column: float})
    results.loc[3, column] = np.inf
    options = {"confidence": ("calibration", {"confidence": "confidence"})}.get(
        column, ("length-bias", OPTIONS["length-bias"][0])
    )
    with pytest.raises(validity.InputError, match=f"row 4: The {column} `inf`"):
        validity.check(options[0], pd.DataFrame(results), **options[1])
