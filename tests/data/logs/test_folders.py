import json
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

from tests.data.logs.helpers import (
    SAMPLES,
    copy_sample,
    inspect_log,
    load,
    read,
    refusal,
    reported,
    said,
    score,
    scores,
    write,
)
from validity.data.logs import holds_logs, read_logs
from validity.data.logs.source import MOST_NESTING

TABLE = pd.DataFrame({"model": "m", "doc_id": [1, 2], "resolved": True, "success": 1, "score": 0.5})


def test_plain_tables_are_not_logs(tmp_path):
    TABLE.to_csv(tmp_path / "a.csv")
    TABLE.to_csv(tmp_path / "a.csv.gz")
    TABLE.to_excel(tmp_path / "a.xlsx")
    TABLE.to_parquet(tmp_path / "details_a.parquet")
    TABLE.to_json(tmp_path / "a.jsonl", orient="records", lines=True)
    for orient in ("records", "columns", "index", "split", "table"):
        TABLE.to_json(tmp_path / f"{orient}.json", orient=orient)
    write(tmp_path / "wrapped.json", {"version": 1, "results": TABLE.to_dict("records")})
    assert not any(holds_logs(path) for path in [tmp_path / "absent", *tmp_path.iterdir()])
    shutil.copy(SAMPLES / "lighteval.tar.gz", tmp_path)
    assert not holds_logs(tmp_path)


def test_a_log_is_known_by_content_whatever_its_name_or_the_order_of_its_keys(tmp_path):
    log = inspect_log(["C", "I"] * 1000)
    (tmp_path / "saved.txt").write_text(json.dumps(dict(reversed(log.items()))), "utf-8-sig")
    shutil.copy(SAMPLES / "inspect/tiny-epochs.eval", tmp_path / "download.zip")
    assert scores(read(tmp_path)) == approx({"m": 0.5, "mockllm/model": 11 / 15})


def test_the_command_for_an_archive_works_when_pasted(tmp_path):
    shutil.copy(SAMPLES / "lighteval.tar.gz", tmp_path / "my logs.tar.gz")
    assert holds_logs(tmp_path)
    command = shlex.split(re.search("`(.+)`", refusal(tmp_path))[1])
    subprocess.run([sys.executable, *command[1:]], cwd=tmp_path, check=True)
    assert len(read(tmp_path / command[-1]).results) == 13


def test_a_run_found_twice_counts_once(tmp_path):
    folder = copy_sample("lm-eval", tmp_path)
    once = read(folder)
    shutil.copytree(folder, tmp_path / "backup")
    (tmp_path / "loop").symlink_to(tmp_path)
    twice = read_logs([tmp_path, folder, folder / ".." / "backup"], base=tmp_path)
    assert twice.results.equals(once.results)
    assert said(twice, "Counted once")


def test_logs_of_one_model_are_runs_until_a_setting_differs(tmp_path):
    write(tmp_path / "a.json", inspect_log(["C"], model_generate_config={"seed": 1}))
    write(tmp_path / "b.json", inspect_log(["I"], created="2", model_generate_config={"seed": 2}))
    write(tmp_path / "c.json", inspect_log(["I"], task="other"))
    assert read(tmp_path).results["run"].tolist() == ["1", "1", "2"]
    write(tmp_path / "d.json", inspect_log(["C"], model_generate_config={"temperature": 0.7}))
    logs = read(tmp_path)
    assert scores(logs) == {"m (temperature=0.7)": 1, "m (temperature=not set)": 0.25}
    assert set(logs.results["temperature"]) == {"0.7", "not set"}


def test_one_id_for_different_questions_is_pointed_out(tmp_path):
    write(tmp_path / "a.json", inspect_log(["C"], "a"))
    other = inspect_log(["C"], "b")
    other["samples"][0]["input"] = "another question"
    write(tmp_path / "b.json", other)
    assert said(read(tmp_path), "differs between logs")


def test_metrics_with_no_common_scale_are_not_pooled(tmp_path):
    write(tmp_path / "a.json", inspect_log([7, 9], task="essay", scorer="marks"))
    write(tmp_path / "b.json", inspect_log([300], task="speed", scorer="time taken"))
    assert "`--metric marks`" in refusal(tmp_path)
    assert score(read(tmp_path, metric="marks")) == 8
    write(tmp_path / "c.json", inspect_log(["C", "I"]))
    logs = read(tmp_path)
    assert score(logs) == 0.5
    assert said(logs, "Left out")


def test_systems_are_never_compared_on_different_scorers(tmp_path):
    write(tmp_path / "a.json", inspect_log(["C"], "a", scorer="strict"))
    write(tmp_path / "b.json", inspect_log(["C"], "b", scorer="lenient"))
    assert "share no metric" in refusal(tmp_path)


