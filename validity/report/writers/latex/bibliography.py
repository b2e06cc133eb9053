"""The works cited, for BibTeX."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

from validity.report.document import Work
from validity.report.text import plain, prose

_TYPES = (
    *("article", "book", "booklet", "inbook", "incollection", "inproceedings", "manual"),
    *("mastersthesis", "phdthesis", "proceedings", "techreport", "unpublished"),
)
# Some styles drop these fields, and others set them as code, so they go in the note.
_IN_THE_NOTE = {"note": "{}", "eprint": "{}", "doi": "DOI {}", "url": "{}"}


def bibliography(
    works: Sequence[Work], keys: Mapping[str, str], escape: Callable[[str], str]
) -> str:
    entries = []
    for work in works:
        kind = str(dict(work.fields).get("type", "")).lower()
        fields = "".join(f"  {name} = {{{text}}},\n" for name, text in _fields(work, escape))
        entries.append(f"@{kind if kind in _TYPES else 'misc'}{{{keys[work.key]},\n{fields}}}\n")
    return "\n".join(entries)


def _fields(work: Work, escape: Callable[[str], str]) -> Iterator[tuple[str, str]]:
    given: dict[str, Any] = dict(work.fields)
    for name, value in given.items():
        if name in ("author", "editor"):
            yield name, " and ".join(_person(one, escape) for one in _people(value))
        elif name == "title":  # in braces, so that no style lowers the case of a name
            yield name, f"{{{escape(value)}}}"
        elif name == "pages":
            yield name, "--".join(map(escape, re.split("[-–]+", value)))
        elif name not in ("type", "text", *_IN_THE_NOTE):
            yield name, escape(value)
    note = [plain(prose(given.get("text")))]
    note += [form.format(given[name]) for name, form in _IN_THE_NOTE.items() if name in given]
    if any(note):
        yield "note", escape(", ".join(filter(None, note)))
    if not given.get("author"):
        yield "key", escape(work.key)


def _people(written: str | Sequence[str]) -> list[str]:
    listed = [written] if isinstance(written, str) else written
    return [
        name.strip() for names in listed for name in re.split(r"\sand\s", names) if name.strip()
    ]


def _person(name: str, escape: Callable[[str], str]) -> str:
    """BibTeX splits a name at its commas, and stops at one that it cannot split."""
    plain_name = re.fullmatch(r"[\w.'’ -]+(, [\w.'’ -]+)?", name) and "\\validity" not in escape(
        name
    )
    return escape(name) if plain_name else f"{{{escape(name)}}}"
