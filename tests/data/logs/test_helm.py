import pytest
from pytest import approx

from tests.data.logs.helpers import (
    SAMPLES,
    copy_sample,
    load,
    read,
    refusal,
    reported,
    said,
    score,
    statuses,
    write,
)


def test_perturbations_are_variants_and_trials_are_not_runs():
    logs = read(SAMPLES / "helm")
    means = logs.results.groupby(["variant", "train_trial"])["score"].mean()
    assert means["original"].tolist() == approx([0.2, 0.6])
    assert means["extra_space:num_spaces=2"].tolist() == approx([0.8, 0.6])
    assert logs.design == ["train_trial"]
    assert "run" not in logs.results
    assert reported(logs) == {"example/mock-model": 0.4}
    assert (logs.results["score"] == (logs.results["response"] == logs.results["expected"])).all()


def test_entries_of_several_metric_classes_are_merged(tmp_path):
    path = copy_sample("helm", tmp_path) / "per_instance_stats.json"
    write(path, [entry | {"stats": [stat]} for entry in load(path) for stat in entry["stats"]])
    assert read(path).results.equals(read(SAMPLES / "helm").results)


def test_a_failed_request_with_no_mean_is_unscored(tmp_path):
    run = copy_sample("helm", tmp_path)
    entries, state = load(run / "per_instance_stats.json"), load(run / "scenario_state.json")
    entries[0]["stats"] = [{"name": stat["name"], "count": 0} for stat in entries[0]["stats"]]
    state["request_states"][0]["result"] = {"success": False, "completions": []}
    write(run / "per_instance_stats.json", entries)
    write(run / "scenario_state.json", state)
    logs = read(run)
    assert statuses(logs) == {"ok": 19, "error": 1}
    assert logs.results["score"].isna().equals(logs.results["status"] == "error")


def test_the_main_metric_follows_the_scenario(tmp_path):
    path = copy_sample("helm", tmp_path) / "run_spec.json"
    write(path, load(path) | {"name": "boolq:model=m"})
    assert "`score` is `quasi_exact_match`" in read(path).notes[1]


def test_with_no_known_main_metric_the_user_chooses(tmp_path):
    path = copy_sample("helm", tmp_path) / "per_instance_stats.json"
    path.write_text(path.read_text().replace('"exact_match"', '"house_rule"'))
    assert "`house_rule`" in refusal(path)
    assert score(read(path, metric="house_rule"), variant="original") == approx(0.4)


def test_predictions_as_the_leaderboards_publish_them(tmp_path):
    run = copy_sample("helm", tmp_path)
    entries = load(run / "per_instance_stats.json")
    for entry in entries:
        entry["stats"] = {
            stat["name"]["name"]: stat["mean"] for stat in entry["stats"] if stat["count"]
        }
    write(run / "display_predictions.json", entries)
    (run / "per_instance_stats.json").unlink()
    assert score(read(run), variant="original") == approx(0.4)


def run_of(folder, name, *groups):
    run = copy_sample("helm", folder)
    write(run / "run_spec.json", load(run / "run_spec.json") | {"name": name, "groups": groups})
    return run


@pytest.mark.parametrize(
    ("name", "group", "metric"),
    [
        ("banking77:model=m", "banking77", "quasi_exact_match"),
        ("mmlu:subject=anatomy", "mmlu_anatomy", "exact_match"),
        ("pope:model=m", "pope", "quasi_prefix_exact_match"),
    ],
)
def test_helm_s_own_schemas_name_the_main_metric(tmp_path, name, group, metric):
    assert said(read(run_of(tmp_path, name, group)), f"`score` is `{metric}`")


@pytest.mark.parametrize(
    ("scenario", "cause"),
    [("ours", "No schema"), ("lex_glue", "`classification_macro_f1`, has no score for each item")],
)
def test_exact_match_is_no_fallback(tmp_path, scenario, cause):
    run = run_of(tmp_path, f"{scenario}:model=m", scenario)
    entries = load(run / "per_instance_stats.json")
    for entry in entries:
        entry["stats"] = [stat for stat in entry["stats"] if stat["name"]["name"] == "exact_match"]
    write(run / "per_instance_stats.json", entries)
    assert cause in refusal(run) and "`--metric exact_match`" in refusal(run)
    assert score(read(run, metric="exact_match"), variant="original") == approx(0.4)


@pytest.mark.parametrize("place", ["runs/suite", "releases/v1"])
def test_the_suite_s_schema_names_the_metric_and_the_split(tmp_path, place):
    run = run_of(tmp_path / "runs/suite", "mmlu:model=m", "mmlu")
    (run / "scenario_state.json").unlink()
    entries = load(run / "per_instance_stats.json")
    moved = entries[0]["instance_id"]
    for stat in (s for entry in entries if entry["instance_id"] == moved for s in entry["stats"]):
        stat["name"]["split"] = "valid"
    write(run / "per_instance_stats.json", entries)
    main = {"main_name": "prefix_exact_match", "main_split": "valid"}
    write(tmp_path / place / "schema.json", {"run_groups": [{"name": "mmlu", "environment": main}]})
    logs = read(run)
    assert said(logs, "`score` is `prefix_exact_match`")
    assert set(logs.results["split"]) == {"valid"} and logs.results["item"].nunique() == 1
