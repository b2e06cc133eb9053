"""Walks files and folders, hands each log to its reader, and accounts for every file."""

import re
import shlex
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from validity.data.folders import files_under
from validity.data.logs.log import Log, Reader, text
from validity.data.logs.notes import grouped
from validity.data.logs.recognise import READERS, is_archive, recognise
from validity.data.logs.runs import without_copies
from validity.data.logs.source import NoItems, Source, Sources
from validity.data.logs.table import Logs, tabulate
from validity.files import confined
from validity.problems import InputError, Problem, Problems, counted, listed

_TABLES = {".csv", ".tsv", ".xlsx", ".parquet", ".json", ".jsonl"}
# Hidden files, met only where the user names the hidden folder that holds them.
_DEEPEVAL_RUNS = {".latest_test_run.json", ".latest_run_full.json"}
_KNOWN = f"Logs of {listed([reader.harness for reader in READERS], len(READERS))} are read."


def holds_logs(path: Path, base: Path = Path()) -> bool:
    """Whether a file or folder holds harness logs, judged by content.

    An archive with no table beside it counts, so that `read_logs` can say how to unpack it.
    """
    archives = tables = False
    for source in _walk(path, Sources(base), Problems()):
        if recognise(source):
            return True
        archives = archives or is_archive(source)
        tables = tables or not _TABLES.isdisjoint(source.suffixes)
    return archives and not tables


def read_logs(
    paths: Sequence[Path],
    *,
    metric: str | None = None,
    base: Path = Path(),
    values: Mapping[str, float] | None = None,
) -> Logs:
    """Read the logs in files and folders. Messages name files relative to `base`.

    `metric` picks what becomes `score`, and `values` gives the number for each grade in words.
    """
    sources, problems = Sources(base), Problems()
    named = {sources.at(path) for path in paths if confined(path).is_file()}
    found: set[Source] = set()
    for path in paths:
        within = set(_walk(path, sources, problems))
        found |= within
        if not within:
            cause = "The folder is empty." if path.is_dir() else "There is no such file or folder."
            problems.append(Problem(cause, "Check the path.", file=sources.at(path).name))

    marked = {source: mark for source in found if (mark := recognise(source))}
    by_reader: dict[Reader, list[Log]] = defaultdict(list)
    empty: list[Problem] = []
    for source in sorted(marked, key=lambda source: (marked[source][1], source.path)):
        if source.path in sources.read:
            continue
        reader = marked[source][0]
        try:
            with source.taken_as(reader.harness):
                by_reader[reader] += reader.read(source)
        except InputError as error:
            (empty if isinstance(error, NoItems) else problems).extend(error.problems)

    unread = [s for s in found if s.path not in sources.read and s.path not in sources.needless]
    # Notes name only the first few, which should be those that might have been logs.
    unread.sort(key=lambda source: (_TABLES.isdisjoint(source.suffixes), source.path))
    for source in unread:
        if source in named and (len(named) == 1 or is_archive(source)):
            problems.append(_not_a_log(source))
    problems.raise_any()

    notes = grouped((f"Left out. {problem.cause}", str(problem.file)) for problem in empty)
    logs: list[Log] = []
    readers = [reader for reader in READERS if by_reader[reader]]
    for reader in readers:
        own = [
            replace(log, harness=reader.harness, system=text(log.system), task=text(log.task))
            for log in by_reader[reader]
        ]
        own, on_copies = without_copies(own)
        own, on_combining = reader.combine(own)
        notes += on_copies + on_combining
        logs += own
    if not logs:
        likeliest = [source for source in unread if is_archive(source)] or unread[:3]
        nothing = [Problem("No harness log was found.", _KNOWN)]
        raise InputError(*(empty or [_not_a_log(source) for source in likeliest] or nothing))

    harnesses = listed([reader.harness for reader in readers], len(readers))
    notes.insert(0, f"Read {counted(len(sources.read), 'file')} of {harnesses}.")
    if unread:
        notes.append(
            f"Not read, as no per-item log was recognised: {listed([s.name for s in unread], 3)}."
        )
    own_failures = [status for reader in readers for status in reader.own_failures]
    return tabulate(logs, metric, values or {}, notes, sorted(sources.read), own_failures)


def _walk(path: Path, sources: Sources, problems: Problems) -> Iterator[Source]:
    if confined(path).is_file():
        yield sources.at(path)
    for file in files_under(path, sources.base, _DEEPEVAL_RUNS) if path.is_dir() else ():
        if file.is_file():
            yield sources.at(file)
        elif not file.exists():
            cause = "It links to a file that is not there."
            problems.append(Problem(cause, "Restore or remove it.", sources.at(file).name))


def _not_a_log(source: Source) -> Problem:
    if is_archive(source):
        folder = shlex.quote(re.sub(r"(\.tar)?(\.\w+)?$", "", source.path.name) + "-logs")
        tool = "zipfile" if source.path.suffix == ".zip" else "tarfile"
        command = f"python3 -m {tool} -e {shlex.quote(source.name)} {folder}"
        mend = f"Unpack it with `{command}`, then name the folder {folder}."
        return Problem("This is an archive.", mend, source.name)
    if ".json" in source.suffixes:
        try:
            source.json()
        except InputError as error:
            return error.problems[0]
    return Problem("It is not a per-item log of a known harness.", _KNOWN, source.name)