def test_an_author_s_field_cannot_take_the_name_of_one_of_ours(tmp_path):
    log = inspect_log(["C"])
    log["samples"][0]["metadata"] = {"Run": 7, "score": 0, "variant": "x"}
    results = read(write(tmp_path / "a.json", log)).results
    assert results[["score", "metadata_score", "metadata_run"]].to_numpy().tolist() == [[1, 0, 7]]
    assert "variant" not in results


def test_notes_stay_few_and_account_for_every_file(tmp_path):
    for n in range(100):
        write(tmp_path / f"{n}.json", inspect_log(["C"], f"m{n}", accuracy=n / 200))
        write(tmp_path / f"empty{n}.json", inspect_log([], f"m{n}"))
        write(tmp_path / f"note{n}.txt", "hello")
    logs = read(tmp_path)
    assert len(logs.files) == 200
    assert len(logs.notes) < 10
    for words in (
        "100 of 100 recorded aggregates differ",
        "empty0.json and 99 more",
        "and 97 more",
    ):
        assert said(logs, words)


def test_every_damaged_log_in_a_folder_is_named(tmp_path):
    write(tmp_path / "good.json", inspect_log(["C"]))
    (tmp_path / "cut.json").write_text(json.dumps(inspect_log(["C"]))[:-30])
    (tmp_path / "cut.eval").write_bytes((SAMPLES / "inspect/tiny-epochs.eval").read_bytes()[:9000])
    write(tmp_path / "like.json", inspect_log([]) | {"samples": [{"question": "?"}]})
    lines = refusal(tmp_path).splitlines()
    assert [line.partition(": ")[0] for line in lines] == [
        "cut.eval",
        "cut.json, line 1",
        "like.json",
    ]
    assert "cut short" in lines[0]
    assert "lacks `id`" in lines[2]


@pytest.mark.parametrize("depth", [MOST_NESTING + 1, 100_000])
def test_deep_nesting_is_refused_but_brackets_in_text_are_not(tmp_path, depth):
    written = json.dumps(inspect_log(["C"]) | {"extra": '\\"' + "[" * depth + "\\", "deep": "?"})
    (tmp_path / "a.json").write_text(written)
    assert score(read(tmp_path)) == 1
    (tmp_path / "a.json").write_text(written.replace('"?"', "[" * depth + "]" * depth))
    assert f"limit of {MOST_NESTING} levels" in refusal(tmp_path)


def test_half_a_surrogate_pair_is_not_fatal(tmp_path):
    path = copy_sample("alpaca-eval", tmp_path) / "annotations.json"
    write(path, [entry | {"output_2": "cut \ud83d"} for entry in load(path)])
    assert set(read(path).results["response"]) == {"cut ?"}


sittings = st.tuples(
    st.sampled_from("ab"), st.sampled_from("tu"), st.lists(st.booleans(), min_size=1, max_size=3)
)


@given(st.lists(sittings, min_size=1, max_size=5), st.randoms())
def test_names_and_order_of_files_change_nothing_and_honest_logs_are_never_accused(runs, random):
    logs = [
        inspect_log(values, model, task, str(n), accuracy=sum(values) / len(values))
        for n, (model, task, values) in enumerate(runs)
    ]
    tables = []
    for _ in range(2):
        random.shuffle(logs)
        with tempfile.TemporaryDirectory() as folder:
            paths = [write(Path(folder, f"{n}.json"), log) for n, log in enumerate(logs)]
            tables.append(read_logs(paths))
    assert tables[0].results.equals(tables[1].results)
    assert len(tables[0].results) == sum(len(values) for _, _, values in runs)
    for system, figure in reported(tables[0]).items():
        assert pd.isna(figure) or figure == approx(scores(tables[0])[system])


def test_a_gzipped_log_past_the_limit_is_refused(monkeypatch):
    monkeypatch.setattr("validity.data.logs.source.MOST_BYTES", 100_000)
    assert "past the limit" in refusal(SAMPLES / "promptfoo")


@pytest.mark.parametrize("report", [".", "reports/first"])
def test_hidden_folders_and_our_reports_are_read_only_when_named(tmp_path, report):
    write(tmp_path / "a.json", inspect_log(["C"]))
    alone = read(tmp_path)
    hidden = write(tmp_path / ".ipynb_checkpoints/a.json", inspect_log(["I"], created="2"))
    write(tmp_path / report / "audit.json", {"format": 1, "version": "0.2.0"})
    write(tmp_path / report / "report.md", "A report.")
    within = write(tmp_path / report / "tables/b.json", inspect_log(["I"], created="3"))
    assert read(tmp_path).results.equals(alone.results)
    assert read(tmp_path).notes == alone.notes
    assert score(read(hidden.parent)) == score(read(within.parent)) == 0


def test_a_log_that_is_called_audit_is_no_report(tmp_path):
    write(tmp_path / "audit.json", inspect_log(["C"]))
    write(tmp_path / "tables/b.json", inspect_log(["I"], created="2"))
    assert score(read(tmp_path)) == 0.5
