"""Chooses the metric that becomes `score`, and the scale that the logs share."""

import math
import re
import shlex
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace

from validity.data.logs.log import SHARE, Log, Row, short
from validity.data.logs.notes import grouped
from validity.data.pasting import paste
from validity.problems import InputError, Problem, counted, listed, nearest, quoted


@dataclass(frozen=True)
class Headline:
    metrics: dict[Log, str]
    """The logs that are kept, each with its metric."""
    scale: tuple[float, float] | None
    higher_is_better: bool | None
    rescaled: bool

    def of(self, logs: list[Log]) -> "Headline":
        """The same choice, for what a step has made of each log in turn."""
        return replace(self, metrics=dict(zip(logs, self.metrics.values(), strict=True)))

    def convert(self, log: Log, value: float | str) -> float:
        """A value of the log's metric, on the shared scale."""
        metric = log.metrics.get(self.metrics[log])
        low, high = metric.scale if self.rescaled and metric and metric.scale else SHARE
        return (float(value) - low) / (high - low)

    def score(self, log: Log, row: Row) -> float:
        return self.convert(log, row.scores.get(self.metrics[log], math.nan))


def column_name(name: str) -> str:
    return re.sub(r"[^\w@.]+", "_", short(name, 64).lower()).strip("_") or "unnamed"


def choose(
    logs: list[Log], wanted: str | None, values: Mapping[str, float]
) -> tuple[Headline, list[str]]:
    by_task: dict[tuple[str, str], list[Log]] = defaultdict(list)
    for log in logs:
        by_task[log.harness, log.task].append(log)
    chosen: dict[Log, str] = {}
    for same in by_task.values():
        chosen |= _for_task(same, wanted)
    if not chosen:
        raise _no_such_metric(logs, wanted)
    graded = {log: _graded(log, name, values) for log, name in chosen.items()}
    poolable = _poolable({graded[log]: name for log, name in chosen.items()}, wanted)
    chosen = {log: name for log, name in chosen.items() if graded[log] in poolable}

    for same in by_task.values():
        names = list(dict.fromkeys(chosen[log] for log in same if log in chosen))
        if len(names) > 1:
            cause = f"The logs of `{same[0].task}` share no metric: they have {quoted(names)}."
            raise InputError(Problem(cause, _choose_with(names)))
        for log in same:
            # A run in which every item broke has no metric, and is still evidence.
            if names and not log.metrics and any(row.status == "error" for row in log.rows):
                chosen[log] = names[0]
    kept = {
        _covered(graded.get(log, log), chosen[log]): chosen[log] for log in logs if log in chosen
    }
    left_out = [(_why_left_out(log, wanted), log.source.name) for log in logs if log not in chosen]
    headline = _on_one_scale(kept)
    notes = [*_describe(kept, wanted), *grouped(left_out)]
    if headline.rescaled:
        notes.append("The logs use different scales, so every score is put on 0 to 1.")
    return headline, notes


def _matches(name: str, wanted: str) -> bool:
    """By its name or its column's, or by one part, such as the metric without its filter."""
    return column_name(wanted) in map(column_name, [name, *re.split("[,:]", name)])


def _for_task(logs: list[Log], wanted: str | None) -> dict[Log, str]:
    offers = {log: list(log.metrics) for log in logs}
    if wanted is not None:
        exact = any(wanted in names for names in offers.values())
        for log, names in offers.items():
            offers[log] = [n for n in names if (n == wanted if exact else _matches(n, wanted))]
    offers = {log: names for log, names in offers.items() if names}
    shared = [
        name
        for name in next(iter(offers.values()), [])
        if all(name in names for names in offers.values())
    ]
    if wanted is None:
        offers = {
            log: names
            for log, names in offers.items()
            if not log.why_ask and (log.has_headline or len(names) == 1)
        }
    return {log: (shared or names)[0] for log, names in offers.items()}


def _choose_with(names: Iterable[str]) -> str:
    first, *others = names
    rest = f" The other choices are {quoted(others, 12)}." if others else ""
    return f"Choose one, as with `--metric {shlex.quote(first)}`.{rest}"


def _no_such_metric(logs: list[Log], wanted: str | None) -> InputError:
    names = list(dict.fromkeys(name for log in logs for name in log.metrics))
    if not names:
        return logs[0].source.error(
            " ".join(["It holds no score for any item.", *logs[0].notes[:2]]),
            "Score the run with a metric that gives each item a number.",
        )
    if wanted is None:
        cause = "It holds several metrics, and does not say which is the main one."
        log = next(log for log in logs if log.metrics)
        return log.source.error(log.why_ask or cause, _choose_with(names))
    names = list(dict.fromkeys([nearest(wanted, names) or names[0], *names]))
    return InputError(Problem(f"No log has a per-item metric `{wanted}`.", _choose_with(names)))


