"""A file of any format → its table."""

import zlib
from collections.abc import Collection
from pathlib import Path

from validity.data.tables.delimited import read_delimited
from validity.data.tables.formats import suffix_of
from validity.data.tables.frames import read_parquet
from validity.data.tables.input_table import InputTable, refused
from validity.data.tables.json_rows import read_json
from validity.data.tables.workbooks import read_workbook


def read_table(
    path: Path,
    name: str,
    wanted: Collection[str],
    *,
    encoding: str | None = None,
    sheet: str | None = None,
) -> InputTable:
    """Read any supported file. Its header is the row that holds most of the `wanted` names."""
    try:
        match suffix_of(path):
            case ".xlsx" | ".xlsm" | ".xls" | ".ods":
                return read_workbook(path, name, wanted, sheet)
            case ".parquet":
                return read_parquet(path, name)
            case ".json" | ".jsonl" | ".ndjson":
                return read_json(path, name, encoding)
            case _:
                return read_delimited(path, name, wanted, encoding)
    except UnicodeError as error:
        mend = "Save it as UTF-8, or name its encoding with `encoding:` (`--encoding`)."
        raise refused(name, "The file is not text in the expected encoding.", mend) from error
    except (OSError, EOFError, zlib.error) as error:
        reason = getattr(error, "strerror", None) or error
        raise refused(name, f"The file cannot be read: {reason}.", "Check the file.") from error
