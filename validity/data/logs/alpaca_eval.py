"""AlpacaEval: a judge's preference between a model's output and a baseline's."""

import csv
import io
import math
from collections import defaultdict
from typing import Any

from validity.data.logs.log import (
    SHARE,
    Log,
    Metric,
    Noted,
    Reader,
    Row,
    digest,
    grade,
    identifier,
    number,
    number_runs,
    ratio,
    text,
)
from validity.data.logs.source import Source


def read(source: Source) -> list[Log]:
    groups: dict[tuple[str, str, str], list[Any]] = defaultdict(list)
    for entry in source.records():
        model, baseline, judge = (
            text(entry.get(key) or "") for key in ("generator_2", "generator_1", "annotator")
        )
        groups[model, baseline, judge].append(entry)
    board = _leaderboard(source)
    logs = []
    for (model, baseline, judge), entries in groups.items():
        rows = [_row(entry) for entry in entries]
        if model:
            number_runs(rows)
        # Results are kept in `model/` or `model/judge/`.
        system = model or (
            source.path.parent.parent.name if source.label == judge else source.label
        )
        # A leaderboard has one line for a model, whatever the judge and baseline.
        line = (board or {}).get(system, {}) if sum(key[0] == model for key in groups) == 1 else {}
        recorded = ratio(grade(line.get("win_rate")), 100)
        log = Log(
            source,
            system,
            task="alpaca_eval",
            rows=rows,
            metrics={"win_rate": Metric(SHARE, True, recorded)},
            judge=judge or None,
            settings={"baseline": baseline or None},
            stamp=digest(sorted(text(entry["output_2"]) for entry in entries)),
        )
        if line.get("length_controlled_winrate"):
            log.notes.append("The length-controlled win rate is a fitted figure, and is not used.")
        if board is not None and recorded is None:
            log.notes.append("The `leaderboard.csv` beside it has no `win_rate` for this model.")
        if not model:
            log.notes.append("AlpacaEval does not name the model here, so the path names it.")
        logs.append(log)
    return logs


def _leaderboard(source: Source) -> dict[str, dict[str, str]] | None:
    if (board := source.beside("leaderboard.csv")) is None:
        return None
    with board.reading(csv.Error):
        header, *lines = list(csv.reader(io.StringIO(board.text(), newline=""))) or [[]]
    return {line[0]: dict(zip(header, line, strict=False)) for line in lines if line}


def _row(entry: Any) -> Row:
    preference = grade(entry["preference"])
    if isinstance(preference, str):
        score: float | str = preference
    else:
        # Older files write a draw as 0. AlpacaEval drops anything else outside 1 to 2.
        score = 0.5 if preference == 0 else preference - 1 if 1 <= preference <= 2 else math.nan
    response = entry["output_2"]
    columns = {
        "category": entry.get("dataset"),
        "response": response,
        "length": len(response) if isinstance(response, str) else None,
        "baseline_length": len(entry["output_1"]) if isinstance(entry["output_1"], str) else None,
        "judge_cost": number(
            entry.get("preference_price_per_example", entry.get("price_per_example"))
        ),
        "judge_latency": number(
            entry.get("preference_time_per_example", entry.get("time_per_example"))
        ),
    }
    question = [identifier(entry["instruction"], "instruction"), entry.get("input") or ""]
    return Row(digest(question), {"win_rate": score}, columns=columns)


def note_conditions(logs: list[Log]) -> Noted:
    met: dict[str, set[tuple[str | None, str | None]]] = defaultdict(set)
    for log in logs:
        met[log.system].add((log.judge, log.settings["baseline"]))
    alike = len({frozenset(conditions) for conditions in met.values()}) <= 1
    note = "The systems differ in `judge` or `baseline`, so their win rates are not comparable."
    return logs, [] if alike else [note]


READER = Reader(
    "AlpacaEval",
    (
        "output_1 output_2 preference",
        "instruction output_1 generator_1 output_2 generator_2 annotator",
    ),
    read,
    combine=note_conditions,
)
