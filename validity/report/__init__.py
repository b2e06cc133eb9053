"""Record → `compose` → `Document` → a writer. Each is imported late, to keep `--help` quick."""

from collections.abc import Collection, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from validity.report.formats import FORMATS

if TYPE_CHECKING:
    from validity.record import Audit, Finding


def render(
    audit: "Audit", formats: Collection[str], font_dirs: Sequence[Path] = ()
) -> dict[str, str | bytes]:
    """The files of a report, by their paths within its folder."""
    from validity.report.compose import compose

    document = compose(audit)
    wanted = (format for name, format in FORMATS.items() if name in formats)
    return {at: file for format in wanted for at, file in format.files(document, font_dirs).items()}


def show(record: "Audit | Finding") -> None:
    """Print the first screen of an audit, or one finding."""
    from validity.report.compose import compose
    from validity.report.writers import terminal

    terminal.show(compose(record))


def notebook(record: "Audit | Finding") -> str:
    from validity.report.compose import compose
    from validity.report.writers import html

    return html.notebook(compose(record))
