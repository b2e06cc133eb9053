"""One replication of a case: draw a sample, measure it and judge it."""

import zlib
from contextlib import nullcontext
from functools import lru_cache
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd

from validity.argument.model import Entry
from validity.checks.core.assessment import Assessment
from validity.checks.core.measurement import Untested
from validity.checks.core.options import Setting
from validity.checks.core.recording import number
from validity.data.cells import labelled, used
from validity.data.columns import KEYS
from validity.data.dataset import FILE, Dataset
from validity.data.load import in_key_order, load_dataset
from validity.data.spec import DataSpec
from validity.data.tables.input_table import InputTable
from validity.engine.audit.binding import link_entry
from validity.record import Verdict

STAKES = "medium"
_TABLES = {"results": None, "items": "item", "systems": "system"}
_MOST_PILOTS = 100


def replicate(check, case, index):
    """What happened, as plain data. The seed depends on nothing that a scenario can reword."""
    rng = np.random.default_rng([zlib.crc32(f"{check} {case.kind}".encode()), index])
    if case.kind == "advice":
        return _follow_advice(check, case, rng)
    sample = case.draw(case.design, rng)
    if case.kind == "errors" and sample.truth is None:
        raise ValueError(f"{check}: `{case.name}` needs the sample's `truth`.")
    threshold = sample.truth if case.kind == "errors" else None
    outcome = _outcome(judged(check, sample, threshold))
    if index == 0:
        as_loaded = _outcome(judged(check, sample, threshold, load=load_dataset))
        assert outcome == as_loaded, f"{check}: the loader reads `{case.name}` differently"
    return outcome


def judged(check, sample, threshold=None, load=None):
    frames = {key: sample.data[key] for key in _TABLES if key in sample.data}
    spec = DataSpec.model_validate({k: v for k, v in sample.data.items() if k not in frames})
    dataset = (load or _assembled)(spec, frames=frames)
    entry = Entry.model_validate({**sample.options, "check": check})
    with TemporaryDirectory() if sample.files else nullcontext(".") as folder:
        for name, text in sample.files.items():
            Path(folder, name).write_text(text, encoding="utf-8")
        link = link_entry(entry, (), Setting(dataset, Path(folder)), None)
        outcome = link.check.run(link.scope, link.options)
    own = entry.threshold if threshold is None else float(threshold)
    return Assessment(link.check, link.options, link.scope, outcome, own_threshold=own)


def _outcome(trial):
    scope, measured = trial.scope, trial.outcome
    outcome = {
        "verdict": trial.verdict(STAKES).value,
        "systems": len(scope.systems),
        "items": len(scope.items) if scope.has("item") else 0,
    }
    if isinstance(measured, Untested):
        return outcome | {"reason": measured.reason}
    statistic = measured.statistic
    return outcome | {
        "alone": trial.result(measured, STAKES).main.value,
        "approximate": any("approximate" in text for text in trial.reservations(STAKES)),
        "figures": [number(statistic.estimate), number(statistic.low), number(statistic.high)],
        "threshold": number(trial.threshold(measured, STAKES)),
    }


def _follow_advice(check, case, rng):
    """Draw until a remedy names a quantity, collect that, and judge again."""
    unquantified = 0
    for _ in range(_MOST_PILOTS):
        sample = case.draw(case.design, rng)
        pilot = judged(check, sample)
        before = _outcome(pilot)
        if before["verdict"] in (Verdict.SUPPORTED, Verdict.UNTESTED):
            continue
        remedy = pilot.check.describe(pilot.result(pilot.outcome, STAKES)).remedy
        if more := dict(getattr(remedy, "more", {})):
            after = _outcome(judged(check, case.collect(sample, more, rng)))
            return after | {
                "before": before["verdict"],
                "more": {name: int(count) for name, count in more.items()},
                "unquantified": unquantified,
                "systems": before["systems"],
                "items": before["items"],
            }
        unquantified += before["verdict"] == Verdict.INCONCLUSIVE
    raise ValueError(f"{check}: in `{case.name}`, no remedy names a quantity.")


def _assembled(spec, frames):
    """The data set without the loader's search for faults, which would take most of the time.

    The first replication of each case is loaded both ways, and must give the same.
    """
    plain = spec.layout == "long" and spec.scoring.method == "mean" and not spec.suite
    if spec.columns or spec.where or not plain or "system" not in frames["results"]:
        return load_dataset(spec, frames=frames)
    labels = (*KEYS, "status")
    columns = _columns(frames["results"], labels)
    given, blank = frozenset(columns), _each("")[np.zeros(len(frames["results"]), dtype=int)]
    frame = pd.DataFrame(dict.fromkeys([*labels, FILE], blank) | columns, copy=False)
    tables = {
        level: InputTable(
            key, pd.DataFrame(_columns(frames[key], [level])), {c: c for c in frames[key]}
        )
        for key, level in _TABLES.items()
        if level and key in frames
    }
    original = "original" if "original" in frame["variant"].cat.categories else None
    reference, outcomes = spec.reference_variant or original, frozenset({"score", "status"})
    return in_key_order(Dataset("main", spec, frame, tables, given, outcomes, reference=reference))


def _columns(frame, labels):
    columns = {}
    for name, column in frame.items():
        if pd.api.types.is_numeric_dtype(column) and name not in labels:
            columns[name] = column.to_numpy()
        elif isinstance(column.array, pd.Categorical) and column.array.codes.min() >= 0:
            columns[name] = used(_each(*column.array.categories.tolist())[column.array.codes])
        else:
            codes, unique = pd.factorize(column, use_na_sentinel=False)
            columns[name] = _each(*unique.tolist())[codes]
    return columns


@lru_cache(maxsize=16)
def _each(*names):
    """The same names come back in every replication."""
    return labelled(np.arange(len(names)), names)
