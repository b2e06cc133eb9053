"""Every table as a file of CSV, with its figures as the record has them."""

from validity.report.document import Document, TableBlock
from validity.report.writers.folder import as_csv, with_index


def write(document: Document, font_dirs: object = ()) -> dict[str, bytes]:
    written = (
        (file, as_csv([[column.name for column in table.columns], *table.rows]))
        for file in document.attachments
        if isinstance(table := file.content, TableBlock)
    )
    return with_index(written, "csv")
