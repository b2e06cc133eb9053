"""DeepEval: a test run, saved as JSON or as a row of `deepeval.db`."""

import math
import re
import sqlite3
from collections import defaultdict
from collections.abc import Iterator
from contextlib import closing
from statistics import fmean
from typing import Any

from pydantic.alias_generators import to_camel

from validity.data.columns import KEYS
from validity.data.logs.headline import column_name
from validity.data.logs.log import (
    SHARE,
    Log,
    Metric,
    Reader,
    Row,
    attributes,
    dig,
    digest,
    grade,
    number,
    number_runs,
    ratio,
    short,
    text,
)
from validity.data.logs.source import Source
from validity.data.logs.table import WEIGHT
from validity.data.logs.trials import public, record_mean, scored, shown

_SPANS = ("agentSpans", "toolSpans", "retrieverSpans", "llmSpans", "baseSpans")
_COLUMNS = {
    "cost": "tokenCost",
    "latency": "completionTime",
    "input_tokens": "inputTokenCount",
    "output_tokens": "outputTokenCount",
}
_TAKEN = {
    *(*KEYS, *_COLUMNS, "score", "status", "task", "metric", "harness", "thresholds"),
    *("response", "expected", "cached", "length", "reported", "item_hash", WEIGHT),
}
_MODEL = ("model", "model_name", "llm", "llm_model")
_POSITION = re.compile(r"^(conversational_)?test_case_(\d+|None)$|\[(test_case|golden)\d+\]$")
_OWN_FILE_NAME = re.compile(r"(?:test_run_)?(\d{8}_\d{6}(?:_\d+)?)|\.\w+|deepeval\.db|results?")


def is_store(source: Source) -> bool:
    return source.head(15) == b"SQLite format 3" and b"metrics_scores_json" in source.head(2**18)


def read(source: Source) -> list[Log]:
    if is_store(source):
        return [_log(source, run, f"{n}") for n, run in _stored_runs(source)]
    file = source.json()
    if "testRunLink" in file and "testRunData" not in file:
        raise source.no_items(
            "It only links to a run that DeepEval sent to Confident AI.",
            "Set `DEEPEVAL_RESULTS_FOLDER`, run the tests again, and name that folder.",
        )
    return [_log(source, file.get("testRunData", file), None)]


def _stored_runs(source: Source) -> list[tuple[int, Any]]:
    if (journal := source.beside(f"{source.path.name}-wal")) and journal.head(1):
        raise source.error("DeepEval is still writing it.", "Let the run end, then try again.")
    source.check_size(source.path.stat().st_size)
    address = f"{source.path.absolute().as_uri()}?immutable=1"
    with source.reading(sqlite3.Error), closing(sqlite3.connect(address, uri=True)) as store:
        # A view of that name could run for ever.
        kinds = store.execute("SELECT type FROM sqlite_master WHERE name = 'test_runs'").fetchall()
        query = "SELECT id, payload_json FROM test_runs ORDER BY id"
        runs = store.execute(query).fetchall() if kinds == [("table",)] else []
    if not runs:
        raise source.no_items("This DeepEval store holds no test run.", "Run the tests again.")
    return [(n, source.parse(run)) for n, run in runs]


def _fields(record: Any) -> dict[str, Any]:
    """DeepEval saves camel case, and a dump of what `evaluate` returns is in snake case."""
    return {to_camel(key) if "_" in key else key: value for key, value in record.items()}


