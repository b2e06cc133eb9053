"""What a data set was made from, and what nothing read."""

import pandas as pd

from tests.support import rows, scope_of


def test_origins_and_the_name_of_the_score():
    results = pd.DataFrame(
        {"Model": "A", "set": "x", "id": [1, 2], "WER": 0.1, "Score": 1, "Err": None, "Note": "n"}
    )
    dataset = scope_of(results, columns={"score": "wer", "item": ["set", "id"]}).dataset
    assert dataset.origins == {
        "system": ["model"],
        "item": ["set", "id"],
        "score": ["wer"],
        "status": ["err"],
    }
    assert dataset.score_name == "WER"
    assert (dataset.unread([]), dataset.unread(["note", "score"])) == (["Score", "Note"], ["Score"])


def test_the_systems_of_a_wide_table_are_read():
    wide = pd.DataFrame({"item": ["a", "b"], "A": [1, 0], "B": [0, 0], "Topic": "t"})
    dataset = scope_of(wide, layout="wide").dataset
    assert (dataset.origins["score"], dataset.score_name) == (["a", "b"], "score")
    assert dataset.unread([]) == ["Topic"]


def test_columns_sheets_and_tables_are_listed(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    results = rows(A=[1, 0]).assign(Cost=2, split="test", cached=False)
    with pd.ExcelWriter("results.xlsx") as book:
        results.to_excel(book, sheet_name="Scores", index=False)
        pd.DataFrame({"remark": ["x"]}).to_excel(book, sheet_name="Notes", index=False)
    items = pd.DataFrame({"id": results["item"], "Difficulty": 1, "repo": "r", "cost": 3})
    items.to_csv("items.csv", index=False)
    for name in ("systems.csv", "other.csv"):
        results[["system"]].head(1).to_csv(name, index=False)
    keys = {"items": "items.csv", "cluster": "repo", "where": {"split": "test"}}
    dataset = scope_of("results.xlsx", **keys).dataset
    assert dataset.unread(["cost"]) == [
        "Difficulty (in items.csv)",
        "cost (in items.csv)",
        "Notes (a sheet of results.xlsx)",
        "systems.csv",
    ]
    assert dataset.unread_files == ["systems.csv"]
    assert scope_of(".", **keys).dataset.unread_files == ["other.csv", "systems.csv"]
    assert scope_of("res*.xlsx").dataset.unread_files == ["items.csv", "systems.csv"]
