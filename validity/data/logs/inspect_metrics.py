"""The figures that an Inspect AI log records, and which score its headline is."""

import math
import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from validity.data.logs.log import (
    SHARE,
    Metric,
    Row,
    dig,
    first_of,
    metric_names,
    number,
    recomputed,
    text,
)

_MEANS = ("accuracy", "mean")


def scorer_and_judge(name: Any) -> tuple[str, str | None]:
    """R's vitals writes this format too, and calls a scorer `name (grading model)`."""
    parts = re.fullmatch(r"(.+?) \(([^()]+)\)", text(name))
    return (parts[1], parts[2]) if parts else (text(name), None)


def metrics_of(header: Any, rows: Sequence[Row]) -> tuple[dict[str, Metric], str, list[str]]:
    """The metrics, headline first; why the user must choose among them, if so; and notes."""
    names = metric_names(rows)
    # An unscored sample of a scorer with several parts is one bare NaN.
    names = [name for name in names if not any(other.startswith(f"{name}:") for other in names)]
    results = header.get("results") or {}
    entries = results.get("scores") or []
    if not entries and results.get("scorer"):
        entries = [{"name": dig(results, "scorer", "name"), "metrics": results.get("metrics")}]
    declared = dig(header, "eval", "headline_metric")
    top, key = _resolve(entries, results.get("headline") or declared or {}, names)

    headline, why_ask, own_figure = _name(top, names), "", None
    if top and key and (key.split("/")[-1] not in _MEANS or headline is None):
        figure = number(dig(top, "metrics", key, "value"))
        means = _means_behind(top, key, figure, rows, names)
        chosen = bool(dig(declared, "metric")) or key != next(iter(top["metrics"]))
        if len(means) == 1 or (means and not chosen):
            headline, own_figure = means[0], figure
        elif chosen:
            why_ask = f"Its headline is `{text(key)}`, which is not the mean of any one score."

    metrics, notes = dict.fromkeys(names, Metric()), []
    reducers = dig(header, "eval", "config", "epochs_reducer") or ["mean"]
    repeated = any(row.run > 1 for row in rows)
    for entry in entries:
        if (name := _name(entry, names)) is None:
            continue
        figures = {k.split("/")[-1]: v for k, v in (entry.get("metrics") or {}).items()}
        kinds = [key, *_MEANS] if entry is top and key in _MEANS else _MEANS
        kind = next((kind for kind in kinds if kind in figures), None)
        reducer = entry.get("reducer") or reducers[0]
        if reduced := repeated and reducer != "mean":
            notes.append(f"Inspect reduced epochs by `{text(reducer)}`; here they are averaged.")
        elif figures and kind is None and (name != headline or own_figure is None):
            notes.append(f"Inspect's figure for `{name}` is not a plain mean, so is not compared.")
        if metrics[name].recorded is None:
            metrics[name] = _metric(rows, name, kind, None if reduced else dig(figures, kind or ""))

    if headline and own_figure is not None and metrics[headline].recorded is None:
        metrics[headline] = replace(metrics[headline], recorded=own_figure)
    order = [headline, *_parts(top, names), *(_name(entry, names) for entry in entries)]
    return first_of(order, metrics), why_ask, notes


def _resolve(entries: list[Any], headline: Any, names: list[str]) -> tuple[Any, str | None]:
    """As Inspect does: a headline that matches nothing gives way to the first score's first."""
    fields = {"reducer": "reducer", "scorer": "scorer", "score": "name"}
    wanted = headline.get("metric")
    for entry in entries:
        keys = list(entry.get("metrics") or ())
        fits = all(headline.get(k) in (None, entry.get(v)) for k, v in fields.items())
        if fits and (wanted is None or wanted in keys):
            return entry, wanted or dig(keys, 0)
    # A scorer may have no figures, as in a run that did not finish.
    scorer = headline.get("scorer")
    bare = {"scorer": scorer, "name": headline.get("score") or scorer}
    if scorer and _name(bare, names) and all(entry.get("scorer") != scorer for entry in entries):
        return bare, None
    return _resolve(entries, {}, names) if headline else (None, None)


def _name(entry: Any, names: list[str]) -> str | None:
    if not entry:
        return None
    scorer, part = scorer_and_judge(entry.get("scorer"))[0], scorer_and_judge(entry["name"])[0]
    choices = (f"{scorer}:{part}", part, scorer, "score")
    return next((name for name in choices if name in names), None)


def _parts(entry: Any, names: list[str]) -> list[str]:
    scorer = scorer_and_judge(dig(entry, "scorer") or dig(entry, "name"))[0]
    return [name for name in names if name.startswith(f"{scorer}:")]


def _means_behind(
    entry: Any, key: str, figure: float | None, rows: Sequence[Row], names: list[str]
) -> list[str]:
    """The scores that a metric of the task's own may be the mean of: by name, else by value."""
    own = [name] if (name := _name(entry, names)) else _parts(entry, names)
    named = [name for name in own if name.endswith(f":{key}")]
    return named or [
        name
        for name in own
        if figure is not None and math.isclose(recomputed(rows, name), figure, abs_tol=1e-6)
    ]


def _metric(rows: Sequence[Row], name: str, kind: str | None, figure: Any) -> Metric:
    recorded = number(dig(figure, "value"))
    shares = all(not isinstance(v := row.scores.get(name, 0), str) and not v > 1 for row in rows)
    if kind != "accuracy" or not shares:
        return Metric(recorded=recorded)
    # vitals gives accuracy in percent.
    if recorded and (recorded > 1 or "numeric_scores" in text(dig(figure, "params"))):
        recorded /= 100
    return Metric(SHARE, True, recorded)
