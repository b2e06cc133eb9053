"""One file or frame → a table of labels, with its header found and its rows numbered."""

import csv
import gzip
import io
import json
import zipfile
import zlib
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice
from pathlib import Path
from typing import IO, Any, cast

import numpy as np
import pandas as pd
from charset_normalizer import CharsetMatch, from_bytes

from validity.data.cells import Labels, among, as_labels, column_key, labelled, text_of, used
from validity.data.delimited import MOST_ROWS, TooManyRows, read_columns
from validity.problems import InputError, Problem, counted, listed

SUFFIXES = {".csv", ".tsv", ".xlsx", ".parquet", ".json", ".jsonl", ".ndjson"}
# Larger text files are taken to be UTF-8, unless `encoding` says otherwise.
_DETECTED_UP_TO = 16 * 2**20
_HEADER_WITHIN = 50
# Workbooks and JSON are held in memory whole, unlike CSV and Parquet.
MOST_UNPACKED = 2**30


@dataclass
class Table:
    """Column names are folded by `column_key`. The index numbers rows as a spreadsheet would."""

    name: str
    frame: pd.DataFrame
    headers: dict[str, str]  # as written
    notes: list[str] = field(default_factory=list)
    other_sheets: list[str] = field(default_factory=list)  # that hold something

    def labels(self, column: str) -> Labels:
        return as_labels(self.frame[column])

    def problem(self, cause: str, mend: str = "", position: int | None = None) -> Problem:
        row = None if position is None else int(self.frame.index[position])
        return Problem(cause, mend, file=self.name, row=row)

    def note(self, text: str) -> None:
        self.notes.append(f"{self.name}: {text}")


def suffix_of(path: Path) -> str:
    return Path(path.name.lower().removesuffix(".gz")).suffix


def stem_of(path: Path) -> str:
    """The file's name without its format or compression."""
    return Path(path.stem if path.suffix.lower() == ".gz" else path.name).stem


def detected(content: bytes) -> CharsetMatch | None:
    """Text as editors and spreadsheets save it."""
    known = ["utf_8", "utf_16", "cp1252"]
    return from_bytes(content, cp_isolation=known, preemptive_behaviour=False).best()


def read_table(
    path: Path,
    name: str,
    wanted: Collection[str],
    *,
    encoding: str | None = None,
    sheet: str | None = None,
) -> Table:
    """Read any supported file. Its header is the row that holds most of the `wanted` names."""
    try:
        match suffix_of(path):
            case ".xlsx" | ".xlsm" | ".xls" | ".ods":
                return _workbook(path, name, wanted, sheet)
            case ".parquet":
                return _parquet(path, name)
            case ".json" | ".jsonl" | ".ndjson":
                return _records(path, name, encoding)
            case _:
                return _delimited(path, name, wanted, encoding)
    except UnicodeError as error:
        mend = "Save it as UTF-8, or name its encoding with `encoding:` (`--encoding`)."
        raise _error(name, "The file is not text in the expected encoding.", mend) from error
    except (OSError, EOFError, zlib.error) as error:
        reason = getattr(error, "strerror", None) or error
        raise _error(name, f"The file cannot be read: {reason}.", "Check the file.") from error


def from_frame(frame: pd.DataFrame, name: str, first_row: int = 1) -> Table:
    """A table of a frame, which is left as it is."""
    if any(level is not None and level not in frame for level in frame.index.names):
        frame = frame.reset_index()
    columns: list[Any] = []
    for _, column in frame.items():
        if pd.api.types.is_numeric_dtype(column):
            columns.append(column.array)
            continue
        try:
            codes, unique = pd.factorize(column)
        except TypeError:  # cells that hold lists
            codes, unique = pd.factorize(column.map(text_of))
        columns.append(labelled(codes, unique.tolist()))
    return _table(name, list(frame.columns), columns, first_row)


def _error(name: str, cause: str, mend: str = "", line: int | None = None) -> InputError:
    return InputError(Problem(cause, mend, file=name, line=line))


def _open(path: Path) -> IO[bytes]:
    return cast(IO[bytes], gzip.open(path)) if path.suffix.lower() == ".gz" else path.open("rb")


def _encoding(path: Path, name: str, declared: str | None, notes: list[str]) -> str:
    if declared:
        try:
            "".encode(declared)
        except LookupError:
            raise _error(name, f"`{declared}` is not an encoding.", "Try `utf-8`.") from None
        return "utf-8-sig" if declared.lower().replace("-", "") == "utf8" else declared
    with _open(path) as stream:
        content = stream.read(_DETECTED_UP_TO + 1)
    if len(content) > _DETECTED_UP_TO:
        return "utf-8-sig"
    if (best := detected(content)) is None:
        raise UnicodeError
    if best.encoding == "cp1252":
        notes.append("read as Windows-1252 text. If names look wrong, set `encoding`.")
    return best.encoding.replace("utf_8", "utf-8-sig")


