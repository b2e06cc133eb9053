"""SWE-bench: a run's report, a report for each instance, or a leaderboard submission."""

import re
from collections import defaultdict
from dataclasses import replace
from pathlib import Path
from typing import Any

from validity.data.logs.log import (
    SHARE,
    Log,
    Metric,
    Noted,
    Reader,
    Row,
    dig,
    number,
    ratio,
)
from validity.data.logs.source import Source, listing
from validity.data.logs.swe_bench_splits import Run, by_split, instance_row, split_of_folder
from validity.problems import listed

# Each list of ids and its status. Where lists overlap, the later one holds.
_RUN_LISTS = {
    "incomplete_ids": "not_submitted",
    "empty_patch_ids": "empty_patch",
    "unresolved_ids": "ok",
    "failed_ids": "error",
    "error_ids": "error",
    "ambiguous_failure_ids": "ambiguous_failure",
    "infra_failure_ids": "infra_failure",
    "resolved_ids": "ok",
}
_SUBMISSION_LISTS = {
    "generated": "ok",
    "no_generation": "empty_patch",
    "no_logs": "error",
    "install_fail": "infra_failure",
    "reset_failed": "infra_failure",
    "no_apply": "patch_failed",
    "test_errored": "error",
    "test_timeout": "timeout",
    "resolved": "ok",
}


def read(source: Source) -> list[Log]:
    file = source.json()
    if "resolved_ids" in file or "total_instances" in file:
        return [_run_report(source, file)]
    if isinstance(file.get("resolved"), list):
        if source.path.parent.name == "results" and (
            details := source.beside("../per_instance_details.json")
        ):
            return [] if details.path in source.sources.read else read(details)
        return [_submission(source, file)]
    rows = [_instance(item, report) for item, report in file.items()]
    if list(file) != [source.path.parent.name]:
        return [_log(source, source.label, "", rows)]
    # The harness writes `run/model/instance/`, and a submission holds `model/logs/instance/`.
    folder = source.path.parent.parent
    model, run = (
        (folder.parent.name, "") if folder.name == "logs" else (folder.name, folder.parent.name)
    )
    return [replace(_log(source, model or source.label, run, rows), single=True)]


def _log(
    source: Source, system: str, run: str, rows: list[Row], recorded: float | None = None
) -> Run:
    metrics = {"resolved": Metric(SHARE, True, recorded)}
    settings = {"split": split_of_folder(source, system)}
    return Run(source, system, "swe-bench", rows, metrics, settings=settings, stamp=run)


def _submission(source: Source, file: Any) -> Run:
    log = _log(source, source.label, "", _listed(file, _SUBMISSION_LISTS, "resolved"))
    totals = {}
    if by_repository := source.beside("resolved_by_repo.json"):
        with by_repository.taken_as(READER.harness):
            totals = {name: int(each["total"]) for name, each in by_repository.json().items()}
    # Older submissions list every instance that they made a patch for.
    return replace(log, complete="generated" in file, totals=totals)


def _listed(file: Any, lists: dict[str, str], resolved: str) -> list[Row]:
    statuses: dict[str, str] = {}
    for key, status in lists.items():
        if not isinstance(ids := file.get(key) or [], list):
            raise TypeError(f"`{key}` is not a list")
        statuses |= dict.fromkeys(ids, status)
    passed = set(file[resolved])
    # The benchmark's denominator is every instance, so whatever is not resolved scores 0.
    return [instance_row(item, item in passed, status) for item, status in statuses.items()]


def _run_report(source: Source, file: Any) -> Run:
    rows = _listed(file, _RUN_LISTS, "resolved_ids") if "resolved_ids" in file else []
    if not rows:
        raise source.no_items(
            "This SWE-bench report lists no instances.", "Use the report as the harness wrote it."
        )
    # The name is `model.run.json`. A dot between digits is part of a version.
    parts = re.fullmatch(r"(.+)(?:(?<!\d)\.|\.(?!\d))(.+)", source.stem)
    system, run = parts.groups() if parts else (source.label, "")
    total = number(file.get("total_instances"))
    log = _log(source, system, run, rows, ratio(file.get("resolved_instances"), total))
    if total and total > len(rows):
        log = replace(log, complete=False, size=int(total))
    elif total and total < len(rows):
        log.notes.append(f"It lists {len(rows):,} instances, and records {total:,.0f}.")
    if broken := sum(row.status != "ok" for row in rows):
        log.notes.append(
            "Instances with no patch or an error score 0, as in SWE-bench "
            f"({broken:,} of {len(rows):,})."
        )
    return log


def _instance(item: str, report: Any) -> Row:
    status = "ok"
    if dig(report, "patch_is_None") or dig(report, "patch_exists") is False:
        status = "empty_patch"
    elif dig(report, "patch_successfully_applied") is False:
        status = "error"  # also set where the tests' output could not be read
    row = instance_row(item, report["resolved"], status)
    row.columns |= {key: number(report.get(key)) for key in ("cost", "api_calls")}
    return row


def whole_runs(logs: list[Run]) -> Noted:
    """One log for each run, with the instances that it omits, lest the rest inflate its score."""
    whole = [log for log in logs if not log.single]
    by_run: dict[Path, list[Run]] = defaultdict(list)
    for log in logs:
        if log.single:
            by_run[log.source.path.parent.parent].append(log)
    reported = {(log.system, log.stamp, log.split) for log in whole}
    runs = [_join_reports(parts) for parts in by_run.values()]
    repeated = [run for run in runs if (run.system, run.stamp, run.split) in reported]
    filled, notes = by_split([*whole, *(run for run in runs if run not in repeated)])
    if repeated:
        names = listed(sorted({run.system for run in repeated}), 3)
        notes = [f"Reports of single instances repeat the run's report for {names}.", *notes]
    return sorted(filled, key=lambda log: (log.system, log.stamp)), notes


def _join_reports(parts: list[Run]) -> Run:
    first = min(parts, key=lambda part: part.source.path)
    rows = [row for part in parts for row in part.rows]
    folders = listing(first.source.path.parent.parent, "[!.]*/")
    if len(parts) == sum(bool(listing(folder, "report.json")) for folder in folders):
        started = {folder.name for folder in folders if listing(folder, "run_instance.log")}
        unreported = sorted(started - {row.item for row in rows})
        rows += [instance_row(item, False, "error") for item in unreported]
    note = (
        "Reports of single instances omit those with no patch, so the score may be too high. "
        "Add the run's own report, `MODEL.RUN.json`, to count them."
    )
    return replace(first, rows=rows, notes=[note])


READER = Reader(
    "SWE-bench",
    (
        "resolved_ids unresolved_ids",
        "total_instances resolved_instances",
        "*.resolved *.api_calls",
        "resolved no_generation",
        "resolved no_logs",
        "*.resolved *.patch_successfully_applied",
    ),
    read,
    own_failures=("empty_patch", "patch_failed"),
    combine=whole_runs,
)
