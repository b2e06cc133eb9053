"""The registry of output formats, from which `--to`, its help and the files' names follow."""

from collections.abc import Sequence
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from validity.report.document import Document

# Every page carries this, so that a later audit knows which files it may replace.
GENERATOR = "validity-argument"


class Format(NamedTuple):
    place: str  # its file or folder, within a report's folder
    writer: str  # a module of `writers`, whose `write` gives the file, or the folder's by name
    # A pattern for where the file names its maker. A user's own may well mention us.
    mark: str = f"Written by {GENERATOR}"

    def files(self, document: "Document", font_dirs: Sequence[Path]) -> dict[str, str | bytes]:
        writer = import_module(f"validity.report.writers.{self.writer}")
        written = writer.write(document, font_dirs)
        if isinstance(written, dict):
            return {f"{self.place}/{name}": content for name, content in written.items()}
        return {self.place: written}


FORMATS = {
    "html": Format("report.html", "html", f'<meta name="generator" content="{GENERATOR}'),
    "md": Format("report.md", "markdown", rf"\A<!-- Written by {GENERATOR}"),
    "json": Format("audit.json", "json_record", '"next_steps"'),
    "pdf": Format("report.pdf", "pdf", f"<pdf:Keywords>{GENERATOR}<"),
    "svg": Format("figures", "svg_figures"),
    "csv": Format("tables", "csv_tables"),
}
PLACES = {format.place for format in FORMATS.values()}


def can_draw_graph() -> bool:
    """pygraphviz is left out of the install where it has no wheel."""
    try:
        import_module("pygraphviz")
    except ImportError:
        return False
    return True


class ReportError(Exception):
    """This machine lacks something that a format needs."""

    def __init__(self, cause: str, mend: str) -> None:
        super().__init__(f"{cause} {mend}")
        self.cause, self.mend = cause, mend