def _header_among(rows: Sequence[Sequence[Any]], wanted: Collection[str]) -> tuple[int, int, int]:
    """How well the best row serves as a header: names known, cells filled, and minus its place."""
    keys = [{column_key(cell) for cell in row} - {""} for row in rows]
    rated = [(len(row.intersection(wanted)), len(row), -at) for at, row in enumerate(keys)]
    if any(known for known, _, _ in rated):
        known, _, at = max(rated, key=lambda r: (r[0], r[1] > 1, r[2]))
        return known, len(keys[-at]), at
    return max(rated, default=(0, 0, 0))


def _delimited(path: Path, name: str, wanted: Collection[str], declared: str | None) -> Table:
    notes: list[str] = []
    encoding = _encoding(path, name, declared, notes)
    with io.TextIOWrapper(_open(path), encoding, newline="") as text:
        head = text.read(2**17 - 1)  # the csv module refuses longer fields
    starts = {
        separator: list(
            islice(
                csv.reader(
                    io.StringIO(head, newline=""), delimiter=separator, skipinitialspace=True
                ),
                _HEADER_WITHIN,
            )
        )
        for separator in ",;\t|"
    }
    separator = max(starts, key=lambda s: _header_among(starts[s], wanted))
    _, filled, place = _header_among(starts[separator], wanted)
    if not filled:
        raise _error(name, "The file is empty.", "Give it a header and a row per observation.")
    header = starts[separator][-place]
    try:
        *columns, spare = read_columns(
            path, encoding, separator, -place, starts[separator][-place:]
        )
    except TooManyRows:
        raise _error(name, f"The file has over {MOST_ROWS:,} rows.", "Split it.") from None
    except pd.errors.ParserError as error:
        said = str(error).rpartition("error: ")[2].strip()
        said = said.replace(f"Expected {len(header) + 1} ", f"Expected {len(header)} ")
        mend = f"{_quoting(separator)}, and close every quote."
        raise _error(name, f"A row does not fit the header ({said}).", mend) from error
    if len(overlong := np.flatnonzero(~among(spare, [""]))):
        cause = f"The row has more cells than the header's {len(header)}."
        mend = _quoting(separator) + (", such as a decimal comma." if separator == "," else ".")
        raise InputError(Problem(cause, mend, file=name, row=int(overlong[0]) + 2 - place))
    return _table(name, header, columns, 2 - place, notes + _above(starts[separator][:-place]))


def _quoting(separator: str) -> str:
    shown = "a tab" if separator == "\t" else f"`{separator}`"
    return f"Name every column, put quotes around cells that hold {shown}"


def _above(rows: Iterable[Sequence[Any]]) -> list[str]:
    written = sum(any(text_of(cell) for cell in row) for row in rows)
    return [f"{counted(written, 'row')} above the header left out."] if written else []


def _refuse_unpacked(name: str, size: int) -> None:
    if size > MOST_UNPACKED:
        cause = f"The file unpacks to over {MOST_UNPACKED:,} bytes."
        raise _error(name, cause, "Save it as CSV or Parquet, which can be far larger.")


def _workbook(path: Path, name: str, wanted: Collection[str], sheet: str | None) -> Table:
    from python_calamine import CalamineError

    try:
        with _open(path) as stream:
            parts = zipfile.ZipFile(stream).infolist() if zipfile.is_zipfile(stream) else []
        _refuse_unpacked(name, sum(part.file_size for part in parts))
        with _open(path) as stream:
            sheets = pd.read_excel(
                stream, None, engine="calamine", header=None, dtype=object, keep_default_na=False
            )
    except InputError:
        raise
    except (CalamineError, ValueError, zipfile.BadZipFile) as error:
        raise _error(name, f"The workbook cannot be read: {error}.", "Save it again.") from error
    starts = {
        title: cells.head(_HEADER_WITHIN).to_numpy().tolist() for title, cells in sheets.items()
    }
    rated = {title: _header_among(rows, wanted) for title, rows in starts.items()}
    filled = [title for title in sheets if rated[title][1]]
    most = max((rated[title][0] for title in filled), default=0)
    fitting = [title for title in filled if rated[title][0] == most]
    if sheet:
        fitting = [title for title in filled if column_key(title) == column_key(sheet)]
    if not filled:
        raise _error(name, "The workbook is empty.", "Give it a header and a row per observation.")
    if len(fitting) != 1:
        cause = (
            f"No sheet named `{sheet}` holds a table."
            if sheet
            else "Several sheets could be meant."
        )
        raise _error(
            name, cause, f"Name one with `sheet:` (`--sheet`): {listed(fitting or filled)}."
        )
    title, at = fitting[0], -rated[fitting[0]][2]
    body = sheets[title].iloc[at + 1 :]
    columns = [as_labels(column.map(text_of)) for _, column in body.items()]
    notes = [f"sheet `{title}` read."] if len(filled) > 1 and not sheet else []
    table = _table(name, starts[title][at], columns, at + 2, notes + _above(starts[title][:at]))
    return replace(table, other_sheets=[str(other) for other in filled if other != title])