def _log(source: Source, saved: Any, place: str | None) -> Log:
    run = _fields(saved)
    kinds = ("testCases", "conversationalTestCases", "testResults")
    cases = [_fields(case) for kind in kinds for case in run.get(kind) or []]
    if not cases:
        raise source.no_items("This DeepEval run holds no test cases.", "Run the tests again.")
    grades = [list(_grades(case)) for case in cases]
    rows = list(map(_row, cases, grades, _items(cases, grades)))
    number_runs(rows)
    by_metric: dict[str, list[Any]] = defaultdict(list)
    for given in (given for each in grades for given in each):
        by_metric[given["name"]].append(given)
    judges = {
        text(g["evaluationModel"]) for each in grades for g in each if g.get("evaluationModel")
    }

    log = Log(
        source,
        system="",
        # Items are known by their content, so they match between runs of any test file.
        task=text(run.get("datasetAlias") or "deepeval"),
        rows=rows,
        metrics={"success": Metric(SHARE, True)}
        | {name: Metric(SHARE, _direction(given)) for name, given in by_metric.items()},
        judge=", ".join(sorted(judges)) or None,
        stamp=f"{place or source.stem:>20}",
        identity=_identity(run, cases),
    )
    _name_system(log, run, place)
    log.settings["thresholds"] = _thresholds(by_metric)
    _record(log, run, by_metric)
    if broken := sum(row.status == "grader_error" for row in rows):
        log.notes.append(
            "Where a metric broke, it is unscored and the case keeps DeepEval's verdict, usually "
            f"a failure ({broken:,} of {len(rows):,} cases)."
        )
    graded = [each or case.get("classifications") for case, each in zip(cases, grades, strict=True)]
    if free := sum(c.get("success") is True and not g for c, g in zip(cases, graded, strict=True)):
        log.notes.append(f"Cases that no metric graded pass ({free:,} of {len(rows):,}).")
    if source.stem.startswith(".temp"):
        log.notes.append("The run did not finish, so cases may be missing.")
    return log


def _identity(run: dict[str, Any], cases: list[dict[str, Any]]) -> str:
    """Before version 4, the copy in the results folder is unsorted and has no totals."""
    contents = sorted(digest(case | {"order": None}) for case in cases)
    return digest(contents, run.get("hyperparameters"), run.get("identifier"), length=32)


def _grades(case: dict[str, Any]) -> Iterator[dict[str, Any]]:
    """What each metric made of the case, its components, and in early versions its turns."""
    spans = [span for kind in _SPANS for span in dig(case, "trace", kind) or []]
    for part in [case, *spans, *(case.get("testCases") or [])]:
        for given in map(_fields, part.get("metricsData") or part.get("metricsMetadata") or []):
            name = text(given["name"] if "name" in given else given["metric"])
            yield given | {"name": "metric_success" if name == "success" else name}
    if expectations := case.get("expectationsData"):
        yield {**expectations, "name": "Expectations"}


def _items(cases: list[dict[str, Any]], grades: list[list[Any]]) -> list[str]:
    """An id for each case. Its default name cannot serve, as that is only a position."""
    items, forms = [], []
    seen: dict[str, set[str]] = defaultdict(set)
    for case, given in zip(cases, grades, strict=True):
        turns = case.get("turns") or case.get("testCases") or []
        said = [t.get("input", t.get("content")) for t in turns if t.get("role", "user") == "user"]
        # A simulated user words a scenario anew in each run.
        asked = case.get("scenario") or case.get("input") or case.get("multimodalInput") or said
        name = _POSITION.sub("", text(case.get("name") or ""))
        expected = case.get("expectedOutput") or case.get("expectedOutcome")
        words = " ".join((name or text(dig(asked, 0) or asked)).split())[:32]
        key = digest(name, asked, expected, case.get("userDescription"), length=10)
        items.append(f"{words} {key}".strip())
        labels = case.get("metadata") or case.get("additionalMetadata")
        about = case.get("context"), dig(labels, "id"), sorted({each["name"] for each in given})
        forms.append(digest(about, length=6))
        seen[items[-1]].add(forms[-1])
    # One question with another context, or under other metrics, is not a repeat.
    return [f"{i} {form}" if len(seen[i]) > 1 else i for i, form in zip(items, forms, strict=True)]


