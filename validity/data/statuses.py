"""How each run ended, from the columns in which harnesses and model APIs say it."""

import re
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd

from validity.data.cells import (
    Labels,
    among,
    as_labels,
    as_numbers,
    folded,
    labelled,
    names_of,
    used,
)
from validity.data.pasting import commas, flag, paste
from validity.data.spec import DataSpec
from validity.data.tables.spellings import whole_ids
from validity.problems import counted, quoted
from validity.stats.arrays import Mask, combine

Kind = Literal["error", "finish", "timeout", "truncated"]

OK_STATUSES = ("ok", "", "success", "succeeded", "completed", "complete", "done", "finished")
ERROR = "error"
# A reply that ended by itself, as model APIs and servers put it.
_ENDED = {"stop", "end_turn", "stop_sequence", "eos", "eos_token", "endoftext", "end_of_text"}
_ENDED |= {"tool_calls", "tool_call", "tool_use", "function_call"}
_ALSO_ENDED = {"end", "word", "stop_word", "stop_token", "stop_string", "stopped", "pause_turn"}
_ALSO_ENDED |= {"finish", "normal", "natural", "submitted", "user_stop", "agent_stop"}
_CUT_SHORT = re.compile(
    r"length|limit|max_|truncat|context|filter|safety|recitation|block|prohibited|spii|guardrail"
    r"|refus|malformed|error|exception|abort|cancel|time_?out|timed_out|fail|incomplete|^other$"
)
# Gemini's client writes its reasons as numbers.
_NUMBERED = {"1": "stop", "2": "max_tokens", "3": "safety", "4": "recitation", "5": "other"}
_BLANK = {"", "none", "null", "nil", "na", "n/a", "#n/a", "<na>", "nan", "undefined", "-", "–", "—"}
_NO = {*_BLANK, "false", "no", "n", "f", "0", "0.0", "[]", "{}"}
_YES = {"true", "yes", "y", "t", "1", "1.0"}
_FAULT = re.compile(r"error|exception|time|limit|fail|connect|crash|refus|unavail|^true$|^\d+$")
_OUTAGE = re.compile(
    r"time.?out|timed|limit|connect|unavail|overload|api|http|server|quota|crash|memory|cancel"
    r"|^(error|exception|failed)$|\b[45]\d\d\b"
)
_CODE = re.compile(r"[^\W\d]{1,32}([ .-][^\W\d]{1,24})?|\d{1,3}")
_MOST_CODES = 8
# Column names, without case, spaces or punctuation.
_KINDS: dict[Kind, str] = {
    "error": r"(is|has|had|api|run|runtime|request|provider|model|llm|judge|grader|eval|infra"
    r"|generation|inference|execution)?(err|errors?|errored|exception|exc)"
    r"(message|msg|type|code|name|class|kind|text|str|string|info|details?|reason|flag|occurred)?"
    r"|fail(ure|ed)(reason|message)|(http|response)?statuscode|httpstatus|traceback|stacktrace|crashed|오류|에러",
    "finish": r"(native|response|output|choices0|candidates0)?"
    r"(finish|finished|stop|done|completion|termination|end)reasons?|stoptype",
    "timeout": r"(is|was|did|has|hit)?(timedout|timeout)",
    "truncated": r"(is|was|output|response)?(truncated|cutoff)|hit(maxtokens|tokenlimit)",
}


@dataclass(frozen=True)
class Statuses:
    labels: Labels
    errored: Mask  # the rows for which a column of errors holds one
    sources: list[str]
    notes: list[str]


def status_key(name: str) -> str:
    return folded(name).rstrip(".")


def is_ok(name: str, spec: DataSpec) -> bool:
    key = status_key(name)
    return key in OK_STATUSES or _reason(name) in _ENDED or key in map(status_key, spec.ok_statuses)


def tells_of_reply(name: str) -> bool:
    """As `stop` does, it says how the reply ended, and nothing of its grading."""
    return _reason(name) in _ENDED


def is_outage(name: str) -> bool:
    """Whether the status itself tells of an error, or of a reply that was cut off."""
    return bool(
        re.search(r"error|exception|^length$|max_\w*(tokens|length)|truncat", _reason(name))
    )


