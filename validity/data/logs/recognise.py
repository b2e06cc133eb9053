"""Which harness wrote a file, judged by the keys of its first record."""

import json
import re
import zlib
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from validity.data.logs import (
    alpaca_eval,
    deepeval,
    every_eval_ever,
    harbor,
    helm,
    inspect_ai,
    lighteval,
    lm_eval,
    promptfoo,
    simpleaudit,
    swe_bench,
    tau2,
)
from validity.data.logs.inspect_archive import is_eval
from validity.data.logs.log import Reader
from validity.data.logs.source import Source

READERS = [
    inspect_ai.READER,
    lm_eval.READER,
    helm.READER,
    promptfoo.READER,
    simpleaudit.READER,
    every_eval_ever.READER,
    lighteval.READER,
    alpaca_eval.READER,
    swe_bench.READER,
    harbor.READER,
    tau2.READER,
    deepeval.READER,
]

_HEAD_SIZES = (2**16, 2**21, 2**26)
_OPENING = re.compile(r"\s*\[?\s*\{")
_KEY = re.compile(r'\s*,?\s*"([^"\\]*(?:\\.[^"\\]*)*)"\s*:\s*')
_CLOSING = re.compile(r"\s*\}")
_decode = json.JSONDecoder().raw_decode


def recognise(source: Source) -> tuple[Reader, int] | None:
    """The file's reader, and the place of the mark that it bears."""
    try:
        if _written_in_a_trial(source):
            return None
        if is_eval(source):
            return inspect_ai.READER, 0
        if deepeval.is_store(source):
            return deepeval.READER, 0
        outlines = [lighteval.columns(source)] if source.head(4) == b"PAR1" else _outlines(source)
        for keys in outlines:
            if keys >= {"system", "item", "score"}:
                return None
            for reader in READERS:
                for place, mark in enumerate(reader.marks):
                    if keys.issuperset(mark.split()):
                        return reader, place
    except (OSError, EOFError, zlib.error):
        pass
    return None


def _written_in_a_trial(source: Source) -> bool:
    """Whether an agent or verifier left it in a Harbor trial that is itself being read."""
    trials = [path.parent for path in source.path.parents if path.name in harbor.TRIAL_FOLDERS]
    files = [
        harbor.found(source, t / name) for t in trials for name in ("result.json", "config.json")
    ]
    return any("trial_name" in next(_outlines(file)) for file in files if file)


def is_archive(source: Source) -> bool:
    with suppress(OSError, EOFError, zlib.error):
        head = source.head(262)
        return head[257:] == b"ustar" or (head[:2] == b"PK" and source.path.suffix == ".zip")
    return False


def _outlines(source: Source) -> Iterator[set[str]]:
    """The keys of the first record, reading further only while the caller asks for more."""
    for size in _HEAD_SIZES:
        head = source.head(size)
        record, whole = _first_record(head.decode(json.detect_encoding(head), "replace"), 0)
        keys = set(record)
        for place, (key, value) in enumerate(record.items()):
            inner = value[0] if isinstance(value, list) and value else value
            if isinstance(inner, dict):
                keys.update(f"{key}.{name}" for name in inner)
                keys.update(f"*.{name}" for name in inner if place == 0)
        yield keys
        if whole or len(head) < size:
            return


def _first_record(text: str, at: int, nested: bool = False) -> tuple[dict[str, Any], bool]:
    """As much of the first object as the text holds, and whether that is all of it."""
    record: dict[str, Any] = {}
    if not (opening := _OPENING.match(text, at)):
        return record, True
    at = opening.end()
    while key := _KEY.match(text, at):
        try:
            record[key[1]], at = _decode(text, key.end())
        except (ValueError, RecursionError):
            record[key[1]] = None if nested else _first_record(text, key.end(), True)[0]
            return record, False
    return record, bool(_CLOSING.match(text, at))