def _row(case: dict[str, Any], grades: list[Any], item: str) -> Row:
    values: dict[str, list[float]] = defaultdict(list)
    for given in grades:
        if (score := _score(given)) is not None:
            values[given["name"]].append(score)
    scores: dict[str, float | str] = {"success": grade(case.get("success"))}
    scores |= {name: fmean(each) for name, each in values.items()}
    status = "ok"
    if dig(case, "trace", "status") == "ERRORED":
        status = "error"
    elif any(dig(given, "error") for given in [*grades, *(case.get("classifications") or [])]):
        status = "grader_error"
    texts = {"response": case.get("actualOutput"), "expected": case.get("expectedOutput")}
    columns: dict[str, Any] = {name: number(case.get(key)) for name, key in _COLUMNS.items()}
    columns |= {name: text(value) for name, value in texts.items() if value is not None}
    labels = attributes(case.get("metadata") or case.get("additionalMetadata"))
    return Row(item, scores, status, 1, columns, public(labels))


def _score(given: Any) -> float | None:
    # A metric that broke can still hold the score of the case before.
    return None if given.get("error") else number(given.get("score"))


def _direction(grades: list[Any]) -> bool | None:
    """Which side of the threshold passes. Bias, toxicity and others have changed sides."""
    sides = set()
    for given in grades:
        score, threshold = _score(given), number(given.get("threshold"))
        if score is None or threshold is None or given.get("success") is None:
            continue
        if not math.isclose(score, threshold):
            sides.add((score > threshold) == bool(given["success"]))
        elif threshold in SHARE and given["success"]:
            sides.add(threshold == 1)
    return sides.pop() if len(sides) == 1 else None


def _thresholds(by_metric: dict[str, list[Any]]) -> str | None:
    """A case passes if it meets them all, so runs compare only under the same ones."""
    pairs = {
        f"{name} {threshold:g}"
        for name, grades in by_metric.items()
        for given in grades
        if (threshold := number(given.get("threshold"))) is not None
    }
    return short(", ".join(sorted(pairs)), 120) or None


def _name_system(log: Log, run: dict[str, Any], place: str | None) -> None:
    given = public({column_name(k): v for k, v in (run.get("hyperparameters") or {}).items()})
    for name, value in given.items():
        # DeepEval saves numbers as text.
        cell = shown(value if number(value) is None else number(value))
        log.settings[f"hyperparameter_{name}" if name in _TAKEN else name] = cell
    if prompts := run.get("prompts"):
        log.settings.setdefault("prompt_template", digest(prompts))
        log.options["prompts"] = prompts
    model = next((shown(given[key]) for key in _MODEL if key in given), None)
    own_name = _OWN_FILE_NAME.fullmatch(log.source.stem)
    folders = [path.name for path in log.source.path.parents if path.name[:1] not in ("", ".")]
    path = dig(folders, 0) if own_name and folders else log.source.stem
    log.system = text(model or run.get("identifier") or path)
    log.options["identifier"] = run.get("identifier")
    if not given and not prompts:
        log.options |= {"run": place or (own_name and own_name[1]), "file": log.source.name}
        log.notes.append("It logs no hyperparameters, so it is not taken for a rerun of another.")


def _record(log: Log, run: dict[str, Any], by_metric: dict[str, list[Any]]) -> None:
    passed, failed = (number(run.get(key)) for key in ("testPassed", "testFailed"))
    verdicts = scored(log.rows, "success")
    total = (passed or 0) + (failed or 0)
    record_mean(log, "success", ratio(passed, total), verdicts)
    if passed is not None and total != len(verdicts):
        log.notes.append(f"It records {total:,.0f} verdicts, but holds {len(verdicts):,}.")
    for totals in run.get("metricsScores") or []:
        name, theirs = text(totals["metric"]), totals.get("scores")
        ours = [score for given in by_metric.get(name, []) if (score := _score(given)) is not None]
        if theirs and len(theirs) >= len(ours):
            record_mean(log, name, fmean(theirs), ours)


READER = Reader(
    "DeepEval",
    (
        "testRunData.testCases",
        "testCases conversationalTestCases",
        "testCases metricsScores",
        "testCases.metricsData",
        "test_cases.metrics_data",
        "test_results.metrics_data",
        "testRunLink",
    ),
    read,
)
