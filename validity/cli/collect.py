"""validity collect"""

import shlex
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from validity.cli import output
from validity.files import write_new
from validity.problems import InputError, Problem, counted, listed

if TYPE_CHECKING:
    import pandas as pd

    from validity.collect.asking import Counting
    from validity.collect.calls import Call, Reply
    from validity.collect.collection import Collection
    from validity.collect.journal import Journal

_SECONDS_BETWEEN_LINES = 30


def command(
    plan: Annotated[Path, typer.Argument(metavar="PLAN", help="A plan file.")],
    out: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="The table to write, in place of the plan's `results`."),
    ] = None,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Count the calls, and make none.")
    ] = False,
    variants_only: Annotated[
        bool, typer.Option("--variants-only", help="Write the prompts, for another harness to run.")
    ] = False,
    retry_failed: Annotated[
        bool, typer.Option("--retry-failed", help="Make the calls that failed once more.")
    ] = False,
) -> None:
    """Run models to gather missing evidence.

    If it is interrupted, the same command resumes.
    """
    if variants_only:
        _write_variants(plan, out or plan.with_name("variants.csv"), dry_run)
        return
    from validity.collect.collection import read_collection
    from validity.collect.journal import open_journal

    collection = read_collection(plan, out)
    for note in collection.notes:
        output.say(note)
    with open_journal(collection.results, create=False) as journal:
        count = collection.count(journal, retry_failed=retry_failed)
        _announce(count)
        if dry_run:
            return
        collection.check_results_file(journal)
    if count.due and find_spec("inspect_ai") is None:
        mend = 'In the checkout, run `pip install ".[collect]"`.'
        raise InputError(Problem("Running models needs Inspect AI.", mend))
    with open_journal(collection.results) as journal:
        table = _run(collection, journal, count)
        failed = collection.count(journal).failed
    output.say(f"Wrote {counted(len(table), 'row')} to {collection.results}.")
    statuses = table["status"][table["status"] != "ok"].value_counts()
    if len(statuses):
        kinds = listed((f"{number:,} {status}" for status, number in statuses.items()), most=8)
        output.say(f"{counted(statuses.sum(), 'row')} without a score: {kinds}.")
    if "max_tokens" in statuses and not collection.plan.score_cut_off:
        output.say(
            "Raise `max_tokens`, or add `score_cut_off: true` if it is meant to end replies."
        )
    if failed:
        output.say(f"To try the {counted(failed, 'failed call')} again, add `--retry-failed`.")
    if table["score"].notna().any():
        for words in collection.next_commands(table):
            output.say(f"Next: {shlex.join(words)}")


def _write_variants(plan: Path, out: Path, dry_run: bool) -> None:
    from validity.collect.collection import read_variants
    from validity.data.tables.writing import table_content

    table, notes = read_variants(plan)
    for note in notes:
        output.say(note)
    content = table_content(table, out)
    if not dry_run and not (out.is_file() and out.read_bytes() == content):
        write_new({out: content})
    output.say(f"{'Would write' if dry_run else 'Wrote'} {counted(len(table), 'prompt')} to {out}.")


def _announce(count: "Counting") -> None:
    kept = f", with {count.kept.total():,} made before" if count.kept else ""
    output.say(f"{counted(count.due.total(), 'call')} to make{kept}.")
    for model, number in count.due.items():
        output.say(f"{number:>9,}  {model}")
    sys.stdout.flush()


def _run(collection: "Collection", journal: "Journal", count: "Counting") -> "pd.DataFrame":
    if not count.due:
        return collection.run(journal, replace(count, journal=journal))
    from validity.collect.asking import Calling
    from validity.collect.models import open_models

    settings = collection.plan.settings
    try:
        with _progress(count.due.total()) as advance, open_models(settings) as models:
            models.prepare(count.due)
            return collection.run(
                journal, Calling(journal, settings, models, advance, count.retry_failed)
            )
    except KeyboardInterrupt:
        print(
            "Interrupted. The replies so far are kept: the same command resumes.", file=sys.stderr
        )
        raise


@contextmanager
def _progress(total: int) -> Iterator[Callable[["Call", "Reply"], None]]:
    """A collection can take hours, so even a log gets a line now and then."""
    made, failed, last_line = 0, 0, time.monotonic()

    def advance(call: "Call", reply: "Reply") -> None:
        nonlocal made, failed, last_line
        made, failed = made + 1, failed + (not reply.settled)
        line = f"{made:,} of {counted(total, 'call')} made, {failed:,} failed"
        show(f"{line}: {call.model}")
        if not sys.stderr.isatty() and time.monotonic() - last_line >= _SECONDS_BETWEEN_LINES:
            print(line, file=sys.stderr)
            last_line = time.monotonic()

    with output.progress() as show:
        yield advance
