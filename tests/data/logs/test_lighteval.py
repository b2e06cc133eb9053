import pandas as pd
import pytest
from pytest import approx

from tests.data.logs.helpers import copy_sample, read, reported, said, score, write

STAMP = "2024-01-01T00-00-00.1"


def test_tasks_keep_their_own_metric_and_averages_are_no_tasks(tmp_path):
    logs = read(copy_sample("lighteval", tmp_path))
    assert logs.results.groupby("task")["score"].mean().to_dict() == {
        "tiny:choice": 0.25,
        "tiny:text": 0.4,
    }
    assert reported(logs) == {"example/dummy-model": approx(4 / 13)}
    assert logs.results.set_index("item").loc["tiny:text/3", "score"] == 1
    assert said(logs, "reproduce 2 recorded aggregates")


def test_the_results_file_leads_to_the_details(tmp_path):
    assert len(read(next(copy_sample("lighteval", tmp_path).rglob("*.json"))).results) == 13


@pytest.mark.parametrize(
    "metrics", [[{"acc": 1.0}, {"acc": 0.0}], ["{'acc': np.float64(1.0)}", "{'acc': 0}"]]
)
def test_flat_files_of_older_versions(tmp_path, metrics):
    results = {"config_general": {"model_name": "org/m"}, "results": {"suite|t|5": {"acc": 0.5}}}
    write(tmp_path / f"results/org/m/results_{STAMP}.json", results)
    folder = tmp_path / f"details/org/m/{STAMP}"
    folder.mkdir(parents=True)
    frame = pd.DataFrame({"example": ["a", "b"], "full_prompt": "p", "metrics": metrics})
    frame.to_parquet(folder / f"details_suite_t_5_{STAMP}.parquet")
    logs = read(tmp_path)
    assert score(logs, task="t", few_shot=5) == reported(logs)["org/m"] == 0.5


def test_an_id_that_starts_again_in_another_split_is_another_item(tmp_path):
    samples = [("0", "a", 1.0), ("1", "b", 1.0), ("0", "c", 0.0)]
    for model, order in (("m", samples), ("n", samples[::-1])):
        folder = tmp_path / f"details/{model}/{STAMP}"
        folder.mkdir(parents=True)
        records = [
            {
                "doc": {"id": id, "query": query},
                "metric": {"acc": acc},
                "model_response": {"text": [""]},
            }
            for id, query, acc in order
        ]
        pd.DataFrame(records).to_parquet(folder / f"details_t_{STAMP}.parquet")
    logs = read(tmp_path)
    assert score(logs, system="m") == approx(2 / 3)
    assert sorted(logs.results.groupby("item")["score"].agg(list)) == [[0, 0], [1, 1], [1, 1]]
