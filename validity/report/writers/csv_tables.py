"""Every table as a file of CSV, with its figures as the record has them."""

from validity.report.document import Document, TableBlock
from validity.report.writers.folder import Filed, as_csv, with_index

_UNITS = {"points": "fractions, so 0.5 is 50 points", "share": "fractions, so 0.5 is 50%"}


def write(document: Document, font_dirs: object = ()) -> dict[str, bytes]:
    written = (
        Filed(file.name, file.title, file.finding, _with_remarks(table))
        for file in document.attachments
        if isinstance(table := file.content, TableBlock)
    )
    return with_index(written, "csv")


def remarks(table: TableBlock) -> dict[str, str]:
    """What a table's headers and caption say on the page, as columns to follow its own."""
    units = [
        f"{', '.join(names)}: {meaning}"
        for unit, meaning in _UNITS.items()
        if (names := [column.name for column in table.columns if column.unit == unit])
    ]
    total = len(table.rows) + table.omitted
    cut = f"Only the first {len(table.rows):,} of {total:,} rows are here." * bool(table.omitted)
    taken = {column.name for column in table.columns}
    said = {"units": "; ".join(units), "cut": cut}
    return {f"({name})" if name in taken else name: text for name, text in said.items() if text}


def _with_remarks(table: TableBlock) -> bytes:
    more = remarks(table)
    header = [*(column.name for column in table.columns), *more]
    return as_csv([header, *([*row, *more.values()] for row in table.rows)])