def _parquet(path: Path, name: str) -> Table:
    try:
        with _open(path) as stream:
            frame = pd.read_parquet(stream)
    except ImportError as error:
        mend = 'In the checkout, run `pip install ".[parquet]"`.'
        raise _error(name, "Reading Parquet needs pyarrow.", mend) from error
    except ValueError as error:
        raise _error(name, "The file is not valid Parquet.", "Save it again.") from error
    return from_frame(frame, name)


def _records(path: Path, name: str, declared: str | None) -> Table:
    notes: list[str] = []
    with _open(path) as packed:
        packed.seek(MOST_UNPACKED)
        _refuse_unpacked(name, MOST_UNPACKED + len(packed.read(1)))
    with io.TextIOWrapper(_open(path), _encoding(path, name, declared, notes)) as stream:
        text = stream.read()

    def parse(source: str, first_line: int) -> Any:
        try:
            return json.loads(source, parse_int=str, parse_float=str, parse_constant=str)
        except (json.JSONDecodeError, RecursionError) as error:
            cause = f"This is not valid JSON: {getattr(error, 'msg', 'it is nested too deeply')}."
            line = first_line + getattr(error, "lineno", 1) - 1
            raise _error(name, cause, "Mend or remove that line.", line) from None

    records: Any
    lines = text.split("\n")
    one_a_line = sum(line.startswith("{") and line.rstrip().endswith("}") for line in lines) > 1
    if not text.lstrip().startswith("[") and (one_a_line or suffix_of(path) != ".json"):
        records = [parse(line, at) if line.strip() else {} for at, line in enumerate(lines, 1)]
    else:
        records = parse(text if text.strip() else "[]", 1)
    if isinstance(records, dict):
        lists = [key for key, value in records.items() if isinstance(value, list)]
        if len(lists) == 1:
            notes.append(f"rows read from `{lists[0]}`.")
            records = records[lists[0]]
    if not isinstance(records, list) or not all(isinstance(record, dict) for record in records):
        mend = "Save a list of objects, one per row."
        raise _error(name, "The JSON is neither a table nor a log of a known harness.", mend)
    header = list({column_key(key): key for record in records for key in record}.values())
    folded = [{column_key(key): value for key, value in record.items()} for record in records]
    columns = [
        as_labels(pd.Series([text_of(row.get(key)) for row in folded], dtype=object))
        for key in map(column_key, header)
    ]
    return _table(name, header, columns, 1, notes)


def _table(
    name: str,
    header: Sequence[Any],
    columns: Sequence[Any],
    first_row: int,
    notes: Iterable[str] = (),
) -> Table:
    size = len(columns[0]) if columns else 0
    table = Table(name, pd.DataFrame(index=pd.RangeIndex(first_row, first_row + size)), {})
    for note in notes:
        table.note(note)
    empty = np.ones(size, dtype=bool)
    for place, (written, column) in enumerate(zip(header, columns, strict=True), 1):
        blank = among(column, [""]) if isinstance(column, pd.Categorical) else pd.isna(column)
        key = column_key(written) or f"column {place}"
        if not column_key(written) and blank.all():
            continue
        if key in table.headers:
            raise _error(name, f"Two columns are named `{key}`.", "Rename or remove one.")
        table.frame[key], table.headers[key] = column, text_of(written)
        empty &= blank
    if empty.all():
        raise _error(name, "The table has no rows.", "Add a row per observation.")
    if empty.any():
        table.frame = keep_rows(table.frame, ~empty)
    return table


def keep_rows(frame: pd.DataFrame, rows: Any) -> pd.DataFrame:
    kept: pd.DataFrame = frame.iloc[rows]
    text = [name for name, column in kept.items() if isinstance(column.array, pd.Categorical)]
    return kept.assign(**{str(name): used(as_labels(kept[name])) for name in text})