def _graded(log: Log, name: str, values: Mapping[str, float]) -> Log:
    """With a number for each of the metric's grades in words."""
    folded = {word.casefold(): value for word, value in values.items()}
    words = {word for row in log.rows if isinstance(word := row.scores.get(name), str)}
    unknown = {short(word) for word in words if word.strip().casefold() not in folded}
    if unknown:
        mend = (
            "Give each grade a number under the data set's `values` key, as in "
            f"`metrics: {{score: {{values: {{{min(unknown)!r}: 1}}}}}}`."
        )
        numeric = [
            other
            for other in log.metrics
            if not any(isinstance(row.scores.get(other), str) for row in log.rows)
        ]
        if numeric:
            mend += f" Or use another metric, as with `--metric {shlex.quote(numeric[0])}`."
        cause = f"`{name}` holds grades that are not numbers: {quoted(sorted(unknown))}."
        raise log.source.error(cause, mend)
    rows = [
        replace(row, scores=row.scores | {name: folded[word.strip().casefold()]})
        if isinstance(word := row.scores.get(name), str)
        else row
        for row in log.rows
    ]
    return replace(log, rows=rows)


def _within(log: Log, name: str, scale: tuple[float, float]) -> bool:
    scores = (float(row.scores.get(name, math.nan)) for row in log.rows)
    return not any(score < scale[0] or score > scale[1] for score in scores)


def _poolable(chosen: dict[Log, str], wanted: str | None) -> dict[Log, str]:
    """Different metrics share a column only if each is bounded, and none is better when lower."""
    if len(set(chosen.values())) == 1:
        return chosen
    apart = {
        (log.task, name)
        for log, name in chosen.items()
        if log.metrics[name].higher_is_better is False
        or not _within(log, name, log.metrics[name].scale or SHARE)
    }
    kept = {log: name for log, name in chosen.items() if (log.task, name) not in apart}
    if wanted is not None and not kept:
        return chosen
    if not kept:
        names = list(dict.fromkeys(chosen.values()))
        cause = f"The logs are scored by {quoted(names)}, which have no common scale."
        raise InputError(Problem(cause, _choose_with(names)))
    return kept


def _why_left_out(log: Log, wanted: str | None) -> str:
    if not log.metrics:
        return "Left out. It holds no score for any item."
    if wanted is not None and not any(_matches(name, wanted) for name in log.metrics):
        return f"Left out. It has no per-item metric `{wanted}`."
    why = "Its metric has no scale in common with the rest"
    why = why if log.has_headline else "It does not say which metric is the main one"
    why = log.why_ask.removesuffix(".") if log.why_ask and wanted is None else why
    return f"Left out. {why}; `--metric {shlex.quote(next(iter(log.metrics)))}` reads it."


def _describe(chosen: dict[Log, str], wanted: str | None) -> list[str]:
    tasks: dict[str, dict[str, None]] = defaultdict(dict)
    for log, name in chosen.items():
        tasks[name][log.task] = None
    if len(tasks) == 1:
        note = f"`score` is {quoted(tasks)}"
    else:
        uses = [f"`{name}` ({listed(names, 1)})" for name, names in tasks.items()]
        note = f"`score` is, by task, {listed(uses, 4)}"
    others = dict.fromkeys(name for log in chosen for name in log.metrics if name not in tasks)
    if others:
        note += "" if wanted else ", the harness's headline or else its first metric"
        note += f". `--metric` picks another: {quoted(others, 6)}"
    notes = [f"{note}."]
    met = {(log.system, log.task) for log in chosen}
    if len(met) > len({system for system, _ in met}):
        count = len({task for _, task in met})
        equal = paste({"weights": {"by": "task", "mix": "equal"}})
        notes.append(
            f"The items of {count:,} tasks are pooled, so the score can differ from a harness's "
            f"average over tasks. {equal} weighs the tasks equally."
        )
    return notes


def _covered(log: Log, name: str) -> Log:
    kept = [row for row in log.rows if name in row.scores]
    if not log.scored_by_split or not log.metrics or len(kept) == len(log.rows):
        return log
    note = f"Left out {counted(len(log.rows) - len(kept), 'row')} that `{name}` does not cover."
    cut = {other for row in log.rows if name not in row.scores for other in row.scores}
    metrics = {
        other: replace(metric, recorded=None) if other in cut else metric
        for other, metric in log.metrics.items()
    }
    return replace(log, rows=kept, metrics=metrics, notes=[*log.notes, note])


def _on_one_scale(chosen: dict[Log, str]) -> Headline:
    metrics = {log: log.metrics[name] for log, name in chosen.items() if log.metrics}
    directions = {metric.higher_is_better for metric in metrics.values()}
    if directions >= {True, False}:
        cause = "The logs disagree on whether a higher score is better."
        raise InputError(Problem(cause, "Audit their tasks separately."))
    direction = directions.pop() if len(directions) == 1 else None
    scales = {metric.scale for metric in metrics.values()}
    if not all(_within(log, chosen[log], m.scale or SHARE) for log, m in metrics.items()):
        return Headline(chosen, None, direction, rescaled=False)
    if len({scale or SHARE for scale in scales}) > 1:
        return Headline(chosen, SHARE, direction, rescaled=True)
    return Headline(chosen, scales.pop() if len(scales) == 1 else None, direction, rescaled=False)
