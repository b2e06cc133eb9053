import pytest

from tests.data.logs.helpers import read, refusal, said, score, scores, statuses, swe_report, write


@pytest.mark.parametrize(
    ("name", "system"),
    [
        ("gpt-4.1.nightly.json", "gpt-4.1"),
        ("org__m.run_v1.2.json", "org__m"),
        ("claude-3.5-sonnet.json", "claude-3.5-sonnet"),
        ("agent/report.json", "agent"),
    ],
)
def test_the_path_names_the_system(tmp_path, name, system):
    assert scores(read(write(tmp_path / name, swe_report(["a"], ["b"])))) == {system: 0.5}


def test_overlapping_lists_count_each_instance_once(tmp_path):
    report = swe_report(["a"], ["b"], error_ids=["c", "d"], infra_failure_ids=["b", "c"])
    logs = read(write(tmp_path / "m.r.json", report | {"submitted_ids": list("abcdefgh")}))
    assert score(logs) == 0.25
    assert statuses(logs) == {"ok": 1, "infra_failure": 2, "error": 1}


def test_reports_of_single_instances_give_way_to_the_run_s_report(tmp_path):
    folder = tmp_path / "logs/run_evaluation/r/m"
    write(folder / "a/report.json", {"a": {"patch_successfully_applied": True, "resolved": True}})
    write(folder / "b/run_instance.log", "patch failed")
    logs = read(tmp_path)
    assert scores(logs) == {"m": 0.5}
    assert said(logs, "may be too high")
    write(tmp_path / "m.r.json", swe_report(["a"], [], error_ids=["b"], empty_patch_ids=["c", "d"]))
    assert read(tmp_path).results["score"].tolist() == [1, 0, 0, 0]


def test_a_submission_is_scored_out_of_its_whole_split(tmp_path):
    for name, resolved in {"x": ["a", "b", "c"], "y": ["c", "d"]}.items():
        write(
            tmp_path / f"lite/{name}/results/results.json",
            {"no_generation": ["e"], "resolved": resolved},
        )
    logs = read(tmp_path)
    assert scores(logs) == pytest.approx({"x": 3 / 300, "y": 2 / 300})
    assert logs.results["item"].nunique() == 300


def test_a_submission_elsewhere_needs_the_full_list(tmp_path):
    write(tmp_path / "x/results.json", {"no_logs": [], "resolved": ["a"]})
    assert "omits the instances that failed" in refusal(tmp_path)
    write(tmp_path / "y.r.json", swe_report(["a", "b"], ["c", "d"]))
    assert scores(read(tmp_path)) == {"x": 0.25, "y": 0.5}


def test_details_keep_the_cost(tmp_path):
    details = {item: {"resolved": item == "a", "cost": 0.5, "api_calls": 3} for item in "ab"}
    write(tmp_path / "x/per_instance_details.json", details)
    write(tmp_path / "x/results/results.json", {"no_logs": [], "resolved": ["a"]})
    logs = read(tmp_path)
    assert logs.results[["score", "cost"]].to_numpy().tolist() == [[1, 0.5], [0, 0.5]]


def ids(repository, count, start=0):
    return [f"{repository.replace('/', '__')}-{n}" for n in range(start, start + count)]


def submit(folder, resolved):
    return write(folder / "results/results.json", {"no_logs": [], "resolved": resolved})


@pytest.mark.parametrize(
    ("split", "size", "repository", "total"),
    [
        ("verified", 500, "pytest-dev/pytest", 19),
        ("bash-only", 500, "django/django", 231),
        ("lite", 300, "sympy/sympy", 77),
        ("test", 2294, "psf/requests", 44),
        ("multimodal", 517, "openlayers/openlayers", 79),
    ],
)
def test_omitted_instances_count_against_their_repository(tmp_path, split, size, repository, total):
    submit(tmp_path / split / "x", ids(repository, 12))
    submit(tmp_path / split / "y", ids(repository, 3, start=11))
    logs = read(tmp_path)
    assert scores(logs) == pytest.approx({"x": 12 / size, "y": 3 / size})
    assert scores(logs, repository=repository) == pytest.approx({"x": 12 / total, "y": 3 / total})
    assert logs.results["repository"].notna().all()


def test_repositories_are_withheld_until_their_totals_are_known(tmp_path):
    path = submit(tmp_path / "multilingual/x", ids("a/b", 6))
    assert "repository" not in read(tmp_path).results
    assert said(read(tmp_path), "`resolved_by_repo.json`")
    totals = {"a/b": {"resolved": 6, "total": 10}, "c/d": {"resolved": 0, "total": 290}}
    write(path.with_name("resolved_by_repo.json"), totals)
    assert score(read(tmp_path), repository="a/b") == 0.6


def test_splits_are_not_pooled(tmp_path):
    for split in ("lite", "verified"):
        submit(tmp_path / split / "x", ids("django/django", 30))
    logs = read(tmp_path)
    assert scores(logs) == pytest.approx({"x (lite)": 0.1, "x (verified)": 0.06})
    assert logs.results.groupby("split")["item"].nunique().to_dict() == {
        "lite": 300,
        "verified": 500,
    }
    assert logs.results["item"].nunique() == 800
    assert not said(logs, "are pooled")


def test_run_reports_on_different_splits_are_not_reruns(tmp_path):
    for size in (300, 500):
        write(tmp_path / f"m.r{size}.json", swe_report(ids("a/b", 30), ids("a/b", size - 30, 30)))
    assert sorted(scores(read(tmp_path)).values()) == pytest.approx([0.06, 0.1])


def test_a_run_report_names_the_instances_that_a_submission_omits(tmp_path):
    submit(tmp_path / "multilingual/x", ids("a/b", 6))
    write(tmp_path / "y.r.json", swe_report(ids("a/b", 10), ids("c/d", 290)))
    logs = read(tmp_path)
    assert logs.results["item"].nunique() == 300
    assert scores(logs, repository="a/b") == {"x": 0.6, "y": 1}


def test_a_report_is_scored_out_of_the_total_that_it_states(tmp_path):
    report = swe_report(ids("eslint/eslint", 5), ids("PrismJS/prism", 5)) | {"total_instances": 517}
    logs = read(write(tmp_path / "m.r.json", report))
    assert score(logs) == pytest.approx(5 / 517)
    assert score(logs, repository="eslint/eslint") == pytest.approx(5 / 11)
    assert statuses(logs) == {"not_submitted": 507, "ok": 10}


def test_a_submission_does_not_borrow_the_split_of_another(tmp_path):
    submit(tmp_path / "verified/x", ids("django/django", 30))
    submit(tmp_path / "y", ids("django/django", 3))
    assert "y/results/results.json: It omits the instances that failed" in refusal(tmp_path)
