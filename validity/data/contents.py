"""All that a data set's files hold, so that what nothing read can be listed."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field

from validity.data.columns import KEYS
from validity.data.tables.input_table import InputTable


@dataclass(frozen=True)
class Contents:
    columns: Mapping[str, str] = field(default_factory=dict)  # of the results: key → as written
    sheets: tuple[str, ...] = ()  # that were passed over
    files: tuple[str, ...] = ()  # likewise
    ids: Mapping[str, Collection[str]] = field(default_factory=dict)  # what joins each table

    def unread(
        self, read: set[str], origins: Mapping[str, list[str]], tables: Mapping[str, InputTable]
    ) -> list[str]:
        """`read` are our columns. One that was made from others hides the file's of that name."""
        theirs = {source for key in read for source in origins.get(key, [key])}
        # A column of objects is listed by its paths, unless it was read whole.
        parents = {key: key.rpartition(".")[0] for key in self.columns}
        theirs.update(parents.values(), [key for key in parents if parents[key] in theirs])
        found = [written or key for key, written in self.columns.items() if key not in theirs]
        hidden = {*self.columns, *origins, *KEYS, "status"}
        for level, table in tables.items():
            found += [
                f"{written or key} (in {table.name})"
                for key, written in table.headers.items()
                if key not in self.ids.get(level, [level]) and (key not in read or key in hidden)
            ]
            hidden.update(table.headers)
        return list(dict.fromkeys([*found, *self.sheets, *self.files]))
