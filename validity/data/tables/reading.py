"""A file of any format → its table."""

import zlib
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path

from validity.data.columns import header_names
from validity.data.spec import DataSpec
from validity.data.tables.delimited import read_delimited
from validity.data.tables.formats import suffix_of
from validity.data.tables.frames import read_parquet
from validity.data.tables.input_table import InputTable, refused
from validity.data.tables.json_rows import read_json
from validity.data.tables.workbooks import read_sheet, read_sheets_of_results

_WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods")


def read_table(
    path: Path,
    name: str,
    wanted: Collection[str],
    *,
    encoding: str | None = None,
    title: str | None = None,
) -> InputTable:
    """Its header is the row with most of the `wanted` names. `title` is the sheet to prefer."""
    with _reading(name):
        if (suffix := suffix_of(path)) in _WORKBOOKS:
            return read_sheet(path, name, wanted, title)
        if suffix == ".parquet":
            return read_parquet(path, name, wanted)
        read = read_json if suffix in (".json", ".jsonl", ".ndjson") else read_delimited
        return read(path, name, wanted, encoding)


def read_results(path: Path, name: str, spec: DataSpec) -> list[InputTable]:
    if suffix_of(path) not in _WORKBOOKS:
        return [read_table(path, name, header_names(spec), encoding=spec.encoding)]
    with _reading(name):
        return read_sheets_of_results(path, name, spec)


@contextmanager
def _reading(name: str) -> Iterator[None]:
    try:
        yield
    except UnicodeError as error:
        mend = "Save it as UTF-8, or name its encoding with `encoding:` (`--encoding`)."
        raise refused(name, "The file is not text in the expected encoding.", mend) from error
    except (OSError, EOFError, zlib.error) as error:
        reason = getattr(error, "strerror", None) or error
        raise refused(name, f"The file cannot be read: {reason}.", "Check the file.") from error
