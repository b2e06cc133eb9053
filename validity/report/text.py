"""Text as runs of plain characters, so that no format has to trust anybody's markup."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass, replace
from html.parser import HTMLParser

from validity.record import Cell, Unit, figure


@dataclass(frozen=True)
class Span:
    text: str  # on one line, unless it is `BREAK`
    code: bool = False
    strong: bool = False
    emphasis: bool = False
    link: str = ""  # to the web
    anchor: str = ""  # a link to another part of the report
    quiet: bool = False
    cites: tuple[str, ...] = ()  # the keys of the works that it names
    refers: str = ""  # the label of a table, or the graph, for a format that numbers them
    tone: str = ""  # where it is a status: a verdict, `attested` or `aside`


Text = tuple[Span, ...]
BREAK = Span("\n")
_UNSEEN = re.compile(
    r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]"
)


def spelt_out(text: str) -> str:
    """Shows the characters that XML forbids, or that would steer a display."""
    return _UNSEEN.sub(lambda found: ascii(found[0])[1:-1], text)


def visible(text: str) -> str:
    """On one line, and with the characters that have no shape spelt out too."""
    text = re.sub(r"\s+", " ", text)
    if text.isprintable():
        return text
    shapeless = ("Co", "Cn")
    return "".join(
        ascii(c)[1:-1] if unicodedata.category(c) in shapeless else c for c in spelt_out(text)
    )


def line(*parts: str | Span | Text) -> Text:
    """The parts in a row. Nothing in a bare string has a meaning."""
    spans: list[Span] = []
    for part in filter(None, parts):
        given = Span(visible(part)) if isinstance(part, str) else part
        spans += [given] if isinstance(given, Span) else given
    return tuple(spans)


def joined(texts: Iterable[str | Text], between: str | Span = " ") -> Text:
    return line(*[part for text in texts if text for part in (between, text)][1:])


def code(text: str) -> Text:
    return (Span(visible(text), code=True),) if text else ()


def strong(text: Text) -> Text:
    return tuple(span if span == BREAK else replace(span, strong=True) for span in text)


def labelled(label: str, text: Text) -> Text:
    return line(strong(line(f"{label}:")), " ", text)


def linked(text: str | Text, anchor: str) -> Text:
    return tuple(replace(span, link="", strong=False, anchor=anchor) for span in line(text))


def anchor_of(kind: str, name: str) -> str:
    """An id that is safe in a link and a selector. Different names get different ids."""
    return f"{kind}-" + re.sub(r"[^A-Za-z0-9.-]", lambda found: f"_{ord(found[0]):x}_", name)


def sentence(text: str | None) -> Text:
    """A check's words, in which only `backticks` have a meaning."""
    parts = enumerate(re.split(r"`([^`]+)`", visible(text or "")))
    return tuple(Span(part, code=bool(place % 2)) for place, part in parts if part)


def quoting(text: str | None) -> Text:
    """The engine's words, which may quote an author's Markdown and so hold its escapes."""
    return sentence(re.sub(r"\\([\\`*_\[\]<])", r"\1", text or "").strip())


def prose(markdown: str | None) -> Text:
    """An author's Markdown. A block becomes a line."""
    if not markdown:
        return ()
    from validity.report.authors_markdown import as_html

    reader = _Lines()
    reader.feed(as_html(markdown))
    reader.close()
    return joined((text for text in reader.lines if plain(text).strip()), BREAK) or line(markdown)


def plain(text: Text) -> str:
    """On one line, with no marks at all."""
    return "".join(span.text for span in text).replace("\n", " ")


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def cell_text(cell: Cell, unit: Unit | None) -> str:
    if isinstance(cell, bool):
        return "yes" if cell else "no"
    return "" if cell is None else cell if isinstance(cell, str) else figure(cell, unit)


class _Lines(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.lines: list[Text] = [()]
        self._open: list[tuple[str, dict[str, str | None]]] = []
        self._numbers: list[int | None] = []  # of the next item in each open list
        self._marker = ""

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if tag in ("p", "br", "li", "pre"):
            self.lines.append(())
        if tag in ("ul", "ol"):
            self._numbers.append(1 if tag == "ol" else None)
        elif tag == "li":
            number = self._numbers.pop()
            self._marker = "• " if number is None else f"{number}. "
            self._numbers.append(None if number is None else number + 1)
        elif tag != "br":
            self._open.append((tag, dict(attrs)))

    def handle_endtag(self, tag: str) -> None:
        if tag in ("ul", "ol"):
            self._numbers.pop()
        elif tag != "li":
            self._open.pop()

    def handle_data(self, data: str) -> None:
        within = dict(self._open)
        if "pre" in within:
            self.lines += [*map(code, data.splitlines()), ()]
            return
        if not self.lines[-1]:
            data = data.lstrip()
        # Between blocks there are line breaks, which are no part of the text.
        if data.strip("\n"):
            address = within.get("a", {}).get("href") or ""
            link = address if re.match(r"https?://", address) else ""
            span = Span(visible(data), "code" in within, "strong" in within, "em" in within, link)
            self.lines[-1] += line(self._marker, span)
            self._marker = ""
