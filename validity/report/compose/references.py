"""The works that the argument cites."""

from collections.abc import Mapping, Sequence
from typing import Any

from validity.record import Audit
from validity.report.compose.common_blocks import heading
from validity.report.document import Fact, Facts, Paragraph, Section
from validity.report.text import Text, counted, joined, line, linked, prose

_ANCHOR = "references"
_LEAD = (
    "A citation is no evidence by itself. Nothing here was opened or checked, and no verdict rests "
    "on it."
)
_WHERE = (
    *("journal", "booktitle", "editor", "series", "edition", "volume", "number", "chapter"),
    *("pages", "publisher", "institution", "organization", "school", "address", "howpublished"),
)
_FORMS = {
    "editor": "edited by {}",
    "edition": "edition {}",
    "volume": "volume {}",
    "number": "number {}",
    "chapter": "chapter {}",
    "pages": "pages {}",
    "isbn": "ISBN {}",
    "doi": "DOI {}",
}


def sections(audit: Audit) -> tuple[Section, ...]:
    works = audit.argument.get("references", {})
    listed = Facts(tuple(Fact(key, (whole(work),)) for key, work in works.items()))
    blocks = (Paragraph(line(_LEAD), "lead"), listed)
    title = heading(1, "References")
    return (Section(_ANCHOR, title, blocks, counted(len(works), "work")),) if works else ()


def citations(keys: Sequence[str]) -> Text:
    return joined((linked(key, _ANCHOR) for key in keys), ", ")


def whole(work: Mapping[str, Any]) -> Text:
    def said(*names: str) -> list[str]:
        values = ((name, work[name]) for name in names if name in work)
        return [
            _FORMS.get(name, "{}").format(
                "; ".join(value) if isinstance(value, list | tuple) else value
            )
            for name, value in values
        ]

    when = [f"({' '.join(said('month', 'year'))})"] * ("year" in work or "month" in work)
    parts = [" ".join([*said("author"), *when]), *said("title"), ", ".join(said(*_WHERE))]
    stopped = (
        part if part[-1] in ".?!" else f"{part}." for part in [*parts, *said("note")] if part
    )
    return joined([prose(work.get("text")), *stopped, *said("eprint", "isbn", "doi", "url")])