def read_statuses(
    frame: pd.DataFrame, headers: Mapping[str, str], spec: DataSpec, mapped: Collection[str]
) -> Statuses | None:
    """`headers` are the columns that may tell, and `mapped` those that the user made `status`."""
    named = set(map(status_key, [*spec.own_failures, *spec.ok_statuses]))
    errors: dict[str, Labels] = {}
    endings: dict[str, Labels] = {}
    kinds = {key: kind for key in headers if (kind := _kind(key))}
    for key, kind in kinds.items():
        cells = used(as_labels(frame[key]))
        if kind == "error":
            cells = whole_ids(cells)  # a gap makes floats of a column of HTTP codes
            names = _errors(frame, key, cells)
        elif kind == "finish":
            names = _endings(key, cells, alone=[*kinds.values()].count(kind) == 1)
        else:
            names = _flags(kind, cells)
        if names is not None:
            # A text that the user names as a status stays one.
            names = [
                text if status_key(text) in named else name
                for text, name in zip(names_of(cells), names, strict=True)
            ]
            (errors if kind == "error" else endings)[key] = labelled(cells.codes, names)
    if not (sources := [*errors, *endings]):
        return None

    written = as_labels(frame["status"])
    stated = names_of(written) != [""] and not (len(mapped) == 1 and set(mapped) <= set(sources))
    error = _first([*errors.values()], lambda n: 0 if n == "ok" else 1 if n == ERROR else 2)
    parts = [*([written] if stated else []), *error, *endings.values()]
    (labels,) = _first(parts, lambda name: 0 if not name else 1 if is_ok(name, spec) else 2)
    if stated and not any(name and is_ok(name, spec) for name in names_of(written)):
        labels = labelled(labels.codes, [name or "ok" for name in names_of(labels)])
    errored = _failing(error[0], spec) if error else np.zeros(len(frame), dtype=bool)
    failing = _failing(labels, spec) & ~(_failing(written, spec) & stated)
    notes = [_note([headers[key] for key in sources], labels[failing], spec)]
    return Statuses(labels, errored, sources, notes if failing.any() or not stated else [])


def _kind(column: str) -> Kind | None:
    bare = re.sub(r"[\W_]", "", folded(column))
    return next((kind for kind, pattern in _KINDS.items() if re.fullmatch(pattern, bare)), None)


def _failing(labels: Labels, spec: DataSpec) -> Mask:
    return ~among(labels, [name for name in names_of(labels) if is_ok(name, spec)])


def _first(columns: list[Labels], weight: Callable[[str], int]) -> list[Labels]:
    """One column, with each row's first status of the greatest weight. None, if given none."""
    if len(columns) < 2:
        return columns
    names = [name for column in columns for name in names_of(column)]
    weights = np.array([weight(name) for name in names], dtype=np.int8)
    chosen, start = columns[0].codes.astype(np.int32), len(columns[0].categories)
    for column in columns[1:]:
        codes = column.codes.astype(np.int32) + start
        chosen = np.where(weights[codes] > weights[chosen], codes, chosen)
        start += len(column.categories)
    return [used(labelled(chosen, names))]


def _flags(status: str, cells: Labels) -> list[str] | None:
    texts = [folded(name) for name in names_of(cells)]
    # Beside other values it is a setting, such as a timeout in seconds.
    if not set(texts) <= _NO | _YES or set(texts) <= _BLANK:
        return None
    return [status if text in _YES else "ok" for text in texts]


def _errors(frame: pd.DataFrame, key: str, cells: Labels) -> list[str] | None:
    texts = [folded(name) for name in names_of(cells)]
    fine = {*_NO, *OK_STATUSES, "no error", "no_error", "no errors", "200", "없음"}
    found = {name for name, text in zip(names_of(cells), texts, strict=True) if text not in fine}
    numbers = [name for name in found if re.fullmatch(r"[-+−]?[\d.,]+(e[-+]?\d+)? ?%?", name)]
    errored = among(cells, found)
    if 2 * len(numbers) > len(found) and not key.endswith("code"):
        codes = all(re.fullmatch(r"[45]\d\d(\.0)?", name) for name in numbers) and not errored.all()
        if key.endswith("errors") or not (codes or set(numbers) <= _YES):
            return None
    if found and _is_no_outage(frame, cells, found, errored):
        return None
    short = len(found) <= _MOST_CODES and all(
        _CODE.fullmatch(name) and folded(name) not in _YES for name in found
    )
    return [
        "ok" if name not in found else ERROR if not short else f"{'error ' * name.isdigit()}{name}"
        for name in names_of(cells)
    ]


