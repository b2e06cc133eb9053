"""What commands print: progress, text and JSON."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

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


def print_json(record: "BaseModel | dict[str, Any]") -> None:
    """In ASCII, which any terminal or pipe can carry."""
    import json

    content = record if isinstance(record, dict) else record.model_dump(mode="json")
    print(json.dumps(content, indent=1, allow_nan=False))
