"""What commands print: progress, text and JSON."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

from validity.problems import InputError, counted

if TYPE_CHECKING:
    from pydantic import BaseModel


@contextmanager
def progress() -> Iterator[Callable[[str], None]]:
    """Shows the present activity on standard error, if that is a terminal."""
    if not sys.stderr.isatty():
        yield lambda activity: None
        return
    from rich.console import Console
    from rich.text import Text

    from validity.report.writers.terminal import printable

    console = Console(stderr=True)
    with console.status("Starting", spinner="line") as status:
        yield lambda activity: status.update(Text(printable(activity, console.encoding)))


def say(text: str) -> None:
    from validity.report.writers.terminal import printable

    print(printable(text, sys.stdout.encoding or "utf-8"))


def complain(error: InputError | OSError | MemoryError) -> None:
    from validity.report.writers.terminal import printable

    if isinstance(error, InputError):
        lines = [str(problem) for problem in error.problems]
    elif isinstance(error, MemoryError):
        lines = [
            "There is not enough memory. Narrow the data with `where`, or use a larger machine."
        ]
    else:
        place = f"{error.filename}: " if error.filename else ""
        lines = [f"{place}{error.strerror or error}. Nothing that was there before has changed."]
    text = (
        f"Error: {lines[0]}"
        if len(lines) == 1
        else "\n  ".join([f"{counted(len(lines), 'problem')}:", *lines])
    )
    print(printable(text, sys.stderr.encoding or "utf-8"), file=sys.stderr)


def print_json(record: "BaseModel | dict[str, Any]") -> None:
    """In ASCII, which any terminal or pipe can carry."""
    import json

    content = record if isinstance(record, dict) else record.model_dump(mode="json")
    print(json.dumps(content, indent=1, allow_nan=False))
