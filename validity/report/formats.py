"""The registry of output formats, from which `--to`, its help and the files' names follow."""

import hashlib
import re
from collections.abc import Sequence
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from validity.report.document import Document

# Every page carries this, so that a later audit knows which files it may replace.
GENERATOR = "validity-argument"
UNSEALED = f"Written by {GENERATOR}, seal {'0' * 16}"
_SEAL = re.compile(f"Written by {GENERATOR}, seal ([0-9a-f]{{16}})".encode())


def sealed(content: bytes) -> bytes:
    """With its own hash in place of `UNSEALED`, which it holds in a comment, so an edit shows."""
    mark = UNSEALED.encode()
    return content.replace(mark, mark[:-16] + _digest(content), 1)


def _digest(content: bytes) -> bytes:
    return hashlib.sha256(content).hexdigest()[:16].encode()


class Format(NamedTuple):
    place: str  # its file or folder, within a report's folder
    writer: str  # a module of `writers`, whose `write` gives the file, or the folder's by name
    # A pattern for where the file names its maker. A user's own may well mention us.
    # With none, the file is `sealed`, and is ours only while it is just as we wrote it.
    mark: str | None = None
    beside: tuple[str, ...] = ()  # further places. Then `write` names each file by its whole path

    @property
    def places(self) -> tuple[str, ...]:
        return self.place, *self.beside

    def made(self, content: bytes) -> bool:
        if self.mark:
            return bool(re.search(self.mark.encode(), content))
        seal = _SEAL.search(content)
        return bool(seal and seal[1] == _digest(_SEAL.sub(UNSEALED.encode(), content, 1)))

    def files(self, document: "Document", font_dirs: Sequence[Path]) -> dict[str, str | bytes]:
        writer = import_module(f"validity.report.writers.{self.writer}")
        written = writer.write(document, font_dirs)
        if isinstance(written, dict):
            within = "" if self.beside else f"{self.place}/"
            return {within + name: content for name, content in written.items()}
        return {self.place: written}


FORMATS = {
    "html": Format("report.html", "html", f'<meta name="generator" content="{GENERATOR}'),
    "md": Format("report.md", "markdown", rf"\A<!-- Written by {GENERATOR}"),
    "json": Format("audit.json", "json_record", '"next_steps"'),
    "pdf": Format("report.pdf", "pdf", f"<pdf:Keywords>{GENERATOR}<"),
    "docx": Format("memo.docx", "word"),
    "memo": Format("memo.pdf", "memo_pdf", f"<pdf:Keywords>{GENERATOR}<"),
    "tex": Format(
        "validity.tex",
        "latex",
        beside=("validity-macros.tex", "references.bib", "validity-figures"),
    ),
    "checklists": Format("checklists.md", "checklists"),
    "svg": Format("figures", "svg_figures"),
    "csv": Format("tables", "csv_tables"),
}
USUAL_FORMATS = ("html", "md", "json")
PLACES = {place for format in FORMATS.values() for place in format.places}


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