def _is_no_outage(frame: pd.DataFrame, cells: Labels, found: set[str], errored: Mask) -> bool:
    """It marks the wrong answers, or labels the items, as in a test of finding errors."""
    if set(map(folded, found)) <= _YES:
        scores = as_numbers(frame["score"]).values if "score" in frame else np.nan
        return bool(min(errored.sum(), (~errored).sum()) >= 20 and np.all(scores == 1 - errored))
    if "score" in frame and not any(_OUTAGE.search(folded(name)) for name in found):
        # What a test of the answer raised, as in a benchmark of code.
        wrong = as_numbers(frame["score"]).values == 0
        every = min(wrong.sum(), (~wrong).sum()) >= 20 and (wrong == errored).all()
        if every or (wrong[errored].all() and any("assert" in folded(name) for name in found)):
            return True
    if errored.mean() < 0.5 or any(_FAULT.search(folded(name)) for name in found):
        return False
    items = as_labels(frame["item"]).codes
    by_item = combine([items, cells.codes])[1] == combine([items])[1] < len(items)
    return bool(errored.all() or by_item)


def _reason(text: str) -> str:
    """`max_tokens` of `FinishReason.MAX_TOKENS`, `maxTokens` or `{"type": "max_tokens"}`."""
    if inner := re.search(r"""["'](?:type|reason)["']: *["'](\w+)|^\[["'](\w+)["']\]$""", text):
        text = inner[1] or inner[2]
    words = re.sub(r"[ .-]", "_", status_key(re.sub(r"(?<=[a-z])(?=[A-Z])", "_", text)))
    return re.sub(r"^<?(finish|stop)_?reason_|:_\d+>$", "", words)


def _endings(key: str, cells: Labels, *, alone: bool) -> list[str] | None:
    reasons = ["" if folded(name) in _BLANK else _reason(name) for name in names_of(cells)]
    if "finish" in key and "1" in reasons and set(reasons) <= {"", *_NUMBERED}:
        reasons = [_NUMBERED.get(reason, "") for reason in reasons]
    ended = {*_ENDED, *_ALSO_ENDED, *OK_STATUSES} - {""}
    if not any(reason in ended or _CUT_SHORT.search(reason) for reason in reasons):
        return None

    def status(reason: str) -> str:
        if reason in ("", "unknown", "unspecified"):
            return ""
        word = re.fullmatch(r"[a-z_]{1,32}", reason)
        if reason in ended:
            return "ok"
        if _CUT_SHORT.search(reason):
            return reason if word else "incomplete"
        # vLLM's `stop_reason` is the stop string or token that ended the reply.
        if key.startswith("stop") and not (word and alone):
            return "ok"
        return reason if word else "incomplete"

    names = [status(reason) for reason in reasons]
    if len(set(names)) > 2 * _MOST_CODES:
        return [name if name in ("", "ok") else "incomplete" for name in names]
    return names


def _note(columns: list[str], failed: Labels, spec: DataSpec) -> str:
    note = f"Statuses were read from {quoted(columns)}"
    if not len(failed):
        return f"{note}: no row failed."
    names = names_of(used(failed))
    note += f": {counted(len(failed), 'row')} ended in {quoted(names)}."
    known = set(map(status_key, spec.own_failures))
    unknown = [n for n in names if not _CUT_SHORT.search(_reason(n)) and status_key(n) not in known]
    if unknown := [name for name in unknown if not _FAULT.search(folded(name))]:
        line = paste(
            {"ok_statuses": [*spec.ok_statuses, *unknown]}, flag("ok-status", commas(unknown))
        )
        note += f" If {quoted(unknown)} is a normal end, say so: {line}."
    return note
