from tests.support import rows, simulated
from validity import audit


def leaders(results, **keys):
    return audit(results, data={"main": keys}).data[0].shows[0]


def test_a_lead_is_stated_no_more_widely_than_it_was_shown():
    assert leaders(simulated()) == "A is ahead of the other, by more than chance."
    assert leaders(simulated().assign(cost=1), metrics={"cost": {}}).startswith("On `score`, A is")
    blank = rows(A=[1] * 49 + [0, None], B=[1] + [0] * 50)
    assert leaders(blank).startswith("Among the answers that have")


def test_a_lead_that_one_bad_run_could_make_is_not_called_sure():
    results = simulated({"A": 0.8, "B": 0.8}, runs=3)
    results.loc[(results["system"] == "B") & (results["run"] == 2), "score"] = 0
    assert leaders(results).startswith("Either could be first. Whole runs differ")


def test_a_single_item_gets_no_interval_and_no_ranks():
    [score, _] = audit(rows(A=[0.9], B=[0.1])).scores
    assert (score.estimate, score.low, score.best_rank) == (0.9, None, None)


def test_uneven_runs_and_rows_that_are_missing_are_told():
    results = simulated(runs=3)
    uneven = results[(results["system"] == "B") | (results["run"] == 1)]
    assert audit(uneven).data[0].shows[1].endswith("in 1 to 3 runs.")
    assert audit(results[1:]).data[0].shows[-1] == "Some runs of A have no row."


def test_a_column_named_cluster_is_not_passed_over_in_silence():
    results = simulated().assign(cluster=lambda rows: rows["item"].str[-1])
    assert any("`--cluster cluster`" in note for note in audit(results).notes)
    declared = audit(results, data={"main": {"cluster": "cluster"}})
    assert not any("--cluster" in note for note in declared.notes)
