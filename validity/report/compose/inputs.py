"""The section on where everything came from: the author, the data, the defaults and the files."""

from collections.abc import Iterator, Sequence

from validity.record import Audit, DataSummary
from validity.report.compose.common_blocks import authored, fact, facts, heading
from validity.report.document import Block, Column, Fact, Paragraph, Section, TableBlock
from validity.report.text import BREAK, Text, code, counted, joined, line, prose, sentence

TITLE = "Inputs and defaults"


def section(audit: Audit) -> Section:
    title = heading(1, TITLE, "Inputs")
    return Section("sources", title, tuple(_blocks(audit)), "Files, hashes and notes")


def _blocks(audit: Audit) -> Iterator[Block]:
    nobody = "Nobody: the claims were drafted from the results." if audit.drafted else "Not stated."
    yield from facts(
        authored("Author", audit.argument.get("author"), nobody),
        authored("Interests", audit.argument.get("interests"), "" if audit.drafted else nobody),
        *data_sets(audit),
        fact("From outside the workspace", names(audit.outside)),
        fact("Defaults and notes", *map(sentence, audit.notes)),
        fact(
            "Left out", "The systems' responses are not in this report." * audit.responses_left_out
        ),
        made_with(audit),
    )
    if audit.inputs:
        yield TableBlock(
            (Column("file"), Column("rows", numeric=True), Column("SHA-256")),
            tuple((given.path, given.rows, code(given.sha256)) for given in audit.inputs),
            line("Input files"),
            role="inputs",
            file="inputs",
        )
        verify = (
            "`validity verify audit.json` recomputes every figure and verdict from these files."
        )
        yield Paragraph(sentence(verify), "note")


def data_sets(audit: Audit) -> list[Fact]:
    return [fact("Data set", _data_set(data)) for data in audit.data]


def made_with(audit: Audit) -> Fact:
    libraries = "".join(f", {name} {version}" for name, version in audit.libraries.items())
    return fact("Made with", f"Validity {audit.version}{libraries}, as of {audit.as_of}.")


def _data_set(data: DataSummary) -> Text:
    items = counted(data.items, "item") if data.items else "totals only"
    extent = f": {counted(data.rows, 'row')}, {counted(data.systems, 'system')}, {items}."
    name = line(code(data.name), ", fingerprint ", code(data.fingerprint), extent)
    return joined([name, line("Choice of items: ", prose(data.sampling)), unread(data)], BREAK)


def unread(data: DataSummary, most: int | None = None) -> Text:
    """What the user's files hold, and nothing read."""
    return line("Not read: ", names(data.unread, most), ".") if data.unread else ()


def names(given: Sequence[str], most: int | None = None) -> Text:
    shown = [code(name) for name in given[:most]]
    if more := len(given) - len(shown):
        shown.append(line(f"and {more:,} more"))
    return joined(shown, ", ")
