"""Each method against another package's figures, on public data."""

import json

import pandas as pd
import pytest

import validity
from tests.support import scope_of
from validity.scoring import scores_of


def expected(shared, case, name):
    found = json.loads((shared / "oracles/public" / case / "expected.json").read_text())
    return found["results"][name]["values"]


def by_system(scope):
    return dict(zip(scope.systems, scores_of(scope).estimate, strict=True))


@pytest.mark.parametrize("k", [1, 2, 5, 10])
def test_pass_at_k_and_its_standard_error(shared, k):
    table = pd.read_csv(shared / "data/cruxeval_samples/results.csv.gz").query("task == 'output'")
    due = expected(shared, "cruxeval_samples", "pass_at_k")["output"][str(k)]
    for results in (table, table.drop(columns="run")):
        each = scores_of(scope_of(results, scoring=f"pass@{k}")).each
        assert each.estimate[0] == pytest.approx(due["estimate"], abs=1e-10)
        assert each.standard_error[0] == pytest.approx(due["se"], rel=0.01)
    assert k != 5 or round(each.estimate[0], 5) == 0.40287


@pytest.fixture(scope="module")
def curekart(shared):
    return pd.read_csv(shared / "data/hint3/results.csv.gz").query("task == 'curekart'")


@pytest.mark.parametrize(
    ("method", "theirs"), [("mcc", "mcc"), ("macro-f1", "macro_f1_gold_classes")]
)
def test_scores_of_classes(shared, curekart, method, theirs):
    due = expected(shared, "hint3", "points")["curekart"]
    found = by_system(scope_of(curekart, scoring=method))
    assert found == pytest.approx({system: due[system][theirs] for system in due}, abs=1e-10)
    assert method != "mcc" or round(found["haptik"], 4) == 0.3748


def test_macro_f1_follows_the_list_of_classes(shared, curekart):
    own = curekart.query("system == 'bert'")
    scoring = {"method": "macro-f1", "classes": sorted({*own["label"], *own["prediction"]})}
    due = expected(shared, "hint3", "points")["curekart"]["bert"]["macro_f1"]
    assert by_system(scope_of(own, scoring=scoring))["bert"] == pytest.approx(due)


def test_a_paired_lead_in_mcc_is_near_the_bootstrap(shared, curekart):
    data = {"results": curekart, "scoring": "mcc"}
    finding = validity.check("comparison", data, better="haptik", than="dialogflow")
    due = expected(shared, "hint3", "paired_mcc")
    assert finding.estimate == pytest.approx(due["difference"])
    assert (finding.low, finding.high) == pytest.approx((due["lower"], due["upper"]), abs=0.008)


@pytest.mark.parametrize(
    ("method", "as_share", "published"),
    [
        ("bleu", lambda due: due["score"] / 100, 0.30153),
        ("chrf", lambda due: due / 100, 0.60424),
        ("wer", lambda due: due["wer"], 0.61314),
    ],
)
def test_scores_of_texts_with_references_in_the_items_table(shared, method, as_share, published):
    folder, systems = shared / "data/ted_ende", ["Facebook-AI", "Nemo"]
    keys = {"items": str(folder / "items.csv"), "where": {"system": systems}}
    found = by_system(scope_of(folder / "results.csv.gz", scoring=method, **keys))
    due = expected(shared, "ted_ende", method)
    assert found == pytest.approx({system: as_share(due[system]) for system in systems}, abs=1e-9)
    assert round(found["Facebook-AI"], 5) == published


def test_cost_per_success(shared):
    scoring = {"method": "ratio", "of": "cost", "to": "score"}
    found = by_system(scope_of(shared / "data/swebench_verified/results.csv", scoring=scoring))
    assert [round(v, 3) for name, v in found.items() if name.startswith("Claude 4 Opus")] == [1.673]


def test_sixty_labels_hold_what_all_the_labels_give(shared):
    table, scoring = (
        pd.read_csv(shared / "data/nq301/results.csv"),
        {"method": "corrected", "against": "human"},
    )
    few = table.assign(human=table["human"].where(table["draw"] <= 60))
    scope = scope_of(few, scoring=scoring, columns={"score": "gpt4"})
    by_where = scoring | {"where": {"draw": list(range(1, 61))}}
    assert by_system(scope_of(table, scoring=by_where, columns={"score": "gpt4"})) == by_system(
        scope
    )
    own = scores_of(scope).each[scope.systems.index("InstructGPT-fewshot")]
    by_labels_alone = expected(shared, "nq301", "labels_only")["InstructGPT-fewshot"]
    assert own.low < 0.757 < own.high
    assert own.high - own.low < by_labels_alone["upper"] - by_labels_alone["lower"]
